//! Reads a host's tool call as the actions that it stands for.

use std::path::{Path, PathBuf};

use gatewright_guard::{Action, Shell};
use gatewright_rules::{glob, words};
use serde::Deserialize;
use serde_json::Value;

use crate::Host;
use crate::description::{Fields, Tool};

const MAX_GLOBS: usize = 64;

/// One call, as a host writes it to a hook.
#[derive(Deserialize)]
pub struct HookCall {
    pub hook_event_name: Option<String>,
    pub tool_name: String,
    pub tool_input: Value,
    pub cwd: Option<PathBuf>,
    pub session_id: Option<String>,
    pub tool_use_id: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidCall {
    #[error("{NO_COMMAND}")]
    NoCommand,
}

pub(crate) const NO_COMMAND: &str = "the hook input has no text in tool_input.command";

impl HookCall {
    /// What the call would do. Nothing, for a tool that is not looked at.
    pub fn read(&self, host: Host) -> Result<Vec<Action>, InvalidCall> {
        let Some(tool) = host.tool(&self.tool_name) else { return Ok(Vec::new()) };
        let text = |fields| self.texts(fields).next().ok_or(InvalidCall::NoCommand);
        let command = || {
            let arguments: Vec<String> = self.texts(&["args"]).collect();
            let line = format!("{} {}", text(&["command"])?, words::shell_line(&arguments));
            Ok(line.trim_end_matches(' ').to_owned())
        };
        let files = |fields, action| self.files(host, fields, action);
        Ok(match tool {
            // Claude Code's `Monitor` may listen to a socket, and then runs nothing.
            Tool::Shell if self.tool_input.get("ws").is_some() && command().is_err() => Vec::new(),
            Tool::Shell if cfg!(windows) && host != Host::Claude => {
                vec![Action::Run(Shell::PowerShell, command()?)]
            }
            Tool::Shell => vec![Action::Run(Shell::Bash, command()?)],
            Tool::PowerShell => vec![Action::Run(Shell::PowerShell, command()?)],
            Tool::Patch => vec![Action::Patch(text(&["command", "input", "patch"])?)],
            Tool::Read(fields) => files(fields, Action::Read),
            Tool::Edit(fields) => files(fields, Action::Edit),
            Tool::Replace(fields) => files(fields, Action::Replace),
            Tool::Copy => [files(&["from"], Action::Read), files(&["to"], Action::Edit)].concat(),
            Tool::Rename => {
                [files(&["from"], Action::Read), files(&["from", "to"], Action::Edit)].concat()
            }
            Tool::Search { folders, globs } => match self.paths(host, folders) {
                Ok(folders) => self.search(folders, globs),
                Err(unknown) => vec![unknown],
            },
            Tool::Git => vec![Action::Run(Shell::Bash, self.git_command())],
        })
    }

    /// Where a command of this call would run, given the host's own folder.
    pub fn directory(&self, cwd: &Path) -> PathBuf {
        match self.texts(&["dir_path", "workdir", "directory", "cwd"]).find(|it| !it.is_empty()) {
            Some(named) if self.tool_input.get("command").is_some() => cwd.join(named),
            _ => cwd.to_owned(),
        }
    }

    fn files(&self, host: Host, fields: Fields, action: fn(String) -> Action) -> Vec<Action> {
        match self.paths(host, fields) {
            Ok(paths) if paths.is_empty() => {
                let fields = words::listing(fields, "or");
                vec![Action::Unknown(format!("has no {fields}, so its file is not known"))]
            }
            Ok(paths) => paths.into_iter().map(action).collect(),
            Err(unknown) => vec![unknown],
        }
    }

    /// Each path in these fields, and whatever else the host may take it for.
    fn paths(&self, host: Host, fields: Fields) -> Result<Vec<String>, Action> {
        let mut paths = Vec::new();
        for written in self.texts(fields) {
            let Some(others) = (host.description().protocol.other_paths)(self, &written) else {
                let doubt = "names a file that is not there, and the host may pick another; give its whole path";
                return Err(Action::Unknown(doubt.to_owned()));
            };
            paths.push(expand_home(written));
            paths.extend(others);
        }
        Ok(paths)
    }

    /// A glob picks files below each folder, and at any depth unless it names a folder itself.
    fn search(&self, mut folders: Vec<String>, globs: Fields) -> Vec<Action> {
        let mut actions: Vec<Action> = folders.iter().cloned().map(Action::Read).collect();
        if folders.is_empty() {
            folders.push(".".to_owned());
        }
        for list in self.texts(globs) {
            // One that starts with `!` only leaves files out.
            for written in split_globs(&list).filter(|written| !written.starts_with('!')) {
                let Ok(patterns) = glob::alternatives(written) else {
                    return vec![Action::Unknown(
                        "has a glob whose braces cannot be read".to_owned(),
                    )];
                };
                for pattern in patterns {
                    let depth = if pattern.contains('/') { "" } else { "**/" };
                    let below = |folder| Action::Read(format!("{folder}/{depth}{pattern}"));
                    actions.extend(folders.iter().map(below));
                }
            }
        }
        if actions.len() > MAX_GLOBS {
            return vec![Action::Unknown(format!("searches by more than {MAX_GLOBS} patterns"))];
        }
        actions
    }

    fn git_command(&self) -> String {
        let is_on = |name: &&str| self.tool_input.get(name) == Some(&Value::Bool(true));
        let switches = ["force", "amend"].into_iter().filter(is_on).map(str::to_owned);
        let options = switches.chain(self.texts(&["mode"])).map(|name| format!("--{name}"));
        let options =
            options.chain(self.texts(&["message"]).map(|text| format!("--message={text}")));
        let command = self.tool_name.splitn(2, '_').map(str::to_owned);
        let operands = self.texts(&["remote", "branch", "upstream", "ref"]);
        words::shell_line(&command.chain(options).chain(operands).collect::<Vec<_>>())
    }

    /// Each text, or text in a list, that these fields hold.
    fn texts(&self, fields: Fields) -> impl Iterator<Item = String> {
        let values = fields.iter().filter_map(|field| self.tool_input.get(field));
        let items = values
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        items.filter_map(Value::as_str).map(str::to_owned)
    }
}

/// Splits at spaces, and at commas outside braces.
fn split_globs(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_separator = move |character: char| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (character == ',' || character.is_whitespace())
    };
    list.split(is_separator).filter(|glob| !glob.is_empty())
}

fn expand_home(path: String) -> String {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest).to_string_lossy().into_owned(),
        _ => path,
    }
}
