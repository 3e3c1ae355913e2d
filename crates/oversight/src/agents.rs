//! Holds what an agent's call would do to the policies of the projects that it reaches.

use std::path::{Path, PathBuf};

use gatewright_guard::agent_rules;
use gatewright_guard::effects::{Effects, Objection, Overseer, Run};
use gatewright_guard::rule::{Earned, Needs, Rule};
use gatewright_hosts::Host;
use gatewright_rules::Outcome;

use crate::cache::Cache;
use crate::finding::Findings;
use crate::policies::{Origin, Policies};
use crate::repository::Repositories;
use crate::{Error, Finding, Source, agent_tools, deploys, safeguards};

/// Where an agent works, and where what governs it is kept.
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

impl Oversight {
    pub fn new(home: &Path, project: &Path, extra_rules: &[PathBuf]) -> Result<Self, Error> {
        // The guard resolves the links in a command's paths, so these must match.
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path));
        let hooks = Host::all().filter_map(|host| host.settings_file(None).ok());
        Ok(Self {
            project: real(project)?,
            home: real(home)?,
            extra_rules: extra_rules.iter().map(|file| real(file)).collect::<Result<_, _>>()?,
            hook_settings: hooks.map(|file| real(&file)).collect::<Result<_, _>>()?,
        })
    }

    /// The policies that hold whatever the call is.
    pub(crate) fn policies(&self) -> Policies {
        let mut policies = Policies::around(&self.project, Some(Cache::new(&self.home)));
        for file in &self.extra_rules {
            policies.add(file, &self.project, Origin::Plugin);
        }
        policies
    }

    /// `policies` gains those of each place that the call reaches, so that no `cd` sheds one.
    pub(crate) fn check<'a>(
        &self,
        policies: &'a mut Policies,
        effects: &Effects,
        repositories: &Repositories,
    ) -> Findings<'a> {
        reach(policies, effects);
        policies.lower_deploy_bans();
        let policies = &*policies;

        let mut findings = Vec::new();
        for fault in &policies.unreadable {
            findings.push((None, Finding::unreadable(fault)));
        }
        for found in &policies.found {
            for rule in &found.rules.agent_rules {
                let lowered = agent_rules::lower(rule, &found.root, &effects.home);
                if let Some((outcome, reason)) = lowered.check_in(effects, repositories) {
                    let source = policies.source(found, &rule.id, &self.project);
                    findings.push((Some(found), Finding::new(source, outcome, reason)));
                }
            }
        }
        findings.extend(deploys::review(policies, &self.project, effects));
        findings.extend(agent_tools::review(policies, &self.project, effects));

        let mut check_built_in = |source, rule: Rule| {
            if let Some((outcome, reason)) = rule.check(effects) {
                findings.push((None, Finding::new(source, outcome, reason)));
            }
        };
        if let Some(rule) = deploys::other_ways(policies, effects) {
            check_built_in(Source::DeployGate, rule);
        }
        for rule in safeguards::rules(self, policies, effects) {
            check_built_in(Source::Safeguard, rule);
        }
        findings
    }
}

/// Adds the policies of each place that the call reaches.
pub(crate) fn reach(policies: &mut Policies, effects: &Effects) {
    let touched = effects.touches.iter().filter_map(|touch| Path::new(&touch.path).parent());
    let folders = effects.runs.iter().filter_map(Run::directory).chain(touched);
    let tool = effects.tool.iter().map(|tool| tool.folder.as_path());
    for folder in folders.chain(tool).chain(effects.ends_turn_in.as_deref()) {
        policies.search_from(folder);
    }
}

/// The receipts that are due if a command line ends well.
pub(crate) fn earned(policies: &Policies, effects: &Effects, around: &Repositories) -> Vec<Earned> {
    let mut earned = Vec::new();
    for found in &policies.found {
        for rule in found.rules.agent_rules.iter().filter(|rule| !rule.needs.is_empty()) {
            earned.extend(Needs::new(rule, &found.root, &effects.home).earned(effects, around));
        }
    }
    earned.dedup();
    earned
}

/// For a program that calls the guard itself, and not the [`Engine`](crate::Engine).
impl Overseer for Oversight {
    fn review(&self, effects: &Effects) -> Vec<Objection> {
        let mut objections = Vec::new();
        for (_, Finding { source, outcome, reason, .. }) in
            self.check(&mut self.policies(), effects, &Repositories::new(&self.home))
        {
            let objection = Objection { id: source.name().to_owned(), outcome, message: reason };
            if outcome != Outcome::Allow && !objections.contains(&objection) {
                objections.push(objection);
            }
        }
        objections
    }
}
