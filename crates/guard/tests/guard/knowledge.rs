use std::fs;

use gatewright_guard::Knowledge;

use crate::Project;

#[cfg(test)]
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
