//! Holds what another tool would deploy to the rules on `deploy`.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::argv::Typed;
use crate::cel::{Evaluator, Node};
use crate::decide::{DOES_NOT_APPLY, STRANGERS_SCRIPT, Setting, judge, not_checked, result};
use crate::decision::{Decision, RuleResult, Status};
use crate::deployed::Deployed;
use crate::facts::{Facts, Flags};
use crate::format::{Rule, Script};
use crate::options::{CommandSpec, OptionKind};
use crate::policy::Policy;
use crate::service::{Fact, OPEN, SETTINGS, SOURCE, Service};
use crate::validate::Compiled;
use crate::value::partial::KEPT;
use crate::waiver::excuse::Excuses;
use crate::words;
use crate::world::{ScriptRun, World};

const DEPLOY: &str = "deploy";

/// Past this many, a rule's objections are given as one, which lists their addresses.
const MAX_IN_FULL: usize = 20;

/// The log keeps the facts of this many services of one command.
const MAX_RECORDED: usize = 50;

/// These say which service is meant, so giving them changes nothing about it.
const NAMING: [&str; 4] = ["project", "region", "service_name", "deployment_target"];

/// Another tool's command line, as its adapter read it.
#[derive(Clone, Copy, Debug)]
pub struct Deploy<'a> {
    /// With dots, as in `gcloud.run.deploy`.
    pub command: &'a str,
    pub services: &'a [Service],
    /// The policies' own flags that were given.
    pub overrides: &'a [String],
}

impl Policy {
    /// Decides every service by each rule on `deploy`. A rule has one result for each service that
    /// it objects to, or else one for them all. The decision's `handoff` is left empty.
    pub fn decide_services(&self, setting: Setting, deploy: Deploy, world: &dyn World) -> Decision {
        let mut decision = Decision::of(deploy.command);
        let Some((_, spec)) = self.file().cli.command(DEPLOY) else { return decision };
        let typed = Typed::default();
        let facts = Facts::new(world, DEPLOY, Flags { spec, typed: &typed });
        let mut tallies: Vec<Tally> = self.deploy_rules().map(Tally::new).collect();
        let overrides: Vec<&str> = deploy.overrides.iter().map(String::as_str).collect();
        let excuses = Excuses::new(self, setting, &overrides, world);
        for service in deploy.services {
            facts.turn_to(service);
            for tally in &mut tallies {
                tally.add(service, &facts, setting, &excuses);
            }
        }
        decision.rules = tallies.into_iter().flat_map(Tally::results).collect();
        decision.notes.extend(excuses.into_notes());
        let recorded = deploy.services.iter().take(MAX_RECORDED);
        decision.deployments =
            recorded.map(|service| self.placed(Deployed::of_service(service))).collect();
        // It stands for the rest, so that a replay does not take them to have met every rule.
        let rest = Service::new(Fact::Kept);
        decision
            .deployments
            .extend((deploy.services.len() > MAX_RECORDED).then(|| Deployed::of_service(&rest)));
        decision.outcome =
            decision.rules.iter().map(|rule| rule.status.outcome()).max().unwrap_or_default();
        decision
    }

    /// The settings of a [`Service`] that a rule reads, with `labels`, `env_vars` and `secrets`
    /// for its maps. `None` if there is no such rule on `deploy`.
    pub fn settings_read(&self, id: &str) -> Option<Vec<&str>> {
        let (_, spec) = self.file().cli.command(DEPLOY)?;
        let (_, compiled) = self.deploy_rules().find(|(rule, _)| rule.id == id)?;
        Some(compiled.nodes().into_iter().flat_map(|node| settings_of(node, spec)).collect())
    }

    pub(crate) fn deploy_rules(&self) -> impl Iterator<Item = (&Rule, &Compiled)> {
        self.rules().filter(|(_, compiled)| compiled.commands.iter().any(|name| name == DEPLOY))
    }
}

/// What one rule has made of the services so far.
struct Tally<'a> {
    rule: &'a Rule,
    compiled: &'a Compiled,
    objections: Vec<RuleResult>,
    /// The addresses of further services that it objects to.
    more: Vec<&'a str>,
    /// The gravest of their results.
    gravest: Option<RuleResult>,
    /// The result for the first service that meets it, or else for the first out of its scope.
    first: Option<RuleResult>,
    met: usize,
    /// By the arguments that the script got.
    runs: HashMap<Vec<String>, ScriptRun>,
}

