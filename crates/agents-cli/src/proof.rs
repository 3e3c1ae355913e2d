//! How the judge tells a gate that it is being proved.
//!
//! A gate under proof never hands off, so setting the variable by hand cannot get a command
//! past a rule.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::scripts::Confine;

pub const VARIABLE: &str = "GATEWRIGHT_PROOF";

/// What a gate under proof prints in place of running the command.
pub const STOPPED: &str = "proof stops at the hand-off";

#[derive(Debug, Serialize, Deserialize)]
pub struct Proof {
    /// The one rule to decide by. An example describes a project for its own rule alone.
    pub rule: Option<String>,
    pub at: Option<Timestamp>,
    pub confine: Confine,
}

impl Proof {
    pub fn from_environment() -> Result<Option<Self>, Error> {
        let parsed =
            std::env::var(VARIABLE).ok().map(|text| serde_json::from_str(&text)).transpose();
        parsed.map_err(|_| Error::Fault(format!("{VARIABLE} is for the judge's own use; unset it")))
    }

    pub(crate) fn encoded(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
