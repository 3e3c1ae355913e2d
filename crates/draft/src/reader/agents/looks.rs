//! How a sentence about agents looks, where it could not be read.

use super::AgentReader;
use crate::phrasebook::agents::shapes;
use crate::signs::{has_any, is_any, is_in_latin_script};
use crate::tokens::{Quoting, Token};

const ORDERING: &str = "never don't dont avoid always only prefer ensure please";
const FORCEFUL: &str = "never not don't dont avoid no must only until without before after unless forbidden prohibited banned off-limits read-only always instead";
const GIT_WORDS: &str = "commit commits committing push pushing pushes force-push branch branches amend rebase pr prs co-authored-by deploy";

impl AgentReader<'_> {
    /// Such a file describes its project at length, so naming a path is no sign of a rule.
    pub fn is_rule_like(&self, sentence: &str) -> bool {
        let (signs, words) = (&self.book.signs, self.words(sentence));
        let opens_an_order = |clause: &[Token]| match clause {
            [first, second, ..]
                if is_any(first, "do you") && is_any(second, "not may can cannot need have") =>
            {
                true
            }
            [first, ..] => {
                is_any(first, ORDERING)
                    || is_any(first, "no before after unless except exception exceptions")
            }
            [] => false,
        };
        // After "`make test` —", a verb says what the command does.
        let is_described = words.first().is_some_and(|first| first.span.is_some());
        let is_imperative = signs.is_imperative(&words)
            || words.first().is_some_and(|first| self.vocabulary().advising.has(first));
        let says_it_has_to = |pair: &[Token]| match pair {
            [one, other] => {
                is_any(one, "have has need needs") && other.is_word("to")
                    || one.is_word("not") && other.is_word("allowed")
            }
            _ => false,
        };
        signs.obliging.is_in(&words)
            || words.split(|word| is_any(word, ", : ; - « and but")).any(opens_an_order)
            || has_any(&words, "never off-limits read-only banned cannot")
            || has_any(&words, "until only always") && self.is_checkable(sentence)
            || words.first().is_some_and(|first| is_any(first, "if when whenever"))
                && has_any(&words, "run use")
            || words.windows(2).any(says_it_has_to)
            || has_any(&words, "before") && self.is_checkable(sentence)
            || is_imperative && !is_described
            || !is_in_latin_script(&words)
    }

    /// Whether it forbids or demands something that shows in an agent's calls.
    pub fn is_checkable(&self, sentence: &str) -> bool {
        let (vocabulary, words) = (self.vocabulary(), self.words(sentence));
        let is_a_command = |word: &Token| {
            word.quoting != Quoting::Bare && vocabulary.sure_line(&word.text).is_some()
                || shapes::is_option(&word.text)
                || word.text.starts_with("mcp__")
        };
        let names_a_path =
            words.iter().any(|word| self.is_value(word) && vocabulary.path(&word.text).is_some());
        let is_about_files = names_a_path
            && has_any(
                &words,
                "edit edits edited editing modify modified modifying touch change changed delete read read-only hand-edit",
            );
        has_any(&words, FORCEFUL)
            && (words.iter().any(is_a_command) || is_about_files || has_any(&words, GIT_WORDS))
    }
}
