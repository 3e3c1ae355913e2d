//! The one decision that every front end asks for.

use indexmap::IndexMap;

use crate::argv::Typed;
use crate::cel::Evaluator;
use crate::decision::{Decision, RuleResult, Status};
use crate::deployed::Deployed;
use crate::facts::{Facts, Flags};
use crate::format::{Level, Rule, Script};

use crate::policy::Policy;
use crate::validate::Compiled;
use crate::waiver::excuse::Excuses;
use crate::words;
use crate::world::{ScriptRun, World};

/// How a rule's message starts when the command line itself could not be read.
pub const NOT_CHECKED: &str = "not checked:";

/// How a rule's message starts when the command is outside its scope.
pub const DOES_NOT_APPLY: &str = "does not apply";

pub(crate) const STRANGERS_SCRIPT: &str = "its script is in another user's file";

/// Where a policy stands among the others that are in force.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setting<'a> {
    /// Unless the policy is the project's own, a waiver must name its rule as `LAYER/ID`.
    pub layer: Option<&'a str>,
    /// The other policies, whose override flags may be on the command line too.
    pub beside: &'a [&'a Policy],
    /// Whether its file belongs to another user. Its scripts are then not run, and so fail.
    pub is_a_strangers: bool,
}

/// A command line that starts with no command of agents-cli.
#[derive(Debug, thiserror::Error)]
#[error("agents-cli has no command `{typed}`; {help}")]
pub struct UnknownCommand {
    typed: String,
    help: String,
}

impl Policy {
    /// Decides a command line, given without the leading `agents-cli`. The strictest rule wins,
    /// and a rule that cannot be worked out objects.
    pub fn decide(&self, argv: &[String], world: &dyn World) -> Result<Decision, UnknownCommand> {
        self.decide_only(None, argv, world)
    }

    /// Like [`Policy::decide`], by the named rule alone if there is one. Examples are decided so.
    pub fn decide_only(
        &self,
        only: Option<&str>,
        argv: &[String],
        world: &dyn World,
    ) -> Result<Decision, UnknownCommand> {
        self.decide_by(only, Setting::default(), argv, world)
    }

    /// Like [`Policy::decide`], as one of several policies.
    pub fn decide_in(
        &self,
        setting: Setting,
        argv: &[String],
        world: &dyn World,
    ) -> Result<Decision, UnknownCommand> {
        self.decide_by(None, setting, argv, world)
    }

    fn decide_by(
        &self,
        only: Option<&str>,
        setting: Setting,
        argv: &[String],
        world: &dyn World,
    ) -> Result<Decision, UnknownCommand> {
        let table = &self.file().cli;
        let (name, arguments) = table.split(argv).ok_or_else(|| self.unknown(argv))?;
        let found = table.command(name);
        let command = found.map_or(name, |(own, _)| own);
        let mut decision = Decision { handoff: argv.to_vec(), ..Decision::of(command) };
        let covers = |name: &String| {
            name == command || found.is_some_and(|(_, spec)| spec.runs.contains(name))
        };
        let mut rules: Vec<_> =
            self.rules().filter(|(_, compiled)| compiled.commands.iter().any(covers)).collect();
        let others = setting.beside.iter().flat_map(|other| other.rules());
        let override_flags: Vec<&str> = (rules.iter().copied())
            .chain(others.filter(|(_, compiled)| compiled.commands.iter().any(covers)))
            .filter_map(|(rule, _)| rule.override_flag.as_deref())
            // Another policy must not hide one of agents-cli's own options from this one.
            .filter(|flag| found.is_none_or(|(_, spec)| spec.spelled(flag).is_none()))
            .collect();
        rules.retain(|(rule, _)| only.is_none_or(|id| rule.id == id));
        let (Some((_, spec)), false) = (found, rules.is_empty()) else {
            decision.notes.push(format!("no rule covers {}", words::typed(name)));
            return Ok(decision);
        };

        match Typed::parse(spec, arguments, &override_flags) {
            Ok(typed) => {
                for (place, _) in typed.overrides.iter().rev() {
                    decision.handoff.remove(argv.len() - arguments.len() + place);
                }
                let harmless = spec
                    .read_only
                    .iter()
                    .map(String::as_str)
                    .find(|switch| typed.passed(spec, switch));
                if let Some(switch) = harmless.or(typed.wants_help.then_some("--help")) {
                    decision.notes.push(format!("{switch} changes nothing, so no rule applies"));
                    return Ok(decision);
                }
                let facts = Facts::new(world, command, Flags { spec, typed: &typed });
                decision.rules = rules
                    .iter()
                    .map(|(rule, compiled)| match rule.script {
                        Some(_) if setting.is_a_strangers => not_checked(rule, STRANGERS_SCRIPT),
                        _ => judge(rule, compiled, &facts, |script| {
                            world.run_script(script, &decision.handoff)
                        }),
                    })
                    .collect();
                let given: Vec<&str> = typed.overrides.iter().map(|(_, flag)| *flag).collect();
                let excuses = Excuses::new(self, setting, &given, world);
                for (result, (rule, _)) in decision.rules.iter_mut().zip(&rules) {
                    excuses.apply(result, rule, &facts);
                }
                decision.notes.extend(excuses.into_notes());
                if command == "deploy" && only.is_none() && world.records_deploys() {
                    decision.deployments.push(self.placed(Deployed::of_command(&facts)));
                }
            }
            Err(reason) => {
                decision.rules = rules.iter().map(|(rule, _)| not_checked(rule, &reason)).collect();
                decision.notes.push(format!(
                    "correct the command line; if agents-cli is newer than {}, compile the policy again",
                    table.version
                ));
            }
        }
        decision.outcome =
            decision.rules.iter().map(|rule| rule.status.outcome()).max().unwrap_or_default();
        Ok(decision)
    }

