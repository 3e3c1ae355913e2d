//! Every front end gives the one answer, and writes the one record.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::*;

fn hook(scratch: &Scratch, host: &str, tool: &str, input: Value) -> String {
    let call = json!({"tool_name": tool, "tool_input": input, "cwd": scratch.path("")});
    scratch.run_with_input(&["hook", "--host", host], call.to_string()).exits(0).stdout
}

fn mcp(scratch: &Scratch, tool: &str, input: Value) -> String {
    let mut command = scratch.command();
    let mut server =
        command.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let mut requests = server.stdin.take().unwrap();
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": tool, "arguments": input}}),
    ] {
        writeln!(requests, "{message}").unwrap();
    }
    let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
    let answer = answers.nth(1).unwrap().unwrap();
    drop(requests);
    server.wait().unwrap();
    answer
}

#[test]
fn each_stops_a_command_for_the_same_reason_and_logs_it() {
    let scratch = drafted(&format!("{ABOUT_AGENTS}{ABOUT_DEPLOYS}"));
    for (line, rule) in
        [("touch infra/new.tf", "no-edit-infra"), ("exit 0; agents-cli deploy", "region")]
    {
        let input = json!({"command": line});
        let reasons = scratch.run(&["assess", "--json", line]).json()["reasons"].clone();
        let reason = reasons[0].as_str().unwrap();
        for answer in [
            scratch.run(&["exec", "--yes", line]).exits(1).stderr,
            scratch.run(&["tool", "--yes", "shell_execute", &input.to_string()]).exits(1).stdout,
            scratch
                .run_with_input(&["session", "--yes"], format!("/tool shell_execute {input}"))
                .stdout,
            mcp(&scratch, "shell_execute", input.clone()),
            hook(&scratch, "claude", "Bash", input),
        ] {
            assert!(answer.contains(reason), "no {reason:?} in {answer}");
        }
        let log = scratch.run(&["log", "--json", "--outcome", "deny", "--rule", rule]).json();
        let sources: Vec<_> =
            log["records"].as_array().unwrap().iter().map(|one| &one["source"]).collect();
        assert_eq!(sources, ["exec", "tool", "session", "mcp", "hook"], "{reason}");
    }
    assert!(!scratch.path("infra/new.tf").exists());
}

#[test]
fn file_tools_are_held_too() {
    let scratch = drafted(ABOUT_AGENTS);
    let write = json!({"path": "infra/main.tf", "content": "changed"});
    scratch.run(&["tool", "--yes", "file_write", &write.to_string()]).exits(1).says("infra/");
    assert_eq!(scratch.read("infra/main.tf"), "");
    assert!(
        mcp(&scratch, "file_read", json!({"path": ".env"})).contains("Agents may not read .env")
    );

    let patch = |path| json!({"command": format!("*** Begin Patch\n*** Update File: {path}\n+x\n*** End Patch\n")});
    for (host, tool, input, decision) in [
        ("claude", "Read", json!({"file_path": scratch.path(".env")}), "deny"),
        ("claude", "Grep", json!({"pattern": "WORD", "path": ".env"}), "deny"),
        ("claude", "Edit", json!({"file_path": "infra/main.tf"}), "deny"),
        ("claude", "Write", json!({"file_path": "policy.md"}), "ask"),
        ("claude", "Read", json!({"file_path": "infra/main.tf"}), ""),
        ("gemini", "replace", json!({"file_path": "infra/main.tf"}), "deny"),
        ("gemini", "read_many_files", json!({"include": ["src/app.py", ".env"]}), "deny"),
        ("gemini", "write_file", json!({"file_path": "src/app.py"}), ""),
        ("codex", "apply_patch", patch("infra/main.tf"), "deny"),
        ("autohand", "git_reset", json!({"mode": "hard", "ref": "HEAD~1"}), "ask"),
        ("autohand", "git_reset", json!({"mode": "soft"}), ""),
        ("codex", "apply_patch", patch("src/app.py"), ""),
    ] {
        let answer = hook(&scratch, host, tool, input);
        let is_right = if decision.is_empty() {
            answer.is_empty()
        } else {
            answer.contains(&format!("\"{decision}\""))
        };
        assert!(is_right, "{host} {tool} should get {decision:?}: {answer}");
    }
}
