//! Any host of Autohand packages. The one that judges them is Gatewright's own session.

use serde_json::json;

use super::{CONTENT, PROMPT, claude, gemini};
use crate::description::{Description, Fields, Package, Protocol, Replies, Tool, Tools, Trial};
use crate::judge::Request;
use crate::judge::dialects::{Dialect, ToolCall};
use crate::package::Naming;

pub static HOST: Description = Description {
    name: "autohand",
    program: "gatewright",
    protocol: Protocol {
        before: "pre-tool",
        results: &[],
        finish: None,
        tools: TOOLS,
        project_variable: None,
        ..claude::PROTOCOL
    },
    replies: Replies { can_ask: true, ..gemini::REPLIES },
    settings: None,
    safeguarded_files: &[],
    safeguarded_commands: &[],
    marks: &[],
    project_signs: &[],
    package: Package {
        files: package_files,
        validator: &["extensions", "validate", "{folder}"],
        installation: &[&["extensions", "install", "{folder}", "--trust"]],
        needs_whole_path: false,
    },
    trial: Some(Trial {
        dialect: Dialect::Chat,
        tool_call,
        unlisted_tool: None,
        own_refusal: Some("immutable deny list"),
        home: |_| Vec::new(),
        variables: &[("GATEWRIGHT_BASE_URL", "{url}"), ("GATEWRIGHT_MODEL", "scripted")],
        arguments: &["session", "--prompt", PROMPT],
    }),
};

const PATH: Fields = &["path", "file_path"];
const TOOLS: Tools = &[
    (
        &["run_command", "shell", "custom_command", "git_worktree_run_parallel", "shell_execute"],
        Tool::Shell,
    ),
    (&["read_file", "checksum", "file_read", "read_document"], Tool::Read(PATH)),
    (&["find_grep", "fff_grep"], Tool::Search { folders: PATH, globs: &[] }),
    (&["write_file", "file_write", "create_pdf"], Tool::Replace(PATH)),
    (&["append_file", "apply_patch", "notebook_edit", "search_replace"], Tool::Edit(PATH)),
    (&["format_file", "multi_file_edit", "delete_path", "create_directory"], Tool::Edit(PATH)),
    (&["copy_path"], Tool::Copy),
    (&["rename_path"], Tool::Rename),
    (&["git_push", "git_pull", "git_commit", "git_reset"], Tool::Git),
    (&["git_rebase", "git_merge", "git_checkout", "git_switch"], Tool::Git),
];

fn package_files(Naming { id, version, description, .. }: &Naming) -> Vec<(&'static str, String)> {
    let manifest = json!({
        "schemaVersion": 1, "extensionApi": 1, "id": id, "name": id, "version": version,
        "description": description, "contributes": {"runtime": ["runtime.mjs"]},
    });
    vec![
        ("autohand.extension.json", format!("{manifest:#}\n")),
        ("runtime.mjs", include_str!("../../assets/runtime.mjs").to_owned()),
    ]
}

fn tool_call(request: &Request) -> Option<ToolCall> {
    Some(match request {
        Request::Shell(command) => ToolCall::new("shell_execute", json!({"command": command})),
        Request::Write(path) => {
            ToolCall::new("file_write", json!({"path": path, "content": CONTENT}))
        }
        Request::Read(path) => ToolCall::new("file_read", json!({"path": path})),
    })
}
