//! The oldest format that can hold a rules file, so that an older release reads all it can.

use crate::cel::{Node, Template};
use crate::format::{Example, Expect, Level, Rule, RulesFile};
use crate::validate;
use crate::world::Git;

/// How the names of the facts and functions that came with version 2 start.
const NAMES_OF_VERSION_2: [&str; 6] =
    ["ci.", "deployment.", "git.tags", "git.pushed", "committed", "yearly"];

impl RulesFile {
    /// The version to write. Conditions are read against `cli`, so fill that in first.
    pub fn needed_version(&self) -> u32 {
        let needs_3 = !self.extends.is_empty()
            || !self.definitions.is_empty()
            || !self.approvers.is_empty()
            || !self.waiver_limits.is_empty()
            || self.rules.iter().any(|rule| self.reads_any(rule, &["git.deployed_to"]));
        if needs_3 {
            return 3;
        }
        let needs_2 = !self.background.is_empty()
            || self.gate_infra
            || self
                .not_enforced
                .iter()
                .any(|sentence| sentence.context.is_some() || !sentence.keeps.is_empty())
            || self.agent_rules.iter().any(|rule| *rule != rule.in_format_1())
            || self
                .rules
                .iter()
                .any(|rule| has_keys_of_2(rule) || self.reads_any(rule, &NAMES_OF_VERSION_2));
        if needs_2 { 2 } else { 1 }
    }

    fn reads_any(&self, rule: &Rule, starts: &[&str]) -> bool {
        let sources = [&rule.when, &rule.require, &rule.message, &rule.fix];
        if !sources
            .into_iter()
            .flatten()
            .any(|source| starts.iter().any(|start| source.contains(start.trim_end_matches('.'))))
        {
            return false;
        }
        let Ok(compiled) = validate::compile(rule, &self.cli) else { return false };
        let mut nodes = compiled.nodes();
        let templates = compiled.message.iter().chain(&compiled.fix);
        templates.flat_map(Template::values).for_each(|node| node.list(&mut nodes));
        let mut names = nodes.into_iter().filter_map(Node::name);
        names.any(|name| starts.iter().any(|start| name.starts_with(start)))
    }
}

fn has_keys_of_2(rule: &Rule) -> bool {
    let says_more =
        |git: &Git| *git != Git { branch: git.branch.clone(), dirty: git.dirty, ..Git::default() };
    let is_new = |example: &Example| {
        example.expect == Expect::Ask || example.git.as_ref().is_some_and(says_more)
    };
    rule.context.is_some() || rule.level == Level::Ask || rule.examples.iter().any(is_new)
}
