//! The user's allow lists, block list and exceptions, applied to one parsed command.

use gatewright_rules::{Outcome, glob};

use crate::rule::{CommandPattern, Rule, Selector};
use crate::{Options, Risk, unknown};

const SYSTEM_FOLDERS: &[&str] = &["/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/local/bin/"];

/// Split as a shell would, or at spaces if a quote is left open.
pub fn words(entry: &str) -> Vec<String> {
    shlex::split(entry).unwrap_or_else(|| entry.split_whitespace().map(String::from).collect())
}

impl Options {
    pub(crate) fn has_allow_list(&self) -> bool {
        self.allowed.iter().any(|list| !list.is_empty())
    }

    /// Whether some allow list lacks this command.
    pub(crate) fn is_outside_allow_list(&self, argv: &[String]) -> bool {
        let lacks = |list: &Vec<String>| {
            !list.is_empty() && !list.iter().any(|entry| starts_with(argv, &words(entry)))
        };
        self.allowed.iter().any(lacks)
    }

    pub(crate) fn block_list(&self) -> impl Iterator<Item = Rule> {
        self.blocked.iter().map(|entry| Rule {
            applies_to: vec![Selector::Command(
                CommandPattern::new(entry).knowing(&self.knowledge),
            )],
            level: Outcome::Deny,
            because: "which is on the block list".to_owned(),
        })
    }

    /// The highest risk that an exception lifts from this command. Only an exception with no
    /// wildcard lifts a critical one.
    pub(crate) fn excused_risk(&self, argv: &[String]) -> Option<Risk> {
        let lifts = |entry: &String| {
            let words = words(entry);
            let open_ended = words.split_last().filter(|(last, _)| *last == "...");
            let matches = match open_ended {
                Some((_, start)) => starts_with(argv, start),
                None => words.len() == argv.len() && starts_with(argv, &words),
            };
            let exact = open_ended.is_none() && !entry.contains('*');
            matches.then_some(if exact { Risk::Critical } else { Risk::High })
        };
        self.exceptions.iter().filter_map(lifts).max()
    }
}

/// Permitting errs on the narrow side: word for word, and `./git` is not `git`.
fn starts_with(argv: &[String], entry: &[String]) -> bool {
    let same = |(position, (pattern, word)): (usize, (&String, &String))| {
        let installed = SYSTEM_FOLDERS.iter().find_map(|folder| word.strip_prefix(folder));
        let plain = !word.contains(unknown::is_open) && !word.split('/').any(|part| part == "..");
        pattern == word
            || position == 0 && installed == Some(pattern)
            || plain && glob::matches(pattern, word)
    };
    !entry.is_empty() && entry.len() <= argv.len() && entry.iter().zip(argv).enumerate().all(same)
}
