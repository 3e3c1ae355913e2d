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
fn uninstall_creates_nothing() {
    let scratch = scratch();
    scratch.run(&["hook", "uninstall", "--host", "codex"]).exits(0).says("is not in");
    assert!(!scratch.home().join(".codex").exists());
}
