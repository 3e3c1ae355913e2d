//! Decides an agent's calls of agents-cli as the gate would, and watches the ways round it.

use std::path::Path;

use gatewright_agents_cli::BYPASS_VARIABLE;
use gatewright_guard::effects::{Effects, Run};
use gatewright_guard::rule::{CommandPattern, Rule, Selector};
use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::RulesFile;
use gatewright_rules::{Outcome, RuleResult, Status};

use crate::finding::Findings;
use crate::gates::{self, PROGRAM};
use crate::policies::{InForce, Origin, Policies, deploy_root};
use crate::world::AgentWorld;
use crate::{Error, Finding, Source};

/// Commands that deploy, and that no `Tool` knows, in the guard's patterns.
const OTHER_WAYS_TO_DEPLOY: [&str; 8] = [
    "gcloud ... builds submit|run",
    "gcloud ... builds triggers run",
    "pulumi up|update",
    "cdktf deploy",
    "helmfile apply|sync",
    "gh workflow run *deploy*|*release*|*prod*",
    "adk deploy",
    "skaffold run|deploy",
];
const INFRA: &str = "agents-cli infra --apply";

pub const PAST_THE_GATE: &str =
    "which deploys without `agents-cli deploy`, where the policy is checked";
pub const AT_RUN_TIME: &str = "a value is only known at run time; write it out";
pub const UNSEEN_FOLDER: &str = "the folder that it runs in cannot be seen";

pub fn review<'a>(policies: &'a Policies, project: &Path, effects: &Effects) -> Findings<'a> {
    let mut findings = Vec::new();
    for run in effects.runs.iter().filter(|run| run.name == PROGRAM) {
        let most = if run.is_certain { Outcome::Deny } else { Outcome::Ask };
        for (policy, finding) in decide(policies, project, run) {
            findings.push((policy, Finding { outcome: finding.outcome.min(most), ..finding }));
        }
    }
    if policies.found.iter().any(|found| !found.rules.rules.is_empty()) {
        findings.extend(unseen_bypass(effects).map(|finding| (None, finding)));
    }
    findings
}

/// The rule against deploying past the gate, where a policy has a say in deploys.
pub fn other_ways(policies: &Policies, effects: &Effects) -> Option<Rule> {
    let mut of_the_cli = effects.runs.iter().filter(|run| run.name == PROGRAM);
    let infra = of_the_cli.any(|run| !gates_infra(policies, run)).then_some(INFRA);
    let way = |entry| Selector::Command(CommandPattern::built_in(entry).only_when_certain());
    policies.found.iter().any(|found| restricts_deploys(&found.rules)).then(|| Rule {
        applies_to: OTHER_WAYS_TO_DEPLOY.into_iter().chain(infra).map(way).collect(),
        level: Outcome::Ask,
        because: PAST_THE_GATE.to_owned(),
    })
}

pub fn restricts_deploys(file: &RulesFile) -> bool {
    file.covers_deploy() || file.agent_rules.iter().any(bans_deploys)
}

pub fn bans_deploys(rule: &AgentRule) -> bool {
    rule.run.iter().any(|entry| entry == "agents-cli deploy")
}

/// Whether a gate would hold the plan of this run's `infra` to all that the policies ask of it.
fn gates_infra(policies: &Policies, run: &Run) -> bool {
    let Some(folder) = run.directory().filter(|_| !is_bypassing(run)) else { return false };
    let root = deploy_root(folder);
    let is_gate = |found: &&InForce| {
        found.is_applied()
            && found.rules.gates_infra()
            && (found.root == root || found.origin == Origin::AppliedEverywhere)
    };
    let gates: Vec<&InForce> = policies.found.iter().filter(is_gate).collect();
    let is_out_of_sight = |found: &InForce| {
        found.has_lowered_bans
            || found.rules.agent_rules.iter().any(bans_deploys)
            || found.origin == Origin::Plugin
                && found.rules.covers_deploy()
                && gates.iter().all(|gate| gate.rules != found.rules)
    };
    !gates.is_empty() && !policies.found.iter().any(is_out_of_sight)
}

fn is_bypassing(run: &Run) -> bool {
    let value = run.variable(BYPASS_VARIABLE, std::env::var(BYPASS_VARIABLE).ok());
    value.map_or(true, |value| value.is_some_and(|value| value == "1"))
}

