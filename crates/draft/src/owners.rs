//! Which sentences of a policy an entry of its rules file stands for.

use std::collections::HashMap;

use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::{AddedCommand, Rule};
use gatewright_rules::waiver::Limit;

use crate::fingerprint;
use crate::reader::{Finding, Statement};

/// What an entry says of where it came from.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub source: Option<&'a str>,
    pub context: Option<&'a str>,
    pub drafted: Option<&'a str>,
    /// Whether its conditions read the project, so that it may have a scope of its own.
    reads_the_project: bool,
}

pub struct Owners<'a> {
    by_text: HashMap<&'a str, Vec<(usize, &'a Statement)>>,
}

impl<'a> Owners<'a> {
    pub fn new(statements: impl Iterator<Item = &'a Statement>) -> Self {
        let mut by_text: HashMap<&str, Vec<_>> = HashMap::new();
        for (place, statement) in statements.enumerate() {
            if !statement.sentence.is_prose {
                by_text.entry(&statement.sentence.text).or_default().push((place, statement));
            }
        }
        Self { by_text }
    }

    /// The sentences, by their places in the draft.
    pub fn of<'e>(&self, entry: impl Into<Origin<'e>>) -> Vec<usize> {
        let origin = entry.into();
        let same_text = origin.source.and_then(|source| self.by_text.get(source.trim()));
        let owners = same_text.into_iter().flatten();
        owners.filter(|(_, statement)| origin.fits(statement)).map(|(place, _)| *place).collect()
    }

    /// Whether it was drafted for a sentence that is gone, or that now means something else.
    pub fn is_stale<'e>(&self, entry: impl Into<Origin<'e>>) -> bool {
        let origin = entry.into();
        origin.drafted.is_some() && origin.source.is_some() && self.of(origin).is_empty()
    }
}

impl<'a> Origin<'a> {
    /// For what holds wherever its sentence stands.
    pub fn anywhere(source: Option<&'a str>) -> Self {
        Self { source, ..Self::default() }
    }

    fn fits(&self, statement: &Statement) -> bool {
        if self.context.is_some() || statement.context.is_none() {
            return self.context == statement.context.as_deref();
        }
        // Format 1 has no context. Its rules stay, unless they lost the scope of their place.
        match fingerprint::author(self.drafted) {
            "hand" => true,
            "model" => !statement.is_placed || self.reads_the_project,
            _ => !statement.is_placed && !matches!(statement.finding, Finding::Rules { .. }),
        }
    }
}

impl<'a> From<&'a Rule> for Origin<'a> {
    fn from(rule: &'a Rule) -> Self {
        Self {
            source: rule.source.as_deref(),
            context: rule.context.as_deref(),
            drafted: rule.drafted.as_deref(),
            reads_the_project: reads_the_project(rule),
        }
    }
}

impl<'a> From<&'a AgentRule> for Origin<'a> {
    fn from(rule: &'a AgentRule) -> Self {
        Self {
            source: rule.source.as_deref(),
            context: rule.context.as_deref(),
            drafted: rule.drafted.as_deref(),
            reads_the_project: false,
        }
    }
}

impl<'a> From<&'a Limit> for Origin<'a> {
    fn from(limit: &'a Limit) -> Self {
        Self {
            source: limit.source.as_deref(),
            context: limit.context.as_deref(),
            drafted: limit.drafted.as_deref(),
            reads_the_project: false,
        }
    }
}

impl<'a> From<&'a AddedCommand> for Origin<'a> {
    fn from(command: &'a AddedCommand) -> Self {
        Self::anywhere(command.source.as_deref())
    }
}

pub fn reads_the_project(rule: &Rule) -> bool {
    rule.when.iter().chain(&rule.require).any(|cel| cel.contains(".project"))
}
