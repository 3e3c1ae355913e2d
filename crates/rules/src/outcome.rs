//! The answers that a decision can give.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Ordered by strictness, so `max` combines answers.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Allow,
    Warn,
    Ask,
    Deny,
}

impl Outcome {
    /// Whether the command may go ahead without anyone being asked.
    pub fn proceeds(self) -> bool {
        self <= Self::Warn
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Ask => "ask",
            Self::Deny => "deny",
        })
    }
}
