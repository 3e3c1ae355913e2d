//! The one path from a call to its result: plan, decide, ask, log, run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::{fmt, io};

use gatewright_exec::log::{self, Record, RuleRecord};
use gatewright_exec::process::Cancel;
use gatewright_guard::{Guard, mask_secrets};
use gatewright_rules::Outcome;
use serde_json::Value;

use crate::authorize::{self, Decision};
use crate::output::Output;
use crate::tools::{self, Action, Context, Plan};
use crate::workspace::Workspace;
use crate::{
    Extension, Failure, GuardOptions, Hook, Objection, Options, Response, Subject, ToolSpec,
};

/// Authorizes and runs tool calls. Any number of threads may share one.
pub struct Executor {
    workspace: Workspace,
    guard: Guard,
    log: Option<Log>,
    extension: Option<Box<dyn Extension>>,
    hooks: Vec<Box<dyn Hook>>,
    usage: Mutex<BTreeMap<String, u64>>,
}

/// Where decisions are recorded, and in whose name.
#[derive(Clone, Debug)]
pub struct Log {
    /// The folder of `decisions.jsonl`.
    pub folder: PathBuf,
    /// The front end, such as `exec` or `mcp`.
    pub source: String,
    pub project: PathBuf,
}

/// A call that has been decided but not run. Hand it to [`Executor::run`].
#[must_use]
pub struct Call {
    tool: String,
    plan: Plan,
    decision: Decision,
}

/// What a person is asked. Its `Display` is the whole text to show.
#[derive(Clone, Copy)]
pub struct Question<'a>(&'a Call);

/// The caller's hold on a running call.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Controls {
    pub cancel: Cancel,
    /// Sends a command's output to this process's own streams, and not into the result.
    pub inherit_output: bool,
}

impl Executor {
    /// Resolves the options, and creates the agent's workspace if they ask for one. Their
    /// allow and block lists apply on top of the guard's own.
    pub fn new(options: Options, mut guard: GuardOptions) -> io::Result<Self> {
        guard.allowed.extend([options.allowed_commands.clone(), options.also_allowed.clone()]);
        guard.blocked.extend(options.blocked_commands.clone());
        let guard = Guard::new(guard);
        Ok(Self {
            workspace: Workspace::new(options)?,
            guard,
            log: None,
            extension: None,
            hooks: Vec::new(),
            usage: Mutex::default(),
        })
    }

    /// Records every decision.
    pub fn with_log(self, log: Log) -> Self {
        Self { log: Some(log), ..self }
    }

    /// Offers more tools, in place of any earlier extension's.
    pub fn with_extension(self, extension: impl Extension + 'static) -> Self {
        Self { extension: Some(Box::new(extension)), ..self }
    }

    /// Hooks are consulted in the order in which they were added.
    pub fn with_hook(mut self, hook: impl Hook + 'static) -> Self {
        self.hooks.push(Box::new(hook));
        self
    }

    /// Where commands run and relative paths start.
    pub fn folder(&self) -> &std::path::Path {
        &self.workspace.folder
    }

    /// How often this executor has run each tool.
    pub fn usage(&self) -> BTreeMap<String, u64> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The tools that can be called.
    pub fn tools(&self) -> Vec<ToolSpec> {
        let added = self.extension.iter().flat_map(|extension| extension.tools());
        let added = added.filter(|spec| tools::find(&spec.name).is_none());
        let all: Vec<ToolSpec> = tools::ALL.iter().map(tools::Tool::spec).chain(added).collect();
        let names = self.available(all.iter().map(|spec| spec.name.clone()).collect());
        all.into_iter().filter(|spec| names.contains(&spec.name)).collect()
    }

    /// Prepares and runs a call. One that needs approval is refused.
    pub fn call(&self, tool: &str, input: Value) -> Response {
        match self.prepare(tool, input) {
            Ok(call) => self.run(call, None, &Controls::default()),
            Err(failure) => Err(failure).into(),
        }
    }

    /// Checks the input, decides, and consults the hooks. Nothing runs, and nothing is logged yet.
    pub fn prepare(&self, tool: &str, mut input: Value) -> Result<Call, Failure> {
        if self.hooks.is_empty() {
            return self.decide(tool, input);
        }
        let (mut call, mut objections) = (self.decide(tool, input.clone())?, Vec::new());
        for hook in &self.hooks {
            if call.decision.outcome() == Outcome::Deny {
                break;
            }
            let judged = input.clone();
            objections.extend(hook.before(tool, &mut input));
            if input != judged {
                call = self.decide(tool, input.clone())?;
            }
        }
        objections.into_iter().for_each(|objection| call.object("hook", objection));
        Ok(call)
    }

    fn decide(&self, tool: &str, input: Value) -> Result<Call, Failure> {
        let Some(plan) = self.plan(tool, input) else {
            let names: Vec<String> = self.tools().into_iter().map(|known| known.name).collect();
            let names = names.join(", ");
            return Err(Failure::Invalid(format!(
                "there is no tool {tool:?}; the tools are {names}"
            )));
        };
        let plan = plan?;
        let decision = authorize::decide(&plan.action, &self.guard, &self.workspace);
        Ok(Call { tool: tool.to_owned(), plan, decision })
    }

