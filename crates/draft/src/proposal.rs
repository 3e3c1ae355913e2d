//! A drafted rule that has not joined a rules file yet.

use std::collections::BTreeSet;

use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::{AddedCommand, Example, Rule, RulesFile, Script};
use gatewright_rules::options::OptionTable;
use gatewright_rules::{Policy, RuleReport, ScriptRun, ScriptRunner};

/// The bash that stands in for a check in the phrasebook's examples.
pub(crate) const PASSING: &str = "exit 0";
pub(crate) const FAILING: &str = "exit 1";

#[derive(Clone, Debug)]
pub struct Proposal {
    pub rule: Rule,
    /// `phrasebook`, or `model`.
    pub(crate) author: &'static str,
    /// Starter files, by their fields.
    pub(crate) starters: Vec<(String, serde_json::Value)>,
    /// Each set of conditions that it forbids together, to tell whether two readings agree.
    pub(crate) forbids: BTreeSet<BTreeSet<String>>,
    /// Ids that say more, for when another rule has its own.
    pub(crate) longer_ids: Vec<String>,
}

/// Everything that one sentence brings to the rules file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Additions {
    pub rules: Vec<Proposal>,
    pub agent_rules: Vec<AgentRule>,
    pub limits: Vec<gatewright_rules::waiver::Limit>,
    pub commands: Vec<AddedCommand>,
    /// A rule's id, and the flag that is to override it.
    pub overrides: Vec<(String, String)>,
    /// Starter files, by path.
    pub files: Vec<(String, String)>,
}

impl Additions {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.agent_rules.is_empty() && self.limits.is_empty()
    }

    pub fn extend(&mut self, more: Self) {
        for proposal in more.rules {
            let is_same = |known: &Proposal| known.rule == proposal.rule;
            if !self.rules.iter().any(is_same) {
                self.rules.push(proposal);
            }
        }
        self.agent_rules.extend(more.agent_rules);
    }
}

impl Proposal {
    pub(crate) fn new(author: &'static str, rule: Rule) -> Self {
        Self {
            rule,
            author,
            starters: Vec::new(),
            forbids: BTreeSet::new(),
            longer_ids: Vec::new(),
        }
    }

    /// Drops the examples that two conditions on one fact made impossible, and makes sure that
    /// those left still show the rule going both ways.
    pub(crate) fn with_sound_examples(mut self, table: &OptionTable) -> Result<Self, String> {
        let mut report = test_alone(&self.rule, table, &stand_in)?;
        if report.examples.iter().any(|result| !result.ok) {
            let mut results = report.examples.iter();
            self.rule.examples.retain(|_| results.next().is_some_and(|result| result.ok));
            report = test_alone(&self.rule, table, &stand_in)?;
        }
        match report.doubt {
            Some(_) => Err("its conditions could not be shown both to allow and to block; say each in its own sentence".to_owned()),
            None => Ok(self),
        }
    }
}

/// Drafting runs nothing that a document names. `test` and `compile` run the script itself.
pub(crate) fn stand_in(_: &Script, example: &Example, _: &[String]) -> ScriptRun {
    let fails =
        example.tools.values().chain(example.files.values()).any(|bash| bash.contains(FAILING));
    ScriptRun { passed: !fails, summary: String::new() }
}

/// A policy of this one rule, or what the checker has against it.
pub(crate) fn alone(rule: &Rule, table: &OptionTable) -> Result<Policy, String> {
    let commands: Vec<&str> = rule.commands.iter().map(String::as_str).collect();
    let file = RulesFile {
        rules: vec![rule.clone()],
        cli: table.narrowed_to(&commands),
        ..RulesFile::default()
    };
    checked(file)
}

pub(crate) fn checked(file: RulesFile) -> Result<Policy, String> {
    Policy::from_draft(file)
        .map_err(|problems| problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
}

pub(crate) fn test_alone(
    rule: &Rule,
    table: &OptionTable,
    scripts: ScriptRunner,
) -> Result<RuleReport, String> {
    alone(rule, table)?.test(scripts).pop().ok_or_else(|| "there is no rule".to_owned())
}
