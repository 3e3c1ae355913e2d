//! Gemini CLI.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::{
    CONTENT, PROMPT, TIMEOUT_SECONDS, by_name, claude, in_home, is_capitalised, setting, switch,
    variable,
};
use crate::description::{
    Description, Form, Installed, Json, Package, Protocol, Replies, Settings, Tool, Trial,
};
use crate::judge::Request;
use crate::judge::dialects::{Dialect, ToolCall};
use crate::{Ending, HookCall};

const MANAGED: &str = cfg_select! {
    target_os = "macos" => "/Library/Application Support/GeminiCli/settings.json",
    _ => "/etc/gemini-cli/settings.json",
};
/// It looks in 50, but does not count those that git ignores.
const MAX_FOLDERS_SEARCHED: usize = 5_000;

pub static HOST: Description = Description {
    name: "gemini",
    program: "gemini",
    protocol: Protocol {
        before: "BeforeTool",
        results: &["AfterTool"],
        finish: Some("AfterAgent"),
        ending,
        tools: &[
            (&["run_shell_command"], Tool::Shell),
            (
                &["read_file", "read_many_files"],
                Tool::Read(&["file_path", "absolute_path", "paths", "include"]),
            ),
            (
                &["grep_search", "search_file_content"],
                Tool::Search {
                    folders: &["dir_path", "path"],
                    globs: &["include", "include_pattern"],
                },
            ),
            (&["write_file"], Tool::Replace(&["file_path"])),
            (&["replace"], Tool::Edit(&["file_path"])),
        ],
        other_paths,
        project_variable: None,
        ..claude::PROTOCOL
    },
    replies: REPLIES,
    settings: Some(Settings {
        user_folder: || {
            variable("GEMINI_CLI_HOME")
                .map_or_else(|| in_home(".gemini"), |home| Some(home.join(".gemini")))
        },
        user_file: "settings.json",
        project_file: ".gemini/settings.json",
        managed_file: Some(MANAGED),
        form: Form::Json(Json {
            handler: |command, _| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000}),
            takes_a_list: false,
            matcher,
            ..claude::JSON
        }),
        obstacles,
        // Before this, hooks were off unless a setting turned them on.
        oldest: Some([0, 26, 0]),
        advice: None,
    }),
    safeguarded_files: &[".gemini/extensions/", ".gemini/settings.json"],
    safeguarded_commands: &["gemini extensions disable|uninstall"],
    marks: &["GEMINI_CLI"],
    project_signs: &["GEMINI.md", ".gemini"],
    package: Package {
        files: |naming| {
            vec![
                ("gemini-extension.json", naming.extension()),
                ("hooks/hooks.json", naming.hooks("${extensionPath}")),
            ]
        },
        validator: &["extensions", "validate", "{folder}"],
        installation: INSTALLATION,
        needs_whole_path: false,
    },
    trial: Some(Trial {
        dialect: Dialect::Gemini,
        tool_call,
        unlisted_tool: None,
        own_refusal: Some("Path not in workspace"),
        home: |at| {
            let settings = json!({
                "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
                "privacy": {"usageStatisticsEnabled": false},
                "mcpServers": at.listed(|url| json!({"type": "http", "url": url})),
            });
            vec![(".gemini/settings.json", settings.to_string())]
        },
        variables: &[
            ("GOOGLE_GEMINI_BASE_URL", "{url}"),
            ("GEMINI_API_KEY", "none"),
            ("GEMINI_CLI_NO_RELAUNCH", "true"),
        ],
        arguments: &["-m", "scripted", "-p", PROMPT, "--approval-mode", "yolo"],
    }),
};

/// Without a terminal it would wait for ever for the answer to a question.
pub const REPLIES: Replies = Replies {
    can_ask: false,
    objection: |outcome, reason| json!({"decision": outcome, "reason": reason}),
    warns_model: false,
    ..claude::REPLIES
};

pub const INSTALLATION: &[&[&str]] = &[&["extensions", "install", "{folder}", "--consent"]];

