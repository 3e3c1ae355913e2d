//! The ways to do what `--no-verify` does without saying so.

use std::rc::Rc;

use gatewright_rules::glob;

use super::{CommandPattern, Hit, Match};
use crate::effects::{Effects, Run, Touch};

/// Variables that turn off the usual hook managers, and the values that do it.
const SWITCHES: [(&str, &str); 9] = [
    ("HUSKY", "0"),
    ("HUSKY_SKIP_HOOKS", "1|true"),
    ("LEFTHOOK", "0|false"),
    ("LEFTHOOK_EXCLUDE", "*"),
    ("SKIP", "*"),
    ("SKIP_SIMPLE_GIT_HOOKS", "1"),
    ("OVERCOMMIT_DISABLE", "1"),
    ("GIT_CONFIG_KEY_*", "core.hookspath"),
    ("GIT_CONFIG_PARAMETERS", "*core.hookspath*"),
];

const REMOVALS: [&str; 4] = [
    "git config ... core.hooks*ath /dev/null|/tmp*|/nonexistent*|",
    "git config core.hooks*ath --unset|--unset-all",
    "git config unset core.hooks*ath",
    "pre-commit|prek|lefthook|husky uninstall",
];

/// Whether git would run without the repository's hooks.
pub fn are_skipped_by(run: &Run) -> bool {
    let is_switch = |(name, value, is_exported): &(Rc<str>, String, bool)| {
        let fits = |(own, off): &(&str, &str)| {
            glob::matches(own, name) && glob::matches_any(off, &value.to_lowercase())
        };
        *is_exported && !value.is_empty() && SWITCHES.iter().any(fits)
    };
    let sets_path = |pair: &[String]| match pair {
        [option, setting] if option == "-c" || option == "--config-env" => {
            setting.to_lowercase().starts_with("core.hookspath")
        }
        [option, _] => option.to_lowercase().starts_with("--config-env=core.hookspath"),
        _ => false,
    };
    run.variables.iter().any(is_switch) || run.arguments.windows(2).any(sets_path)
}

/// Taking the hooks away, so that a later command meets none.
pub fn removal(effects: &Effects) -> Option<Hit> {
    let patterns = REMOVALS.iter().filter_map(|entry| entry.split_once(' '));
    let patterns = patterns
        .flat_map(|(programs, rest)| programs.split('|').map(move |one| format!("{one} {rest}")));
    let patterns: Vec<_> = patterns.map(|entry| CommandPattern::built_in(&entry)).collect();
    // A project's own set-up may replace its hooks, so only what is typed counts.
    let by_command = effects.runs.iter().find(|run| {
        run.origin.is_none() && patterns.iter().any(|one| one.matches(run) == Match::Yes)
    });
    let by_file = effects.touches.iter().find(|touch| {
        touch.origin.is_none()
            && touch.removes
            && glob::matches_any("*/.git/hooks*|*/.husky|*/.husky/*", &touch.path)
    });
    let subject = by_command.map(Run::subject).or_else(|| by_file.map(Touch::subject))?;
    Some(Hit::new(Match::Maybe, format!("{subject} turns git's hooks off")))
}
