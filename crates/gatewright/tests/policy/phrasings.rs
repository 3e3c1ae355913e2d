//! The phrasebook, against the real CLI's commands and flags.

use super::reading::{DEFINITIONS, assert_read_as_labelled, draft, samples};
use super::*;

#[test]
fn paraphrases_mean_the_same_and_traps_are_declined() {
    assert_read_as_labelled(include_str!("phrasings.txt"), draft);
}

#[test]
fn sentences_from_handbooks_are_read_with_their_definitions() {
    let read = |sentence: &str| draft(&format!("{DEFINITIONS}{sentence}"));
    assert_read_as_labelled(include_str!("handbook_phrasings.txt"), read);
}

#[test]
fn every_sample_is_read_and_its_examples_pass() {
    let scratch = drafted(&format!("{DEFINITIONS}{}", samples().join("\n\n")));
    scratch.run(&["test"]).exits(0);
}

#[test]
fn the_reference_page_is_what_the_command_prints() {
    let printed =
        Scratch::new(env!("CARGO_BIN_EXE_gatewright")).run(&["phrasebook"]).exits(0).stdout;
    let page = include_str!("../../../../docs/reference/phrasebook.md");
    assert!(printed == page, "run: cargo run -- phrasebook > docs/reference/phrasebook.md");
}
