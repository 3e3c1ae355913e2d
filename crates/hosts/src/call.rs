//! Reads a host's tool call, and puts it to the guard.

use std::path::{Path, PathBuf};

use gatewright_guard::effects::Usage;
use gatewright_guard::{Assessment, Context, Guard, Shell};
use gatewright_rules::words;
use serde::Deserialize;
use serde_json::Value;

use crate::Host;

/// One call, as a host writes it to a hook.
#[derive(Deserialize)]
pub struct Call {
    pub hook_event_name: Option<String>,
    pub tool_name: String,
    pub tool_input: Value,
    pub cwd: Option<PathBuf>,
}

/// One thing that a call would do.
pub enum Action {
    Run(Shell, String),
    File(Usage, String),
    Patch(String),
}

/// What a kind of tool does with its input.
#[derive(Clone, Copy)]
pub(crate) enum Tool {
    Shell,
    PowerShell,
    /// The fields that name files to read, and those that name files to change.
    Files(&'static str, &'static str),
    Patch,
    /// Autohand's `git_push` and its like.
    Git,
}

impl Host {
    /// The tools that the hook looks at. Names and fields are separated by spaces.
    pub(crate) fn tools(self) -> &'static [(&'static str, Tool)] {
        match self {
            Self::Claude => &[
                ("Bash Monitor", Tool::Shell),
                ("PowerShell", Tool::PowerShell),
                ("Read Grep", Tool::Files("file_path path glob", "")),
                ("Write Edit MultiEdit NotebookEdit", Tool::Files("", "file_path notebook_path")),
            ],
            Self::Gemini => &[
                ("run_shell_command", Tool::Shell),
                (
                    "read_file read_many_files",
                    Tool::Files("file_path absolute_path paths include", ""),
                ),
                (
                    "grep_search search_file_content",
                    Tool::Files("dir_path path include include_pattern", ""),
                ),
                ("write_file replace", Tool::Files("", "file_path")),
            ],
            Self::Codex => &[
                ("Bash", Tool::Shell),
                ("apply_patch", Tool::Patch),
                ("view_image", Tool::Files("path", "")),
            ],
            Self::Autohand => &[
                (
                    "run_command shell custom_command git_worktree_run_parallel shell_execute",
                    Tool::Shell,
                ),
                (
                    "read_file checksum find_grep fff_grep file_read read_document",
                    Tool::Files("path file_path", ""),
                ),
                (
                    "write_file append_file apply_patch notebook_edit search_replace format_file",
                    Tool::Files("", "path file_path"),
                ),
                (
                    "multi_file_edit delete_path create_directory file_write create_pdf",
                    Tool::Files("", "path file_path"),
                ),
                ("copy_path", Tool::Files("from", "to")),
                ("rename_path", Tool::Files("from", "from to")),
                (
                    "git_push git_pull git_commit git_reset git_rebase git_merge git_checkout git_switch",
                    Tool::Git,
                ),
            ],
        }
    }
}

impl Call {
    /// None for a tool that is not looked at. The error is input that the tool could not take.
    pub fn actions(&self, host: Host) -> Result<Vec<Action>, &'static str> {
        let is_named =
            |(names, _): &&(&str, Tool)| names.split(' ').any(|name| name == self.tool_name);
        // A hook that names the wrong host must not let that host's shell through.
        let others =
            [Host::Claude, Host::Gemini].into_iter().filter_map(|other| other.tools().first());
        let Some(&(_, tool)) = host.tools().iter().chain(others).find(is_named) else {
            return Ok(Vec::new());
        };
        let text = |fields| {
            self.texts(fields).next().ok_or("the hook input has no text in tool_input.command")
        };
        let command = || {
            let arguments: Vec<String> = self.texts("args").collect();
            text("command").map(|command| {
                format!("{command} {}", words::shell_line(&arguments))
                    .trim_end_matches(' ')
                    .to_owned()
            })
        };
        Ok(match tool {
            Tool::Shell if cfg!(windows) && host != Host::Claude => {
                vec![Action::Run(Shell::PowerShell, command()?)]
            }
            Tool::Shell => vec![Action::Run(Shell::Bash, command()?)],
            Tool::PowerShell => vec![Action::Run(Shell::PowerShell, command()?)],
            Tool::Patch => vec![Action::Patch(text("command input patch")?)],
            Tool::Files(read, changed) => {
                let each =
                    |usage, fields| self.texts(fields).map(move |path| Action::File(usage, path));
                each(Usage::Read, read).chain(each(Usage::Change, changed)).collect()
            }
            Tool::Git => {
                let is_on = |name: &&str| self.tool_input.get(name) == Some(&Value::Bool(true));
                let switches = ["force", "amend"].into_iter().filter(is_on).map(str::to_owned);
                let options = switches.chain(self.texts("mode")).map(|name| format!("--{name}"));
                let command = self.tool_name.splitn(2, '_').map(str::to_owned);
                let all: Vec<String> = command
                    .chain(options)
                    .chain(self.texts("remote branch upstream ref"))
                    .collect();
                vec![Action::Run(Shell::Bash, words::shell_line(&all))]
            }
        })
    }

    /// Where a command of this call would run, given the host's own folder.
    pub fn directory(&self, cwd: &Path) -> PathBuf {
        let named = self.texts("dir_path workdir directory cwd").next();
        named
            .filter(|_| self.tool_input.get("command").is_some())
            .map_or_else(|| cwd.to_owned(), |named| cwd.join(named))
    }

    /// Each text, or text in a list, that these fields hold.
    fn texts(&self, fields: &'static str) -> impl Iterator<Item = String> {
        let values = fields.split_whitespace().filter_map(|field| self.tool_input.get(field));
        let items = values
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        items.filter_map(Value::as_str).map(str::to_owned)
    }
}

impl Action {
    pub fn assess(&self, guard: &Guard, context: &Context) -> Assessment {
        match self {
            Self::Run(shell, command) => {
                let mut context = context.clone();
                context.shell = *shell;
                guard.assess(command, &context)
            }
            Self::File(usage, path) => {
                let path = path
                    .strip_prefix("~/")
                    .map_or_else(|| path.into(), |rest| context.home.join(rest));
                guard.assess_file(*usage, &path, context)
            }
            Self::Patch(patch) => guard.assess_patch(patch, context),
        }
    }
}
