//! Cursor, from its documents. It needs an account, so it is never judged.

use serde_json::{Value, json};

use super::{
    TIMEOUT_SECONDS, by_name, claude, in_home, is_capitalised, looked_up, rename, set, text,
    unquote,
};
use crate::Ending;
use crate::description::{Description, Form, Json, Package, Protocol, Replies, Settings, Tool};

const BEFORE: &str = "preToolUse";
/// Only this event names the server.
const BEFORE_MCP: &str = "beforeMCPExecution";
const MANAGED: &str = cfg_select! {
    target_os = "macos" => "/Library/Application Support/Cursor/hooks.json",
    _ => "/etc/cursor/hooks.json",
};
const PATH: &[&str] = &["file_path", "path", "target_file", "target_notebook"];

pub static HOST: Description = Description {
    name: "cursor",
    program: "cursor-agent",
    protocol: Protocol {
        before: BEFORE,
        before_mcp: Some(BEFORE_MCP),
        results: &["postToolUse", "postToolUseFailure"],
        finish: Some("stop"),
        translate,
        ending: |input| match input.pointer("/tool_response/exitCode") {
            Some(code) if *code == 0 => Ending::Passed,
            _ => Ending::Unknown,
        },
        tools: &[
            (&["Shell"], Tool::Shell),
            (&["Read"], Tool::Read(PATH)),
            (&["Grep"], Tool::Search { folders: PATH, globs: &["glob"] }),
            // It reports a change in place as `Write` too.
            (&["Write", "Edit", "StrReplace", "EditNotebook", "Delete"], Tool::Edit(PATH)),
        ],
        common_name: |name| {
            let of_a_server = name.strip_prefix("MCP:").map(|tool| format!("mcp__unknown__{tool}"));
            of_a_server.or_else(|| looked_up(&[("Shell", "Bash"), ("StrReplace", "Edit")], name))
        },
        project_variable: Some("CURSOR_PROJECT_DIR"),
        ..claude::PROTOCOL
    },
    replies: Replies {
        // It accepts "ask" at this event, and does not act on it.
        can_ask: false,
        objection: |outcome, reason| json!({"permission": outcome, "user_message": reason, "agent_message": reason}),
        consent: Some(|| json!({"permission": "allow"})),
        notice_key: "user_message",
        warns_model: false,
        send_back: |reason| json!({"followup_message": reason}),
        heeds_exit_code: true,
    },
    settings: Some(Settings {
        user_folder: || in_home(".cursor"),
        user_file: "hooks.json",
        project_file: ".cursor/hooks.json",
        managed_file: Some(MANAGED),
        form: Form::Json(Json {
            key: "hooks",
            is_flat: true,
            handler: |command, is_awaited| json!({"command": command, "timeout": TIMEOUT_SECONDS, "failClosed": is_awaited}),
            takes_a_list: false,
            matcher: |name| by_name(name, is_capitalised).filter(|name| !name.starts_with("mcp_")),
        }),
        obstacles: |_| Vec::new(),
        oldest: None,
        advice: None,
    }),
    safeguarded_files: &[".cursor/hooks.json", ".cursor/plugins/"],
    safeguarded_commands: &[],
    marks: &["CURSOR_AGENT"],
    project_signs: &[".cursor", ".cursorrules"],
    package: Package {
        files: |naming| {
            vec![
                (".cursor-plugin/plugin.json", naming.plugin()),
                ("hooks/hooks.json", naming.hooks("${CURSOR_PLUGIN_ROOT}")),
            ]
        },
        validator: &[],
        installation: &[&["--plugin-dir", "{folder}"]],
        needs_whole_path: true,
    },
    trial: None,
};

/// Whether input that came to Claude Code's hook is Cursor's. It loads that host's settings.
pub fn has_sent(input: &Value) -> bool {
    let is_own_event = |name: &str| name.starts_with(|first: char| first.is_ascii_lowercase());
    ["cursor_version", "workspace_roots"].iter().any(|field| input.get(field).is_some())
        || text(input, "hook_event_name").is_some_and(is_own_event)
}

fn translate(input: &mut Value) {
    if text(input, "cwd").is_none() {
        set(input, "cwd", input.pointer("/workspace_roots/0").cloned());
    }
    rename(input, &[("conversation_id", "session_id"), ("tool_output", "tool_response")]);
    unquote(input, "tool_input");
    unquote(input, "tool_response");
    if let Some(fields) = input.get_mut("tool_input") {
        rename(fields, &[("working_directory", "workdir"), ("contents", "content")]);
    }
    // Events for one kind of tool, which a user may have registered by hand, or we for MCP.
    let call = match text(input, "hook_event_name") {
        Some("beforeShellExecution") => {
            ("Shell".to_owned(), json!({"command": input.get("command")}))
        }
        Some("beforeReadFile") => ("Read".to_owned(), json!({"file_path": input.get("file_path")})),
        Some(BEFORE_MCP) => {
            let server = text(input, "mcp_server_name").unwrap_or("unknown");
            let name = format!("mcp__{server}__{}", text(input, "tool_name").unwrap_or_default());
            (name, json!(input.get("tool_input")))
        }
        _ => {
            let was_sent_back = input.get("loop_count").is_some_and(|count| *count != 0);
            let was_stopped = text(input, "status").is_some_and(|status| status != "completed");
            return set(input, "stop_hook_active", was_sent_back || was_stopped);
        }
    };
    set(input, "hook_event_name", BEFORE);
    set(input, "tool_name", call.0);
    set(input, "tool_input", call.1);
}
