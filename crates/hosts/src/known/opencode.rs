//! OpenCode, which has plugins and no hooks. Ours passes each call on in Claude Code's shape.

use serde_json::{Value, json};

use super::{CONTENT, PROMPT, claude, in_home, rename, variable};
use crate::Ending;
use crate::description::{
    Addresses, Description, Form, Package, Protocol, Replies, Settings, Tool, Trial,
};
use crate::judge::Request;
use crate::judge::dialects::{Dialect, ToolCall};
use crate::package::Naming;
use crate::setup::SCRIPT_WORDS;

const PLUGIN: &str = include_str!("../../assets/opencode.mjs");

pub static HOST: Description = Description {
    name: "opencode",
    program: "opencode",
    protocol: Protocol {
        results: &["PostToolUse"],
        finish: None,
        translate,
        ending: |input| match input.pointer("/tool_response/exit_code") {
            Some(code) if *code == 0 => Ending::Passed,
            _ => Ending::Unknown,
        },
        tools: &[
            (&["bash"], Tool::Shell),
            (&["read"], Tool::Read(&["file_path"])),
            (&["grep"], Tool::Search { folders: &["path"], globs: &["include"] }),
            (&["write"], Tool::Replace(&["file_path"])),
            (&["edit", "multiedit"], Tool::Edit(&["file_path"])),
            (&["apply_patch", "patch"], Tool::Patch),
        ],
        // It names the tool of an MCP server SERVER_TOOL.
        common_name: |name| {
            (name.contains('_') && name != "apply_patch").then(|| format!("mcp__{name}"))
        },
        project_variable: None,
        ..claude::PROTOCOL
    },
    replies: Replies { can_ask: false, warns_model: false, ..claude::REPLIES },
    settings: Some(Settings {
        user_folder: || {
            Some(variable("XDG_CONFIG_HOME").or_else(|| in_home(".config"))?.join("opencode"))
        },
        user_file: "plugins/gatewright.js",
        project_file: ".opencode/plugins/gatewright.js",
        managed_file: None,
        form: Form::Script(PLUGIN),
        obstacles: |_| {
            let is_pure = std::env::var("OPENCODE_PURE").is_ok_and(|it| it == "1" || it == "true");
            Vec::from_iter(
                is_pure.then(|| "OPENCODE_PURE is set, so it loads no plugin".to_owned()),
            )
        },
        oldest: Some([1, 19, 5]),
        advice: None,
    }),
    safeguarded_files: &[
        ".opencode/plugins/",
        ".opencode/opencode.json*",
        ".config/opencode/plugins/",
        ".config/opencode/opencode.json*",
    ],
    safeguarded_commands: &[],
    marks: &["OPENCODE"],
    project_signs: &["opencode.json", ".opencode"],
    package: Package {
        files: package_files,
        validator: &[],
        installation: &[&["plugin", "{folder}", "--global"]],
        needs_whole_path: true,
    },
    trial: Some(Trial {
        dialect: Dialect::Chat,
        tool_call,
        unlisted_tool: None,
        own_refusal: None,
        home,
        variables: &[
            ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
            ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
            ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1"),
        ],
        arguments: &["run", PROMPT],
    }),
};

fn translate(input: &mut Value) {
    let Some(fields) = input.get_mut("tool_input") else { return };
    rename(
        fields,
        &[("filePath", "file_path"), ("newString", "new_string"), ("patchText", "command")],
    );
}

fn package_files(Naming { id, version, description, .. }: &Naming) -> Vec<(&'static str, String)> {
    let manifest = json!({
        "name": id, "version": version, "description": description,
        "type": "module", "main": "index.js", "exports": {"./server": "./index.js"},
    });
    let words =
        format!("{SCRIPT_WORDS}, \"--rules\", `${{import.meta.dirname}}/policy.rules.yaml`");
    vec![
        ("package.json", format!("{manifest:#}\n")),
        ("index.js", PLUGIN.replace(SCRIPT_WORDS, &words)),
    ]
}

fn home(at: &Addresses) -> Vec<(&'static str, String)> {
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": at.model}, "models": {"scripted": {}},
    });
    let config = json!({
        "model": "scripted/scripted", "provider": {"scripted": provider}, "permission": "allow",
        "snapshot": false, "mcp": at.listed(|url| json!({"type": "remote", "url": url})),
    });
    // Unless its types for plugins seem to be there, it first tries to download them.
    let lock = json!({"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}});
    vec![
        (".config/opencode/opencode.json", config.to_string()),
        (".config/opencode/package-lock.json", lock.to_string()),
        (".config/opencode/node_modules/.keep", String::new()),
    ]
}

fn tool_call(request: &Request) -> Option<ToolCall> {
    Some(match request {
        Request::Shell(command) => ToolCall::new("bash", json!({"command": command})),
        Request::Write(path) => {
            ToolCall::new("write", json!({"filePath": path, "content": CONTENT}))
        }
        Request::Read(path) => ToolCall::new("read", json!({"filePath": path})),
    })
}
