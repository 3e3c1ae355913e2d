//! What has been judged already, so that many projects with the same rules need one judgement.

use std::collections::HashSet;

use gatewright_rules::format::Rule;
use gatewright_rules::{Policy, digest};
use serde_json::json;

use crate::extension::{Contents, MANIFEST};

/// The digests of rules and manifests that the CLI has accepted.
#[derive(Clone, Default)]
pub struct Proved(HashSet<String>);

impl Proved {
    /// Takes in an extension that was accepted.
    pub fn add(&mut self, policy: &Policy, contents: &Contents) {
        self.0.extend(digests(policy, contents));
    }

    /// Whether judging this extension would show nothing new.
    pub fn covers(&self, policy: &Policy, contents: &Contents) -> bool {
        digests(policy, contents).all(|digest| self.0.contains(&digest))
    }

    pub(super) fn has(&self, policy: &Policy, rule: &Rule) -> bool {
        !self.0.is_empty() && self.0.contains(&of_rule(policy, rule))
    }
}

fn digests(policy: &Policy, contents: &Contents) -> impl Iterator<Item = String> {
    let whole = [
        contents.0.get(MANIFEST).map(digest),
        Some(digest(json!(policy.file().added_commands).to_string())),
    ];
    policy.file().rules.iter().map(|rule| of_rule(policy, rule)).chain(whole.into_iter().flatten())
}

/// A rule means what the option table makes of its commands.
fn of_rule(policy: &Policy, rule: &Rule) -> String {
    let specs: Vec<_> = rule.commands.iter().map(|name| policy.file().cli.command(name)).collect();
    digest(serde_json::to_vec(&(rule, specs)).unwrap_or_default())
}
