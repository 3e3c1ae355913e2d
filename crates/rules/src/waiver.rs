//! Dated exceptions to rules, kept in a project file that goes through review.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::yaml;

pub const FILE: &str = "policy.waivers.yaml";
pub const VERSION: u32 = 1;

const HEADER: &str = "# Exceptions to the policy. Each counts through its `until` day, in UTC.\n";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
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
    /// The waivers file with this entry at its end. Comments survive where the layout allows.
    pub fn appended_to(&self, earlier: Option<&str>) -> Result<String, String> {
        let earlier = earlier.filter(|text| !text.trim().is_empty());
        let mut wanted = earlier
            .map_or(Ok(Waivers { version: VERSION, waivers: Vec::new() }), Waivers::parse)?;
        wanted.waivers.push(self.clone());
        let entry = yaml::write(&[self]).map_err(|error| error.to_string())?;
        let in_place = |text: &str| {
            let indent = text
                .lines()
                .find_map(|line| {
                    line.split_once("- ").filter(|(indent, _)| indent.trim().is_empty())
                })
                .map_or("  ", |(indent, _)| indent);
            let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
            entry.lines().fold(format!("{}{line_end}", text.trim_end()), |all, line| {
                all + indent + line + line_end
            })
        };
        match earlier.map(in_place).filter(|text| Waivers::parse(text).as_ref() == Ok(&wanted)) {
            Some(text) => Ok(text),
            None => yaml::write(&wanted)
                .map(|text| format!("{HEADER}{text}"))
                .map_err(|error| error.to_string()),
        }
    }

    pub fn has_expired(&self, now: Timestamp) -> bool {
        now.to_zoned_datetime(TimeZone::UTC).date() > self.until
    }
}
