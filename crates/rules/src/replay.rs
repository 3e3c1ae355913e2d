//! Decides a past deploy again, from what the log kept of it.

use std::cell::Cell;
use std::collections::HashMap;

use jiff::Timestamp;
use regex::Regex;

use crate::argv::Typed;
use crate::cel::Evaluator;
use crate::deployed::{Deployed, UNRECORDED};
use crate::facts::{Facts, Flags};
use crate::format::{Rule, Script};
use crate::policy::Policy;
use crate::validate::Compiled;
use crate::value::Value;
use crate::world::{Checkout, ScriptRun, World};

/// What is known of one past deploy.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub time: Timestamp,
    pub services: &'a [Deployed],
    pub checkout: Option<&'a Checkout>,
    /// The name of the CI system, if it ran in one.
    pub ci: Option<&'a str>,
}

/// What a rule would have made of it. The gravest is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replayed {
    Met,
    /// The rule reads what the log does not keep, such as a file, or runs a script.
    Unknown,
    Objects,
}

/// Decides one past deploy after another by a policy's rules on `deploy`. Waivers play no part.
pub struct Replayer<'a> {
    policy: &'a Policy,
    rules: Vec<(&'a Rule, &'a Compiled)>,
    patterns: HashMap<String, Regex>,
}

impl<'a> Replayer<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        Self { policy, rules: policy.deploy_rules().collect(), patterns: HashMap::new() }
    }

    pub fn rules(&self) -> impl Iterator<Item = &'a Rule> {
        self.rules.iter().map(|(rule, _)| *rule)
    }

    /// One answer for each of [`Self::rules`].
    pub fn decide(&mut self, past: Past) -> Vec<Replayed> {
        let least = if past.services.is_empty() { Replayed::Unknown } else { Replayed::Met };
        let mut answers = vec![least; self.rules.len()];
        let Some((_, spec)) = self.policy.file().cli.command("deploy") else { return answers };
        let (world, typed) = (PastWorld { past, met_unknown: Cell::new(false) }, Typed::default());
        let services: Vec<_> = past.services.iter().map(Deployed::as_service).collect();
        let facts = Facts::new(&world, "deploy", Flags { spec, typed: &typed });
        facts.swap_patterns(&mut self.patterns);
        // The log names the CI system, and not the variables that told it.
        facts.assume("ci.running", Value::Bool(past.ci.is_some()));
        facts.assume("ci.system", Value::text(past.ci.unwrap_or("none")));
        if let Some(branch) = past.checkout.and_then(|it| it.branch.as_deref()) {
            facts.assume("git.branch", Value::text(branch));
        }
        for (service, deployed) in services.iter().zip(past.services) {
            facts.turn_to(service);
            for (answer, (_, compiled)) in answers.iter_mut().zip(&self.rules) {
                *answer = (*answer).max(world.replay(compiled, deployed, &facts));
            }
        }
        facts.swap_patterns(&mut self.patterns);
        answers
    }
}

struct PastWorld<'a> {
    past: Past<'a>,
    /// Whether it had to make up an answer.
    met_unknown: Cell<bool>,
}

impl PastWorld<'_> {
    fn replay(&self, rule: &Compiled, deployed: &Deployed, facts: &Facts) -> Replayed {
        let test = |node| {
            self.met_unknown.set(false);
            Evaluator::silent(facts).test(node).ok().filter(|_| !self.met_unknown.get())
        };
        let applies = rule.when.as_ref().map_or(Some(true), test);
        if applies == Some(false) {
            return Replayed::Met;
        }
        // A secret is told by its value too, which the log does not keep.
        let needs_values = || {
            !deployed.variables.is_empty()
                && rule.nodes().iter().any(|it| it.name() == Some("deployment.plain_secrets"))
        };
        match rule.require.as_ref().and_then(test) {
            Some(true) if !needs_values() => Replayed::Met,
            Some(false) if applies == Some(true) => Replayed::Objects,
            _ => Replayed::Unknown,
        }
    }

    fn made_up<T: Default>(&self) -> T {
        self.met_unknown.set(true);
        T::default()
    }
}

impl World for PastWorld<'_> {
    fn read(&self, _: &str) -> Result<Option<String>, String> {
        Err(UNRECORDED.to_owned())
    }

    fn exists(&self, _: &str) -> bool {
        self.made_up()
    }

    fn try_exists(&self, _: &str) -> Result<bool, String> {
        Err(UNRECORDED.to_owned())
    }

    fn list(&self, _: &str) -> Vec<String> {
        self.made_up()
    }

    fn variable(&self, _: &str) -> Option<String> {
        self.made_up()
    }

    fn git_branch(&self) -> Result<String, String> {
        Err(UNRECORDED.to_owned())
    }

    fn git_changes(&self) -> Result<Vec<String>, String> {
        Err(UNRECORDED.to_owned())
    }

    fn now(&self) -> Timestamp {
        self.past.time
    }

    fn run_script(&self, _: &Script, _: &[String]) -> ScriptRun {
        ScriptRun { passed: self.made_up(), summary: UNRECORDED.to_owned() }
    }
}
