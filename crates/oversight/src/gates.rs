//! Decides a command line by every policy that covers it.

use std::path::Path;

use gatewright_agents_cli::project::Project;
use gatewright_deploys::{Invocation, Tool};
use gatewright_guard::Action;
use gatewright_rules::format::INFRA_COMMANDS;
use gatewright_rules::{Decision, Deployed, Policy, RuleResult, Setting, World};
use jiff::Timestamp;

use crate::policies::{InForce, Policies};
use crate::{Error, Finding, Layer, Request, Rules, Verdict, tools};

pub const PROGRAM: &str = "agents-cli";

/// Each policy's answer to `argv`, which follows the program's name. Policies that do not know
/// the command give none, and it is an error if none knows it.
pub fn decide<'a>(
    policies: &[&'a InForce],
    argv: &[String],
    root: &Path,
    world: &dyn World,
) -> Result<Vec<(&'a InForce, Decision)>, Error> {
    let (mut decisions, mut unknown) = (Vec::new(), None);
    for (found, answer) in
        each(policies, root, |policy, setting| policy.decide_in(setting, argv, world))?
    {
        match answer {
            Ok(decision) => decisions.push((found, decision)),
            Err(error) => unknown = Some(error),
        }
    }
    match unknown {
        Some(error) if decisions.is_empty() => Err(error.into()),
        _ => Ok(decisions),
    }
}

/// Asks each policy once, in its place among the others.
pub fn each<'a, Answer>(
    policies: &[&'a InForce],
    root: &Path,
    ask: impl Fn(&Policy, Setting) -> Answer,
) -> Result<Vec<(&'a InForce, Answer)>, Error> {
    let mut distinct: Vec<&InForce> = Vec::new();
    for &found in policies {
        let is_same =
            |old: &&InForce| old.layer(root) == found.layer(root) && old.rules == found.rules;
        if !distinct.iter().any(is_same) {
            distinct.push(found);
        }
    }
    let compiled: Vec<&Policy> =
        distinct.iter().map(|found| found.policy()).collect::<Result<_, _>>()?;
    let mut answers = Vec::new();
    for (found, policy) in distinct.into_iter().zip(&compiled) {
        let layer = found.layer(root);
        let setting = Setting {
            layer: if layer == Layer::Project { None } else { Some(layer.name()) },
            beside: &compiled,
            is_a_strangers: layer == Layer::Repository && has_another_owner(&found.file, root),
        };
        answers.push((found, ask(policy, setting)));
    }
    Ok(answers)
}

/// Anyone can leave a rules file in a shared folder such as /tmp, with a script in it.
fn has_another_owner(file: &Path, project: &Path) -> bool {
    cfg_select! {
        unix => {
            let owner = |path: &Path| {
                path.symlink_metadata().ok().as_ref().map(std::os::unix::fs::MetadataExt::uid)
            };
            ![Some(0), owner(project)].contains(&owner(file))
        }
        _ => false,
    }
}

/// The verdict at a gate, or under `check`.
pub fn decide_for_person(
    request: &Request,
    rules: &Rules,
    at: Option<Timestamp>,
) -> Result<Verdict, Error> {
    let words = match request.actions.as_slice() {
        [Action::Program(words)] => words.split_first().filter(|(_, argv)| !argv.is_empty()),
        _ => None,
    };
    let (program, argv) = words.ok_or(Error::NoCommand)?;
    let (policies, root) = Policies::for_person(&request.context.directory, rules)?;
    let mut project = Project::around(&root);
    project.now = at.unwrap_or(project.now);

    let mut covering: Vec<&InForce> = policies.found.iter().collect();
    if covering.iter().any(|found| found.rules.concerns_the_cli()) {
        covering.retain(|found| {
            found.rules.concerns_the_cli() || !found.rules.waiver_limits.is_empty()
        });
    }
    let mut verdict = Verdict::new(request);
    verdict.simulated_time = at;
    let (mut decisions, remarks) = match Tool::of(program) {
        Some(tool) => {
            let invocation = Invocation {
                program,
                arguments: argv,
                folder: &request.context.directory,
                root: &root,
                variable: &|name| project.variable(name),
                is_by_agent: false,
                follows_changes: false,
            };
            let (decisions, remarks) =
                tools::for_person(tool, &invocation, &covering, &project, &mut verdict)?;
            (decisions, Some(remarks))
        }
        None => (decide(&covering, argv, &root, &project)?, None),
    };
    if decisions.iter().any(|(_, decision)| !decision.rules.is_empty()) {
        decisions.retain(|(_, decision)| !decision.rules.is_empty());
    }

    for (found, decision) in &decisions {
        verdict.not_enforced += found.rules.not_enforced.len();
        for result in &decision.rules {
            let source = policies.source(found, &result.id, &root);
            let result = RuleResult { id: source.name().to_owned(), ..result.clone() };
            let finding = Finding::new(source, result.status.outcome(), &result.message);
            verdict.add(Finding { result: Some(result), ..finding });
        }
    }
    let strictest = decisions.iter().rev().max_by_key(|(_, decision)| decision.outcome);
    verdict.rules_digest = strictest.map(|(found, _)| found.digest.clone());
    verdict.notes = policies.stale();
    verdict.notes.extend(policies.unreadable.iter().map(ToString::to_string));
    let decisions = remarks.into_iter().chain(decisions.into_iter().map(|(_, decision)| decision));
    verdict.decision = as_one(decisions, &verdict);
    if let Some(decision) = &mut verdict.decision
        && INFRA_COMMANDS.contains(&decision.command.as_str())
        && covering.iter().any(|found| found.rules.gates_infra())
    {
        verdict.handoff.gates_terraform = true;
        decision.notes.retain(|note| !note.starts_with("no rule covers"));
        decision
            .notes
            .push("with --apply, Terraform's plan must still meet the rules on deploy".to_owned());
    }
    verdict.project = root;
    Ok(verdict)
}

/// The policies' decisions as one, with the verdict's findings and outcome.
fn as_one(mut decisions: impl Iterator<Item = Decision>, verdict: &Verdict) -> Option<Decision> {
    let mut all = decisions.next()?;
    for decision in decisions {
        all.notes.extend(decision.notes);
        // Each policy sees the same deploy, and may or may not have a name for its environment.
        let is_named = |deployed: &Deployed| deployed.environment.is_some();
        if !all.deployments.iter().any(is_named) && !decision.deployments.is_empty() {
            all.deployments = decision.deployments;
        }
        // A word that any policy judged as agents-cli's own must reach agents-cli.
        if decision.handoff.len() > all.handoff.len() {
            all.handoff = decision.handoff;
        }
    }
    all.notes.extend(verdict.notes.iter().cloned());
    all.notes = all.notes.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
    all.rules = verdict.findings().iter().filter_map(|finding| finding.result.clone()).collect();
    all.outcome = verdict.outcome();
    Some(all)
}
