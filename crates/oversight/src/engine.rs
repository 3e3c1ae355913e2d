//! From a request to its verdict.

use std::path::{Path, PathBuf};

use gatewright_guard::effects::{Effects, ToolCall};
use gatewright_guard::rule::Earned;
use gatewright_guard::{Action, Guard, Inspection, Options};
use gatewright_rules::Outcome;

use crate::policies::Policies;
use crate::receipts::Receipts;
use crate::repository::Repositories;
use crate::snapshot::Snapshot;
use crate::{Actor, Error, Finding, Oversight, Request, Source, Verdict, agents, gates, settings};

/// How often a command is tried again with more files left out.
const MAX_NARROWINGS: usize = 4;

/// Decides requests. Any number of threads may share one. The default holds agents to the
/// guard's built-in knowledge alone.
#[derive(Clone, Debug, Default)]
pub struct Engine {
    guard: Guard,
    oversight: Option<Oversight>,
}

impl Engine {
    /// Holds agents to these options of the guard, and looks for no policy for them.
    pub fn new(options: Options) -> Self {
        Self { guard: Guard::new(options), oversight: None }
    }

    /// Holds agents in `project` to its settings and policies, and to the user's. `home` is
    /// Gatewright's own folder, and `extra_rules` are the files of a host's plugin.
    pub fn load(home: &Path, project: &Path, extra_rules: &[PathBuf]) -> Result<Self, Error> {
        Ok(Self {
            guard: Guard::new(settings::guard_options(home, project)?),
            oversight: Some(Oversight::new(home, project, extra_rules)?),
        })
    }

    /// `None` for an engine that looks for no policy.
    pub fn oversight(&self) -> Option<&Oversight> {
        self.oversight.as_ref()
    }

    pub fn guard_options(&self) -> &Options {
        self.guard.options()
    }

    /// Adds allow lists, each of which a command must be on, and entries of the block list.
    pub fn with_lists(self, allowed: Vec<Vec<String>>, blocked: Vec<String>) -> Self {
        let mut options = self.guard.options().clone();
        options.allowed.extend(allowed);
        options.blocked.extend(blocked);
        Self { guard: Guard::new(options), ..self }
    }

    /// An agent always gets a verdict, in which a fault is a finding. A person gets the error.
    pub fn decide(&self, request: &Request) -> Result<Verdict, Error> {
        match &request.actor {
            Actor::Agent => Ok(self.decide_for_agent(request)),
            Actor::Person { rules, at } => gates::decide_for_person(request, rules, *at),
        }
    }

    /// The receipts that a request earns by ending well, without deciding it.
    pub fn earned_by(&self, request: &Request) -> Vec<Earned> {
        let (mut policies, repositories) = (self.policies(), self.repositories(request));
        let of_action = |action| {
            let effects = self.inspect(action, request).effects;
            agents::reach(&mut policies, &effects);
            agents::earned(&policies, &effects, &repositories)
        };
        request.actions.iter().flat_map(of_action).collect()
    }

    /// Writes the receipts of a command that has just ended well. One that failed loses its own.
    pub fn note_result(&self, earned: &[Earned], has_passed: bool) -> Result<(), String> {
        let Some(Oversight { home, .. }) = &self.oversight else { return Ok(()) };
        let (receipts, repositories) = (Receipts::new(home), Repositories::new(home));
        for earned in earned {
            if has_passed {
                let files = Snapshot::take(&earned.top, &repositories)?;
                receipts.write(earned, files).map_err(|error| error.to_string())?;
            } else if earned.is_alone {
                receipts.withdraw(earned);
            }
        }
        Ok(())
    }

    fn policies(&self) -> Policies {
        self.oversight.as_ref().map(Oversight::policies).unwrap_or_default()
    }

    fn repositories(&self, request: &Request) -> Repositories {
        let home = self.oversight.as_ref().map_or(Path::new(""), |oversight| &oversight.home);
        Repositories::new(home).in_turn_begun(request.ends_turn_begun)
    }

    fn inspect(&self, action: &Action, request: &Request) -> Inspection {
        let mut context = request.context.clone();
        if let Action::Run(shell, _) = action {
            context.shell = *shell;
        }
        let mut inspection = self.guard.inspect(action, &context);
        let folder = || context.directory.canonicalize().unwrap_or(context.directory.clone());
        let call = |name| ToolCall { name, input: request.input.clone(), folder: folder() };
        inspection.effects.tool = request.tool.clone().map(call);
        inspection.effects.ends_turn_in = request.ends_turn_begun.map(|_| folder());
        inspection
    }

