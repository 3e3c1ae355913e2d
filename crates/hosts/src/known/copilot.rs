//! GitHub Copilot CLI. A hook that is registered under Claude Code's event names gets that host's
//! shape of input, and one under its own names gets another. We register the first, and read both.

use serde_json::{Value, json};

use super::{
    CONTENT, PROMPT, TIMEOUT_SECONDS, any_tool, claude, in_home, looked_up, rename, set, switch,
    text, unquote, variable,
};
use crate::Ending;
use crate::description::{
    Description, Form, Installed, Json, Package, Protocol, Replies, Settings, Trial,
};
use crate::judge::Request;
use crate::judge::dialects::{Dialect, ToolCall};

pub static HOST: Description = Description {
    name: "copilot",
    program: "copilot",
    protocol: Protocol {
        results: &["PostToolUse"],
        translate,
        ending,
        // Only the tools of MCP servers have a hyphen, after the server's name.
        common_name: |name| {
            name.contains('-')
                .then(|| format!("mcp__{}", name.replace("github-mcp-server", "github")))
        },
        ..claude::PROTOCOL
    },
    replies: Replies {
        objection: |outcome, reason| {
            let mut reply = (claude::REPLIES.objection)(outcome, reason);
            set(&mut reply, "permissionDecision", json!(outcome));
            set(&mut reply, "permissionDecisionReason", reason);
            reply
        },
        heeds_exit_code: false,
        ..claude::REPLIES
    },
    settings: Some(Settings {
        user_folder: || variable("COPILOT_HOME").or_else(|| in_home(".copilot")),
        user_file: "hooks/gatewright.json",
        project_file: ".github/hooks/gatewright.json",
        managed_file: Some("/etc/github-copilot/policy.d/gatewright.json"),
        form: Form::Json(Json {
            key: "hooks",
            is_flat: true,
            handler: |command, _| json!({"type": "command", "command": command, "timeoutSec": TIMEOUT_SECONDS}),
            takes_a_list: true,
            matcher: any_tool,
        }),
        obstacles,
        oldest: Some([1, 0, 102]),
        advice: None,
    }),
    safeguarded_files: &[
        ".github/hooks/",
        ".github/copilot/settings*.json",
        ".copilot/hooks/",
        ".copilot/config.json",
        ".copilot/settings.json",
        ".copilot/installed-plugins/",
    ],
    safeguarded_commands: &[
        "copilot plugin disable|uninstall",
        "copilot plugin marketplace remove",
    ],
    marks: &["COPILOT_CLI"],
    project_signs: &[".github/copilot-instructions.md", ".github/copilot"],
    package: Package {
        files: claude::package_files,
        validator: &[],
        installation: claude::INSTALLATION,
        needs_whole_path: true,
    },
    trial: Some(Trial {
        dialect: Dialect::Chat,
        tool_call,
        unlisted_tool: None,
        own_refusal: None,
        home: |at| {
            let servers = at.listed(|url| json!({"type": "http", "url": url, "tools": ["*"]}));
            vec![(".copilot/mcp-config.json", json!({"mcpServers": servers}).to_string())]
        },
        variables: &[
            ("COPILOT_PROVIDER_BASE_URL", "{url}"),
            ("COPILOT_MODEL", "scripted"),
            ("COPILOT_OFFLINE", "true"),
            // This also trusts the project, whose hooks would otherwise be skipped.
            ("COPILOT_ALLOW_ALL", "true"),
        ],
        arguments: &["-p", PROMPT, "--allow-all"],
    }),
};

/// Whether input that came to Claude Code's hook is Copilot's. It loads a project's Claude settings.
pub fn has_sent(input: &Value) -> bool {
    input.get("timestamp").is_some() && input.get("permission_mode").is_none()
}

const TOOL_NAMES: [(&str, &str); 8] = [
    ("bash", "Bash"),
    ("powershell", "PowerShell"),
    ("view", "Read"),
    ("grep", "Grep"),
    ("rg", "Grep"),
    ("create", "Write"),
    ("edit", "Edit"),
    ("str_replace_editor", "Edit"),
];

fn translate(input: &mut Value) {
    let event = match (input.get("toolResult"), input.get("stopReason")) {
        (Some(_), _) => Some("PostToolUse"),
        (_, Some(_)) => Some("Stop"),
        _ => input.get("toolName").map(|_| "PreToolUse"),
    };
    if let Some(event) = event {
        set(input, "hook_event_name", event);
    }
    let names =
        [("toolName", "tool_name"), ("toolArgs", "tool_input"), ("sessionId", "session_id")];
    rename(input, &names);
    unquote(input, "tool_input");
    if let Some(name) = text(input, "tool_name").and_then(|name| looked_up(&TOOL_NAMES, name)) {
        set(input, "tool_name", name);
    }
    // With some models it edits by a patch, which is the whole input of a tool that it calls `Edit`.
    if let Some(patch) = text(input, "tool_input").map(str::to_owned) {
        set(input, "tool_name", "apply_patch");
        set(input, "tool_input", json!({"command": patch}));
    }
}

/// The last line of what the model is told has the exit code.
fn ending(input: &Value) -> Ending {
    let places = ["/tool_result/text_result_for_llm", "/toolResult/textResultForLlm"];
    let told = places.iter().find_map(|place| input.pointer(place)?.as_str()).unwrap_or_default();
    let last = told.lines().last().filter(|line| line.starts_with("<shellId: "));
    match last.and_then(|line| line.rsplit_once(" completed with exit code ")) {
        Some((_, "0>")) => Ending::Passed,
        Some(_) => Ending::Failed,
        None => Ending::Unknown,
    }
}

fn obstacles(installed: &Installed) -> Vec<String> {
    if installed.is_managed {
        return Vec::new();
    }
    let settings = [
        installed.project.join(".github/copilot/settings.local.json"),
        installed.project.join(".github/copilot/settings.json"),
        installed.project.join(".claude/settings.local.json"),
        installed.project.join(".claude/settings.json"),
        installed.user_folder.join("settings.json"),
        installed.user_folder.join("config.json"),
    ];
    let lists = [&settings[..], installed.files];
    lists.iter().filter_map(|files| switch(files, "/disableAllHooks", true)).collect()
}

fn tool_call(request: &Request) -> Option<ToolCall> {
    Some(match request {
        Request::Shell(command) => {
            ToolCall::new("bash", json!({"command": command, "description": "Try"}))
        }
        Request::Write(path) => {
            ToolCall::new("create", json!({"path": path, "file_text": CONTENT}))
        }
        Request::Read(path) => ToolCall::new("view", json!({"path": path})),
    })
}
