use std::fs;

use gatewright_guard::Knowledge;

use crate::Project;

fn built_in_files() -> Vec<String> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/knowledge")).unwrap();
    folder.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
}

#[test]
fn every_built_in_example_gets_its_decision() {
    let files: Vec<_> =
        built_in_files().iter().map(|text| Knowledge::parse(text).unwrap()).collect();
    Project::new().expect(files.iter().flat_map(Knowledge::examples));
}

#[test]
fn every_reason_to_stop_has_an_example() {
    let project = Project::new();
    let mut missing = Vec::new();
    for text in built_in_files() {
        let knowledge = Knowledge::parse(&text).unwrap();
        let given: String =
            knowledge.examples().flat_map(|(command, _)| project.assess(command).reasons).collect();
        let file: toml::Table = text.parse().unwrap();
        let list = |value: Option<&toml::Value>| {
            value.and_then(|v| v.as_array()).cloned().unwrap_or_default()
        };
        for rule in list(file.get("program")).iter().flat_map(|program| list(program.get("rule"))) {
            let field = |key| rule.get(key).and_then(|value| value.as_str()).unwrap_or_default();
            if matches!(field("risk"), "high" | "critical") && !given.contains(field("reason")) {
                missing.push(field("reason").to_owned());
            }
        }
    }
    assert_eq!(missing, [""; 0]);
}
