use gatewright_rules::format::{Expect, Level};

use super::*;

#[test]
fn version_1_opens_whole_and_keeps_its_meaning() {
    let policy = Policy::parse("v1", SAMPLE).unwrap();
    let scanner = |_: &_, example: &Example, _: &_| ScriptRun {
        passed: example.tools["scanner"] == "exit 0",
        summary: String::new(),
    };
    let reports = policy.test(&scanner);
    assert!(reports.len() == 2 && reports.iter().all(|report| report.ok), "{reports:?}");
    assert_eq!(
        policy.file().agent_rules[0].means(),
        "Makes agents ask before running `terraform apply`, or changing anything under infra/, or reading anything named *.tfstate."
    );
    let rewritten = yaml::write(policy.file()).unwrap();
    assert_eq!(RulesFile::parse("again", &rewritten).unwrap(), *policy.file());
}

#[test]
fn version_2_opens_whole_and_keeps_its_meaning() {
    let policy = Policy::parse("v2", include_str!("../formats/v2.rules.yaml")).unwrap();
    let reports = policy.test(&|_, _, _| ScriptRun { passed: false, summary: String::new() });
    assert!(reports.iter().all(|report| report.ok), "{reports:?}");
    assert_eq!(reports[0].examples[0].status, Some(Status::Ask));
    let rewritten = yaml::write(policy.file()).unwrap();
    assert_eq!(RulesFile::parse("again", &rewritten).unwrap(), *policy.file());
}

#[test]
fn version_3_opens_whole_and_keeps_its_meaning() {
    let policy = Policy::parse("v3", include_str!("../formats/v3.rules.yaml")).unwrap();
    let reports = policy.test(&|_, _, _| ScriptRun { passed: false, summary: String::new() });
    assert!(reports.len() == 3 && reports.iter().all(|report| report.ok), "{reports:?}");
    let file = policy.file();
    assert_eq!((file.needed_version(), file.edited_layer()), (3, None));
    assert_eq!(file.waiver_limits[0].at_most.as_deref(), Some("7d"));
    assert!(file.approvers_for("acme/memory")[0].starts_with("lead@example.com "));
    assert_eq!(RulesFile::parse("again", &yaml::write(file).unwrap()).unwrap(), *file);
}

/// What is signed must never change, or every stored signature would stop counting.
#[test]
fn version_2_of_waivers_opens_whole_and_keeps_what_was_signed() {
    let text = include_str!("../formats/v2.waivers.yaml");
    let waiver = gatewright_rules::waiver::Waivers::parse(text).unwrap().waivers.remove(0);
    assert!(waiver.signature.is_some());
    assert_eq!(
        waiver.statement("acme/shop").trim_end(),
        r#"{"version":1,"project":"acme/shop","waiver":{"rule":"acme/memory","reason":"Load test","by":"Dev <dev@example.com>","granted":"2026-12-31T04:14:50Z","until":"2027-01-02T04:14:50Z","when":"flags.service_name == \"search\"","ticket":"OPS-7"}}"#
    );
}

#[test]
fn version_2_is_needed_only_for_what_came_with_it() {
    let old = RulesFile::parse("v1", SAMPLE).unwrap();
    assert_eq!(old.needed_version(), 1);
    let changes: [fn(&mut RulesFile); 9] = [
        |file| file.background.push("We ship.".into()),
        |file| file.rules[0].context = Some("under Production".into()),
        |file| file.agent_rules[0].context = Some("under Production".into()),
        |file| file.not_enforced[0].context = Some("under Production".into()),
        |file| file.rules[0].when = Some("!ci.running".into()),
        |file| file.rules[0].message = Some("${size(git.tags)}".into()),
        |file| file.rules[0].level = Level::Ask,
        |file| file.rules[0].examples[0].expect = Expect::Ask,
        |file| file.rules[0].examples[0].git.as_mut().unwrap().pushed = true,
    ];
    for (place, change) in changes.into_iter().enumerate() {
        let mut file = old.clone();
        change(&mut file);
        assert_eq!(file.needed_version(), 2, "change {place}");
    }
}

#[test]
fn line_endings_change_neither_the_rules_nor_their_digest() {
    let (unix, windows) = (
        Policy::parse("v1", SAMPLE).unwrap(),
        Policy::parse("v1", &SAMPLE.replace('\n', "\r\n")).unwrap(),
    );
    assert_eq!((unix.file(), unix.digest()), (windows.file(), windows.digest()));
}

#[test]
fn a_newer_format_and_an_unknown_key_are_named() {
    let newer = Policy::parse("r.yaml", "version: 99\nnovelty: true\n").unwrap_err().to_string();
    assert!(newer.contains("r.yaml has format version 99") && newer.contains("upgrade"), "{newer}");
    let mistyped = Policy::parse("r.yaml", &SAMPLE.replace("    require:", "    requires:"))
        .unwrap_err()
        .to_string();
    assert!(mistyped.contains("requires") && mistyped.contains("r.yaml:14"), "{mistyped}");
}

#[test]
fn the_schema_names_every_key_of_a_rule() {
    let schema = gatewright_rules::format::schema();
    let file = serde_json::to_value(RulesFile::parse("v1", SAMPLE).unwrap()).unwrap();
    for key in
        file["rules"].as_array().unwrap().iter().flat_map(|rule| rule.as_object().unwrap().keys())
    {
        assert!(schema["$defs"]["Rule"]["properties"][key].is_object(), "{key}");
    }
}
