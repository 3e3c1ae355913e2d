//! The guard's answer.

use std::fmt;

use gatewright_rules::Outcome;
use serde::{Deserialize, Serialize};

use crate::effects::Objection;

/// How much harm a command can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    /// Only reads.
    #[default]
    Safe,
    /// Everyday work.
    Low,
    /// Changes something that is easy to put back.
    Medium,
    /// May lose work or data, or cannot be worked out. Asks.
    High,
    /// Wrecks a machine or an account, or a list forbids it. Denied.
    Critical,
}

impl Risk {
    /// The least risk that leads to this answer.
    pub fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Deny => Self::Critical,
            Outcome::Ask => Self::High,
            Outcome::Warn => Self::Medium,
            Outcome::Allow => Self::Safe,
        }
    }

    /// The decision that this risk leads to.
    pub fn decision(self) -> Outcome {
        match self {
            Self::Critical => Outcome::Deny,
            Self::High => Outcome::Ask,
            _ => Outcome::Allow,
        }
    }
}

impl fmt::Display for Risk {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Safe => "safe",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        })
    }
}

/// What the guard makes of one command line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// Allow, ask or deny. A caller with nobody to ask must treat ask as deny.
    pub decision: Outcome,
    pub risk: Risk,
    /// The gravest first, with secrets masked. Never empty.
    pub reasons: Vec<String>,
    /// A command to run instead, which this guard allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safer: Option<String>,
    /// The words of each command that the line would run, wrappers and what they wrap alike.
    /// `…` stands for what is only known at run time. Secrets are not masked.
    #[serde(skip)]
    pub commands: Vec<Vec<String>>,
    /// What the policy's rules said. Their messages are among the reasons too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Objection>,
}

/// One thing that the analysis noticed.
#[derive(Debug)]
pub(crate) struct Finding {
    pub risk: Risk,
    pub reason: String,
    /// Candidates, best first, not yet checked.
    pub safer: Vec<String>,
}