    /// With the name of its environment.
    pub(crate) fn placed(&self, deployed: Deployed) -> Deployed {
        let environment =
            deployed.project().and_then(|project| self.file().environment_of(project));
        Deployed { environment: environment.map(str::to_owned), ..deployed }
    }

    fn unknown(&self, argv: &[String]) -> UnknownCommand {
        let words: Vec<&str> = argv
            .iter()
            .map(String::as_str)
            .take_while(|word| !word.starts_with('-'))
            .take(2)
            .collect();
        let help = words::suggestion(&words.join("."), self.file().cli.names());
        UnknownCommand { typed: words.join(" "), help: words::typed(&help) }
    }
}

fn objection(rule: &Rule) -> Status {
    match rule.level {
        Level::Warn => Status::Warn,
        Level::Ask => Status::Ask,
        Level::Block => Status::Block,
    }
}

pub(crate) fn not_checked(rule: &Rule, reason: &str) -> RuleResult {
    let message = format!("{NOT_CHECKED} {reason}");
    RuleResult { undecided: true, ..result(rule, objection(rule), message, IndexMap::new()) }
}

pub(crate) fn result(
    rule: &Rule,
    status: Status,
    message: String,
    values: IndexMap<String, String>,
) -> RuleResult {
    RuleResult {
        id: rule.id.clone(),
        status,
        message,
        undecided: false,
        values,
        source: rule.source.clone(),
        fix: None,
        waiver: None,
        overridden_by: None,
    }
}

pub(crate) fn judge(
    rule: &Rule,
    compiled: &Compiled,
    facts: &Facts,
    run_script: impl FnOnce(&Script) -> ScriptRun,
) -> RuleResult {
    let mut evaluator = Evaluator::new(facts);
    let in_scope = compiled.when.as_ref().map_or(Ok(true), |when| evaluator.test(when));
    if in_scope == Ok(false) {
        return result(rule, Status::Skip, evaluator.explain(DOES_NOT_APPLY), evaluator.seen);
    }
    let script = rule.script.as_ref().map(run_script);
    let met = match &compiled.require {
        Some(require) => evaluator.test(require),
        None => Ok(script.as_ref().is_some_and(|run| run.passed)),
    };
    let message = match (&met, script, &compiled.message) {
        (Err(reason), ..) => evaluator.explain(reason),
        (_, Some(run), _) => run.summary,
        (_, _, Some(template)) if template.shows_values() => template.render(facts),
        (_, _, template) => {
            evaluator.explain(&template.as_ref().map(|text| text.render(facts)).unwrap_or_default())
        }
    };
    let values = evaluator.seen;
    if met == Ok(true) {
        return result(rule, Status::Pass, message, values);
    }
    let undecided = met.is_err() || in_scope.is_err();
    // An unknown scope matters only now: a rule that is met passes wherever it applies.
    let message = match in_scope {
        Err(reason) => format!("{message}, and the rule may apply: {reason}"),
        Ok(_) => message,
    };
    let by_default = || match rule.level {
        Level::Ask => Some("a person must answer yes at a terminal".to_owned()),
        _ => rule
            .require
            .as_ref()
            .map(|_| format!("see what {} requires in the rules file", rule.id)),
    };
    let fix = compiled.fix.as_ref().map(|fix| fix.render(facts)).or_else(by_default);
    RuleResult { fix, undecided, ..result(rule, objection(rule), message, values) }
}