impl<'a> Tally<'a> {
    fn new((rule, compiled): (&'a Rule, &'a Compiled)) -> Self {
        let (objections, more, runs) = Default::default();
        Self { rule, compiled, objections, more, gravest: None, first: None, met: 0, runs }
    }

    fn add(&mut self, service: &'a Service, facts: &Facts, setting: Setting, excuses: &Excuses) {
        let has_passed = self.met > 0;
        // Putting an answer into words takes longer than finding it, and most are never shown.
        match self.foreseen(facts) {
            Some(Status::Pass) if has_passed => return self.met += 1,
            Some(Status::Skip) if self.first.is_some() => return,
            _ => {}
        }
        let mut result = self.judge(service, facts, setting);
        excuses.apply(&mut result, self.rule, facts);
        if let Some(address) = &service.address {
            result.message = format!("{address}: {}", result.message);
            result.values.shift_insert(0, "resource".to_owned(), address.clone());
        }
        match result.status {
            Status::Pass if has_passed => self.met += 1,
            Status::Pass => (self.first, self.met) = (Some(result), 1),
            Status::Skip => drop(self.first.get_or_insert(result)),
            _ if self
                .objections
                .iter()
                .any(|old| (old.status, &old.message) == (result.status, &result.message)) => {}
            _ if self.objections.len() < MAX_IN_FULL => self.objections.push(result),
            _ => {
                self.more.push(service.address.as_deref().unwrap_or_default());
                let earlier = self
                    .gravest
                    .take()
                    .filter(|old| old.status.outcome() >= result.status.outcome());
                self.gravest = earlier.or(Some(result));
            }
        }
    }

    fn foreseen(&self, facts: &Facts) -> Option<Status> {
        let mut evaluator = Evaluator::silent(facts);
        if self.compiled.when.as_ref().is_some_and(|when| evaluator.test(when) == Ok(false)) {
            return Some(Status::Skip);
        }
        (evaluator.test(self.compiled.require.as_ref()?) == Ok(true)).then_some(Status::Pass)
    }

    fn judge(&mut self, service: &Service, facts: &Facts, setting: Setting) -> RuleResult {
        let rule = self.rule;
        if rule.script.is_some() && setting.is_a_strangers {
            return not_checked(rule, STRANGERS_SCRIPT);
        }
        let run = |script: &Script| match arguments(script, service, facts.flags.spec) {
            Ok(argv) => (self.runs.entry(argv))
                .or_insert_with_key(|argv| facts.world.run_script(script, argv))
                .clone(),
            Err(summary) => ScriptRun { passed: false, summary },
        };
        let judged = judge(rule, self.compiled, facts, run);
        match judged.undecided.then(|| self.untouched(service, facts)).flatten() {
            Some(reason) => {
                result(rule, Status::Skip, format!("{DOES_NOT_APPLY}: {reason}"), judged.values)
            }
            None => judged,
        }
    }

    /// Why the command cannot make the service break the rule, if it touches nothing that the rule
    /// is about.
    fn untouched(&self, service: &Service, facts: &Facts) -> Option<String> {
        let require = self.compiled.require.as_ref()?;
        let reason =
            Evaluator::silent(facts).test(require).err().filter(|it| it.ends_with(KEPT))?;
        let (spec, mut required) = (facts.flags.spec, Vec::new());
        require.list(&mut required);
        if required.iter().any(|node| reads_the_surroundings(node, spec)) {
            return None;
        }
        let read = |nodes: Vec<&'a Node>| -> Vec<_> {
            nodes
                .into_iter()
                .map(|node| settings_of(node, spec))
                .filter(|names| names.iter().any(|name| !NAMING.contains(name)))
                .collect()
        };
        let mut scope = Vec::new();
        self.compiled.when.iter().for_each(|when| when.list(&mut scope));
        let (scope, required) = (read(scope), read(required));
        let is_kept = |name: &&str| match service.entries(name) {
            Some(entries) => entries.named.is_empty() && entries.others == Fact::Kept,
            None => service.get(name) == Some(&Fact::Kept),
        };
        // Where the rule reads one fact, the reason shows that the part which it looks at is kept.
        let main: HashSet<_> = required.iter().map(|names| names.first()).collect();
        let is_about_one = main.len() == 1;
        (scope.iter().flatten().all(is_kept)
            && (is_about_one || required.iter().flatten().all(is_kept)))
        .then_some(reason)
    }

    fn results(mut self) -> Vec<RuleResult> {
        if let Some(gravest) = self.gravest {
            self.more.dedup();
            let message = format!("it also objects to {}", words::listing(&self.more, "and"));
            self.objections.push(RuleResult {
                message,
                values: IndexMap::new(),
                fix: None,
                undecided: false,
                ..gravest
            });
        }
        if !self.objections.is_empty() {
            return self.objections;
        }
        if let (Some(first), others @ 1..) = (&mut self.first, self.met.saturating_sub(1)) {
            first.message.push_str(&format!(" (and {others} more)"));
        }
        Vec::from_iter(self.first)
    }
}

