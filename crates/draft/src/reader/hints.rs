//! Rewordings of a sentence that keep the writer's values and are known to compile.

use super::asides::undecorated;
use super::clauses::{Clauses, Failure};
use super::place::Place;
use crate::phrasebook::Unread;
use crate::signs::{is_any, is_value};
use crate::tokens::{Token, tokenize};

/// How many words in a row a hint may leave out.
const MAX_LEFT_OUT: usize = 4;

/// Without one of these, a sentence may say the opposite.
const TURNING: &str = "no not never only may missing lacking absent different other outside but besides isn't aren't don't";

impl Clauses<'_> {
    pub fn hint(&self, sentence: &str, failure: &Failure, place: &Place) -> Option<String> {
        let inputs = (sentence, failure, place, self.labels.definitions);
        self.language.recall("hint", inputs, || self.hint_afresh(sentence, failure, place))
    }

    fn hint_afresh(&self, sentence: &str, failure: &Failure, place: &Place) -> Option<String> {
        let sentence = undecorated(sentence);
        let mut candidates = Vec::from_iter(failure.readable.clone());
        if let Unread::Stopped(tokens, understood) = &failure.unread {
            candidates.push(as_addressed_to_agents(sentence));
            candidates.extend(
                tokens
                    .get(*understood)
                    .map(|word| without_words_at(sentence, word))
                    .unwrap_or_default(),
            );
        }
        let original = tokenize(sentence);
        let is_good = |candidate: &String| {
            self.keeps_the_point(&original, &tokenize(candidate))
                && (self.read_whole(candidate, place).is_ok()
                    || place.scope.is_everywhere()
                        && self.for_agents(false).read(candidate, &Default::default()).is_ok())
        };
        candidates.into_iter().find(is_good).map(|hint| format!("{hint}."))
    }

    fn keeps_the_point(&self, original: &[Token], hint: &[Token]) -> bool {
        let signs = self.labels.signs;
        let matters = |token: &&Token| {
            is_value(token)
                || is_any(token, TURNING)
                || ["un", "non"]
                    .iter()
                    .any(|start| token.lower.starts_with(start) && !is_any(token, "unless until"))
                || self.labels.definitions.environment(&token.lower).is_some()
        };
        let is_kept = |token: &Token| hint.iter().any(|own| own.lower == token.lower);
        let topics = signs.topics(hint);
        let has_a_subject =
            !topics.is_empty() || hint.iter().any(is_value) || hint.len() > original.len();
        has_a_subject
            && original.iter().filter(matters).all(is_kept)
            && (topics == signs.topics(original) || hint.len() > original.len())
    }
}

/// "Never force-push" as "agents must never force-push".
fn as_addressed_to_agents(clause: &str) -> String {
    let lower = clause.to_ascii_lowercase();
    let negative = ["do not ", "don't "].iter().find(|opening| lower.starts_with(**opening));
    match negative.and_then(|opening| clause.get(opening.len()..)) {
        Some(rest) => format!("Agents must not {rest}"),
        None => {
            let (first, rest) = clause.split_once(' ').unwrap_or_default();
            format!("Agents must {} {rest}", first.to_lowercase())
        }
    }
}

/// The sentence without the word at which reading stopped, and without ever more of those after it.
fn without_words_at(sentence: &str, stop: &Token) -> Vec<String> {
    let words: Vec<&str> = sentence.split(' ').collect();
    let Some(start) =
        words.iter().rposition(|word| word.trim_matches([',', '(', ')']) == stop.text)
    else {
        return Vec::new();
    };
    let without = |(start, count): (usize, usize)| {
        Some([words.get(..start)?, words.get(start + count..)?].concat().join(" "))
    };
    // Reading stops a little late where the unknown words begin like known ones: "in a hurry".
    let starts = (start.saturating_sub(2).max(1)..=start).rev();
    starts
        .flat_map(|from| (start - from + 1..=MAX_LEFT_OUT).map(move |count| (from, count)))
        .filter_map(without)
        .map(|hint| hint.trim_end_matches(',').to_owned())
        .collect()
}
