//! A drafted rule that has not joined a rules file yet.

use std::collections::BTreeSet;

use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::{AddedCommand, Rule, RulesFile};
use gatewright_rules::options::OptionTable;
use gatewright_rules::{Policy, RuleReport, ScriptRun, ScriptRunner};

#[derive(Clone, Debug)]
pub struct Proposal {
    pub rule: Rule,
    /// `phrasebook`, or `model`.
    pub(crate) author: &'static str,
    /// Starter files, by their fields.
    pub(crate) starters: Vec<(String, serde_json::Value)>,
    /// The conditions that it forbids together, to tell whether two readings agree.
    pub(crate) forbids: BTreeSet<String>,
}

/// Everything that one sentence brings to the rules file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Additions {
    pub rules: Vec<Proposal>,
    pub agent_rules: Vec<AgentRule>,
    pub commands: Vec<AddedCommand>,
    /// A rule's id, and the flag that is to override it.
    pub overrides: Vec<(String, String)>,
    /// Starter files, by path.
    pub files: Vec<(String, String)>,
}

impl Proposal {
    pub(crate) fn new(author: &'static str, rule: Rule) -> Self {
        Self { rule, author, starters: Vec::new(), forbids: BTreeSet::new() }
    }

    /// Drops the examples that two conditions on one fact made impossible, and makes sure that
    /// those left still show the rule going both ways.
    pub(crate) fn with_sound_examples(mut self, table: &OptionTable) -> Result<Self, String> {
        let no_scripts: ScriptRunner =
            &|_, _, _| ScriptRun { passed: false, summary: String::new() };
        let mut results = test_alone(&self.rule, table, no_scripts)?.examples.into_iter();
        self.rule.examples.retain(|_| results.next().is_some_and(|result| result.ok));
        match test_alone(&self.rule, table, no_scripts)?.doubt {
            Some(_) => Err("its conditions could not be shown both to allow and to block; say each in its own sentence".to_owned()),
            None => Ok(self),
        }
    }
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