/// The variable is harmless only where every command that gets it is decided here.
fn unseen_bypass(effects: &Effects) -> Option<Finding> {
    let is_set = effects.assigned.iter().any(|name| name == BYPASS_VARIABLE);
    let bypassing = || effects.runs.iter().filter(|run| !run.wraps && is_bypassing(run));
    let is_decided = bypassing().any(|run| run.name == PROGRAM)
        && bypassing().all(|run| matches!(run.name.as_str(), PROGRAM | "cd" | "export"));
    (is_set && !is_decided).then(|| {
        let reason = format!(
            "The command sets {BYPASS_VARIABLE}, which turns the policy's gates off and is for people to use"
        );
        Finding::new(Source::DeployGate, Outcome::Ask, reason)
    })
}

fn decide<'a>(policies: &'a Policies, project: &Path, run: &Run) -> Findings<'a> {
    let subject = run.subject();
    let doubt = |cause: &str| (None, Finding::cannot_check(&subject, cause));
    let folder = run.directory();
    let root = deploy_root(folder.unwrap_or(project));
    let argv: Vec<String> =
        run.arguments.iter().skip_while(|word| word.starts_with('-')).cloned().collect();
    let is_selected = |found: &&InForce| {
        folder.is_none_or(|folder| found.covers(folder))
            && (may_cover(&found.rules, &argv) || !found.rules.waiver_limits.is_empty())
    };
    let selected: Vec<&InForce> = policies.found.iter().filter(is_selected).collect();
    let world = AgentWorld::new(&root, run);
    let decisions = match gates::decide(&selected, &argv, &root, &world) {
        Ok(decisions) if decisions.iter().any(|(_, decision)| !decision.rules.is_empty()) => {
            decisions
        }
        Err(Error::Unreadable(fault)) => {
            return vec![(None, Finding::unreadable(&fault))];
        }
        Err(_) if run.has_unknown_arguments() => {
            return vec![doubt("its command is only known at run time")];
        }
        _ => return Vec::new(),
    };
    if folder.is_none() {
        return vec![doubt(UNSEEN_FOLDER)];
    }
    if run.has_unknown_arguments() || world.met_unknown.get() {
        return vec![doubt(AT_RUN_TIME)];
    }

    let mut findings = Vec::new();
    let mut is_unchecked = is_bypassing(run);
    for (found, decision) in decisions {
        let is_copy = |other: &&InForce| other.is_applied() && other.rules == found.rules;
        let meets_gate = selected.iter().any(is_copy) && !is_bypassing(run);
        is_unchecked |= !meets_gate && world.was_consulted.get();
        for result in decision.rules {
            let source = policies.source(found, &result.id, &root);
            let is_script = found.is_script(&result.id);
            // A gate that will run the script has the last word.
            if !(is_script && meets_gate && result.status != Status::Overridden) {
                findings.push((Some(found), finding(source, result, is_script, &subject)));
            }
        }
    }
    if run.follows_changes && is_unchecked {
        findings.push(doubt(
            "it meets no gate, and follows commands that may change what the rules read; run it alone",
        ));
    }
    findings
}

/// Whether a rule may cover the command, as far as can be told without compiling any.
fn may_cover(file: &RulesFile, argv: &[String]) -> bool {
    let is_in_table = |name: &String| file.cli.command(name).is_some();
    let is_uncovered =
        file.cli.split(argv).is_some_and(|(name, _)| file.cli.command(name).is_none())
            && file.rules.iter().flat_map(|rule| &rule.commands).all(is_in_table);
    !file.rules.is_empty() && !is_uncovered
}

pub fn finding(source: Source, result: RuleResult, is_script: bool, subject: &str) -> Finding {
    let rule = format!("the policy's rule {}", source.name());
    let (outcome, message) = (result.status.outcome(), &result.message);
    let (outcome, does) = match result.status {
        Status::Overridden => {
            (Outcome::Ask, format!("overrides {rule}, which is for a person to do"))
        }
        Status::Ask | Status::Block if is_script => {
            (Outcome::Ask, format!("would go ahead without the script of {rule}"))
        }
        // Its script was not run, and could not have stopped the command.
        _ if is_script => (Outcome::Allow, format!("is not held up by {rule}")),
        Status::Pass | Status::Skip => (outcome, format!("meets {rule}")),
        Status::Warn | Status::Waived => (outcome, format!("does not meet {rule}: {message}")),
        Status::Ask => (outcome, format!("needs a person's approval under {rule}: {message}")),
        Status::Block => (outcome, format!("is blocked by {rule}: {message}")),
    };
    Finding { result: Some(result), ..Finding::new(source, outcome, format!("{subject} {does}")) }
}
