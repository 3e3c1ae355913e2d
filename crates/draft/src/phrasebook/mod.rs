//! Reads one clause of a policy with no model.
//!
//! A clause is enforced only if every word of it is used, and all its readings give the same
//! rules. The wording lives in the data files under `phrasebook/`.

pub(crate) mod agents;
mod amounts;
mod book;
mod build;
mod calendar;
mod condition;
mod defined;
mod fill;
mod formula;
mod instance;
mod language;
mod meaning;
mod memory;
mod parser;
mod pattern;
mod scenes;
mod shapes;
mod slots;
pub(crate) mod wording;
pub(crate) mod zones;

use std::collections::HashSet;

pub use book::{Kind, Phrasebook, Topic};
pub(crate) use build::slug;
pub(crate) use defined::is_usual_check;
use gatewright_rules::options::OptionTable;
pub(crate) use language::{Entry, Language, Read, Setting, Unread};

use crate::definitions::Definitions;
use crate::proposal::Proposal;

const NEAREST: usize = 3;

impl Phrasebook {
    /// The rules for a sentence that stands in no document, or why there are none.
    pub fn read(&self, sentence: &str, table: &OptionTable) -> Result<Vec<Proposal>, String> {
        self.recall("alone", (sentence, &table.version), || {
            let read =
                Language::new(self, table).read(sentence, &Setting::new(&Definitions::default()));
            read.map(|read| read.additions.rules).map_err(|unread| unread.to_string())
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

fn cel_text(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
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
            .chain(book.auxiliaries.iter().map(|auxiliary| &auxiliary.words))
            .chain(book.irregular_verbs.values().flat_map(|forms| forms.values()));
        let starts = ["sentence", "opening", "listed", "demanded", "term_meaning"];
        assert_all_used(&book.productions, patterns, &starts);

        let productions = &book.agents.productions;
        let patterns = productions.values().flatten().map(|production| &production.pattern);
        let titles = [
            "forbidding_title",
            "protecting_title",
            "asking_title",
            "moment_title",
            "how_to_check",
        ];
        assert_all_used(
            productions,
            patterns,
            &[&titles[..], &["sentence", "asking_instead"]].concat(),
        );
    }

    fn assert_all_used<'a>(
        productions: &book::Productions,
        patterns: impl Iterator<Item = &'a pattern::Pattern>,
        starts: &[&'a str],
    ) {
        let mut used: HashSet<&str> = starts.iter().copied().collect();
        for element in patterns.flat_map(pattern::Pattern::elements) {
            if let Element::Phrase { name, .. } = element {
                used.insert(name);
            }
        }
        let defined: HashSet<&str> = productions.keys().map(String::as_str).collect();
        let odd: Vec<_> = used.symmetric_difference(&defined).collect();
        assert!(odd.is_empty(), "{odd:?}");
    }
}
