//! The sentences that limit waivers.

#![cfg(test)]

use gatewright_draft::phrasebook::Phrasebook;
use gatewright_draft::{Draft, Target};
use gatewright_rules::ScriptRun;
use gatewright_rules::options::OptionTable;

#[test]
fn a_limit_is_read_only_if_all_its_words_are() {
    let (book, table) = (Phrasebook::built_in().unwrap(), OptionTable::default());
    let read = |sentence: &str| {
        let policy = format!("Production is the project `shop-prod`.\n\n{sentence}");
        let draft =
            Draft::new(&book, Target { table: &table, reserved: &[] }, &policy, None).unwrap();
        let drafted =
            draft.finish(&|_, _, _| ScriptRun { passed: true, summary: String::new() }).unwrap();
        drafted.file.waiver_limits.iter().map(|limit| limit.means()).collect::<String>()
    };
    for (sentence, means) in [
        ("Waivers last at most 7 days.", "A waiver counts only if it lasts at most 7d."),
        ("No waiver may last longer than two weeks.", "lasts at most 2w."),
        ("Exceptions expire after 48 hours.", "lasts at most 48h."),
        (
            "A waiver must not exceed 30 days and must name a ticket.",
            "at most 30d and names a ticket.",
        ),
        (
            "Production waivers last at most 24h.",
            "for a deploy to project shop-prod only if it lasts at most 24h.",
        ),
        ("## Production\n\nWaivers need an approver.", "to project shop-prod only if it is signed"),
        (
            "Every waiver must be approved by someone other than the requester.",
            "only if it is signed",
        ),
        ("Waivers require a second person's approval.", "only if it is signed"),
        (
            "Production rules cannot be waived.",
            "No waiver of any rule counts for a deploy to project shop-prod.",
        ),
        (
            "There are no waivers in prod.",
            "No waiver of any rule counts for a deploy to project shop-prod.",
        ),
        ("No rule may be waived.", "No waiver of any rule counts."),
    ] {
        assert!(read(sentence).contains(means), "{sentence}: {}", read(sentence));
    }
    for sentence in [
        "Waivers last at most 7 days, unless the CISO agrees.",
        "Waivers must be approved by the security team.",
        "Security rules cannot be waived.",
        "This rule cannot be waived.",
        "The rule cannot be waived.",
        "Staging rules cannot be waived.",
        "Waivers last at least 7 days.",
        "Waivers do not need an approver.",
    ] {
        assert_eq!(read(sentence), "", "{sentence}");
    }
}
