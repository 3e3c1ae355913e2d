//! The commands that a policy's rule names, less its exceptions.

use gatewright_rules::glob;

use super::{CommandPattern, Hits, Match};
use crate::effects::{Effects, Run};
use crate::{knowledge, lists};

/// Wrappers that are no other way to run a program, only another way to type it.
const PLAIN_WRAPPERS: &str =
    "sudo|doas|env|command|exec|eval|time|timeout|nice|nohup|stdbuf|xargs|find|watch|gatewright";
const SHELLS: &str = "sh|bash|zsh|dash|ksh";
/// To these, an option is a word to print or to look for.
const TAKE_ANY_WORD: &str = "echo|printf|grep|egrep|rg|ag|ack|man|test|[";

/// Options that rules often require, in both their spellings.
const SAME_OPTIONS: [&str; 3] = ["-A|--all", "-s|--signoff", "-S|--gpg-sign"];

#[derive(Debug)]
pub struct Commands {
    named: Vec<Entry>,
    spared: Vec<Entry>,
    /// Options with which a named command is left alone.
    sparing_options: Vec<CommandPattern>,
    directly: bool,
}

#[derive(Debug)]
struct Entry {
    pattern: CommandPattern,
    /// As it is written, and not as it is best known.
    program: String,
    is_bare: bool,
}

impl Entry {
    fn new(entry: &str) -> Self {
        let words = lists::words(entry);
        let program = knowledge::program_name(words.first().map_or("", String::as_str));
        Self { pattern: CommandPattern::new(entry), program, is_bare: words.len() == 1 }
    }
}

impl Commands {
    pub fn new(named: &[String], except: &[String], directly: bool) -> Self {
        let (options, spared): (Vec<_>, Vec<_>) = except.iter().partition(|it| it.starts_with('-'));
        let on_any = |option: &str| {
            // `--label bot` is an option and its value, and `-a -m` is two options.
            let terms = if option.contains(" -") { option } else { &option.replacen(' ', "=", 1) };
            CommandPattern::new(&format!("* {terms}"))
        };
        Self {
            named: named.iter().flat_map(|entry| respelled(entry)).collect(),
            spared: spared.into_iter().flat_map(|entry| respelled(entry)).collect(),
            sparing_options: options.into_iter().map(|it| on_any(with_synonym(it))).collect(),
            directly,
        }
    }

    pub(super) fn hits<'a>(&'a self, effects: &'a Effects) -> Hits<'a> {
        let of_run = move |run: &'a Run| {
            let answers = self.named.iter().rev().map(|entry| (self.answer(entry, run), entry));
            let (answer, entry) = answers.max_by_key(|(answer, _)| *answer)?;
            let hit = entry.pattern.hit(answer, run)?;
            (!self.spares(run, effects)).then_some(hit)
        };
        let on_hooks = self.named.iter().filter_map(|entry| entry.pattern.hit_on_hooks(effects));
        Box::new(effects.runs.iter().filter_map(of_run).chain(on_hooks))
    }

    fn answer(&self, entry: &Entry, run: &Run) -> Match {
        if entry.program == "*" {
            let is_said = !glob::matches_any(TAKE_ANY_WORD, &run.name)
                && entry.pattern.matches(run) == Match::Yes;
            return if is_said { Match::Yes } else { Match::No };
        }
        // "Use tofu, not terraform" tells apart two names that the guard takes for one.
        let is_other_name = self.directly
            && run.name == knowledge::usual_name(&entry.program).0
            && family(&run.typed) != family(&entry.program);
        if is_other_name { Match::No } else { entry.pattern.matches(run) }
    }

    fn spares(&self, run: &Run, effects: &Effects) -> bool {
        let is_spared = |run: &Run| {
            self.spared.iter().any(|entry| match entry.is_bare {
                true => glob::matches(&entry.program, &run.typed),
                false => entry.pattern.is_said_by(run),
            })
        };
        self.directly && run.origin.is_some()
            || is_spared(run)
            || self.sparing_options.iter().any(|option| option.is_said_by(run))
            || (self.directly || !self.spared.is_empty())
                && (effects.starters(run))
                    .any(|starter| is_spared(starter) || self.directly && !is_plain(starter))
    }
}

fn with_synonym(option: &str) -> &str {
    SAME_OPTIONS.into_iter().find(|same| same.split('|').any(|it| it == option)).unwrap_or(option)
}

/// An entry, and the other ways to have the same package manager run the same script.
fn respelled(entry: &str) -> Vec<Entry> {
    let (program, rest) = entry.split_once(' ').unwrap_or((entry, ""));
    let others = match (program, rest.strip_prefix("run ")) {
        _ if rest.is_empty() || rest.starts_with('-') => Vec::new(),
        // `bun test` is Bun's own runner, and not the project's script.
        ("bun", _) if rest.ends_with("test") || rest.ends_with("build") => Vec::new(),
        ("pnpm" | "yarn" | "bun", Some(script)) => vec![format!("{program} {script}")],
        ("npm", Some(script @ ("test" | "start"))) => vec![format!("npm {script}")],
        ("npm", Some(script)) => vec![format!("npm run-script {script}")],
        ("npm", None) if !matches!(rest, "test" | "start") => Vec::new(),
        ("pnpm" | "yarn" | "bun" | "npm", None) => vec![format!("{program} run {rest}")],
        _ => Vec::new(),
    };
    [entry].into_iter().chain(others.iter().map(String::as_str)).map(Entry::new).collect()
}

/// `python3.12` is `python`.
fn family(program: &str) -> &str {
    program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}

fn is_plain(starter: &Run) -> bool {
    let first = starter.arguments.first().map_or("", String::as_str);
    let has_code = first.starts_with('-') || first.is_empty();
    glob::matches_any(PLAIN_WRAPPERS, &starter.name)
        || has_code && (glob::matches_any(SHELLS, &starter.name) || starter.name == "python")
}
