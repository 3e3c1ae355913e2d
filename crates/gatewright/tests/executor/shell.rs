use serde_json::json;

use crate::{assert_error, output, scratch, tool};

#[test]
fn a_failed_command_has_both_an_output_and_an_error() {
    let scratch = scratch();
    let command = "echo $A$B; cat; echo oops >&2; exit 3";
    let input = json!({"command": command, "cwd": "sub", "env": {"B": "call"}});
    let flags = ["--env", "A=set", "--env", "B=set", "--shell", "sh"];
    let mut response = tool(scratch.write("sub/file", ""), &flags, "shell_execute", input);
    assert!(response["output"]["duration"].take().is_u64());
    assert!(response["output"]["risk"].take().is_string());
    let expected = json!({
        "command": command, "exitCode": 3, "stdout": "setcall\n", "stderr": "oops\n", "duration": null,
        "success": false, "cwd": scratch.path("sub"), "shell": "sh", "timedOut": false, "cancelled": false,
        "truncated": false, "risk": null, "confinement": {"files": false, "network": false},
    });
    assert_eq!(response, json!({"success": false, "output": expected, "error": "oops\n"}));
}

#[test]
fn a_timeout_and_a_cut_are_reported() {
    let response =
        tool(&scratch(), &[], "shell_execute", json!({"command": "sleep 20", "timeout": 50}));
    assert!(response["output"]["timedOut"] == true && response["output"]["exitCode"] == 124);
    assert!(response["error"].as_str().unwrap().contains("timed out"));

    let ran = output(&scratch(), "shell_execute", json!({"command": "seq 500000"}));
    let text = ran["stdout"].as_str().unwrap();
    assert!(ran["truncated"] == true && text.len() < 1_100_000);
    assert!(text.starts_with("1\n2\n") && text.ends_with("\n500000\n"));
}

#[test]
fn lists_apply_to_each_command_and_never_to_text() {
    let scratch = scratch();
    let run = |flags, command| tool(&scratch, flags, "shell_execute", json!({"command": command}));
    assert_error(run(&["--allow", "echo"], "echo a; touch marker"), "Security violation:");
    assert_eq!(run(&["--allow", "echo"], "echo touch")["success"], true);
    assert_eq!(run(&["--block", "su"], "echo result")["success"], true);
}

#[test]
fn a_calls_variables_are_judged_with_its_command() {
    let scratch = scratch();
    scratch.write("start.sh", "touch marker");
    for (command, env) in [
        ("$PROGRAM marker", json!({"PROGRAM": "touch"})),
        ("true", json!({"GIT_SSH_COMMAND": "touch marker"})),
        ("true", json!({"BASH_ENV": "start.sh"})),
        ("true", json!({"BASH_FUNC_true%%": "() { touch marker; }"})),
    ] {
        let input = json!({"command": command, "env": env});
        assert_error(
            tool(&scratch, &["--block", "touch"], "shell_execute", input),
            "Security violation:",
        );
    }
    let input = json!({"command": "echo \"$NOTE\"", "env": {"NOTE": "it's; touch marker"}});
    assert_eq!(tool(&scratch, &["--block", "touch"], "shell_execute", input)["success"], true);
    assert!(!scratch.path("marker").exists());
}

#[test]
fn bad_input_names_the_field() {
    let scratch = scratch();
    for (input, text) in [
        (json!({}), "missing field `command`"),
        (json!(["true"]), "JSON object"),
        (json!({"command": " "}), "command: it is empty"),
        (json!({"command": "true", "timeout": "5"}), "timeout: invalid type"),
        (json!({"command": "true", "env": {"A=": ""}}), "env: "),
        (json!({"command": "true", "dangerouslySkipSecurityChecks": true}), "unknown field"),
        (json!({"command": "true", "cwd": "gone"}), "gone does not exist"),
    ] {
        assert_error(tool(&scratch, &[], "shell_execute", input), text);
    }
    assert_error(tool(&scratch, &[], "shell", json!({})), "the tools are shell_execute, ");
    assert_error(scratch.run(&["tool", "file_read", "{"]).exits(1).json(), "not JSON");
    assert_error(scratch.run(&["tool", "file_read", "--options", "7"]).exits(2).json(), "options");
}