    /// `None` if no such tool is available.
    fn plan(&self, tool: &str, input: Value) -> Option<Result<Plan, Failure>> {
        self.available(vec![tool.to_owned()]).iter().find(|name| *name == tool)?;
        if let Some(built_in) = tools::find(tool) {
            return Some(built_in.plan(input, &self.workspace));
        }
        let command = self.extension.as_ref()?.command(tool, &input, self.workspace.shell())?;
        let plan = |command| tools::shell::plan_for_extension(command, &self.workspace);
        Some(command.map_err(Failure::Invalid).and_then(plan))
    }

    fn available(&self, mut names: Vec<String>) -> Vec<String> {
        self.extension.iter().for_each(|extension| extension.narrow(&mut names));
        names
    }

    /// Logs the decision and, if it allows, runs the tool. `approved` is the answer to
    /// [`Call::question`], or `None` if nobody gave one. No answer overrides a denial.
    pub fn run(&self, call: Call, approved: Option<bool>, controls: &Controls) -> Response {
        let approved = approved.filter(|_| call.question().is_some());
        let logged =
            self.log.as_ref().map(|log| log::append(&log.folder, &call.record(log, approved)));
        let tool = call.tool.clone();
        let reasons = || call.decision.to_string();
        let result = match (call.decision.outcome(), approved) {
            (Outcome::Deny, _) => Err(Failure::Refused(reasons())),
            (Outcome::Ask, None) => Err(Failure::Unanswered(reasons())),
            (Outcome::Ask, Some(false)) => {
                Err(Failure::Refused(format!("the user declined: {}", reasons())))
            }
            _ if controls.cancel.is_cancelled() => {
                Err(Failure::Failed("the call was cancelled".into()))
            }
            _ => self.perform(call, controls),
        };
        let response = Response { log_error: logged.and_then(Result::err), ..result.into() };
        self.hooks.iter().for_each(|hook| hook.after(&tool, &response));
        response
    }

    fn perform(&self, call: Call, controls: &Controls) -> Result<Output, Failure> {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner).entry(call.tool).or_default() +=
            1;
        let Plan { action, input } = call.plan;
        let context = Context { workspace: &self.workspace, controls, risk: call.decision.risk };
        let work = || input.run(action.target(), &context);
        // A command gets a sandbox of its own.
        let is_file_tool = !matches!(action, Action::Run { .. });
        match is_file_tool.then(|| self.workspace.file_sandbox()).flatten() {
            Some(sandbox) => {
                sandbox.inside(|| Ok(work())).map_err(|cause| Failure::Failed(cause.to_string()))?.0
            }
            None => work(),
        }
    }
}

impl Call {
    /// What to ask a person first, if anything.
    pub fn question(&self) -> Option<Question<'_>> {
        (self.decision.outcome() == Outcome::Ask).then_some(Question(self))
    }

    /// Whether it is refused whatever anybody answers.
    pub fn is_denied(&self) -> bool {
        self.decision.outcome() == Outcome::Deny
    }

    /// What it would do.
    pub fn subject(&self) -> Subject<'_> {
        Subject::of(&self.plan.action, &self.decision.commands)
    }

    /// Why it is asked about or denied, each with the id of the check that says so.
    pub fn objections(&self) -> &[RuleRecord] {
        &self.decision.objections
    }

    /// Tightens the decision. `id` names the check in the log.
    pub fn object(&mut self, id: &str, objection: Objection) {
        self.decision.heed_host(id, objection);
    }

    fn record(&self, log: &Log, approved: Option<bool>) -> Record {
        let command = match &self.plan.action {
            Action::Run { command, .. } => mask_secrets(command),
            Action::Read(target) | Action::Append(target) | Action::Write(target) => {
                format!("{} {}", self.tool, target.text())
            }
        };
        Record {
            rules: self.decision.objections.clone(),
            risk: Some(self.decision.risk.to_string()),
            approved,
            tool: Some(self.tool.clone()),
            ..Record::new(&log.source, &log.project, command, self.decision.outcome())
        }
    }
}

impl fmt::Display for Question<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Call { tool, plan, decision } = self.0;
        match &plan.action {
            Action::Run { command, cwd, env } => {
                writeln!(formatter, "Run this command in {}?\n\n{command}\n", cwd.text())?;
                for (name, value) in env {
                    writeln!(
                        formatter,
                        "With {name}={}",
                        gatewright_rules::secrets::mask_value(name, value)
                    )?;
                }
            }
            Action::Read(target) | Action::Append(target) | Action::Write(target) => {
                writeln!(formatter, "Allow {tool} on {}?\n", target.real.display())?;
            }
        }
        write!(formatter, "Risk {}: {decision}", decision.risk)
    }
}
