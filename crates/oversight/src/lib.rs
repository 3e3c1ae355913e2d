//! Holds an agent's commands and file calls to the policies of the projects that they reach.
//!
//! Policies are read afresh for each call, so a long-running server follows a change at once.

mod deploys;
mod policies;
mod safeguards;
mod world;

use std::path::PathBuf;

use gatewright_guard::agent_rules;
use gatewright_guard::effects::{Effects, Objection, Overseer};
use gatewright_rules::Outcome;

/// Add it to the guard's options.
#[derive(Clone, Debug)]
pub struct Oversight {
    /// Where the agent works, with links resolved.
    pub project: PathBuf,
    /// Gatewright's own folder.
    pub home: PathBuf,
    /// Rules files that hold in every project, such as the one in a host's plugin.
    pub extra_rules: Vec<PathBuf>,
    /// The files that list the user's hooks, which a variable may have moved.
    pub hook_settings: Vec<PathBuf>,
}

impl Overseer for Oversight {
    fn review(&self, effects: &Effects) -> Vec<Objection> {
        let (policies, faults) = policies::in_force(self, effects);
        let unreadable = |fault| {
            ask("policy", format!("The policy cannot be read, so it cannot be checked: {fault}"))
        };
        let mut objections: Vec<Objection> = faults.into_iter().map(unreadable).collect();
        for found in &policies {
            let rules = found.policy.file().agent_rules.iter();
            objections.extend(
                rules.filter_map(|rule| agent_rules::objection(rule, &found.root, effects)),
            );
        }
        objections.extend(deploys::review(&policies, effects));
        objections.extend(safeguards::review(self, &policies, effects));
        let mut seen = std::collections::HashSet::new();
        objections.retain(|objection| seen.insert(objection.message.clone()));
        objections
    }
}

fn ask(id: &str, message: String) -> Objection {
    Objection { id: id.to_owned(), outcome: Outcome::Ask, message }
}
