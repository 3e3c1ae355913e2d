//! Dated exceptions to rules, kept in a project file that goes through review.

pub(crate) mod excuse;
mod limit;
mod moment;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

pub use self::excuse::{Standing, Terms};
pub use self::limit::Limit;
pub use self::moment::{Moment, span};
use crate::yaml;

pub const FILE: &str = "policy.waivers.yaml";
/// The newest format that this release reads. It writes the oldest that will do.
pub const VERSION: u32 = 2;

const HEADER: &str = "# Exceptions to the policy. Each counts through its `until` day, or up to that time, in UTC.\n";

/// The content of a waivers file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waivers {
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Accepted>,
    #[serde(default)]
    pub waivers: Vec<Waiver>,
}

/// A kind of warning from `verify` that the project lives with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    /// The finding's id.
    pub finding: String,
    /// What it said. A warning that says something else is not accepted.
    pub cause: String,
    pub reason: String,
    pub by: String,
}

/// Lets one rule go unmet for a time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Entry", into = "Entry")]
pub struct Waiver {
    pub rule: String,
    pub reason: String,
    /// Who asks for it, by their own account.
    pub by: String,
    pub granted: Date,
    /// The last day on which it counts, in UTC.
    pub until: Date,
    /// The time of day at which it starts, if not at midnight.
    pub granted_at: Option<Time>,
    /// The time of day at which it ends, if not with the day.
    pub until_at: Option<Time>,
    /// CEL. It counts only where this is true.
    pub when: Option<String>,
    pub ticket: Option<String>,
    /// An approver's, over [`Waiver::statement`].
    pub signature: Option<String>,
}

/// A waiver as it is written.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    rule: String,
    reason: String,
    by: String,
    granted: String,
    until: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    when: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ticket: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
}

impl TryFrom<Entry> for Waiver {
    type Error = String;

    fn try_from(entry: Entry) -> Result<Self, String> {
        let Entry { rule, reason, by, granted, until, when, ticket, signature } = entry;
        if reason.trim().is_empty() || by.trim().is_empty() {
            return Err(format!("the waiver for {rule} must say by whom and why"));
        }
        let read = |key, text| {
            Moment::parse(text)
                .map_err(|cause| format!("in `{key}` of the waiver for {rule}, {cause}"))
        };
        let (Moment { day: granted, time: granted_at }, Moment { day: until, time: until_at }) =
            (read("granted", &granted)?, read("until", &until)?);
        Ok(Self { rule, reason, by, granted, until, granted_at, until_at, when, ticket, signature })
    }
}

impl From<Waiver> for Entry {
    fn from(waiver: Waiver) -> Self {
        let (granted, until) = (waiver.first().to_string(), waiver.last().to_string());
        let Waiver { rule, reason, by, when, ticket, signature, .. } = waiver;
        Self { rule, reason, by, granted, until, when, ticket, signature }
    }
}

impl Waivers {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let waivers: Self = yaml::read(text)
            .map_err(|error| format!("{FILE} is not valid: {}", error.without_snippet()))?;
        if !(1..=VERSION).contains(&waivers.version) {
            return Err(format!(
                "{FILE} has format version {}, and this gatewright reads versions 1 to {VERSION}",
                waivers.version
            ));
        }
        Ok(waivers)
    }

    /// The last entry for a rule.
    pub fn latest(&self, rule: &str) -> Option<&Waiver> {
        self.waivers.iter().rfind(|waiver| waiver.rule == rule)
    }

    /// The entries that may count, the newest first. One that has expired ends the earlier ones
    /// for the same rule and `when`.
    pub fn current(&self, now: Timestamp) -> Vec<&Waiver> {
        let mut current: Vec<&Waiver> = Vec::new();
        for waiver in self.waivers.iter().rev() {
            let ends_it = |later: &&Waiver| {
                (&later.rule, &later.when) == (&waiver.rule, &waiver.when) && later.has_expired(now)
            };
            if !current.iter().any(ends_it) {
                current.push(waiver);
            }
        }
        current
    }

    /// The file after a change. Comments survive where the change only adds to its end.
    pub fn edited(earlier: Option<&str>, change: impl FnOnce(&mut Self)) -> Result<String, String> {
        let earlier = earlier.unwrap_or_default();
        let before = Self::parse(earlier)?;
        let mut wanted = before.clone();
        change(&mut wanted);
        let is_of_2 =
            !wanted.accepted.is_empty() || wanted.waivers.iter().any(Waiver::needs_version_2);
        wanted.version = before.version.max(if is_of_2 { 2 } else { 1 });

        let item = earlier
            .lines()
            .find_map(|line| line.split_once("- ").filter(|(indent, _)| indent.trim().is_empty()));
        let (indent, line_end) = (
            item.map_or("  ", |(indent, _)| indent),
            if earlier.contains("\r\n") { "\r\n" } else { "\n" },
        );
        let added = match (wanted.waivers.last(), wanted.waivers.len() == before.waivers.len()) {
            (Some(Waiver { signature: Some(signature), .. }), true) => {
                format!("  signature: {}", serde_json::json!(signature))
            }
            (last, _) => yaml::write(&Vec::from_iter(last)).map_err(|error| error.to_string())?,
        };
        let start =
            earlier.trim_end().replacen("version: 1", &format!("version: {}", wanted.version), 1)
                + line_end;
        let in_place = added.lines().fold(start, |all, line| all + indent + line + line_end);
        if Self::parse(&in_place).as_ref() == Ok(&wanted) {
            return Ok(in_place);
        }
        let comments = earlier.lines().filter(|line| line.trim_start().starts_with('#'));
        let comments: String = comments.map(|line| format!("{}\n", line.trim())).collect();
        let text = yaml::write(&wanted).map_err(|error| error.to_string())?;
        Ok(format!("{}{text}", if comments.is_empty() { HEADER } else { &comments })
            .replace('\n', line_end))
    }
}

impl Waiver {
    /// The waivers file with this entry at its end. Comments survive where the layout allows.
    pub fn appended_to(&self, earlier: Option<&str>) -> Result<String, String> {
        Waivers::edited(earlier, |all| all.waivers.push(self.clone()))
    }

    /// When it starts to count.
    pub fn first(&self) -> Moment {
        Moment { day: self.granted, time: self.granted_at }
    }

    /// When it stops counting.
    pub fn last(&self) -> Moment {
        Moment { day: self.until, time: self.until_at }
    }

    pub fn has_expired(&self, now: Timestamp) -> bool {
        match self.until_at {
            Some(_) => now >= self.last().end(),
            None => TimeZone::UTC.to_datetime(now).date() > self.until,
        }
    }

    /// What an approver signs: all of the waiver, and the project that it is for.
    pub fn statement(&self, project: &str) -> String {
        let content = Self { signature: None, ..self.clone() };
        crate::approval::statement("waiver", project, &content)
    }

    fn needs_version_2(&self) -> bool {
        self.granted_at.or(self.until_at).is_some()
            || [&self.when, &self.ticket, &self.signature].iter().any(|it| it.is_some())
    }
}
