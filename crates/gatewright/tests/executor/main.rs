//! `exec`, `tool`, `mcp` and the npm package. Every command here is harmless if it does run.

#![cfg(unix)]
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]
#![expect(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a failure here should fail the test"
)]

#[cfg(target_os = "linux")]
mod exec;
#[cfg(target_os = "linux")]
mod fences;
mod files;
mod listing;
#[cfg(target_os = "linux")]
mod node;
#[cfg(target_os = "linux")]
mod roots;
#[cfg(target_os = "linux")]
mod settings;
#[cfg(target_os = "linux")]
mod shell;

use gatewright_testkit::Scratch;
use serde_json::Value;

/// The guard asks about this, because it cannot read what the shell is fed.
const RISKY: &str = "echo 'echo ran >> marker' | rev | rev | bash";

fn scratch() -> Scratch {
    Scratch::new(env!("CARGO_BIN_EXE_gatewright"))
}

/// Calls `gatewright tool`, and checks that the exit code agrees with the result.
#[track_caller]
fn tool(scratch: &Scratch, flags: &[&str], name: &str, input: Value) -> Value {
    let ran = scratch.run(&[&["tool", name, &input.to_string()], flags].concat());
    let response = ran.json();
    ran.exits(if response["success"] == true { 0 } else { 1 });
    response
}

#[track_caller]
fn output(scratch: &Scratch, name: &str, input: Value) -> Value {
    let response = tool(scratch, &[], name, input);
    assert_eq!(response["success"], true, "{response}");
    response["output"].clone()
}

/// Asserts that nothing ran, and why.
#[track_caller]
fn assert_error(response: Value, text: &str) {
    assert!(response["error"].as_str().is_some_and(|error| error.contains(text)), "{response}");
    assert!(response.get("output").is_none(), "{response}");
}

fn log(scratch: &Scratch) -> Vec<gatewright_exec::log::Record> {
    let reader = gatewright_exec::log::read(&scratch.home().join(".gatewright")).unwrap();
    reader.map(Result::unwrap).collect()
}
