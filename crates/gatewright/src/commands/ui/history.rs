//! This project's past: its decisions, its waivers, and what other rules would have changed.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use gatewright_exec::files;
use gatewright_exec::log::{self, Record};
use gatewright_oversight::replay::Replay;
use gatewright_oversight::{Rules, waivers};
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::waiver::{self, Standing, Waiver, Waivers};
use gatewright_rules::{Outcome, Policy};
use gatewright_web::Reply;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::Desk;

#[derive(Deserialize)]
pub struct Period {
    /// How many days, up to today.
    days: u16,
    /// The browser's time zone, in which days begin.
    zone: String,
}

impl Period {
    fn zone(&self) -> TimeZone {
        TimeZone::get(&self.zone).unwrap_or(TimeZone::UTC)
    }

    fn days(&self) -> Vec<Date> {
        let today = self.zone().to_datetime(Timestamp::now()).date();
        (0..self.days)
            .rev()
            .filter_map(|back| today.checked_sub(i32::from(back).days()).ok())
            .collect()
    }

    /// Calls `visit` with each of the project's decisions in the period, and its day. Gives the
    /// number of lines that could not be read.
    fn records(&self, desk: &Desk, mut visit: impl FnMut(Date, &Record)) -> Result<u64> {
        let (zone, days) = (self.zone(), self.days());
        let mut reader = log::read(&desk.home)?;
        for record in reader.by_ref() {
            let record = record?;
            let day = zone.to_datetime(record.time).date();
            let is_own = Path::new(&record.project).starts_with(desk.folder.top());
            // A deploy has a second record once it has ended.
            if is_own && record.ended.is_none() && days.binary_search(&day).is_ok() {
                visit(day, &record);
            }
        }
        Ok(reader.unreadable())
    }
}

pub fn history(desk: &Desk, period: Period) -> Result<Reply> {
    // With no rule, it is the outcome of the whole decision.
    let mut counts: BTreeMap<(Date, Option<String>, Outcome), u64> = BTreeMap::new();
    let unreadable = period.records(desk, |day, record| {
        let mut outcomes = BTreeMap::from([(None, record.outcome)]);
        for rule in &record.rules {
            let outcome = outcomes.entry(Some(rule.id.clone())).or_default();
            *outcome = rule.outcome.max(*outcome);
        }
        for (rule, outcome) in outcomes {
            *counts.entry((day, rule, outcome)).or_default() += 1;
        }
    })?;
    let counts = counts.into_iter().map(|((day, rule, outcome), number)| {
        json!({"day": day, "rule": rule, "outcome": outcome, "number": number})
    });
    Ok(Reply::Json(json!({
        "days": period.days(),
        "counts": counts.collect::<Vec<_>>(),
        "unreadable": unreadable,
        "waivers": match current_waivers(desk.folder.top()) {
            Ok(all) => json!({"all": all}),
            Err(error) => json!({"all": [], "problem": format!("{error:#}")}),
        },
    })))
}

/// Those that have not expired, each held to the saved policy as a gate would hold it.
fn current_waivers(root: &Path) -> Result<Vec<Value>> {
    let text = files::read_optional(&root.join(waiver::FILE))?.unwrap_or_default();
    let (all, now) = (Waivers::parse(&text).map_err(anyhow::Error::msg)?, Timestamp::now());
    let described = |waiver: &Waiver| {
        let assessed = waivers::assess(root, &Rules::InForce, waiver, None)?;
        let fault = match (waivers::find(root, &Rules::InForce, &waiver.rule)?, assessed.standing) {
            (Err(cause), _) => Some(cause.to_string()),
            (Ok(found), _) if found.name != waiver.rule => {
                Some(format!("it must name {}", found.name))
            }
            (_, Standing::Void(why)) => Some(format!("it {why}")),
            (_, Standing::Unapproved(cause)) => Some(format!("it is not approved: {cause}")),
            (_, Standing::Counts) => None,
        };
        Ok(
            json!({"waiver": waiver, "fault": fault, "approver": assessed.approver.ok(), "limits": assessed.elsewhere}),
        )
    };
    all.current(now).into_iter().filter(|waiver| !waiver.has_expired(now)).map(described).collect()
}

#[derive(Deserialize)]
pub struct Replaying {
    #[serde(flatten)]
    period: Period,
    /// The text of a rules file.
    rules: String,
}

/// `log --replay`, for this project.
pub fn replay(desk: &Desk, Replaying { period, rules }: Replaying) -> Result<Reply> {
    let policy = Policy::parse(RULES_FILE, &rules)?;
    let mut replay = Replay::new(&policy);
    period.records(desk, |_, record| replay.add(record))?;
    Ok(Reply::Json(json!(replay.impact)))
}