    fn decide_for_agent(&self, request: &Request) -> Verdict {
        let (mut policies, repositories) = (self.policies(), self.repositories(request));
        let mut verdict = Verdict::new(request);
        let mut inspections = Vec::new();
        // A rule may be about a tool that acts on nothing here, or about the end of a turn.
        let nothing = request.actions.is_empty().then(|| Action::Program(Vec::new()));
        for action in request.actions.iter().chain(&nothing) {
            let inspection =
                self.check(action, request, &mut policies, &repositories, &mut verdict);
            if verdict.outcome() != Outcome::Deny {
                verdict.earns.extend(agents::earned(&policies, &inspection.effects, &repositories));
            }
            inspections.push(inspection);
        }
        verdict.awaits_finish = policies.watch().finish;
        verdict.notes = policies.stale();
        if let Some(oversight) = &self.oversight {
            verdict.project.clone_from(&oversight.project);
        }
        if verdict.rules_digest.is_none() {
            verdict.rules_digest = policies.found.first().map(|nearest| nearest.digest.clone());
        }
        if let ([Action::Run(shell, line)], [inspection]) = (&request.actions[..], &inspections[..])
            && !verdict.outcome().proceeds()
        {
            let mut attempt = |line: &str| {
                let (action, mut trial) =
                    (Action::Run(*shell, line.to_owned()), Verdict::new(request));
                let tried = self.check(&action, request, &mut policies, &repositories, &mut trial);
                (trial.outcome().proceeds(), tried.effects)
            };
            verdict.safer = narrowed(line, &inspection.effects, &mut attempt);
            // Another way to do the same harm is no answer to a graver objection.
            if verdict.safer.is_none() && inspection.risk == verdict.risk() {
                verdict.safer = inspection.alternatives().find(|line| attempt(line).0).cloned();
            }
        }
        verdict.commands = inspections.into_iter().flat_map(|one| one.commands).collect();
        verdict
    }

    /// Adds to the verdict all that there is to say about one action.
    fn check(
        &self,
        action: &Action,
        request: &Request,
        policies: &mut Policies,
        repositories: &Repositories,
        verdict: &mut Verdict,
    ) -> Inspection {
        let inspection = self.inspect(action, request);
        if let Some(oversight) = &self.oversight {
            let mut strictest: Option<Outcome> = None;
            for (policy, finding) in oversight.check(policies, &inspection.effects, repositories) {
                if let Some(policy) = policy
                    && strictest < Some(finding.outcome)
                {
                    (strictest, verdict.rules_digest) =
                        (Some(finding.outcome), Some(policy.digest.clone()));
                }
                verdict.add(finding);
            }
        }
        for overseer in &self.guard.options().overseers {
            for objection in overseer.review(&inspection.effects) {
                let source = Source::Other(objection.id);
                verdict.add(Finding::new(source, objection.outcome, objection.message));
            }
        }
        // Running out of steps can raise the risk and leave no room to say why.
        let concerns = inspection.gravest();
        if concerns.iter().all(|concern| concern.risk < inspection.risk)
            && !inspection.risk.decision().proceeds()
        {
            let reason = format!("The command is of {} risk", inspection.risk);
            verdict.add(Finding::new(Source::Guard, inspection.risk.decision(), reason));
        }
        for concern in concerns {
            let source = if concern.is_from_list { Source::List } else { Source::Guard };
            verdict.add(Finding::new(source, concern.risk.decision(), &concern.reason));
        }
        verdict.own_risk = verdict.own_risk.max(inspection.risk);
        inspection
    }
}

/// The line with the banned files left out of its walks, if that is allowed. `attempt` tells
/// whether a line is, and what it would do.
fn narrowed(
    line: &str,
    effects: &Effects,
    mut attempt: impl FnMut(&str) -> (bool, Effects),
) -> Option<String> {
    let mut line = effects.with_exclusions(line)?;
    // A rule stops at the first place that it finds, so each attempt may bring up another.
    for _ in 0..MAX_NARROWINGS {
        let (is_allowed, effects) = attempt(&line);
        if is_allowed {
            return Some(line);
        }
        line = effects.with_exclusions(&line)?;
    }
    None
}
