//! A call that has been decided, and the question that it may raise.

use std::fmt;

use gatewright_exec::log::RuleRecord;
use gatewright_oversight::{Finding, Source, Verdict};
use gatewright_rules::Outcome;

use crate::tools::{Action, Plan};
use crate::{Objection, Subject};

/// A call that has been decided but not run. Hand it to [`Executor::run`](crate::Executor::run).
#[must_use]
pub struct PreparedCall {
    pub(crate) tool: String,
    pub(crate) plan: Plan,
    verdict: Verdict,
    explanation: Vec<RuleRecord>,
}

/// What a person is asked. Its `Display` is the whole text to show.
#[derive(Clone, Copy)]
pub struct Question<'a>(&'a PreparedCall);

impl PreparedCall {
    pub(crate) fn new(tool: &str, plan: Plan, verdict: Verdict) -> Self {
        Self { tool: tool.to_owned(), plan, explanation: verdict.explanation(), verdict }
    }

    /// The decision, with each finding that led to it.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// What to ask a person first, if anything.
    pub fn question(&self) -> Option<Question<'_>> {
        (self.verdict.outcome() == Outcome::Ask).then_some(Question(self))
    }

    /// Whether it is refused whatever anybody answers.
    pub fn is_denied(&self) -> bool {
        self.verdict.outcome() == Outcome::Deny
    }

    /// What it would do.
    pub fn subject(&self) -> Subject<'_> {
        Subject::of(&self.plan.action, &self.verdict.commands)
    }

    /// Why it is asked about or denied, each with the id of the check that says so.
    pub fn objections(&self) -> &[RuleRecord] {
        &self.explanation
    }

    /// Tightens the verdict.
    pub fn add(&mut self, source: Source, objection: Objection) {
        self.verdict.add(match objection {
            Objection::Ask(reason) => Finding::new(source, Outcome::Ask, reason),
            Objection::Deny(reason) => Finding::new(source, Outcome::Deny, reason),
        });
        self.explanation = self.verdict.explanation();
    }

    /// Like [`Self::add`], for a check of the caller's own. `id` names it in the log.
    pub fn object(&mut self, id: &str, objection: Objection) {
        self.add(Source::Other(id.to_owned()), objection);
    }

    /// For a caller whose own checks would stop the command that the verdict offers instead.
    pub fn withdraw_safer(&mut self) {
        self.verdict.safer = None;
        self.explanation = self.verdict.explanation();
    }

    /// The objections, one a line.
    pub(crate) fn reasons(&self) -> String {
        let messages: Vec<&str> = self.explanation.iter().map(|one| &*one.message).collect();
        messages.join("\n")
    }
}

impl fmt::Display for Question<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PreparedCall { tool, plan, verdict, .. } = self.0;
        match &plan.action {
            Action::Run { command, cwd, env } => {
                writeln!(formatter, "Run this command in {}?\n\n{command}\n", cwd.text())?;
                for (name, value) in env {
                    writeln!(
                        formatter,
                        "With {name}={}",
                        gatewright_rules::secrets::mask_value(name, value)
                    )?;
                }
            }
            Action::Read(target) | Action::Append(target) | Action::Write(target) => {
                writeln!(formatter, "Allow {tool} on {}?\n", target.real.display())?;
            }
        }
        write!(formatter, "Risk {}: {}", verdict.risk(), self.0.reasons())
    }
}
