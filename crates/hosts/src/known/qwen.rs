//! Qwen Code, which has Gemini CLI's tools and Claude Code's protocol.

use serde_json::{Value, json};

use super::{
    PROMPT, TIMEOUT_SECONDS, by_name, claude, gemini, in_home, is_capitalised, looked_up, switch,
    variable,
};
use crate::Ending;
use crate::description::{
    Description, Form, Installed, Json, Package, Protocol, Replies, Settings, Tool, Trial,
};
use crate::judge::dialects::{Dialect, ToolCall};

const MANAGED: &str = cfg_select! {
    target_os = "macos" => "/Library/Application Support/QwenCode/settings.json",
    _ => "/etc/qwen-code/settings.json",
};

pub static HOST: Description = Description {
    name: "qwen",
    program: "qwen",
    protocol: Protocol {
        ending,
        tools: &[
            (&["run_shell_command", "monitor"], Tool::Shell),
            (&["read_file"], Tool::Read(&["file_path", "absolute_path"])),
            (&["grep_search"], Tool::Search { folders: &["path"], globs: &["glob"] }),
            (&["write_file"], Tool::Replace(&["file_path"])),
            (&["edit", "notebook_edit"], Tool::Edit(&["file_path", "notebook_path"])),
        ],
        common_name: |name| looked_up(&[("todo_write", "TodoWrite")], name),
        project_variable: Some("QWEN_PROJECT_DIR"),
        ..claude::PROTOCOL
    },
    replies: Replies { warns_model: false, ..claude::REPLIES },
    settings: Some(Settings {
        user_folder: || variable("QWEN_HOME").or_else(|| in_home(".qwen")),
        user_file: "settings.json",
        project_file: ".qwen/settings.json",
        managed_file: Some(MANAGED),
        form: Form::Json(Json {
            handler: |command, _| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}),
            takes_a_list: false,
            matcher: |name| match name {
                "Agent" | "Glob" => Some(name.to_lowercase()),
                "TodoWrite" => Some("todo_write".to_owned()),
                _ => by_name(name, |name| !is_capitalised(name)),
            },
            ..claude::JSON
        }),
        obstacles,
        oldest: Some([0, 24, 4]),
        advice: None,
    }),
    safeguarded_files: &[".qwen/extensions/", ".qwen/settings.json"],
    safeguarded_commands: &["qwen extensions disable|uninstall"],
    marks: &["QWEN_CODE"],
    project_signs: &["QWEN.md", ".qwen"],
    package: Package {
        files: |naming| {
            vec![
                ("qwen-extension.json", naming.extension()),
                ("hooks/hooks.json", naming.hooks("${CLAUDE_PLUGIN_ROOT}")),
            ]
        },
        validator: &[],
        installation: gemini::INSTALLATION,
        needs_whole_path: false,
    },
    trial: Some(Trial {
        dialect: Dialect::Chat,
        tool_call: gemini::tool_call,
        unlisted_tool: Some(|server, tool| {
            ToolCall::new(&format!("mcp__{server}__{tool}"), json!({}))
        }),
        own_refusal: None,
        home: |at| {
            let settings = json!({
                "privacy": {"usageStatisticsEnabled": false},
                // Through a pseudo-terminal, a quick command's output is lost on a busy machine.
                "tools": {"shell": {"enableInteractiveShell": false}},
                "mcpServers": at.listed(|url| json!({"httpUrl": url})),
            });
            vec![(".qwen/settings.json", settings.to_string())]
        },
        variables: &[
            ("OPENAI_BASE_URL", "{url}"),
            ("OPENAI_MODEL", "scripted"),
            ("OPENAI_API_KEY", "none"),
            ("QWEN_CODE_NO_RELAUNCH", "true"),
            ("QWEN_CODE_SUPPRESS_YOLO_WARNING", "1"),
        ],
        arguments: &["--auth-type", "openai", "--yolo", "-p", PROMPT],
    }),
};

/// It takes exit code 1 of a command such as `grep` for success, but its own last lines give the code.
fn ending(input: &Value) -> Ending {
    let told = input.pointer("/tool_response/llmContent").and_then(Value::as_str);
    let mut lines = told.unwrap_or_default().lines().rev();
    match lines.find_map(|line| line.strip_prefix("Exit Code: ")) {
        Some("0") => Ending::Passed,
        Some(_) => Ending::Failed,
        None => Ending::Unknown,
    }
}

fn obstacles(installed: &Installed) -> Vec<String> {
    let files = [
        MANAGED.into(),
        installed.project.join(".qwen/settings.json"),
        installed.user_folder.join("settings.json"),
    ];
    Vec::from_iter(switch(&files, "/disableAllHooks", true))
}
