//! Antigravity, from its documents. It needs an account, so it is never judged.

use gatewright_rules::Outcome;
use serde_json::{Value, json};

use super::{TIMEOUT_SECONDS, any_tool, claude, in_home, looked_up, rename, switch, text};
use crate::description::{Description, Form, Json, Package, Protocol, Replies, Settings, Tool};

const PATH: &[&str] = &["TargetFile", "AbsolutePath", "File"];

pub static HOST: Description = Description {
    name: "antigravity",
    program: "agy",
    protocol: Protocol {
        // Its event after a tool does not say which tool that was.
        results: &[],
        finish: None,
        translate,
        tools: &[
            (&["run_command"], Tool::Shell),
            (&["view_file", "view_file_outline", "view_code_item"], Tool::Read(PATH)),
            (&["grep_search"], Tool::Search { folders: &["SearchPath"], globs: &["Includes"] }),
            (&["write_to_file"], Tool::Replace(PATH)),
            (&["replace_file_content", "multi_replace_file_content"], Tool::Edit(PATH)),
        ],
        common_name: |name| looked_up(&TOOL_NAMES, name),
        project_variable: None,
        ..claude::PROTOCOL
    },
    replies: Replies {
        // A plain "ask" gives way to the user's "Always allow".
        objection: |outcome, reason| json!({"decision": if outcome == Outcome::Ask { "force_ask" } else { "deny" }, "reason": reason}),
        consent: Some(|| json!({"decision": "allow"})),
        notice_key: "reason",
        warns_model: false,
        heeds_exit_code: false,
        ..claude::REPLIES
    },
    settings: Some(Settings {
        user_folder: || in_home(".gemini/config"),
        user_file: "hooks.json",
        project_file: ".agents/hooks.json",
        managed_file: None,
        form: Form::Json(Json {
            key: "gatewright",
            is_flat: false,
            handler: |command, _| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}),
            takes_a_list: false,
            matcher: any_tool,
        }),
        obstacles: |installed| {
            Vec::from_iter(switch(installed.files, "/gatewright/enabled", false))
        },
        oldest: None,
        advice: Some(
            "Antigravity takes a hook's silence for a refusal, so this hook answers \"allow\" to what \
             it finds harmless. That may skip Antigravity's own prompt",
        ),
    }),
    safeguarded_files: &[
        ".agents/hooks.json",
        ".gemini/config/hooks.json",
        ".gemini/config/plugins/",
    ],
    safeguarded_commands: &["agy plugin disable|uninstall"],
    marks: &["ANTIGRAVITY_AGENT"],
    project_signs: &[".agents/hooks.json"],
    package: Package {
        // A hook runs in the folder of the file that lists it.
        files: |naming| {
            vec![("plugin.json", naming.extension()), ("hooks.json", naming.hooks("."))]
        },
        validator: &[],
        installation: &[&["plugin", "install", "{folder}"]],
        needs_whole_path: true,
    },
    trial: None,
};

const TOOL_NAMES: [(&str, &str); 7] = [
    ("view_file", "Read"),
    ("write_to_file", "Write"),
    ("replace_file_content", "Edit"),
    ("multi_replace_file_content", "Edit"),
    ("read_url_content", "WebFetch"),
    ("search_web", "WebSearch"),
    ("invoke_subagent", "Agent"),
];

fn translate(input: &mut Value) {
    let Some(call) = input.get("toolCall") else { return };
    let mut name = json!(call.get("name"));
    let mut fields = call.get("args").cloned().unwrap_or(json!({}));
    if let (Some(server), Some(tool)) = (text(&fields, "ServerName"), text(&fields, "ToolName")) {
        name = json!(format!("mcp__{server}__{tool}"));
        fields = json!(fields.get("Arguments"));
    }
    let written = ("ReplacementContent", "new_string");
    let chunks = ("ReplacementChunks", "edits");
    let names =
        [("CommandLine", "command"), ("Cwd", "cwd"), ("CodeContent", "content"), ("Url", "url")];
    rename(&mut fields, &[&names[..], &[written, chunks]].concat());
    for edit in fields.get_mut("edits").and_then(Value::as_array_mut).into_iter().flatten() {
        rename(edit, &[written]);
    }
    *input = json!({
        "tool_name": name,
        "tool_input": fields,
        "cwd": input.pointer("/workspacePaths/0"),
        "session_id": input.get("conversationId"),
    });
}
