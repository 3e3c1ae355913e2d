//! Finds what a part of a text is about, for a later "it" or a verb with no object.

use super::AgentReader;
use crate::phrasebook::agents::Antecedent;
use crate::signs::{has_any, is_any, is_listed};
use crate::tokens::Token;

const MAX_WORDS_BEFORE: usize = 7;
const MAX_LINES: usize = 12;
/// With one of these in a comment, the lines of a code block are choices, and not steps.
const CHOOSING: &str = "or optional optionally if only when instead bad good wrong correct alternatively either example ❌ ✅";

impl AgentReader<'_> {
    /// The code spans that are its subject: `gen/` in "Files in `gen/` come from `proto/`".
    pub(super) fn subject_of(&self, text: &str) -> Vec<String> {
        let words = self.words(text);
        // "HISTORY.md is maintained by a tool".
        if let [name, verb, ..] = words.as_slice()
            && is_any(verb, "is are")
            && name.span.is_none()
            && self.is_value(name)
        {
            return vec![name.text.clone()];
        }
        let start = words.iter().position(|word| word.span.is_some()).unwrap_or(words.len());
        let (before, rest) = words.split_at(start);
        let says_where = matches!(before, [.., verb, place]
            if is_any(verb, "is are live lives go goes sit sits stored kept located") && is_any(place, "in under at to into"));
        let description =
            before.get(..before.len() - if says_where { 2 } else { 0 }).unwrap_or_default();
        let is_verb = |word: &Token| {
            self.book.signs.finite_verbs.has(word) && !is_any(word, "check checks changes")
        };
        let is_subject = before.len() <= MAX_WORDS_BEFORE
            && !description.iter().any(is_verb)
            && !has_any(before, "from by with except than see not never if when");
        if is_subject { spans_at(rest) } else { Vec::new() }
    }

    /// The code spans that a rule names first.
    pub(super) fn object_of(&self, text: &str) -> Vec<String> {
        let words = self.words(text);
        let start = words.iter().position(|word| word.span.is_some()).unwrap_or(words.len());
        spans_at(words.get(start..).unwrap_or_default())
    }
}

/// A list of spans, with any other name that brackets give them: "`a` (= `b`)".
fn spans_at(words: &[Token]) -> Vec<String> {
    let mut spans = Vec::new();
    for (place, word) in words.iter().enumerate() {
        let opens_a_name =
            word.is_word("«") && words.get(place + 1).is_some_and(|next| next.is_word("="));
        if word.span.is_some() {
            spans.push(word.text.clone());
        } else if !opens_a_name && !is_any(word, ", / and or + && =") {
            break;
        }
    }
    spans
}

/// The code span that is all of an item, but for a description: "`feat/` - new features".
pub fn only_value(item: &str) -> Option<&str> {
    let end = item.strip_prefix('`')?.find('`')? + 2;
    let (value, rest) = item.split_at_checked(end)?;
    let is_described =
        rest.trim_start().starts_with(['-', '–', '—', ':', '(']) || rest.starts_with(" for ");
    (rest.trim_matches([' ', ',', '.', ';']).is_empty()
        || is_described && !rest.contains('`') && !rest.contains("only") && !rest.contains("if "))
    .then_some(value)
}

/// The commands of a code block, if all of them are meant.
pub fn of_code(lines: &[String]) -> Option<Antecedent> {
    let mut spans = Vec::new();
    for line in lines {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        let comment = comment.to_lowercase();
        let mut remarks = comment.split([' ', ',', '(', ')', ':']);
        if remarks.any(|word| is_listed(word, CHOOSING)) {
            return None;
        }
        let command = command.trim().trim_start_matches("$ ");
        if !command.is_empty() {
            spans.push(command.to_owned());
        }
    }
    (1..=MAX_LINES).contains(&spans.len()).then_some(Antecedent {
        spans,
        is_near: true,
        is_code: true,
    })
}