fn settings_of<'a>(node: &'a Node, spec: &'a CommandSpec) -> Vec<&'a str> {
    if let Some(flag) = node.flag() {
        return Vec::from_iter(spec.option(flag).or(spec.spelled(flag)).map(|(name, _)| name));
    }
    match node.name().unwrap_or_default() {
        "deployment.variables" | "deployment.plain_secrets" => vec!["env_vars"],
        "deployment.variable_names" => vec!["env_vars", "secrets"],
        "deployment.secrets" => vec!["secrets"],
        "deployment.default_identity" => vec!["service_account", "agent_identity"],
        "deployment.public" => vec!["ingress", OPEN],
        "deployment.unauthenticated" => vec![OPEN],
        "deployment.image_tag" | "deployment.image_pinned" => vec!["image"],
        "dockerfile.user" | "dockerfile.runs_as_root" | "dockerfile.images" => vec![SOURCE],
        _ => Vec::new(),
    }
}

/// Whether it reads the time, the repository, a variable or a file.
fn reads_the_surroundings(node: &Node, spec: &CommandSpec) -> bool {
    settings_of(node, spec).is_empty()
        && (matches!(node, Node::Variable(_) | Node::Fact(_))
            || node.file().is_some()
            || matches!(node.name(), Some("weekday" | "date" | "time" | "yearly" | "committed")))
}

/// Scripts are written for agents-cli's command line, so one that reads its arguments gets the
/// command line that would deploy this service.
fn arguments(
    script: &Script,
    service: &Service,
    spec: &CommandSpec,
) -> Result<Vec<String>, String> {
    let mut argv = vec![DEPLOY.to_owned()];
    let names_an_argument = script.bash.split('$').skip(1).any(|rest| {
        let name = rest.trim_start_matches(['{', '!']);
        name.starts_with(['@', '*', '#', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
    });
    let loops_over_them = script.bash.lines().any(|line| {
        line.contains("getopts") || line.trim_start().starts_with("for ") && !line.contains(" in ")
    });
    if !names_an_argument && !loops_over_them {
        return Ok(argv);
    }
    let pairs = |name| {
        let known = service.entries(name)?.present();
        let pairs = known.filter_map(|(key, fact)| Some(format!("{key}={}", fact.text()?)));
        Some(pairs.collect::<Vec<_>>().join(",")).filter(|pairs| !pairs.is_empty())
    };
    for name in SETTINGS.into_iter().chain(["labels", "env_vars", "secrets"]) {
        let Some((_, option)) = spec.option(name) else { continue };
        let flag = option.flag().unwrap_or(name);
        let value = match service.get(name) {
            Some(Fact::Unknown(reason)) if script.bash.contains(flag.trim_start_matches('-')) => {
                return Err(format!("its script reads {flag}, which is unknown: {reason}"));
            }
            Some(Fact::Given(text)) => Some(text.clone()),
            Some(Fact::Default(text)) if NAMING.contains(&name) => Some(text.clone()),
            _ => pairs(name),
        };
        match (option.kind, value) {
            (OptionKind::Switch, on) => {
                argv.extend(on.filter(|on| on == "true").map(|_| flag.to_owned()));
            }
            (_, Some(value)) => argv.extend([flag.to_owned(), value]),
            (_, None) => {}
        }
    }
    Ok(argv)
}
