//! Which records `log` looks at.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use gatewright_exec::log::{Reader, Record, RuleRecord};
use gatewright_oversight::deploy_root;
use gatewright_rules::{Deployed, Outcome};
use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo, Timestamp};

use crate::settings;

#[derive(Args)]
pub struct Filter {
    /// Only decisions in which this rule took part
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// Only allow, warn, ask or deny. With --rule, that rule's own outcome
    #[arg(long, value_parser = outcome)]
    outcome: Option<Outcome>,
    /// Only since a date, a time or a span, as in 2026-03-01 or 7d
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<Timestamp>,
    /// Only decisions made in this project: a folder, or a repository such as acme/shop
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Only those of this user, or of this actor in CI
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Only one front end's, such as gate, check or hook
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Only commands that contain this text
    #[arg(long, value_name = "TEXT")]
    command: Option<String>,
    /// Only deploys to this cloud project
    #[arg(long, value_name = "ID")]
    cloud_project: Option<String>,
    /// Only deploys to this environment, as the policy defined it then
    #[arg(long, value_name = "NAME")]
    environment: Option<String>,
}

fn outcome(text: &str) -> Result<Outcome, &'static str> {
    // "Block" is the gate's word for deny.
    serde_json::from_value(text.to_lowercase().replace("block", "deny").into())
        .map_err(|_| "choose from allow, warn, ask, deny")
}

fn since(text: &str) -> Result<Timestamp, &'static str> {
    let date = || TimeZone::UTC.to_timestamp(text.parse().ok()?).ok();
    let ago = || {
        let span: Span = text.parse().ok()?;
        let length = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
        Timestamp::now().checked_sub(length.abs()).ok()
    };
    text.parse()
        .ok()
        .or_else(date)
        .or_else(ago)
        .ok_or("write it as 2026-03-01, 2026-03-01T09:00:00Z, 7d or 12h")
}

impl Filter {
    pub fn parts<'a>(&'a self, record: &'a Record) -> impl Iterator<Item = &'a RuleRecord> {
        // An id alone also finds `LAYER/ID`.
        let is_named =
            |id: &str, wanted: &str| id == wanted || id.rsplit('/').next() == Some(wanted);
        let wanted = self.rule.as_deref();
        record.rules.iter().filter(move |rule| wanted.is_none_or(|name| is_named(&rule.id, name)))
    }

    pub fn admits(&self, record: &Record) -> bool {
        let outcome = if self.rule.is_some() {
            self.parts(record).map(|rule| rule.outcome).max()
        } else {
            Some(record.outcome)
        };
        let fits = |wanted: &Option<String>, own: Option<&str>| {
            wanted
                .as_ref()
                .is_none_or(|wanted| own.is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
        };
        let is_wanted = |it: &Deployed| {
            fits(&self.cloud_project, it.project())
                && fits(&self.environment, it.environment.as_deref())
        };
        outcome.is_some_and(|outcome| self.outcome.is_none_or(|wanted| outcome == wanted))
            && self.since.is_none_or(|since| record.time >= since)
            && self.project.as_ref().is_none_or(|root| {
                root == Path::new(&record.project) || root == Path::new(&record.project_name())
            })
            && self.user.as_ref().is_none_or(|user| record.user == *user || record.actor() == user)
            && self.source.as_ref().is_none_or(|source| record.source == *source)
            && self.command.as_ref().is_none_or(|text| record.command.contains(text))
            && (self.cloud_project.is_none() && self.environment.is_none()
                || record.deployments.iter().any(is_wanted))
    }
}

/// The project that a folder is in. One that is not on this disk is known only from the log.
pub fn project_named(folder: &Path, files: &[PathBuf]) -> Result<PathBuf> {
    if let Ok(real) = folder.canonicalize() {
        let marked = settings::project_root(&real);
        return Ok(if marked == real { real } else { deploy_root(&marked) });
    }
    let gone = std::path::absolute(folder)?;
    for record in Reader::of(files.to_vec()).flatten() {
        if gone == Path::new(&record.project) {
            return Ok(gone);
        }
        if folder == Path::new(&record.project_name()) {
            return Ok(folder.to_owned());
        }
    }
    bail!("--project {} is no folder, and the log knows no such project", folder.display())
}
