//! `gatewright ui`, in real Chromium and against the real agents-cli. The tests are the `.mjs`
//! files here; this gives them a throwaway project and a scripted model.

#![cfg(test)]

use std::path::Path;
use std::process::Command;

use gatewright_testkit::model_server::{ModelServer, Reply, Request};
use gatewright_testkit::{Ran, Scratch, real_cli, real_hosts};
use serde_json::json;

/// `drafter` writes one rule, `broken` fails, and any other model never finishes its answer.
fn model(request: &Request) -> Reply {
    let case = |spent: u32, expect: &str| {
        let files = [json!({"path": "costs.json", "content": format!(r#"{{"spent": {spent}}}"#)})];
        json!({"sentence": 1, "run": "publish gemini", "expect": expect, "files": files})
    };
    if request.path.ends_with("/models") {
        Reply::raw(200, json!({"data": [{"id": "drafter"}, {"id": "silent"}, {"id": "broken"}]}))
    } else if request.body.get("model").is_some_and(|model| model == "broken") {
        Reply::error(500, "out of memory").header("retry-after", "0")
    } else if request.body.get("model").is_none_or(|model| model != "drafter") {
        Reply::stall()
    } else if request.schema_name() == Some("policy_examples") {
        Reply::says(json!({"cases": [case(100, "allow"), case(950, "block")]}))
    } else {
        let rule = json!({
            "sentence": 1, "type": "cel", "id": "headroom", "commands": ["publish gemini"],
            "require": "data('costs.json').spent < 900", "means": "Stops at 900.",
        });
        Reply::says(
            json!({"name": "Costs", "description": "Keeps a margin.", "rationale": "Finance asked.", "entries": [rule]}),
        )
    }
}

#[test]
fn the_server_and_a_policys_way_to_a_verdict() {
    run(&["ndjson", "admission", "api", "flow", "trying", "surroundings", "cancelling"]);
}

#[test]
fn editing_and_saving_on_the_page() {
    run(&["editing", "rules", "keeping", "saving", "history", "layout"]);
}

/// The files run one after another and share a server, because warming its judge takes seconds.
#[expect(clippy::print_stderr, reason = "--nocapture shows each test's time")]
fn run(files: &[&str]) {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let [modules, browser] = ["../../npm/tools/install.sh", "../../scripts/browser.sh"]
        .map(|script| Ran::of(Command::new("bash").arg(package.join(script))).exits(0).stdout);
    let model = ModelServer::answering(model);
    let mut scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
    scratch
        .set("NODE_PATH", modules.trim())
        .set("CHROMIUM", browser.trim())
        .set("JUDGE_HOME", real_cli::tools_folder().join("judge"))
        .set("CLAUDE_PROGRAM", real_hosts::program("claude"))
        .set("MODEL_URL", model.base_url());
    scratch.write("agents-cli-manifest.yaml", "").write("Dockerfile", "FROM python:3.12-slim\n");

    let mut node = scratch.program("timeout");
    node.arg("600").arg(which::which("node").unwrap());
    // While working on the page, this runs only the tests whose names match.
    node.args(std::env::var("UI_TESTS").map(|pattern| format!("--test-name-pattern={pattern}")));
    let import =
        |name| format!("import {};\n", json!(package.join(format!("tests/ui/{name}.mjs"))));
    let all: String = files.iter().map(import).collect();
    let ran = Ran::of(node.args(["--test-reporter=spec", "--input-type=module", "--eval", &all]));
    eprintln!("{}", ran.exits(0).says("fail 0").stdout);
}
