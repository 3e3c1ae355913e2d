#![cfg(unix)]
#![expect(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a failure in a helper should fail the test"
)]

#[cfg(target_os = "linux")]
mod crashes;
mod lifecycle;
mod precedence;
mod trust;
mod using;

use std::fs;
use std::path::{Path, PathBuf};

use gatewright_testkit::{Ran, Scratch};
use serde_json::{Value, json};

fn scratch() -> Scratch {
    Scratch::new(env!("CARGO_BIN_EXE_gatewright"))
}

/// Runs `gatewright extensions` with these words.
fn run(scratch: &Scratch, words: &str) -> Ran {
    Ran::of(scratch.command().arg("extensions").args(words.split_whitespace()))
}

fn root(scratch: &Scratch) -> PathBuf {
    scratch.home().join(".gatewright/extensions")
}

fn tool(name: &str, handler: &str) -> String {
    let parameters =
        json!({"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]});
    json!({"name": name, "description": "A tool.", "parameters": parameters, "handler": handler})
        .to_string()
}

fn write_manifest(scratch: &Scratch, folder: &str, release: &str, contributes: Value) {
    let (id, version) = release.split_once('@').unwrap();
    let manifest = json!({
        "schemaVersion": 1, "extensionApi": 1, "id": id, "name": "A package",
        "version": version, "description": "For tests.", "contributes": contributes,
    });
    scratch.write(&format!("{folder}/autohand.extension.json"), manifest.to_string());
}

/// Writes a package whose one tool prints `release`, which is `id@version`.
fn package(scratch: &Scratch, folder: &str, release: &str, name: &str) {
    write_manifest(scratch, folder, release, json!({"tools": ["tools/a.json"]}));
    scratch.write(
        &format!("{folder}/tools/a.json"),
        tool(name, &format!("echo {release} {{{{word}}}}")),
    );
}

fn runtime_package(scratch: &Scratch, folder: &str, release: &str) {
    package(scratch, folder, release, "coded");
    write_manifest(
        scratch,
        folder,
        release,
        json!({"tools": ["tools/a.json"], "runtime": ["main.mjs"]}),
    );
    scratch.write(&format!("{folder}/main.mjs"), "import './helper.mjs';");
    scratch.write(&format!("{folder}/helper.mjs"), format!("// {release}"));
}

fn call(scratch: &Scratch, name: &str) -> Ran {
    scratch.run(&["tool", name, r#"{"word": "hi"}"#])
}

/// Every file below a folder, with its content.
fn snapshot(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        files.extend(fs::read(entry.path()).map(|content| (name.clone(), content)));
        files.extend(
            snapshot(&entry.path())
                .into_iter()
                .map(|(below, content)| (format!("{name}/{below}"), content)),
        );
    }
    files.sort();
    files
}

/// The names in a root, but for `.state`.
fn entries(root: &Path) -> Vec<String> {
    let names =
        fs::read_dir(root).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".state").collect()
}

fn codes(scratch: &Scratch) -> Vec<String> {
    let report = run(scratch, "doctor --json").json();
    let describe = |one: &Value| format!("{} {}", one["code"], one["extensionId"]).replace('"', "");
    report["diagnostics"].as_array().unwrap().iter().map(describe).collect()
}
