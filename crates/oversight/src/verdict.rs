//! The engine's answer. The strictest finding decides.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use gatewright_guard::Risk;
use gatewright_guard::rule::Earned;
use gatewright_rules::{Decision, Outcome};
use tempfile::TempDir;

use crate::{Finding, Request, Source};

const MAX_REASONS: usize = 8;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    findings: Vec<Finding>,
    /// The guard's rating, before any rule.
    pub own_risk: Risk,
    /// A command to run instead, which the engine allows.
    pub safer: Option<String>,
    /// What the user should know, though it decides nothing.
    pub notes: Vec<String>,
    /// The words of each command that would run. Secrets are not masked.
    pub commands: Vec<Vec<String>>,
    /// For a person: the answers of all the policies, as one.
    pub decision: Option<Decision>,
    /// For a person: what running the decision's command line takes.
    pub handoff: Handoff,
    /// How many sentences of those policies no rule enforces.
    pub not_enforced: usize,
    /// The request in one line. Secrets are masked when it is logged.
    pub summary: String,
    pub tool: Option<String>,
    pub project: PathBuf,
    /// Identifies the rules file behind the strictest answer, else the nearest one.
    pub rules_digest: Option<String>,
    /// The receipts that are due if the request ends well. See [`Engine::note_result`](crate::Engine::note_result).
    pub earns: Vec<Earned>,
    /// Whether some rule looks at the end of the turn.
    pub(crate) awaits_finish: bool,
    /// The made-up time that it was decided at.
    pub(crate) simulated_time: Option<jiff::Timestamp>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Handoff {
    /// The folder of the copies that the command line names. It goes when this is dropped.
    pub copies: Option<Arc<TempDir>>,
    pub variables: Vec<(&'static str, &'static str)>,
    /// Whether each `terraform apply` that the command starts must pass a gate of its own.
    pub gates_terraform: bool,
}

impl Verdict {
    /// A verdict with nothing against the request yet.
    pub fn new(request: &Request) -> Self {
        Self {
            findings: Vec::new(),
            own_risk: Risk::Safe,
            safer: None,
            notes: Vec::new(),
            commands: Vec::new(),
            decision: None,
            handoff: Handoff::default(),
            not_enforced: 0,
            summary: request.summary(),
            tool: request.tool.clone(),
            project: request.context.directory.clone(),
            rules_digest: None,
            earns: Vec::new(),
            awaits_finish: false,
            simulated_time: None,
        }
    }

    /// Nothing takes a finding away, so whoever holds a verdict can only tighten it.
    pub fn add(&mut self, finding: Finding) {
        let is_repeated = self.findings.iter().any(|old| {
            (&old.source, old.outcome, &old.reason)
                == (&finding.source, finding.outcome, &finding.reason)
        });
        if !is_repeated {
            self.findings.push(finding);
        }
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub fn outcome(&self) -> Outcome {
        self.findings.iter().map(|finding| finding.outcome).max().unwrap_or_default()
    }

    pub fn risk(&self) -> Risk {
        self.own_risk.max(Risk::of(self.outcome()))
    }

    /// The findings that ask or deny.
    pub fn objections(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.outcome.proceeds())
    }

    /// Whether a standing approval, such as `--yes`, may answer the question. It may not while a
    /// policy is unreadable, since it would then lift that policy's bans.
    pub fn may_be_approved_unseen(&self) -> bool {
        self.objections().all(|finding| finding.source != Source::UnreadablePolicy)
    }

    /// Why the outcome is what it is, the gravest first. Never empty.
    pub fn reasons(&self) -> Vec<&str> {
        let proceeds = self.outcome().proceeds();
        let is_told = |finding: &&Finding| match finding.outcome {
            Outcome::Allow => proceeds && finding.is_the_guards(),
            Outcome::Warn => proceeds,
            Outcome::Ask | Outcome::Deny => true,
        };
        let mut told: Vec<&Finding> = self.findings.iter().filter(is_told).collect();
        told.sort_by_key(|finding| Reverse(finding.outcome));
        let mut reasons = Vec::new();
        for finding in told {
            if reasons.len() < MAX_REASONS && !reasons.contains(&finding.reason.as_str()) {
                reasons.push(finding.reason.as_str());
            }
        }
        if reasons.is_empty() {
            reasons.push(self.risk().default_reason());
        }
        reasons
    }
}
