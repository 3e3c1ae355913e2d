use std::fs;

use serde_json::{Value, json};

use crate::scratch;

#[test]
fn the_users_other_settings_survive_install_and_uninstall() {
    for (host, file, event) in [
        ("claude", ".claude/settings.json", "PreToolUse"),
        ("gemini", ".gemini/settings.json", "BeforeTool"),
        ("codex", ".codex/hooks.json", "PreToolUse"),
    ] {
        let scratch = scratch();
        let theirs = json!({"matcher": "*", "hooks": [{"type": "command", "command": "audit gatewright hook"}]});
        let before = json!({"theme": "dark", "hooks": {event: [theirs], "Stop": []}, "a": 1.5});
        scratch.write_home(file, format!("\u{feff}{before}\r\n"));
        let read = || -> Value {
            serde_json::from_slice(&fs::read(scratch.home().join(file)).unwrap()).unwrap()
        };
        let changes = |action| {
            scratch.run(&["hook", action, "--host", host, "--json"]).exits(0).json()["changed"]
                == true
        };

        assert!(changes("install") && !changes("install"));
        assert_eq!(read()["hooks"][event].as_array().unwrap().len(), 2);
        assert!(changes("uninstall") && !changes("uninstall"));
        assert_eq!(read().to_string(), before.to_string());
    }
}

#[test]
fn an_entry_from_another_installation_is_replaced() {
    let scratch = scratch();
    let old = json!({"type": "command", "command": "'/old place/gatewright' hook --host claude"});
    scratch.write(
        ".claude/settings.json",
        json!({"hooks": {"PreToolUse": [{"hooks": [old]}]}}).to_string(),
    );
    scratch.run(&["hook", "install", "--host", "claude", "--project"]).exits(0);
    let settings: Value = serde_json::from_str(&scratch.read(".claude/settings.json")).unwrap();
    let handler = json!({"type": "command", "command": "gatewright hook --host claude", "timeout": 30, "onFailure": "block"});
    let matcher = "Bash|Monitor|PowerShell|Read|Grep|Write|Edit|MultiEdit|NotebookEdit";
    assert_eq!(settings["hooks"]["PreToolUse"], json!([{"matcher": matcher, "hooks": [handler]}]));
}

#[test]
fn settings_that_cannot_be_rewritten_are_left_alone() {
    let scratch = scratch();
    for text in ["{ // mine\n}", "[]", r#"{"hooks": []}"#, r#"{"hooks": {"BeforeTool": 1}}"#] {
        scratch.write(".gemini/settings.json", text);
        let ran = scratch.run(&["hook", "install", "--host", "gemini", "--project"]);
        ran.exits(1).says("settings.json is left as it is");
        assert_eq!(scratch.read(".gemini/settings.json"), text);
    }
}

#[test]
fn with_no_host_each_one_that_is_present_gets_the_hook() {
    let mut scratch = scratch();
    scratch.set("PATH", scratch.path("bin"));
    scratch.run(&["hook", "install"]).exits(1).says("no coding agent was found");
    scratch.write_script("bin/opencode", "").write_script("bin/copilot", "");
    scratch.write_home(
        ".cursor/hooks.json",
        r#"{"version": 1, "hooks": {"preToolUse": [{"command": "audit"}]}}"#,
    );
    scratch
        .write_home(".gemini/config/mcp_config.json", "{}")
        .write_home(".qwen/settings.json", "[]");

    let changed = |action, code| -> Vec<Value> {
        let report = scratch.run(&["hook", action, "--json"]).exits(code).json();
        let hosts = report["hosts"].as_array().unwrap().iter();
        hosts.filter(|it| it["changed"] == true).map(|it| it["host"].clone()).collect()
    };
    let present = ["copilot", "opencode", "cursor", "antigravity"];
    assert_eq!(changed("install", 1), present);
    fs::remove_dir_all(scratch.home().join(".qwen")).unwrap();
    assert!(changed("install", 0).is_empty());
    let cursors =
        || -> Value { serde_json::from_str(&scratch.read("../home/.cursor/hooks.json")).unwrap() };
    assert_eq!(cursors()["hooks"]["preToolUse"][1]["failClosed"], true);
    assert_eq!(changed("uninstall", 0), present);
    assert_eq!(cursors()["hooks"]["preToolUse"], json!([{"command": "audit"}]));
}

#[test]
fn managed_settings_are_printed_and_serve_any_policy() {
    let scratch = scratch();
    let ran = scratch.run(&["hook", "install", "--managed", "--host", "claude"]).exits(0);
    let hooks = &ran.says("managed-settings.json").json()["hooks"];
    assert!(
        hooks["PreToolUse"][0]["matcher"].as_str().unwrap().ends_with("|.*)$")
            && hooks["Stop"].is_array()
    );
    assert!(!scratch.home().join(".claude").exists());
}

#[test]
fn doctor_says_why_a_hook_will_not_run() {
    let mut scratch = scratch();
    scratch.set("PATH", scratch.path("bin"));
    let hooks = || scratch.run(&["doctor", "--json"]).json()["checks"]["hooks"].to_string();
    let says = |words: &str| assert!(hooks().contains(words), "{}", hooks());
    scratch.run(&["hook", "install", "--host", "claude"]).exits(0);
    scratch.write_script("bin/claude", "echo '2.1.358 (Claude Code)'");
    says("claude will run it");
    scratch.write(".claude/settings.json", "{\"disableAllHooks\": true} // for now");
    says("`disableAllHooks` is true in");
    scratch.write(".claude/settings.local.json", r#"{"disableAllHooks": false}"#);
    says("claude will run it");
    scratch.write_script("bin/claude", "echo '2.1.30 (Claude Code)'");
    says("2.1.30 is too old");
    scratch.run(&["hook", "install", "--host", "codex"]).exits(0);
    says("until you trust it");
    scratch.run(&["hook", "install", "--host", "opencode", "--project"]).exits(0);
    says("runs gatewright, which cannot be found");
}

#[test]
fn uninstall_creates_nothing() {
    let scratch = scratch();
    scratch.run(&["hook", "uninstall", "--host", "codex"]).exits(0).says("is not in");
    assert!(!scratch.home().join(".codex").exists());
}
