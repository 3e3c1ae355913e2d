#![expect(clippy::unwrap_used, reason = "a failure in a helper should fail the test")]

mod arguments;
#[cfg(unix)]
mod quoting;
mod validation;

use std::fs;

use gatewright_packages::{Store, Tool, Validation};
use serde_json::{Value, json};

fn merged(mut base: Value, changes: Value) -> String {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    format!("{base:#}")
}

fn manifest(changes: Value) -> String {
    let base = json!({
        "schemaVersion": 1, "extensionApi": 1, "id": "acme.notes", "name": "Notes",
        "version": "1.0.0", "description": "Notes.", "contributes": {"tools": ["tool.json"]},
    });
    merged(base, changes)
}

fn tool_file(changes: Value) -> String {
    let base = json!({"name": "note", "description": "Notes.", "parameters": {"type": "object"}, "handler": "true"});
    merged(base, changes)
}

/// Of a valid package with these files written over it.
fn validate(files: &[(&str, &str)]) -> Validation {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("autohand.extension.json"), manifest(json!({}))).unwrap();
    fs::write(folder.path().join("tool.json"), tool_file(json!({}))).unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    Store::new(folder.path().join("home"), folder.path()).validate(folder.path())
}

fn tool(changes: Value) -> Tool {
    validate(&[("tool.json", &tool_file(changes))]).package.unwrap().contents.tools.remove(0)
}
