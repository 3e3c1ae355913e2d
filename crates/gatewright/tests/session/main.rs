//! `gatewright session`, with real Node, real Ink and a real pseudo-terminal.

#![cfg(unix)]
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]
#![expect(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a failure in a helper should fail the test"
)]

#[cfg(target_os = "linux")]
mod at_a_terminal;
mod chatting;
#[cfg(target_os = "linux")]
mod failing;
#[cfg(target_os = "linux")]
mod permissions;
#[cfg(target_os = "linux")]
mod piped;
#[cfg(target_os = "linux")]
mod terminal;

use std::fs::{self, File};
use std::process::Command;

use gatewright_testkit::model_server::ModelServer;
use gatewright_testkit::real_cli::tools_folder;
use gatewright_testkit::{Ran, Scratch};
use serde_json::json;

const BINARY: &str = env!("CARGO_BIN_EXE_gatewright");
/// The guard asks about this, because it cannot read what the shell is fed. It is harmless.
const RISKY: &str = "echo 'echo ran >> marker' | rev | rev | bash";

fn scratch() -> Scratch {
    let mut scratch = Scratch::new(BINARY);
    scratch.set("GATEWRIGHT_NODE", which::which("node").unwrap());
    scratch
}

fn example(id: &str) -> String {
    format!("{}/../../examples/packages/{id}", env!("CARGO_MANIFEST_DIR"))
}

fn install(scratch: &Scratch, folder: &str) {
    scratch.run(&["extensions", "install", folder, "--trust", "--link"]).exits(0);
}

/// Both example packages, with the React and Ink that Gatewright fetched for the first such test.
fn with_examples() -> Scratch {
    let (shared, standup) = (tools_folder().join("views"), example("example.standup"));
    fs::create_dir_all(&shared).unwrap();
    let lock = File::create(shared.join("tests.lock")).unwrap();
    lock.lock().unwrap();
    for words in [&["install", &standup, "--trust", "--replace"][..], &["doctor"]] {
        let mut command = Command::new(BINARY);
        command.arg("extensions").args(words).current_dir(&shared).env("GATEWRIGHT_HOME", &shared);
        Ran::of(&mut command).exits(0);
    }
    let scratch = scratch();
    install(&scratch, &standup);
    install(&scratch, &example("example.repo-notes"));
    std::os::unix::fs::symlink(shared.join("runtime"), scratch.home().join(".gatewright/runtime"))
        .unwrap();
    scratch
}

/// Installs `acme.NAME`, with a tool `NAME_tool` and this body for its `activate(api)`.
fn runtime(scratch: &Scratch, name: &str, body: &str) {
    let manifest = json!({
        "schemaVersion": 1, "extensionApi": 1, "id": format!("acme.{name}"), "name": name,
        "version": "1.0.0", "description": "For tests.",
        "contributes": {"tools": ["tool.json"], "runtime": ["main.mjs"]},
    });
    let tool = json!({
        "name": format!("{name}_tool"), "description": "A tool.", "handler": "echo tool ran",
        "parameters": {"type": "object", "properties": {}},
    });
    let command = "const command = (command, execute) => api.commands.register({ command, description: 'A command', execute });";
    scratch
        .write(&format!("{name}/autohand.extension.json"), manifest.to_string())
        .write(&format!("{name}/tool.json"), tool.to_string())
        .write(
            &format!("{name}/main.mjs"),
            format!("export async function activate(api) {{ {command}\n{body}\n}}"),
        );
    install(scratch, name);
}

fn use_model(scratch: &mut Scratch, server: &ModelServer) {
    scratch.set("GATEWRIGHT_BASE_URL", server.base_url()).set("GATEWRIGHT_MODEL", "scripted");
}

fn piped(scratch: &Scratch, lines: &str) -> Ran {
    scratch.run_with_input(&["session"], lines).exits(0)
}

/// The line that calls `shell_execute`.
fn shell(command: &str) -> String {
    format!("/tool shell_execute {}\n", json!({"command": command}))
}
