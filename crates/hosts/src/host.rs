//! The hosts, and the replies that each of them takes.

use std::path::PathBuf;

use gatewright_guard::rule::is_same_tool;
use gatewright_rules::Outcome;
use serde::Serialize;
use serde_json::{Value, json};

use crate::description::{Description, Tool};
use crate::known::{antigravity, autohand, claude, codex, copilot, cursor, gemini, opencode, qwen};

/// A program that runs a coding agent, and calls a hook before the agent acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// Claude Code
    Claude,
    /// Gemini CLI
    Gemini,
    /// Codex CLI
    Codex,
    /// Any host of Autohand packages
    Autohand,
    /// GitHub Copilot CLI
    Copilot,
    /// Qwen Code
    Qwen,
    /// OpenCode
    Opencode,
    /// Cursor
    Cursor,
    /// Antigravity
    Antigravity,
}

impl Host {
    pub(crate) fn description(self) -> &'static Description {
        match self {
            Self::Claude => &claude::HOST,
            Self::Gemini => &gemini::HOST,
            Self::Codex => &codex::HOST,
            Self::Autohand => &autohand::HOST,
            Self::Copilot => &copilot::HOST,
            Self::Qwen => &qwen::HOST,
            Self::Opencode => &opencode::HOST,
            Self::Cursor => &cursor::HOST,
            Self::Antigravity => &antigravity::HOST,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants().iter().copied()
    }

    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// The program that installs its packages here.
    pub fn program(self) -> &'static str {
        self.description().program
    }

    /// The host that sent this input to a hook of ours for `self`. Two load Claude Code's hooks.
    pub fn sender(self, input: &Value) -> Self {
        match self {
            Self::Claude if cursor::has_sent(input) => Self::Cursor,
            Self::Claude if copilot::has_sent(input) => Self::Copilot,
            named => named,
        }
    }

    /// The host whose agent started this process, as far as its variables tell.
    pub fn above_this_process() -> Option<Self> {
        let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        Self::all().find(|host| host.description().marks.iter().any(is_set))
    }

    /// Whether its real program can be run against a scripted model.
    pub fn can_be_judged(self) -> bool {
        self.description().trial.is_some()
    }

    /// Whether it puts a hook's question to the user.
    pub fn can_ask(self) -> bool {
        self.description().replies.can_ask
    }

    /// Where the host was started, if it says.
    pub fn starting_folder(self) -> Option<PathBuf> {
        std::env::var_os(self.description().protocol.project_variable?).map(PathBuf::from)
    }

    /// The files that can turn its hook off, in a project and in the user's home folder.
    pub fn safeguarded_files(self) -> &'static [&'static str] {
        self.description().safeguarded_files
    }

    /// The commands that can, in the guard's patterns.
    pub fn safeguarded_commands(self) -> &'static [&'static str] {
        self.description().safeguarded_commands
    }

    /// Whether a rule's entry names a tool that runs at the model's provider, where no hook sees it.
    pub fn hides_tool(self, entry: &str) -> bool {
        self.description().protocol.hidden_tools.iter().any(|tool| is_same_tool(entry, tool))
    }

    /// The name by which rules know one of its tools.
    pub fn common_name(self, tool: &str) -> String {
        (self.description().protocol.common_name)(tool).unwrap_or_else(|| tool.to_owned())
    }

    pub(crate) fn tool(self, name: &str) -> Option<Tool> {
        // A hook that names the wrong host must not let that host's shell or patches through.
        let others = [Self::Claude, Self::Gemini, Self::Codex].into_iter();
        let others = others.flat_map(|host| host.description().protocol.tools);
        let others = others.filter(|(_, tool)| matches!(tool, Tool::Shell | Tool::Patch));
        let mut known = self.description().protocol.tools.iter().chain(others);
        known.find(|(names, _)| names.contains(&name)).map(|(_, tool)| *tool)
    }

    /// The whole reply to a call, if there is anything to say. A notice is shown to the user.
    pub fn reply(
        self,
        outcome: Outcome,
        objection: Option<&str>,
        notice: Option<&str>,
    ) -> Option<Value> {
        let replies = &self.description().replies;
        let mut reply = match objection {
            Some(reason) => Some(self.objection(outcome, reason)),
            None => replies.consent.map(|consent| consent()),
        };
        if let Some(notice) = notice {
            let fields = reply.get_or_insert_with(|| json!({})).as_object_mut()?;
            fields.entry(replies.notice_key).or_insert(notice.into());
        }
        reply
    }

    /// The reply to a call that goes ahead with a warning.
    pub fn warning(self, text: &str) -> Value {
        let mut reply = self.reply(Outcome::Warn, None, Some(text)).unwrap_or_default();
        if let Some(fields) =
            reply.as_object_mut().filter(|_| self.description().replies.warns_model)
        {
            let context = json!({"hookEventName": self.event(), "additionalContext": text});
            fields.insert("hookSpecificOutput".to_owned(), context);
        }
        reply
    }

    /// The answer that stops a command.
    pub fn objection(self, outcome: Outcome, reason: &str) -> Value {
        (self.description().replies.objection)(outcome, reason)
    }

    /// Whether exit code 2 refuses a call and shows why. If not, a fault must be an objection.
    pub fn heeds_exit_code(self) -> bool {
        self.description().replies.heeds_exit_code
    }

    /// The reply that sends the agent back to work, or tells the user that it has stopped.
    pub fn finish_reply(self, objection: Option<&str>, notice: Option<&str>) -> Option<Value> {
        let replies = &self.description().replies;
        objection.map(replies.send_back).or_else(|| Some(json!({replies.notice_key: notice?})))
    }
}