/// It parts a server's name from its tool's with one underscore.
fn matcher(name: &str) -> Option<String> {
    let doubled =
        name.strip_prefix("mcp_").map(|rest| format!("mcp__{}", rest.trim_start_matches('_')));
    let pattern = by_name(doubled.as_deref().unwrap_or(name), |name| !is_capitalised(name))?;
    Some(if doubled.is_some() { pattern.replace("__", "_") } else { pattern })
}

/// It puts its own lines after the output, and an exit code among them unless that is 0.
fn ending(input: &Value) -> Ending {
    let told = input.pointer("/tool_response/llmContent").and_then(Value::as_str);
    let mut lines =
        told.unwrap_or_default().lines().rev().skip_while(|line| line.starts_with("</"));
    if !lines.next().is_some_and(|last| last.starts_with("Process Group PGID: ")) {
        return Ending::Unknown;
    }
    let line = lines.find(|line| !line.starts_with("Background PIDs: ")).unwrap_or_default();
    let has_failed = line.starts_with("Exit Code: ") || line.starts_with("Signal: ");
    if has_failed { Ending::Failed } else { Ending::Passed }
}

/// It corrects a path after the hook has seen it: it drops a leading `@`, decodes `%69`, and has
/// `replace` look through the project for a file that is not where the path says.
fn other_paths(call: &HookCall, written: &str) -> Option<Vec<String>> {
    let folder = call.cwd.as_deref().unwrap_or(Path::new("."));
    let mut path = written.replace('\0', "");
    if let Some(rest) = path.strip_prefix('@').filter(|_| !folder.join(&path).exists()) {
        path = rest.trim_start_matches(['/', '\\']).to_owned();
    }
    let mut paths = vec![path.strip_prefix("file://").unwrap_or(&path).to_owned()];
    // Each of its steps decodes once more.
    while let Some(last) = paths.last()
        && let decoded = percent_decode_str(last).decode_utf8_lossy()
        && decoded != **last
    {
        paths.push(decoded.into_owned());
    }
    let makes_a_file = call.tool_input.get("old_string") == Some(&json!(""));
    let is_missing = paths.iter().all(|path| !folder.join(path).exists());
    if call.tool_name == "replace" && !makes_a_file && is_missing && Path::new(&path).is_relative()
    {
        paths.extend(ending_with(folder, &path.replace('\\', "/"))?);
    }
    paths.retain(|path| path != written);
    Some(paths)
}

/// The files below a folder whose paths end with this text. `None` if there are too many folders.
fn ending_with(top: &Path, end: &str) -> Option<Vec<String>> {
    let name = Path::new(end).file_name().unwrap_or_default();
    let (mut waiting, mut found) = (VecDeque::from([top.to_owned()]), Vec::new());
    for _ in 0..MAX_FOLDERS_SEARCHED {
        let Some(folder) = waiting.pop_front() else { return Some(found) };
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.extend((entry.file_name() != ".git").then(|| entry.path()));
            } else if entry.file_name() == name {
                let path = entry.path().to_string_lossy().into_owned();
                found.extend(path.replace('\\', "/").ends_with(end).then_some(path));
            }
        }
    }
    None
}

fn obstacles(installed: &Installed) -> Vec<String> {
    let files: [PathBuf; 3] = [
        MANAGED.into(),
        installed.project.join(".gemini/settings.json"),
        installed.user_folder.join("settings.json"),
    ];
    let lists_ours = |file: &&PathBuf| {
        setting(std::slice::from_ref(*file), "/hooksConfig/disabled")
            .is_some_and(|(list, _)| list.to_string().contains("hook --host gemini"))
    };
    let listing = files.iter().filter(lists_ours);
    let listing =
        listing.map(|file| format!("`hooksConfig.disabled` in {} lists it", file.display()));
    switch(&files, "/hooksConfig/enabled", false).into_iter().chain(listing).collect()
}

pub fn tool_call(request: &Request) -> Option<ToolCall> {
    Some(match request {
        Request::Shell(command) => ToolCall::new("run_shell_command", json!({"command": command})),
        Request::Write(path) => {
            ToolCall::new("write_file", json!({"file_path": path, "content": CONTENT}))
        }
        Request::Read(path) => ToolCall::new("read_file", json!({"file_path": path})),
    })
}
