//! The answer for one command line, and its reasons.

use indexmap::IndexMap;
use serde::Serialize;

use crate::deployed::Deployed;
use crate::outcome::Outcome;
use crate::waiver::Waiver;

#[derive(Clone, Debug, Serialize)]
pub struct Decision {
    /// The command's name, with dots.
    pub command: String,
    pub outcome: Outcome,
    pub rules: Vec<RuleResult>,
    /// What else the user should know, such as why no rule ran.
    pub notes: Vec<String>,
    /// The command line to run: as typed, less the policy's own override flags.
    #[serde(skip)]
    pub handoff: Vec<String>,
    /// What the command would deploy, for the log.
    #[serde(skip)]
    pub deployments: Vec<Deployed>,
}

impl Decision {
    /// A decision on a command that no rule has met yet.
    pub fn of(command: &str) -> Self {
        let (rules, notes, handoff, deployments) = Default::default();
        Self {
            command: command.to_owned(),
            outcome: Outcome::Allow,
            rules,
            notes,
            handoff,
            deployments,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleResult {
    pub id: String,
    pub status: Status,
    /// The values compared, or why they could not be.
    pub message: String,
    /// Whether the rule objects because it could not be worked out.
    pub undecided: bool,
    /// Each fact that the rule read, with secrets masked.
    pub values: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What to change. Only where the rule objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiver: Option<Waiver>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overridden_by: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    /// The command is outside the rule's scope.
    Skip,
    Warn,
    /// Not met, so a person must agree.
    Ask,
    Block,
    /// Not met, but a waiver is in force.
    Waived,
    /// Not met, but the rule's override flag was given.
    Overridden,
}

impl Status {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Pass | Self::Skip => Outcome::Allow,
            Self::Warn | Self::Waived | Self::Overridden => Outcome::Warn,
            Self::Ask => Outcome::Ask,
            Self::Block => Outcome::Deny,
        }
    }

    /// Whether the rule stands against the command, at any level.
    pub fn objects(self) -> bool {
        matches!(self, Self::Warn | Self::Ask | Self::Block)
    }

    /// The word that starts the rule's line. What needs attention is in capitals.
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Skip => "skip",
            Self::Warn => "WARN",
            Self::Ask => "ASK",
            Self::Block => "BLOCK",
            Self::Waived => "WAIVED",
            Self::Overridden => "FORCED",
        }
    }
}
