//! Dated exceptions to rules, kept in a project file that goes through review.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::yaml;

pub const FILE: &str = "policy.waivers.yaml";
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waivers {
    version: u32,
    #[serde(default)]
    pub waivers: Vec<Waiver>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub rule: String,
    pub reason: String,
    /// Who recorded it, by their own account.
    pub by: String,
    pub granted: Date,
    /// The last day on which it counts, in UTC.
    pub until: Date,
}

impl Waivers {
    pub fn parse(text: &str) -> Result<Self, String> {
        let waivers: Self = yaml::read(text)
            .map_err(|error| format!("{FILE} is not valid: {}", error.without_snippet()))?;
        if waivers.version != VERSION {
            return Err(format!(
                "{FILE} has format version {}, and this gatewright reads version {VERSION}",
                waivers.version
            ));
        }
        match waivers
            .waivers
            .iter()
            .find(|waiver| waiver.reason.trim().is_empty() || waiver.by.trim().is_empty())
        {
            Some(waiver) => {
                Err(format!("the waiver for {} in {FILE} must say by whom and why", waiver.rule))
            }
            None => Ok(waivers),
        }
    }

    /// The waiver that counts for a rule. A later entry replaces an earlier one.
    pub fn latest(&self, rule: &str) -> Option<&Waiver> {
        self.waivers.iter().rfind(|waiver| waiver.rule == rule)
    }
}

impl Waiver {
    pub fn has_expired(&self, now: Timestamp) -> bool {
        now.to_zoned_datetime(TimeZone::UTC).date() > self.until
    }
}
