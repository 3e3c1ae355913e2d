//! Decides an agent's calls of gcloud, Terraform and the other tools that deploy. No gate follows
//! them, so this is the last word.

use std::path::Path;

use gatewright_deploys::{Invocation, Tool};
use gatewright_guard::effects::{Effects, Run};
use gatewright_rules::agents::AgentRule;
use gatewright_rules::{Outcome, World};

use crate::deploys::{self, AT_RUN_TIME, PAST_THE_GATE, UNSEEN_FOLDER};
use crate::finding::Findings;
use crate::policies::{InForce, Policies, deploy_root};
use crate::tools::{self, Decided};
use crate::world::AgentWorld;
use crate::{Error, Finding, Source};

pub fn review<'a>(policies: &'a Policies, project: &Path, effects: &Effects) -> Findings<'a> {
    let mut findings = Vec::new();
    let mut is_reconfigured = false;
    for run in effects.runs.iter().filter(|run| run.is_certain) {
        let Some(tool) = Tool::of(&run.name) else { continue };
        let is_selected = |found: &&InForce| {
            run.directory().is_none_or(|folder| found.covers(folder))
                && (deploys::restricts_deploys(&found.rules)
                    || !found.rules.waiver_limits.is_empty())
        };
        let selected: Vec<&InForce> = policies.found.iter().filter(is_selected).collect();
        if selected.iter().any(|found| deploys::restricts_deploys(&found.rules)) {
            let follows_changes = run.follows_changes || is_reconfigured;
            let call = Call { tool, run, follows_changes, policies, selected };
            findings.extend(call.decide(project));
        }
        is_reconfigured |= run.name == "gcloud"
            && run.arguments.iter().any(|word| {
                matches!(word.as_str(), "set" | "unset" | "activate" | "create" | "init")
            })
            && run.arguments.iter().any(|word| matches!(word.as_str(), "config" | "init"));
    }
    findings
}

struct Call<'a, 'r> {
    tool: &'static Tool,
    run: &'r Run,
    follows_changes: bool,
    policies: &'a Policies,
    /// Those that have a say in deploys where it runs.
    selected: Vec<&'a InForce>,
}

impl<'a> Call<'a, '_> {
    fn decide(&self, project: &Path) -> Findings<'a> {
        let Self { tool, run, follows_changes, .. } = *self;
        let may_deploy = (tool.deploying)(&run.arguments).is_some();
        if !tool.is_read {
            let does = format!("runs {}, {PAST_THE_GATE}", tool.name);
            return Vec::from_iter(may_deploy.then(|| self.own(Outcome::Ask, &does)));
        }
        // The guard knows a wrapper such as Terragrunt by the name of what it wraps.
        if Tool::of(run.program()).is_none() {
            let applies = may_deploy || run.arguments.iter().any(|word| word == "apply");
            let does = format!("runs {}, {PAST_THE_GATE}", run.program());
            return Vec::from_iter(applies.then(|| self.own(Outcome::Ask, &does)));
        }
        let folder = match run.directory() {
            Some(folder) if !run.has_unknown_arguments() => folder,
            _ if !may_deploy => return Vec::new(),
            folder => {
                let cause = if folder.is_some() { AT_RUN_TIME } else { UNSEEN_FOLDER };
                return [self.bans(project), vec![self.doubt(cause)]].concat();
            }
        };
        let root = deploy_root(folder);
        let world = AgentWorld::new(&root, run);
        let invocation = Invocation {
            program: run.program(),
            arguments: &run.arguments,
            folder,
            root: &root,
            variable: &|name| world.variable(name),
            is_by_agent: true,
            follows_changes,
        };
        let mut findings = match tools::decide(tool, &invocation, &self.selected, &world) {
            Ok(Ok(Decided { reading, .. }))
                if reading.services.is_empty() && reading.unjudged.is_none() =>
            {
                return Vec::new();
            }
            Ok(Ok(_)) if world.met_unknown.get() => vec![self.doubt(AT_RUN_TIME)],
            Ok(Ok(decided)) => self.findings(decided, &root),
            Ok(Err(unread)) if unread.instead.is_empty() => vec![self.doubt(&unread.cause)],
            Ok(Err(unread)) => {
                let steps = tools::in_turn(&unread.instead);
                let does = format!("is refused: {}. Run {steps}, each alone", unread.cause);
                vec![self.own(Outcome::Deny, &does)]
            }
            Err(Error::Unreadable(fault)) => {
                vec![(None, Finding::unreadable(&fault))]
            }
            Err(other) => vec![self.doubt(&other.to_string())],
        };
        if follows_changes && world.was_consulted.get() {
            findings.push(
                self.doubt("it follows commands that may change what the rules read; run it alone"),
            );
        }
        findings.extend(self.bans(&root));
        findings
    }

    fn findings(&self, Decided { reading, decisions }: Decided<'a>, root: &Path) -> Findings<'a> {
        // What a person could look up is a question for one, and no refusal.
        let is_in_sight = reading.unjudged.is_none() && !self.follows_changes;
        let unjudged = reading.unjudged.map(|what| self.doubt(&format!("{what} cannot be read")));
        let mut findings = Vec::from_iter(unjudged);
        for (found, decision) in decisions {
            for result in decision.rules {
                let source = self.policies.source(found, &result.id, root);
                let is_script = found.is_script(&result.id);
                let most =
                    if result.undecided && !is_in_sight { Outcome::Ask } else { Outcome::Deny };
                let finding = deploys::finding(source, result, is_script, &self.run.subject());
                findings
                    .push((Some(found), Finding { outcome: finding.outcome.min(most), ..finding }));
            }
        }
        findings
    }

    /// What the rules about an agent's `agents-cli deploy` say to this deploy.
    fn bans(&self, root: &Path) -> Findings<'a> {
        let mut findings = Vec::new();
        for &found in &self.selected {
            for rule in found.rules.agent_rules.iter().filter(|rule| deploys::bans_deploys(rule)) {
                let most = if is_plain(rule) { Outcome::Deny } else { Outcome::Ask };
                let source = self.policies.source(found, &rule.id, root);
                let reason = format!(
                    "{} deploys, and the policy says: {}",
                    self.run.subject(),
                    rule.words()
                );
                let outcome = rule.level.outcome().min(most);
                findings.push((Some(found), Finding::new(source, outcome, reason)));
            }
        }
        findings
    }

    fn doubt(&self, cause: &str) -> (Option<&'a InForce>, Finding) {
        (None, Finding::cannot_check(&self.run.subject(), cause))
    }

    fn own(&self, outcome: Outcome, does: &str) -> (Option<&'a InForce>, Finding) {
        (None, Finding::new(Source::DeployGate, outcome, format!("{} {does}", self.run.subject())))
    }
}

/// Whether the rule holds always, with no condition, exception or step that would lift it.
fn is_plain(rule: &AgentRule) -> bool {
    let AgentRule { level, context, instead, examples, .. } = rule.clone();
    *rule == AgentRule { level, context, instead, examples, ..rule.in_format_1() }
}
