//! The decision log: one JSON line for each decision, appended and never rewritten.

pub mod chain;
mod reading;
mod writing;

use std::path::{Path, PathBuf};

use gatewright_rules::facts::ci::Job;
use gatewright_rules::{Checkout, Deployed, Outcome, digest};
use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::reading::{Reader, files_at, files_in, read};
pub use self::writing::{append, append_rotating, masked};

/// `GATEWRIGHT_HOME`, else `~/.gatewright`. `None` if there is no home folder.
pub fn home() -> Option<PathBuf> {
    match std::env::var_os("GATEWRIGHT_HOME").filter(|home| !home.is_empty()) {
        Some(home) => std::path::absolute(home).ok(),
        None => Some(std::env::home_dir()?.join(".gatewright")),
    }
}

/// The version of the records that are written, and the newest that is read.
pub const VERSION: u32 = 2;
/// The log's name in its folder.
pub const FILE: &str = "decisions.jsonl";

/// One decision. Its secrets are masked as it is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub time: Timestamp,
    pub user: String,
    /// The front end that decided: `gate`, `check`, `exec`, `tool`, `mcp`, `hook` and so on.
    pub source: String,
    pub project: String,
    pub command: String,
    pub outcome: Outcome,
    #[serde(default)]
    pub rules: Vec<RuleRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<String>,
    /// The answer to an `ask`, when somebody gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved: Option<bool>,
    /// The executor's tool that was called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// Names the decision. The record of how its command ended has the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The made-up time that the rules were given, in place of `time`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulated_time: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Checkout>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci: Option<Job>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deployments: Vec<Deployed>,
    /// A deploy that goes ahead is recorded a second time, with this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended: Option<Ended>,
}

/// How a deploy ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    pub time: Timestamp,
    /// 128 and the signal's number, if one ended it.
    pub exit_code: i32,
}

/// One rule's part in a decision.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleRecord {
    pub id: String,
    pub outcome: Outcome,
    pub message: String,
    /// The values that were compared, by name.
    #[serde(default)]
    pub values: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiver: Option<Map<String, Value>>,
    /// The flag that overrode the rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overridden_by: Option<String>,
}

impl RuleRecord {
    /// Its excuse if it has one, and otherwise its outcome.
    pub fn standing(&self) -> String {
        match (&self.waiver, &self.overridden_by) {
            (Some(_), _) => "waived".to_owned(),
            (_, Some(flag)) => format!("overridden by {flag}"),
            _ => self.outcome.to_string(),
        }
    }
}

impl Record {
    /// A decision made now by the current user, with no rules yet.
    pub fn new(source: &str, project: &Path, command: String, outcome: Outcome) -> Self {
        let time = Timestamp::now();
        let id = digest(format!("{time} {} {}", std::process::id(), project.display()));
        Self {
            version: VERSION,
            time,
            user: current_user(),
            source: source.to_owned(),
            project: project.display().to_string(),
            command,
            outcome,
            rules: Vec::new(),
            rules_digest: None,
            risk: None,
            approved: None,
            tool: None,
            id: Some(format!("{id:.16}")),
            simulated_time: None,
            git: None,
            ci: None,
            deployments: Vec::new(),
            ended: None,
        }
    }

    /// Who started the job in CI, and elsewhere the user.
    pub fn actor(&self) -> &str {
        self.ci.as_ref().and_then(|job| job.actor.as_deref()).unwrap_or(&self.user)
    }

    /// The project's name in every clone if it has one, and otherwise its folder.
    pub fn project_name(&self) -> String {
        self.git.as_ref().and_then(|git| git.project().ok()).unwrap_or_else(|| self.project.clone())
    }
}

/// The login name that the environment claims, else the numeric user id.
pub fn current_user() -> String {
    let named = |variable| std::env::var(variable).ok().filter(|name| !name.is_empty());
    ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(named).unwrap_or_else(|| {
        cfg_select! {
            unix => format!("uid {}", rustix::process::getuid().as_raw()),
            _ => "unknown".to_owned(),
        }
    })
}
