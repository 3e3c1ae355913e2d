//! The aliases in git's settings, which are followed to the commands that they stand for.

use gatewright_rules::glob;
use gatewright_rules::words::shell_line;

use super::Analysis;
use super::call::Invocation;
use crate::knowledge::{Arguments, Language};
use crate::paths::Machine;

/// No alias can take the place of one of git's own commands. These are the most used.
const GIT_COMMANDS: &str =
    "status|diff|log|show|add|commit|push|pull|fetch|checkout|switch|branch|rev-parse";

fn git_alias(settings: &str, name: &str) -> Option<String> {
    let mut is_in_section = false;
    let aliases = settings.lines().map(str::trim).filter(|line| {
        if line.starts_with('[') {
            is_in_section = line.eq_ignore_ascii_case("[alias]");
        }
        is_in_section
    });
    let aliases = aliases.filter_map(|line| line.split_once('='));
    let value = aliases.filter(|(own, _)| own.trim().eq_ignore_ascii_case(name)).last()?.1.trim();
    let unquoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    Some(unquoted.unwrap_or(value).replace("\\\"", "\""))
}

impl Analysis<'_> {
    pub(super) fn follow_git_alias(
        &mut self,
        Invocation { arguments, state, input, .. }: Invocation,
    ) {
        let sorted = Arguments::of_program("git", arguments);
        let (own, rest) = arguments.split_at(sorted.position_of(0));
        let Some((name, rest)) = rest.split_first() else { return };
        if glob::matches_any(GIT_COMMANDS, name) {
            return;
        }
        let Machine { home, project, .. } = &*state.machine;
        let files = [
            format!("{project}/.git/config"),
            format!("{home}/.gitconfig"),
            format!("{home}/.config/git/config"),
        ];
        let Some(alias) =
            files.iter().find_map(|file| git_alias(&self.open(file, state).ok()??, name))
        else {
            return;
        };
        let line = match alias.strip_prefix('!') {
            Some(code) => format!("{code} {}", shell_line(rest)),
            None if alias.split(' ').next() == Some(name) => return,
            None => format!("git {} {alias} {}", shell_line(own), shell_line(rest)),
        };
        self.interpret(Language::Shell, &line, &state.child(), input);
    }
}
