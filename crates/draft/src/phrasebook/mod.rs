//! Reads the ordinary sentences of a policy with no model.
//!
//! A sentence is enforced only if every word of it is used, and all its readings give the same
//! rules. The wording lives in the data files under `phrasebook/`.

mod agents;
mod book;
mod build;
mod calendar;
mod fill;
mod formula;
mod instance;
mod parser;
mod pattern;
mod scenes;
mod shell_words;
mod slots;
mod tokens;

use std::collections::HashSet;

pub use book::{Kind, Phrasebook, Topic};
use build::Builder;
pub(crate) use build::slug;
use fill::Unfit;
use formula::Formula;
use gatewright_rules::format::Level;
use gatewright_rules::options::OptionTable;
use parser::{Parser, Reading};
use slots::Recogniser;
use tokens::Token;

use crate::proposal::Proposal;

const MAX_WORDS: usize = 250;
const NEAREST: usize = 3;

impl Phrasebook {
    /// The rules for a sentence, or why there are none.
    pub fn read(&self, sentence: &str, table: &OptionTable) -> Result<Vec<Proposal>, String> {
        let tokens = tokens::tokenize(sentence);
        if tokens.len() > MAX_WORDS {
            return Err(format!("it has more than {MAX_WORDS} words; split it"));
        }
        let recogniser = Recogniser::new(&self.vocabulary, table);
        let builder = Builder { book: self, recogniser: &recogniser, table };
        let mut parser = Parser::new(self, &tokens, &recogniser);
        let (mut meanings, mut reasons): (Vec<Vec<Proposal>>, Vec<String>) = Default::default();
        for reading in parser.sentences("sentence") {
            match self.rules_of(&reading, &builder) {
                Ok(rules) if meanings.iter().any(|known| mean_the_same(known, &rules)) => {}
                Ok(rules) => meanings.push(rules),
                Err(Unfit::Reason(reason)) => reasons.push(reason),
                Err(Unfit::Mismatch) => {}
            }
        }
        let read_back = |rules: &[Proposal]| {
            rules
                .iter()
                .filter_map(|proposal| proposal.rule.means.as_deref())
                .collect::<Vec<_>>()
                .join(" ")
        };
        match meanings.as_slice() {
            _ if parser.overflowed => Err("it can be read in too many ways; split it".to_owned()),
            [] => Err(reasons
                .into_iter()
                .next()
                .unwrap_or_else(|| where_it_stopped(&parser, &tokens))),
            [rules] => {
                rules.iter().map(|proposal| proposal.clone().with_sound_examples(table)).collect()
            }
            [first, second, ..] => Err(format!(
                "it can be read in two ways: \"{}\" or \"{}\"",
                read_back(first),
                read_back(second)
            )),
        }
    }

    fn rules_of(&self, reading: &Reading, builder: &Builder) -> Result<Vec<Proposal>, Unfit> {
        let forbidden = Formula::All([reading.scope.as_slice(), &reading.conditions].concat());
        let situations = forbidden.situations().map_err(Unfit::Reason)?;
        let commands = match reading.commands.as_slice() {
            [] => vec![self.implied_command(&situations, builder.table).ok_or_else(|| {
                Unfit::Reason(
                    "it does not say which command it is about; add, for example, \"for deploys\""
                        .to_owned(),
                )
            })?],
            named => named.to_vec(),
        };
        let level = if reading.warns { Level::Warn } else { Level::Block };
        situations.iter().map(|situation| builder.rule(&commands, situation, level)).collect()
    }

    /// The one command that a condition can be about, such as `deploy` for `--memory`.
    fn implied_command(
        &self,
        situations: &[Vec<formula::Literal>],
        table: &OptionTable,
    ) -> Option<String> {
        situations.iter().flatten().find_map(|literal| {
            let flag = literal.atom.slots.get("flag").and_then(|filler| filler.items.first());
            let mut owners = table
                .commands
                .iter()
                .filter(|(_, spec)| flag.is_some_and(|flag| spec.spelled(&flag.text).is_some()));
            let only_owner =
                owners.next().filter(|_| owners.next().is_none()).map(|(name, _)| name.clone());
            self.kinds.get(literal.atom.kind)?.command.clone().or(only_owner)
        })
    }

    /// The sample sentences that share the most with this one. Rare words count for more.
    pub fn nearest(&self, sentence: &str) -> Vec<String> {
        let stems = |text: &str| -> HashSet<String> {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1);
            words.map(|word| format!("{:.5}", word.to_lowercase())).collect()
        };
        let topics = self.topics();
        let samples: Vec<(&String, HashSet<String>)> = topics
            .iter()
            .flat_map(|topic| &topic.samples)
            .map(|sample| (sample, stems(sample)))
            .collect();
        let own = stems(sentence);
        let rarity = |stem: &String| {
            1000 / samples.iter().filter(|(_, stems)| stems.contains(stem)).count().max(1)
        };
        let mut ranked: Vec<&(&String, HashSet<String>)> = samples.iter().collect();
        ranked.sort_by_cached_key(|(_, stems)| {
            std::cmp::Reverse(stems.intersection(&own).map(rarity).sum::<usize>())
        });
        ranked.into_iter().take(NEAREST).map(|(sample, _)| (*sample).clone()).collect()
    }
}

/// Which condition is the scope, and which the requirement, does not change what is forbidden.
fn mean_the_same(one: &[Proposal], other: &[Proposal]) -> bool {
    let meaning = |rules: &[Proposal]| -> HashSet<_> {
        rules
            .iter()
            .map(|Proposal { rule, forbids, .. }| {
                (rule.commands.clone(), rule.level == Level::Warn, forbids.clone())
            })
            .collect()
    };
    meaning(one) == meaning(other)
}

fn where_it_stopped(parser: &Parser, tokens: &[Token]) -> String {
    let wants = |slot_type: &str| parser.wanted.iter().any(|wanted| wanted == slot_type);
    let rest: Vec<&str> = tokens
        .iter()
        .skip(parser.furthest)
        .map(|token| token.text.as_str())
        .skip_while(|text| *text == ",")
        .collect();
    match rest.as_slice() {
        [] | [_] if wants("zone") => {
            "it names no time zone; add one such as UTC or Europe/Berlin".to_owned()
        }
        _ if parser.furthest < 2 => "the phrasebook has no sentence like it".to_owned(),
        [] => "the phrasebook knows its words, but not as a whole rule".to_owned(),
        rest => {
            let shown =
                rest.iter().take(6).copied().collect::<Vec<_>>().join(" ").replace(" ,", ",");
            format!(
                "the phrasebook does not understand it from \"{shown}{}\"",
                if rest.len() > 6 { " …" } else { "" }
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::pattern::Element;
    use super::*;

    #[test]
    fn every_phrase_that_a_phrasing_uses_is_defined_and_every_defined_one_is_used() {
        let book = Phrasebook::built_in().unwrap();
        let patterns = book
            .productions
            .values()
            .flatten()
            .map(|production| &production.pattern)
            .chain(book.auxiliaries.iter().map(|auxiliary| &auxiliary.words));
        let mut used = HashSet::from(["sentence", "agent_sentence"]);
        for element in patterns.flat_map(pattern::Pattern::elements) {
            if let Element::Phrase { name, .. } = element {
                used.insert(name);
            }
        }
        assert_eq!(used, book.productions.keys().map(String::as_str).collect());
    }
}
