//! What other rules would have made of the deploys in a log.

use std::collections::HashSet;

use gatewright_exec::log::Record;
use gatewright_rules::format::Level;
use gatewright_rules::replay::{Past, Replayed, Replayer};
use gatewright_rules::{Outcome, Policy};
use serde::Serialize;

/// The tally of a replay so far.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Impact {
    pub deploys: u64,
    /// The deploys that went ahead, and that some rule would now have blocked or asked about.
    pub newly_stopped: u64,
    /// The deploys that were stopped, and that every rule would now have let through.
    pub newly_allowed: u64,
    /// The deploys that no rule is known to stop, and that some rule cannot decide.
    pub unknown: u64,
    pub rules: Vec<RuleImpact>,
}

/// One rule's part in it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RuleImpact {
    pub id: String,
    pub level: Level,
    /// How many deploys it would have objected to.
    pub objects: u64,
    /// In how many projects.
    pub projects: usize,
    /// How many it cannot decide, since the log does not keep all that it reads.
    pub unknown: u64,
    #[serde(skip)]
    names: HashSet<String>,
}

/// Takes one record at a time, so a log of any length fits in memory.
pub struct Replay<'a> {
    replayer: Replayer<'a>,
    pub impact: Impact,
}

impl<'a> Replay<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        let replayer = Replayer::new(policy);
        let rules = replayer.rules().map(|rule| RuleImpact {
            id: rule.id.clone(),
            level: rule.level,
            objects: 0,
            projects: 0,
            unknown: 0,
            names: HashSet::new(),
        });
        Self { impact: Impact { rules: rules.collect(), ..Impact::default() }, replayer }
    }

    /// Records of anything but a deploy are passed over. Give each decision once.
    pub fn add(&mut self, record: &Record) {
        if !is_a_deploy(record) {
            return;
        }
        let past = Past {
            time: record.simulated_time.unwrap_or(record.time),
            services: &record.deployments,
            checkout: record.git.as_ref(),
            ci: record.ci.as_ref().map(|job| job.system.as_str()),
        };
        let (mut gravest, project) = (Replayed::Met, record.project_name());
        for (answer, rule) in self.replayer.decide(past).into_iter().zip(&mut self.impact.rules) {
            rule.unknown += u64::from(answer == Replayed::Unknown);
            if answer == Replayed::Objects {
                rule.objects += 1;
                rule.names.insert(project.clone());
                rule.projects = rule.names.len();
            }
            if rule.level != Level::Warn {
                gravest = gravest.max(answer);
            }
        }
        let went_ahead = record.outcome.proceeds();
        self.impact.deploys += 1;
        self.impact.unknown += u64::from(gravest == Replayed::Unknown);
        self.impact.newly_stopped += u64::from(gravest == Replayed::Objects && went_ahead);
        self.impact.newly_allowed +=
            u64::from(gravest == Replayed::Met && record.outcome == Outcome::Deny);
    }
}

/// Records of version 1, and those of agents, have the command line and no facts.
fn is_a_deploy(record: &Record) -> bool {
    !record.deployments.is_empty()
        || !record.rules.is_empty() && record.command.starts_with("agents-cli deploy")
}
