//! The one path from a call to its result: plan, decide, ask, log, run.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use gatewright_exec::log::{self, Record};
use gatewright_exec::process::Cancel;
use gatewright_oversight::{Engine, Source};
use gatewright_rules::Outcome;
use serde_json::Value;

use crate::output::Output;
use crate::tools::{self, Action, Context, Plan};
use crate::workspace::Workspace;
use crate::{Extension, Failure, GuardOptions, Hook, Options, PreparedCall, Response, ToolSpec};
use crate::{authorize, fencing};

/// Authorizes and runs tool calls. Any number of threads may share one.
pub struct Executor {
    workspace: Workspace,
    engine: Engine,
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
    /// The project that each record names.
    pub project: PathBuf,
}

/// The caller's hold on a running call.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Controls {
    /// Set this to stop the call, with every process that it started.
    pub cancel: Cancel,
    /// Sends a command's output to this process's own streams, and not into the result.
    pub inherit_output: bool,
}

impl Executor {
    /// Resolves the options, and creates the agent's workspace if they ask for one. Their
    /// allow and block lists apply on top of the engine's own.
    pub fn with_engine(options: Options, engine: Engine) -> io::Result<Self> {
        let mut allowed = options.also_allowed.clone();
        allowed.push(options.allowed_commands.clone());
        Ok(Self {
            engine: engine.with_lists(allowed, options.blocked_commands.clone()),
            workspace: Workspace::new(options)?,
            log: None,
            extension: None,
            hooks: Vec::new(),
            usage: Mutex::default(),
        })
    }

    /// Like [`Self::with_engine`], with the guard alone.
    pub fn new(options: Options, guard: GuardOptions) -> io::Result<Self> {
        Self::with_engine(options, Engine::new(guard))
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
    pub fn prepare(&self, tool: &str, input: Value) -> Result<PreparedCall, Failure> {
        self.prepare_if_offered(tool, input)?.ok_or_else(|| {
            let names: Vec<String> = self.tools().into_iter().map(|known| known.name).collect();
            let names = names.join(", ");
            Failure::Invalid(format!("there is no tool {tool:?}; the tools are {names}"))
        })
    }

    /// Like [`Self::prepare`], with `None` for a tool that is not among [`Self::tools`].
    pub fn prepare_if_offered(
        &self,
        tool: &str,
        mut input: Value,
    ) -> Result<Option<PreparedCall>, Failure> {
        if self.hooks.is_empty() {
            return self.decide(tool, input);
        }
        let Some(mut call) = self.decide(tool, input.clone())? else { return Ok(None) };
        let mut objections = Vec::new();
        for hook in &self.hooks {
            if call.is_denied() {
                break;
            }
            let judged = input.clone();
            objections.extend(hook.before(tool, &mut input));
            if input != judged {
                let Some(changed) = self.decide(tool, input.clone())? else { return Ok(None) };
                call = changed;
            }
        }
        objections.into_iter().for_each(|objection| call.add(Source::PackageHook, objection));
        Ok(Some(call))
    }

    fn decide(&self, tool: &str, input: Value) -> Result<Option<PreparedCall>, Failure> {
        let Some(plan) = self.plan(tool, input).transpose()? else { return Ok(None) };
        let verdict = authorize::decide(tool, &plan.action, &self.engine, &self.workspace)?;
        Ok(Some(PreparedCall::new(tool, plan, verdict)))
    }

    /// `None` if no such tool is available.
    fn plan(&self, tool: &str, input: Value) -> Option<Result<Plan, Failure>> {
        if !self.available(vec![tool.to_owned()]).iter().any(|name| name == tool) {
            return None;
        }
        if let Some(built_in) = tools::find(tool) {
            return Some(built_in.plan(input, &self.workspace));
        }
        let command = self.extension.as_ref()?.command(tool, &input, self.workspace.shell())?;
        let plan = |command| tools::shell::plan_for_extension(command, &self.workspace);
        Some(command.map_err(Failure::Invalid).and_then(plan))
    }

    fn available(&self, mut names: Vec<String>) -> Vec<String> {
        if let Some(extension) = &self.extension {
            extension.narrow(&mut names);
        }
        names
    }

    /// Logs the decision and, if it allows, runs the tool. `approved` is the answer to
    /// [`PreparedCall::question`], or `None` if nobody gave one. No answer overrides a denial.
    pub fn run(&self, call: PreparedCall, approved: Option<bool>, controls: &Controls) -> Response {
        let approved = if call.question().is_some() { approved } else { None };
        let logged = self.log.as_ref().map(|log| {
            let project = log.project.display().to_string();
            let record = Record { project, ..call.verdict().record(&log.source, approved) };
            log::append(&log.folder, &record)
        });
        let tool = call.tool.clone();
        let reasons = || call.reasons();
        let result = match (call.verdict().outcome(), approved) {
            (Outcome::Deny, _) => Err(Failure::Refused(reasons())),
            (Outcome::Ask, None) => Err(Failure::Unanswered(reasons())),
            (Outcome::Ask, Some(false)) => {
                Err(Failure::Refused(format!("the user declined: {}", reasons())))
            }
            _ if controls.cancel.is_cancelled() => {
                Err(Failure::Failed("the call was cancelled".into()))
            }
            _ => {
                let earns = call.verdict().earns.clone();
                let result = self.perform(call, controls);
                if let Ok(Output::Command(ended)) = &result {
                    // The rule that misses the receipt says so, and the command's result stands.
                    self.engine.note_result(&earns, ended.success).ok();
                }
                result
            }
        };
        let response = Response { log_error: logged.and_then(Result::err), ..result.into() };
        self.hooks.iter().for_each(|hook| hook.after(&tool, &response));
        response
    }

    fn perform(&self, call: PreparedCall, controls: &Controls) -> Result<Output, Failure> {
        let risk = call.verdict().risk();
        let fencing = fencing::of(&call, &self.engine, &self.workspace);
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner).entry(call.tool).or_default() +=
            1;
        let Plan { action, input } = call.plan;
        let context =
            Context { fencing: fencing.as_ref(), workspace: &self.workspace, controls, risk };
        let work = || input.run(action.target(), &context);
        let sandbox = match action {
            // A command gets a sandbox of its own.
            Action::Run { .. } => None,
            _ => self.workspace.file_sandbox(),
        };
        match sandbox {
            Some(sandbox) => {
                sandbox.inside(|| Ok(work())).map_err(|cause| Failure::Failed(cause.to_string()))?.0
            }
            None => work(),
        }
    }
}
