//! What the log says of this project: its decisions by day, rule and outcome.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use gatewright_exec::log::{self, Record};
use gatewright_rules::Outcome;
use gatewright_web::Reply;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::Deserialize;
use serde_json::json;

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
        (0..self.days).rev().filter_map(|back| today.checked_sub(i32::from(back).days()).ok()).collect()
    }

    /// Calls `visit` with each of the project's records in the period, and its day. Gives the
    /// number of lines that could not be read.
    fn records(&self, desk: &Desk, mut visit: impl FnMut(Date, &Record)) -> Result<u64> {
        let (zone, days) = (self.zone(), self.days());
        let root = desk.folder.project.as_ref().unwrap_or(&desk.folder.path);
        let mut reader = log::read(&desk.home)?;
        for record in reader.by_ref() {
            let record = record?;
            let day = zone.to_datetime(record.time).date();
            if Path::new(&record.project).starts_with(root) && days.binary_search(&day).is_ok() {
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
    })))
}
