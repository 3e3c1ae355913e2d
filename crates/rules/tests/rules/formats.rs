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
fn line_endings_change_neither_the_rules_nor_their_digest() {
    let (unix, windows) = (
        Policy::parse("v1", SAMPLE).unwrap(),
        Policy::parse("v1", &SAMPLE.replace('\n', "\r\n")).unwrap(),
    );
    assert_eq!((unix.file(), unix.digest()), (windows.file(), windows.digest()));
}

#[test]
fn a_newer_format_and_an_unknown_key_are_named() {
    let newer = Policy::parse("r.yaml", "version: 2\nnovelty: true\n").unwrap_err().to_string();
    assert!(newer.contains("r.yaml has format version 2") && newer.contains("upgrade"), "{newer}");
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
