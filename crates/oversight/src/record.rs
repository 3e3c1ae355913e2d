//! The one log record of a verdict.

use gatewright_agents_cli::project::Project;
use gatewright_agents_cli::scripts::Confine;
use gatewright_exec::log::{Record, RuleRecord};
use gatewright_rules::facts::ci;
use gatewright_rules::{Checkout, Outcome, World, approval};
use jiff::Timestamp;
use serde_json::json;

use crate::{Finding, Source, Verdict};

impl Verdict {
    /// `front_end` is `gate`, `hook` or the like. `approved` is the answer, if anyone was asked.
    pub fn record(&self, front_end: &str, approved: Option<bool>) -> Record {
        let entries = self.entries(|finding| {
            // A rule says the same whoever asks, so its own words are logged.
            Some(finding.result.as_ref().map_or(&finding.reason, |result| &result.message))
        });
        let place =
            Project { root: self.project.clone(), now: Timestamp::now(), confine: Confine::No };
        let is_signed = entries.iter().any(|rule| rule.values.contains_key(approval::APPROVED_BY));
        let approved = approved.or((is_signed && self.outcome().proceeds()).then_some(true));
        Record {
            simulated_time: self.simulated_time,
            // Asking git would take a hook several times as long as deciding does.
            git: self
                .decision
                .as_ref()
                .and_then(|_| place.checkout().ok())
                .filter(|it| *it != Checkout::default()),
            ci: ci::job(&place),
            deployments: self.decision.iter().flat_map(|it| it.deployments.clone()).collect(),
            rules: entries,
            rules_digest: self.rules_digest.clone(),
            risk: self.decision.is_none().then(|| self.risk().to_string()),
            approved,
            tool: self.tool.clone(),
            ..Record::new(front_end, &self.project, self.summary.clone(), self.outcome())
        }
    }

    /// Each warning and objection, as a refusal shows it.
    pub fn explanation(&self) -> Vec<RuleRecord> {
        self.entries(|finding| (finding.outcome != Outcome::Allow).then_some(&finding.reason))
    }

    /// One entry for each finding that has a `message`, and one for all of the guard's objections.
    fn entries(&self, message: impl Fn(&Finding) -> Option<&String>) -> Vec<RuleRecord> {
        let others = self.findings().iter().filter(|finding| !finding.is_the_guards());
        let entries = others.filter_map(|finding| Some(entry(finding, message(finding)?)));
        entries.chain(self.guards_entry()).collect()
    }

    fn guards_entry(&self) -> Option<RuleRecord> {
        let own = || self.objections().filter(|finding| finding.is_the_guards());
        let outcome = own().map(|finding| finding.outcome).max()?;
        let reasons: Vec<&str> = own().map(|finding| finding.reason.as_str()).collect();
        let safer = self.safer.as_ref().map(|safer| format!(". Safer: {safer}"));
        let message = reasons.join("; ") + &safer.unwrap_or_default();
        let id = Source::Guard.name().to_owned();
        Some(RuleRecord { id, outcome, message, ..RuleRecord::default() })
    }
}

fn entry(finding: &Finding, message: &str) -> RuleRecord {
    let result = finding.result.as_ref();
    RuleRecord {
        id: finding.source.name().to_owned(),
        outcome: finding.outcome,
        message: message.to_owned(),
        values: result.map(|result| result.values.clone()).unwrap_or_default(),
        waiver: result.and_then(|result| json!(result.waiver).as_object().cloned()),
        overridden_by: result.and_then(|result| result.overridden_by.clone()),
    }
}
