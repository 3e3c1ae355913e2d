//! Hostile and broken input ends in an answer. `PROPTEST_CASES` makes the random tests longer.

use gatewright_guard::{MAX_COMMAND_BYTES, mask_secrets};
use gatewright_rules::Outcome;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::Project;

pub fn config(cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { default.cases } else { cases };
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..default }
}

#[test]
fn what_is_too_deep_or_grows_too_fast_is_asked_about() {
    let project = Project::new();
    let nested = ["( ", "$(", "${a:-", "\"$(", "{ ", "if ", "$((", "<(", "f() ", "eval ", "nohup "];
    let mut commands = nested.map(|opening| opening.repeat(5_000) + "ls").to_vec();
    commands.extend([
        format!("a=xx; {}", "a=$a$a; ".repeat(60)),
        format!("{} ls {}", "for a in 1 2 3 4; do ".repeat(20), "; done".repeat(20)),
        format!("echo x > f; {}", "cat f f f > f; ".repeat(60)),
        format!("rm -r {}", "{a,b}".repeat(40)),
        "f() { f; f; }; f".to_owned(),
        "x".repeat(MAX_COMMAND_BYTES + 1),
    ]);
    for command in commands {
        assert_eq!(project.assess(&command).decision, Outcome::Ask, "{command:.60}");
    }
}

#[test]
fn large_ordinary_commands_are_read_in_full() {
    let file = "Some text, with {braces} and it's (long).\n".repeat(20_000);
    Project::new().expect([
        (format!("cat > a.txt <<EOF\n{file}EOF").as_str(), Outcome::Allow),
        (format!("git commit -m \"{file}\"").as_str(), Outcome::Allow),
        (("mkdir -p out/a && cp a.txt out/a\n".repeat(500) + "reboot").as_str(), Outcome::Deny),
    ]);
}

#[test]
fn damaged_commands_never_panic() {
    let lines =
        [include_str!("stop.txt"), include_str!("allow.txt")].into_iter().flat_map(str::lines);
    let lines: Vec<Vec<char>> =
        lines.map(|line| line.replace('⏎', "\n").chars().collect()).collect();
    let debris: Vec<char> = "'\"`\\$(){}[]<>|&;#*~=\n -é\u{FDD0}\u{FDE0}9".chars().collect();
    let edits = prop::collection::vec((any::<Index>(), prop::option::of(select(debris))), 0..6);
    let project = Project::new();
    proptest!(config(2_000), |(outer in select(lines.clone()), inner in select(lines), at: Index, edits in edits)| {
        let (before, after) = outer.split_at(at.index(outer.len()));
        let mut text = [before, &inner, after].concat();
        for (at, character) in edits {
            let at = at.index(text.len());
            text.splice(at..at + usize::from(character.is_none()), character);
        }
        let text: String = text.into_iter().collect();
        let assessment = project.assess(&text);
        mask_secrets(&text);
        prop_assert!(!assessment.reasons.is_empty());
        if let Some(safer) = assessment.safer {
            prop_assert!(project.assess(&safer).decision.proceeds());
        }
    });
}
