use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn complaint(rule: Rule) -> String {
    Policy::parse("rules.yaml", &text_of(vec![rule])).unwrap_err().to_string()
}

#[test]
fn a_mistake_is_shown_on_its_line_with_a_suggestion() {
    let expected = "\
rule rule: the command has no flag `regoin`
 --> rules.yaml:6:20
  |
6 |     require: flags.regoin == 'us-east1'
  |                    ^^^^^^ did you mean `region`?";
    assert_eq!(complaint(rule("flags.regoin == 'us-east1'")), expected);
}

#[test]
fn what_could_never_work_is_refused_with_the_fix() {
    let cases = [
        ("git.brnch == 'main'", "did you mean `git.branch`?"),
        ("region == 'us-east1'", "did you mean `flags.region`?"),
        ("flags.max-instances < 5", "did you mean `max_instances`?"),
        ("flags.region.startswith('us')", "did you mean `startsWith`?"),
        ("passed('--dry-rnu')", "did you mean `--dry-run`?"),
        ("flags.deployment_target in ['gke', 'cloudrun']", "did you mean `cloud_run`?"),
        ("weekday('UTC') != 'Friday'", "did you mean `friday`?"),
        ("weekday('Europe/Berln') != 'friday'", "did you mean `Europe/Berlin`?"),
        ("flags.region == 'US-EAST1'", "lower case"),
        ("flags.memory <= '8Gi'", "quantity('8Gi')"),
        ("flags.memory <= quantity('8 gigs')", "512Mi or 8Gi"),
        ("flags.max_instances + 'a' == 1", "cannot take a number and text"),
        ("flags.max_instances", "must be true or false"),
        ("env.LIMIT < 5", "double(x)"),
        ("flags.region.matches('(')", "unclosed group"),
        ("now - evals.created < duration('1h2d')", "largest unit first"),
        ("date('UTC') < '2026-13-01'", "2026-12-20"),
        ("time('UTC') < '3pm'", "09:30"),
        ("exists('../secrets')", "inside the project"),
        ("data('notes.md').x == 1", "read it with text()"),
        ("exists(env.FILE)", "a name in quotes"),
        ("flags.region ==", "not valid CEL"),
        ("flags.remove_labels.all(label, label > 1)", "cannot take text and a number"),
    ];
    for (source, help) in cases {
        let complaint = complaint(rule(source));
        assert!(complaint.contains(help), "{source}: {complaint}");
    }
}

#[test]
fn the_other_parts_of_a_rule_are_checked_too() {
    let fine = || rule("true");
    let cases = [
        (Rule { commands: vec!["deplyo".into()], ..fine() }, "did you mean `deploy`?"),
        (Rule { commands: vec!["login".into()], ..fine() }, "run `gatewright draft`"),
        (Rule { require: None, ..fine() }, "either `require` or `script`"),
        (Rule { message: Some("is ${flags.regoin}".into()), ..fine() }, "did you mean `region`?"),
        (Rule { override_flag: Some("--dry-run".into()), ..fine() }, "its own use"),
        (Rule { id: "two words".into(), ..fine() }, "not a usable name"),
        (Rule { examples: vec![scene("deploy", &[("../x", "")])], ..fine() }, "cannot be written"),
        (
            Rule { examples: vec![scene("deploy", &[(".git/config", "")])], ..fine() },
            "belongs to git",
        ),
    ];
    for (rule, help) in cases {
        let complaint = complaint(rule);
        assert!(complaint.contains(help), "{complaint}");
    }
}

#[test]
fn every_problem_is_reported_at_once_and_no_rules_is_one() {
    let complaint =
        Policy::parse("r", &text_of(vec![rule("nope"), rule("true")])).unwrap_err().to_string();
    assert!(
        complaint.contains("no fact `nope`") && complaint.contains("the same id"),
        "{complaint}"
    );
    assert!(
        Policy::parse("r", "version: 1\nrules: []\n")
            .unwrap_err()
            .to_string()
            .contains("there are no rules")
    );
}

#[test]
fn depth_length_and_work_are_bounded() {
    let nested = format!("{}true{}", "[".repeat(3000), "]".repeat(3000));
    assert!(complaint(rule(&nested)).contains("recursion"));
    assert!(complaint(rule(&format!("1{} > 0", "+1".repeat(3500)))).contains("levels deep"));
    assert!(complaint(rule(&"true || ".repeat(2000))).contains("over the limit"));
    let list = format!("[{}0]", "0,".repeat(999));
    let cubic = "data('l.json').all(a, data('l.json').all(b, !(1 in data('l.json'))))";
    assert!(holds(cubic, &scene("deploy", &[("l.json", &list)])).unwrap_err().contains("steps"));
}

#[test]
fn a_rule_that_never_or_always_blocks_is_doubted() {
    let doubt = |require: &str, expect| {
        let examples = vec![Example { expect, ..scene("deploy", &[]) }];
        policy(Rule { examples, ..rule(require) })
            .test(&|_, _, _| ScriptRun { passed: true, summary: String::new() })
            .remove(0)
            .doubt
    };
    use gatewright_rules::format::Expect::{Allow, Block};
    assert!(doubt("1 < 2", Allow).unwrap().starts_with("never blocks"));
    assert!(doubt("1 > 2", Block).unwrap().starts_with("always blocks"));
    assert_eq!(doubt("false", Block), None, "an outright ban is meant to");
}

const PIECES: &[&str] = &[
    "flags",
    "env",
    "git",
    ".",
    "region",
    "labels",
    "dirty",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ":",
    ",",
    "'a'",
    "'é'",
    "1",
    "0",
    "1e300",
    "9223372036854775807",
    "-",
    "*",
    "/",
    "%",
    "+",
    "==",
    "<",
    " in ",
    "&&",
    "?",
    "!",
    "has",
    "size",
    "now",
    "duration('1d')",
    "data('d.json')",
    ".all(x, ",
    ".map(x, ",
    "x",
    "null",
    "true",
    "\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_expression_is_either_refused_or_decided(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..9)) {
        let source = format!("({}) == 1", pieces.concat());
        match Policy::parse("rules.yaml", &text_of(vec![rule(&source)])) {
            Ok(_) => prop_assert!(attempt(rule(&source), &scene("deploy", &[("d.json", "[1]")])).status.is_some()),
            Err(complaint) => prop_assert!(complaint.to_string().contains("rules.yaml:")),
        }
    }

    #[test]
    fn cents_add_and_multiply_exactly(cents in 0u64..100_000_000, count in 1u64..1000) {
        let money = |cents: u64| format!("{}.{:02}", cents / 100, cents % 100);
        let file = format!(r#"{{"price": {}, "count": {count}, "total": {}}}"#, money(cents), money(cents * count));
        let exact = "data('d.json').price * data('d.json').count == data('d.json').total";
        prop_assert_eq!(holds(exact, &scene("deploy", &[("d.json", &file)])), Ok(true));
    }
}
