//! Cursor and Antigravity need accounts, so they are sent the input that their documents give.

use gatewright_testkit::Scratch;
use serde_json::{Value, json};

use crate::with_policy;

fn from_cursor(scratch: &Scratch, hook: &str, mut input: Value) -> Value {
    input["cwd"] = json!("");
    input["workspace_roots"] = json!([scratch.path("")]);
    input["conversation_id"] = json!("one");
    // It runs a user's hooks in its own folder.
    let mut command = scratch.command();
    scratch.write_home("input", input.to_string());
    command.args(["hook", "--host", hook]).current_dir(scratch.home());
    command.stdin(std::fs::File::open(scratch.home().join("input")).unwrap());
    serde_json::from_str(&gatewright_testkit::Ran::of(&mut command).exits(0).stdout)
        .unwrap_or_default()
}

#[test]
fn cursor_is_answered_in_its_own_terms_by_its_hook_and_by_claude_codes() {
    let scratch = with_policy();
    for hook in ["cursor", "claude"] {
        for (tool, input, permission) in [
            ("Shell", json!({"command": "ls", "cwd": ""}), "allow"),
            ("Task", json!({"prompt": "look"}), "allow"),
            ("Shell", json!({"command": "touch banned"}), "deny"),
            ("Shell", json!({"command": "touch asked"}), "deny"),
            (
                "Shell",
                json!({"command": "touch a.tf", "working_directory": scratch.path("infra")}),
                "deny",
            ),
            ("Write", json!({"file_path": scratch.path("infra/main.tf"), "content": ""}), "deny"),
            ("Delete", json!({"file_path": "infra/main.tf"}), "deny"),
            ("Write", json!({"file_path": ".cursor/hooks.json"}), "deny"),
            ("Write", json!({"file_path": "notes.txt"}), "allow"),
        ] {
            let call =
                json!({"hook_event_name": "preToolUse", "tool_name": tool, "tool_input": input});
            let reply = from_cursor(&scratch, hook, call);
            assert_eq!(reply["permission"], permission, "{hook} {tool} {input}: {reply}");
            assert_eq!(reply["agent_message"].is_string(), permission == "deny");
        }
    }
    let of_server = |server| {
        let call = json!({"hook_event_name": "beforeMCPExecution", "mcp_server_name": server, "tool_name": "drop", "tool_input": "{}"});
        from_cursor(&scratch, "cursor", call)["permission"].clone()
    };
    assert_eq!([of_server("db"), of_server("notes")], ["deny", "allow"]);
    assert!(
        from_cursor(&scratch, "claude", json!({"hook_event_name": "stop", "loop_count": 0}))
            .is_null()
    );
}

#[test]
fn antigravity_always_gets_a_decision() {
    let scratch = with_policy();
    let decision = |input: String| {
        scratch.run_with_input(&["hook", "--host", "antigravity"], input).exits(0).json()["decision"].clone()
    };
    for (name, args, wanted) in [
        ("run_command", json!({"CommandLine": "ls", "Cwd": scratch.path("")}), "allow"),
        ("list_dir", json!({"DirectoryPath": "."}), "allow"),
        ("run_command", json!({"CommandLine": "touch banned"}), "deny"),
        ("run_command", json!({"CommandLine": "touch asked"}), "force_ask"),
        ("run_command", json!({"CommandLine": "touch a.tf", "Cwd": scratch.path("infra")}), "deny"),
        ("replace_file_content", json!({"TargetFile": scratch.path("infra/main.tf")}), "deny"),
        ("call_mcp_tool", json!({"ServerName": "db", "ToolName": "drop", "Arguments": {}}), "deny"),
    ] {
        let call =
            json!({"toolCall": {"name": name, "args": args}, "workspacePaths": [scratch.path("")]});
        assert_eq!(decision(call.to_string()), wanted, "{name} {args}");
    }
    assert_eq!(decision("not JSON".to_owned()), "deny");
}
