//! What differs between the agents.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gatewright_rules::Outcome;
use serde_json::{Value, json};

/// Longer than our own deadline, because a host that gives up on a hook runs the command.
const TIMEOUT_SECONDS: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    /// Claude Code
    Claude,
    /// Gemini CLI
    Gemini,
    /// Codex CLI
    Codex,
}

impl Host {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Gemini => "gemini",
            Self::Codex => "codex",
        }
    }

    pub fn event(self) -> &'static str {
        if self == Self::Gemini { "BeforeTool" } else { "PreToolUse" }
    }

    /// Codex takes "ask" for a failed hook and runs the command; headless Gemini waits for ever.
    pub fn can_ask(self) -> bool {
        self == Self::Claude
    }

    /// The answer that stops a command. There is none that allows one: in Claude Code it would
    /// skip the user's own permission prompt.
    pub fn objection(self, outcome: Outcome, reason: &str) -> Value {
        match self {
            Self::Gemini => json!({"decision": outcome, "reason": reason}),
            Self::Claude | Self::Codex => json!({"hookSpecificOutput": {
                "hookEventName": self.event(),
                "permissionDecision": outcome,
                "permissionDecisionReason": reason,
            }}),
        }
    }

    /// The entry in the settings that has `command` called before each shell command.
    pub fn entry(self, command: &str) -> Value {
        let matcher = match self {
            Self::Claude => "Bash|PowerShell",
            Self::Gemini => "run_shell_command",
            Self::Codex => "Bash",
        };
        let handler = if self == Self::Gemini {
            json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000})
        } else {
            json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS, "onFailure": "block"})
        };
        json!({"matcher": matcher, "hooks": [handler]})
    }

    /// The file that lists hooks, in a project or else for the user.
    pub fn settings_file(self, project: Option<&Path>) -> Result<PathBuf> {
        let variable =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let own = format!(".{}", self.name());
        let moved = match self {
            Self::Claude => variable("CLAUDE_CONFIG_DIR"),
            Self::Gemini => variable("GEMINI_CLI_HOME").map(|home| home.join(&own)),
            Self::Codex => variable("CODEX_HOME"),
        };
        let folder = (project.map(|root| root.join(&own)).or(moved))
            .or_else(|| Some(std::env::home_dir()?.join(&own)))
            .context("no home folder; set HOME")?;
        Ok(folder.join(if self == Self::Codex { "hooks.json" } else { "settings.json" }))
    }
}
