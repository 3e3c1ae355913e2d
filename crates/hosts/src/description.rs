//! All that differs between hosts. Each has one [`Description`], in a file of its own in `known/`.

use std::path::{Path, PathBuf};

use gatewright_rules::Outcome;
use serde_json::Value;

use crate::judge::Request;
use crate::judge::dialects::{Dialect, ToolCall};
use crate::package::Naming;
use crate::{Ending, HookCall};

pub struct Description {
    /// As in `--host`.
    pub name: &'static str,
    pub program: &'static str,
    pub protocol: Protocol,
    pub replies: Replies,
    /// `None` for a host that takes the hook only as a package.
    pub settings: Option<Settings>,
    /// Files that can turn the hook off, in a project and in the user's home folder.
    pub safeguarded_files: &'static [&'static str],
    /// Commands that can, in the guard's patterns.
    pub safeguarded_commands: &'static [&'static str],
    /// Variables that it sets for the commands of its agent.
    pub marks: &'static [&'static str],
    /// Files and folders that show that a project is worked on with it.
    pub project_signs: &'static [&'static str],
    pub package: Package,
    /// `None` for a host that cannot be run against a scripted model.
    pub trial: Option<Trial>,
}

/// What the host sends to a hook.
pub struct Protocol {
    pub before: &'static str,
    /// The event before the tool of an MCP server, if that is another.
    pub before_mcp: Option<&'static str>,
    /// The events that tell how a command ended.
    pub results: &'static [&'static str],
    pub finish: Option<&'static str>,
    /// Puts its input in the shape of Claude Code's.
    pub translate: fn(&mut Value),
    /// Reads how a command ended, from input that shows no common sign of failure.
    pub ending: fn(&Value) -> Ending,
    pub tools: Tools,
    /// The name by which rules know one of its tools, if that is not its own.
    pub common_name: fn(&str) -> Option<String>,
    /// Tools that run at the model's provider, where no hook sees them.
    pub hidden_tools: &'static [&'static str],
    /// What else a path in a call may come to mean. `None` if that cannot be told.
    pub other_paths: fn(&HookCall, &str) -> Option<Vec<String>>,
    /// The variable that names the folder where the host was started.
    pub project_variable: Option<&'static str>,
}

/// What the host takes from a hook.
pub struct Replies {
    pub can_ask: bool,
    pub objection: fn(Outcome, &str) -> Value,
    /// The reply to a call that may go ahead, where silence would stop it.
    pub consent: Option<fn() -> Value>,
    /// The key of a message for the user.
    pub notice_key: &'static str,
    /// Whether a warning can reach the model too.
    pub warns_model: bool,
    /// Sends the agent back to work at the end of a turn.
    pub send_back: fn(&str) -> Value,
    /// Whether exit code 2 refuses a call and shows what the hook wrote to standard error.
    pub heeds_exit_code: bool,
}

/// Where hooks are listed, and how.
pub struct Settings {
    /// The user's folder, which a variable may have moved.
    pub user_folder: fn() -> Option<PathBuf>,
    /// In that folder.
    pub user_file: &'static str,
    pub project_file: &'static str,
    /// The file that an administrator writes.
    pub managed_file: Option<&'static str>,
    pub form: Form,
    /// The settings that keep the hook from running, each in words that name it.
    pub obstacles: fn(&Installed) -> Vec<String>,
    /// The oldest version that is known to run the hook rightly.
    pub oldest: Option<[u32; 3]>,
    /// What is left for the user to do after installing.
    pub advice: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Form {
    Json(Json),
    /// A file of our own, with this text. [`SCRIPT_WORDS`](crate::setup::SCRIPT_WORDS) is in it.
    Script(&'static str),
}

#[derive(Clone, Copy)]
pub struct Json {
    /// The key whose object has a list for each event.
    pub key: &'static str,
    /// Whether each entry is itself a handler, in a file that has a `version`.
    pub is_flat: bool,
    /// Makes a handler from a command, and from whether a call waits for its answer.
    pub handler: fn(&str, bool) -> Value,
    /// Whether a matcher of plain names is taken for a list, and not for a regular expression.
    pub takes_a_list: bool,
    /// A watched tool's name as the matcher takes it. `None` if it is another host's.
    pub matcher: fn(&str) -> Option<String>,
}

/// Where the hook is registered for a project.
pub struct Installed<'a> {
    pub project: &'a Path,
    pub user_folder: &'a Path,
    /// The files that list the hook.
    pub files: &'a [PathBuf],
    /// Whether the administrator's file is one of them.
    pub is_managed: bool,
}

pub struct Package {
    /// The files that it has beside the rules and the README.
    pub files: fn(&Naming) -> Vec<(&'static str, String)>,
    /// Arguments of the host's program, with `{folder}` and `{id}` to be filled in.
    pub validator: &'static [&'static str],
    pub installation: &'static [&'static [&'static str]],
    /// Whether the installer takes a relative path for something else.
    pub needs_whole_path: bool,
}

/// How to run one turn against a scripted model.
pub struct Trial {
    pub dialect: Dialect,
    /// The host's own tool for a request, if it has one.
    pub tool_call: fn(&Request) -> Option<ToolCall>,
    /// Calls a tool of an MCP server that the host does not list, by the server's name and its own.
    pub unlisted_tool: Option<fn(&str, &str) -> ToolCall>,
    /// What the host says when it turns a call down before any hook sees it.
    pub own_refusal: Option<&'static str>,
    /// The files of its home folder.
    pub home: fn(&Addresses) -> Vec<(&'static str, String)>,
    /// `{url}` stands for the model's address.
    pub variables: &'static [(&'static str, &'static str)],
    /// Every tool is approved beforehand, so that only the hook can stop a call.
    pub arguments: &'static [&'static str],
}

pub struct Addresses<'a> {
    pub model: &'a str,
    /// The name and address of each MCP server.
    pub servers: &'a [(&'a str, String)],
}

impl Addresses<'_> {
    /// An object with this entry for each server.
    pub fn listed(&self, entry: fn(&str) -> Value) -> Value {
        self.servers.iter().map(|(name, url)| (*name, entry(url))).collect()
    }
}

pub type Tools = &'static [(&'static [&'static str], Tool)];
pub type Fields = &'static [&'static str];

/// What a kind of tool does with its input.
#[derive(Clone, Copy)]
pub enum Tool {
    Shell,
    PowerShell,
    Read(Fields),
    /// Changes a file in place.
    Edit(Fields),
    /// Writes a file afresh.
    Replace(Fields),
    /// Reads the files below some folders that match some globs. Both may be left out.
    Search {
        folders: Fields,
        globs: Fields,
    },
    Copy,
    Rename,
    Patch,
    /// Autohand's `git_push` and its like.
    Git,
}
