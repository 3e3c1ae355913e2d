//! Counts decisions by outcome and by rule.

use gatewright_exec::log::{Record, RuleRecord};
use gatewright_rules::{DOES_NOT_APPLY, Outcome};
use indexmap::IndexMap;
use serde::Serialize;

use crate::output::{STRONG, one_line};

#[derive(Default, Serialize)]
pub struct Summary {
    pub decisions: usize,
    pub outcomes: IndexMap<Outcome, usize>,
    rules: IndexMap<String, Tally>,
}

#[derive(Default, Serialize)]
struct Tally {
    passed: usize,
    /// The command was outside the rule's scope.
    skipped: usize,
    /// Unmet at the level `warn`: what the rule would have blocked.
    warned: usize,
    asked: usize,
    blocked: usize,
    waived: usize,
    overridden: usize,
}

impl Summary {
    pub fn add<'a>(&mut self, record: &Record, rules: impl Iterator<Item = &'a RuleRecord>) {
        self.decisions += 1;
        *self.outcomes.entry(record.outcome).or_default() += 1;
        for rule in rules {
            let tally = self.rules.entry(rule.id.clone()).or_default();
            *match rule.outcome {
                _ if rule.waiver.is_some() => &mut tally.waived,
                _ if rule.overridden_by.is_some() => &mut tally.overridden,
                Outcome::Allow if rule.message.starts_with(DOES_NOT_APPLY) => &mut tally.skipped,
                Outcome::Allow => &mut tally.passed,
                Outcome::Warn => &mut tally.warned,
                Outcome::Ask => &mut tally.asked,
                Outcome::Deny => &mut tally.blocked,
            } += 1;
        }
    }

    pub fn print_rules(&self) {
        let Some(width) = self.rules.keys().map(|id| id.len().max("rule".len())).max() else {
            return;
        };
        say!(
            "{STRONG}{:width$}  passed  skipped  would have blocked  asked  blocked  waived  overridden{STRONG:#}",
            "rule"
        );
        for (id, Tally { passed, skipped, warned, asked, blocked, waived, overridden }) in
            &self.rules
        {
            say!(
                "{:width$}  {passed:6}  {skipped:7}  {warned:18}  {asked:5}  {blocked:7}  {waived:6}  {overridden:10}",
                one_line(id)
            );
        }
    }
}
