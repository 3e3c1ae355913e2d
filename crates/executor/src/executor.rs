//! The one path from a call to its result: plan, decide, ask, log, run.

use std::path::PathBuf;
use std::{fmt, io};

use gatewright_exec::log::{self, Record};
use gatewright_exec::process::Cancel;
use gatewright_guard::{Guard, mask_secrets};
use gatewright_rules::Outcome;
use serde_json::Value;

use crate::authorize::{self, Decision};
use crate::output::Output;
use crate::tools::{self, Action, Context, Plan};
use crate::workspace::Workspace;
use crate::{Failure, GuardOptions, Options, Response, ToolSpec};

/// Authorizes and runs tool calls. Any number of threads may share one.
pub struct Executor {
    workspace: Workspace,
    guard: Guard,
    log: Option<Log>,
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
    tool: &'static str,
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
        Ok(Self { workspace: Workspace::new(options)?, guard, log: None })
    }

    /// Records every decision.
    pub fn with_log(self, log: Log) -> Self {
        Self { log: Some(log), ..self }
    }

    /// The tools that can be called.
    pub fn tools(&self) -> Vec<ToolSpec> {
        tools::ALL.iter().map(tools::Tool::spec).collect()
    }

    /// Prepares and runs a call. One that needs approval is refused.
    pub fn call(&self, tool: &str, input: Value) -> Response {
        match self.prepare(tool, input) {
            Ok(call) => self.run(call, None, &Controls::default()),
            Err(failure) => Err(failure).into(),
        }
    }

    /// Checks the input and decides. Nothing runs, and nothing is logged yet.
    pub fn prepare(&self, tool: &str, input: Value) -> Result<Call, Failure> {
        let Some(found) = tools::ALL.iter().find(|known| known.name == tool) else {
            let names = tools::ALL.map(|known| known.name).join(", ");
            return Err(Failure::Invalid(format!(
                "there is no tool {tool:?}; the tools are {names}"
            )));
        };
        let plan = found.plan(input, &self.workspace)?;
        let decision = authorize::decide(&plan.action, &self.guard, &self.workspace);
        Ok(Call { tool: found.name, plan, decision })
    }

    /// Logs the decision and, if it allows, runs the tool. `approved` is the answer to
    /// [`Call::question`], or `None` if nobody gave one. No answer overrides a denial.
    pub fn run(&self, call: Call, approved: Option<bool>, controls: &Controls) -> Response {
        let approved = approved.filter(|_| call.question().is_some());
        let logged =
            self.log.as_ref().map(|log| log::append(&log.folder, &call.record(log, approved)));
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
        Response { log_error: logged.and_then(Result::err), ..result.into() }
    }

    fn perform(&self, call: Call, controls: &Controls) -> Result<Output, Failure> {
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

    fn record(&self, log: &Log, approved: Option<bool>) -> Record {
        let command = match &self.plan.action {
            Action::Run { command, .. } => mask_secrets(command),
            Action::Read(target) | Action::Write(target) => {
                format!("{} {}", self.tool, target.text())
            }
        };
        Record {
            rules: self.decision.objections.clone(),
            risk: Some(self.decision.risk.to_string()),
            approved,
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
            Action::Read(target) | Action::Write(target) => {
                writeln!(formatter, "Allow {tool} on {}?\n", target.real.display())?;
            }
        }
        write!(formatter, "Risk {}: {decision}", decision.risk)
    }
}
