//! The phrasebook, against the real CLI's commands and flags.

use gatewright_draft::phrasebook::Phrasebook;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::*;

/// Drafts the sentences as one policy, and gives each one's read-back, or `declined`.
fn read_backs(scratch: &Scratch, sentences: &[&str]) -> Vec<String> {
    let drafted =
        scratch.write("policy.md", sentences.join("\n\n")).run(&["draft", "--json"]).json();
    let reports = drafted["draft"]["sentences"].as_array().unwrap();
    assert_eq!(reports.len(), sentences.len(), "{drafted}");
    let read_back = |report: &Value| {
        let rules = report["rules"].as_array().into_iter().flatten();
        let means: Vec<&str> = rules.map(|rule| rule["means"].as_str().unwrap()).collect();
        if means.is_empty() { "declined".to_owned() } else { means.join(" ") }
    };
    reports.iter().map(read_back).collect()
}

fn samples() -> Vec<String> {
    Phrasebook::built_in().unwrap().topics().into_iter().flat_map(|topic| topic.samples).collect()
}

#[test]
fn paraphrases_mean_the_same_and_traps_are_declined() {
    let (mut sentences, mut expected, mut meaning) = (Vec::new(), Vec::new(), "");
    for line in include_str!("phrasings.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        match line.strip_prefix("= ") {
            Some(next) => meaning = next,
            None => {
                sentences.push(line);
                expected.push(meaning);
            }
        }
    }
    let found = read_backs(&project(), &sentences);
    let misread = (0..sentences.len()).filter(|&at| found[at] != expected[at]);
    let misread: String =
        misread.map(|at| format!("{}\n    {}\n", sentences[at], found[at])).collect();
    assert!(misread.is_empty(), "{misread}");
}

#[test]
fn every_sample_is_read_and_its_examples_pass() {
    let scratch = drafted(&samples().join("\n\n"));
    scratch.run(&["test"]).exits(0);
}

#[test]
fn a_stray_word_anywhere_is_never_ignored() {
    let strays = prop::sample::select(vec!["sometimes", "probably", "except", "hardly", "twice"]);
    let cases = (prop::sample::select(samples()), any::<prop::sample::Index>(), strays);
    let mut runner = TestRunner::deterministic();
    let spoil = |_| {
        let (sample, place, stray) = cases.new_tree(&mut runner).unwrap().current();
        let mut words: Vec<&str> = sample.split(' ').collect();
        words.insert(1 + place.index(words.len() - 1), stray);
        (words.join(" "), stray)
    };
    let spoiled: std::collections::BTreeSet<_> = (0..150).map(spoil).collect();
    let (sentences, strays): (Vec<String>, Vec<&str>) = spoiled.into_iter().unzip();
    let found = read_backs(&project(), &sentences.iter().map(String::as_str).collect::<Vec<_>>());
    for ((sentence, stray), means) in sentences.iter().zip(strays).zip(found) {
        // It may be taken for a name, as it is inside quotes, and then the read-back shows it.
        assert!(means == "declined" || means.contains(stray), "{sentence}\n{means}");
    }
}

#[test]
fn the_reference_page_is_what_the_command_prints() {
    let printed =
        Scratch::new(env!("CARGO_BIN_EXE_gatewright")).run(&["phrasebook"]).exits(0).stdout;
    let page = include_str!("../../../../docs/reference.md");
    assert!(printed == page, "run: cargo run -- phrasebook > docs/reference.md");
}
