//! Decides whether an action may go ahead. Each check adds objections, and the strictest wins.

use std::fmt;
use std::path::PathBuf;

use gatewright_exec::log::RuleRecord;
use gatewright_exec::sandbox::{self, Network};
use gatewright_guard::{Assessment, Guard, Risk};
use gatewright_rules::Outcome;

use crate::assess::{assess, objections};
use crate::tools::Action;
use crate::workspace::{Target, Workspace};
use crate::{Objection, SKIP_WARNING, paths};

/// Variables that make a shell run code that the guard has not seen.
const STARTUP_VARIABLES: &[&str] =
    &["BASH_ENV", "BASHOPTS", "LD_AUDIT", "LD_PRELOAD", "SHELLOPTS", "ZDOTDIR"];

#[derive(Default)]
pub struct Decision {
    pub risk: Risk,
    pub objections: Vec<RuleRecord>,
    pub commands: Vec<Vec<String>>,
}

pub fn decide(action: &Action, guard: &Guard, workspace: &Workspace) -> Decision {
    let mut decision = Decision::default();
    match (action, &workspace.roots) {
        (Action::Run { .. }, _) => decision.check_sandbox(workspace),
        (Action::Read(target), Some(roots)) => decision.check_roots("reading", target, &roots.read),
        (Action::Append(target) | Action::Write(target), Some(roots)) => {
            decision.check_roots("writing", target, &roots.write)
        }
        (_, None) => {}
    }
    if workspace.options.dangerously_skip_security_checks {
        decision.object("skip-checks", Outcome::Warn, SKIP_WARNING);
        decision.risk = Risk::Critical;
    } else {
        decision.heed(assess(action, guard, workspace));
        decision.check_variables(action);
    }
    decision
}

impl Decision {
    pub fn outcome(&self) -> Outcome {
        self.objections.iter().map(|objection| objection.outcome).max().unwrap_or_default()
    }

    pub fn heed_host(&mut self, id: &str, objection: Objection) {
        match objection {
            Objection::Ask(reason) => self.object(id, Outcome::Ask, reason),
            Objection::Deny(reason) => self.object(id, Outcome::Deny, reason),
        }
    }

    fn object(&mut self, id: &str, outcome: Outcome, message: impl Into<String>) {
        self.risk =
            self.risk.max(if outcome == Outcome::Deny { Risk::Critical } else { Risk::High });
        let (id, message) = (id.to_owned(), message.into());
        self.objections.push(RuleRecord { id, outcome, message, ..RuleRecord::default() });
    }

    fn heed(&mut self, assessment: Assessment) {
        self.risk = self.risk.max(assessment.risk);
        self.objections.extend(objections(&assessment));
        self.commands = assessment.commands;
    }

    fn check_roots(&mut self, doing: &str, target: &Target, roots: &[PathBuf]) {
        if paths::contains(roots, &target.real) {
            return;
        }
        let names: Vec<String> = roots.iter().map(|root| root.display().to_string()).collect();
        let is = if target.real == target.shown { "is" } else { "leads by a link" };
        let message = match names.join(", ").as_str() {
            "" => format!("{doing} files is turned off, or has no roots"),
            names => format!("{} {is} outside the roots for {doing}: {names}", target.text()),
        };
        self.object("roots", Outcome::Deny, message);
    }

    fn check_variables(&mut self, action: &Action) {
        let Action::Run { env, .. } = action else { return };
        let runs_code = |name: &&String| {
            name.starts_with("BASH_FUNC_") || STARTUP_VARIABLES.contains(&name.as_str())
        };
        for name in env.keys().filter(runs_code) {
            self.object(
                "variables",
                Outcome::Ask,
                format!("{name} can make the shell run other code"),
            );
        }
    }

    fn check_sandbox(&mut self, workspace: &Workspace) {
        if workspace.command_roots().is_some() && !sandbox::probe().files {
            let message = "this system has no sandbox to hold a command to the roots";
            self.object(
                "sandbox",
                Outcome::Ask,
                format!("{message}; turn `sandbox` off to do without"),
            );
        }
        if workspace.network() == Network::Off && !sandbox::probe().network {
            self.object("sandbox", Outcome::Ask, "this system cannot turn a command's network off");
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let messages: Vec<&str> =
            self.objections.iter().map(|objection| &*objection.message).collect();
        formatter.write_str(&messages.join("\n"))
    }
}
