use std::fs;
use std::process::Stdio;

use gatewright_testkit::{Ran, Scratch};
use serde_json::{Value, json};

use crate::scratch;

const HOSTS: [&str; 3] = ["claude", "gemini", "codex"];

fn call(scratch: &Scratch, host: &str, tool_input: Value) -> Ran {
    let (event, tool) = match host {
        "gemini" => ("BeforeTool", "run_shell_command"),
        _ => ("PreToolUse", "Bash"),
    };
    let call = json!({"hook_event_name": event, "tool_name": tool, "tool_input": tool_input, "cwd": scratch.path("")});
    scratch.run_with_input(&["hook", "--host", host], call.to_string())
}

#[test]
fn a_harmless_command_or_another_tool_gets_silence() {
    let scratch = scratch();
    for host in HOSTS {
        let other = r#"{"tool_name": "Read", "tool_input": {"file_path": "a"}}"#;
        let other = scratch.run_with_input(&["hook", "--host", host], other);
        for ran in [call(&scratch, host, json!({"command": "cargo test"})), other] {
            assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (0, "", ""));
        }
    }
}

#[test]
fn only_claude_code_is_told_to_ask() {
    let scratch = scratch();
    let answer = |host| {
        let ran = call(&scratch, host, json!({"command": "git reset --hard"}));
        ran.exits(0).says("Safer: `git reset --keep`").json()
    };
    assert_eq!(answer("claude")["hookSpecificOutput"]["permissionDecision"], "ask");
    assert_eq!(answer("codex")["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_eq!(answer("gemini")["decision"], "deny");
}

#[test]
fn copilots_own_shape_and_its_patches_are_read() {
    let scratch = crate::with_policy();
    let patch = "*** Begin Patch\n*** Update File: infra/main.tf\n-old\n+new\n*** End Patch\n";
    for (hook, mut input) in [
        (
            "claude",
            json!({"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": patch}),
        ),
        ("copilot", json!({"toolName": "apply_patch", "toolArgs": patch})),
        ("copilot", json!({"toolName": "edit", "toolArgs": {"path": "infra/main.tf"}})),
        ("copilot", json!({"toolName": "bash", "toolArgs": r#"{"command": "touch banned"}"#})),
    ] {
        input["timestamp"] = json!(1);
        let reply = scratch.run_with_input(&["hook", "--host", hook], input.to_string()).json();
        assert_eq!(reply["permissionDecision"], "deny", "{input}");
    }
}

#[test]
fn the_machines_policy_holds_in_any_project_and_is_safeguarded() {
    let mut scratch = scratch();
    let folder = scratch.home().join("machine");
    scratch
        .set("GATEWRIGHT_MACHINE_POLICY", &folder)
        .write_home("machine/it.rules.yaml", crate::RULES);
    scratch.write(
        "policy.rules.yaml",
        "version: 2\nagent_rules:\n- {id: banned, level: warn, run: [touch banned]}",
    );
    call(&scratch, "claude", json!({"command": "touch banned"})).says("deny");
    call(&scratch, "claude", json!({"command": "touch infra/a"})).says("deny");
    call(&scratch, "claude", json!({"command": "rm ~/machine/it.rules.yaml"})).says("governs");
    scratch.run(&["log"]).says("machine/banned (deny)");
}

#[test]
fn the_directory_of_the_call_counts() {
    let scratch = scratch();
    scratch.write("build/out", "").write(".git/HEAD", "");
    call(&scratch, "gemini", json!({"command": "rm -r *", "dir_path": "build"})).never_says("deny");
    call(&scratch, "gemini", json!({"command": "rm -r *"})).says("deny");
}

#[test]
fn bad_input_is_refused_with_a_reason() {
    let scratch = scratch();
    let inputs: [&[u8]; 6] = [
        b"",
        b"[]",
        b"\xff\xfe",
        br#"{"tool_name": "Bash", "tool_input": {}}"#,
        br#"{"tool_name": "Bash", "tool_input": {"command": 1}}"#,
        br#"{"hook_event_name": "SessionStart", "tool_name": "Bash", "tool_input": {"command": "ls"}}"#,
    ];
    for host in HOSTS {
        for input in inputs {
            let ran = scratch.run_with_input(&["hook", "--host", host], input).exits(2);
            assert!(ran.stdout.is_empty() && ran.stderr.contains("refused"), "{ran:?}");
        }
    }
    scratch.run(&["hook"]).exits(2).says("--host");
}

#[test]
fn input_that_never_ends_is_refused() {
    let scratch = scratch();
    let (reader, _writer) = std::io::pipe().unwrap();
    let mut hook = scratch.command();
    hook.args(["hook", "--host", "codex"]).stdin(Stdio::from(reader));
    Ran::of(&mut hook).exits(2).says("no decision within");
}

#[test]
fn decisions_are_logged_without_secrets() {
    let scratch = scratch();
    call(&scratch, "claude", json!({"command": "PGPASSWORD=hunter2 dropdb shop"}))
        .never_says("hunter2");
    let log = fs::read_to_string(scratch.home().join(".gatewright/decisions.jsonl")).unwrap();
    let record: Value = serde_json::from_str(&log).unwrap();
    assert!(!log.contains("hunter2"));
    assert_eq!(record["command"], "PGPASSWORD=*** dropdb shop");
    assert_eq!([&record["source"], &record["outcome"], &record["risk"]], ["hook", "ask", "high"]);
}
