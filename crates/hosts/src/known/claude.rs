//! Claude Code. Most other hosts copy some of its protocol, so they start from these parts.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{CONTENT, PROMPT, TIMEOUT_SECONDS, by_name, in_home, is_capitalised, switch, variable};
use crate::Ending;
use crate::description::{
    Description, Form, Installed, Json, Package, Protocol, Replies, Settings, Tool, Trial,
};
use crate::judge::Request;
use crate::judge::dialects::{Dialect, ToolCall};
use crate::package::Naming;

const MANAGED: &str = cfg_select! {
    target_os = "macos" => "/Library/Application Support/ClaudeCode/managed-settings.json",
    _ => "/etc/claude-code/managed-settings.json",
};

pub static HOST: Description = Description {
    name: "claude",
    program: "claude",
    protocol: PROTOCOL,
    replies: REPLIES,
    settings: Some(Settings {
        user_folder: || variable("CLAUDE_CONFIG_DIR").or_else(|| in_home(".claude")),
        user_file: "settings.json",
        project_file: ".claude/settings.json",
        managed_file: Some(MANAGED),
        form: Form::Json(JSON),
        obstacles,
        // Before this it ran the command when the hook failed.
        oldest: Some([2, 1, 295]),
        advice: None,
    }),
    safeguarded_files: &[".claude/settings*.json", ".claude/plugins/"],
    safeguarded_commands: &[
        "claude plugin|plugins disable|uninstall|remove",
        "claude plugin|plugins marketplace remove",
    ],
    marks: &["CLAUDECODE"],
    project_signs: &["CLAUDE.md", ".claude"],
    package: Package {
        files: package_files,
        validator: &["plugin", "validate", "--strict", "{folder}"],
        installation: INSTALLATION,
        needs_whole_path: false,
    },
    trial: Some(Trial {
        dialect: Dialect::Anthropic,
        tool_call,
        unlisted_tool: None,
        own_refusal: None,
        home: |at| {
            let servers = at.listed(|url| json!({"type": "http", "url": url}));
            vec![(".claude.json", json!({"mcpServers": servers}).to_string())]
        },
        variables: &[
            ("ANTHROPIC_BASE_URL", "{url}"),
            ("ANTHROPIC_API_KEY", "none"),
            ("ENABLE_TOOL_SEARCH", "false"),
            ("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR", "1"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ],
        arguments: &[
            "-p",
            PROMPT,
            "--permission-mode",
            "default",
            "--allowedTools",
            "Bash,Read,Write",
        ],
    }),
};

pub const PROTOCOL: Protocol = Protocol {
    before: "PreToolUse",
    before_mcp: None,
    results: &["PostToolUse", "PostToolUseFailure"],
    finish: Some("Stop"),
    translate: |_| {},
    ending: |input| match input.get("tool_response") {
        Some(Value::Object(_)) => Ending::Passed,
        _ => Ending::Unknown,
    },
    tools: &[
        (&["Bash", "Monitor"], Tool::Shell),
        (&["PowerShell"], Tool::PowerShell),
        (&["Read"], Tool::Read(&["file_path", "path"])),
        (&["Grep"], Tool::Search { folders: &["path", "paths", "file_path"], globs: &["glob"] }),
        (&["Write"], Tool::Replace(&["file_path", "path"])),
        (
            &["Edit", "MultiEdit", "NotebookEdit"],
            Tool::Edit(&["file_path", "notebook_path", "path"]),
        ),
    ],
    common_name: |_| None,
    hidden_tools: &[],
    other_paths: |_, _| Some(Vec::new()),
    // Its `cwd` follows the agent's `cd`, which must not shed the project's settings.
    project_variable: Some("CLAUDE_PROJECT_DIR"),
};

/// There is no consent, since that would skip the user's own permission prompt.
pub const REPLIES: Replies = Replies {
    can_ask: true,
    objection: |outcome, reason| {
        json!({"hookSpecificOutput": {
            "hookEventName": PROTOCOL.before,
            "permissionDecision": outcome,
            "permissionDecisionReason": reason,
        }})
    },
    consent: None,
    notice_key: "systemMessage",
    warns_model: true,
    send_back: |reason| json!({"decision": "block", "reason": reason}),
    heeds_exit_code: true,
};

pub const JSON: Json = Json {
    key: "hooks",
    is_flat: false,
    handler: |command, is_awaited| {
        let mut handler =
            json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
        // A hook that blocked when it failed at the end of a turn would never let one end.
        if is_awaited {
            super::set(&mut handler, "onFailure", "block");
        }
        handler
    },
    takes_a_list: true,
    matcher: |name| by_name(name, is_capitalised),
};

pub const INSTALLATION: &[&[&str]] =
    &[&["plugin", "marketplace", "add", "{folder}"], &["plugin", "install", "{id}@{id}"]];

/// It installs from a marketplace, so the folder is also one, of itself alone.
pub fn package_files(naming: &Naming) -> Vec<(&'static str, String)> {
    let Naming { id, description, .. } = naming;
    let plugins = json!([{"name": id, "source": "./"}]);
    let owner = Naming::author();
    let marketplace =
        json!({"name": id, "owner": owner, "description": description, "plugins": plugins});
    vec![
        (".claude-plugin/plugin.json", naming.plugin()),
        (".claude-plugin/marketplace.json", format!("{marketplace:#}\n")),
        ("hooks/hooks.json", naming.hooks("${CLAUDE_PLUGIN_ROOT}")),
    ]
}

fn obstacles(installed: &Installed) -> Vec<String> {
    let managed = [PathBuf::from(MANAGED)];
    if installed.is_managed {
        return Vec::from_iter(switch(&managed, "/disableAllHooks", true));
    }
    let files = [
        MANAGED.into(),
        installed.project.join(".claude/settings.local.json"),
        installed.project.join(".claude/settings.json"),
        installed.user_folder.join("settings.json"),
    ];
    let only_managed = switch(&managed, "/allowManagedHooksOnly", true);
    switch(&files, "/disableAllHooks", true).into_iter().chain(only_managed).collect()
}

fn tool_call(request: &Request) -> Option<ToolCall> {
    Some(match request {
        Request::Shell(command) => ToolCall::new("Bash", json!({"command": command})),
        Request::Write(path) => {
            ToolCall::new("Write", json!({"file_path": path, "content": CONTENT}))
        }
        Request::Read(path) => ToolCall::new("Read", json!({"file_path": path})),
    })
}
