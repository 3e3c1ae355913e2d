//! `shell_execute`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use gatewright_exec::process::{self, Ending, Finished, Limits};
use gatewright_exec::sandbox::Confinement;
use gatewright_guard::Risk;
use gatewright_oversight::FenceReport;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Context, Plan, Work};
use crate::output::Output;
use crate::workspace::{Target, Workspace};
use crate::{Failure, SKIP_WARNING, Shell};

const DEFAULT_TIMEOUT: u64 = 60_000;
const EXTENSION_TIMEOUT: u64 = 120_000;
// The codes that timeout(1) and an interrupted shell give.
const TIMED_OUT: i32 = 124;
const CANCELLED: i32 = 130;

/// Runs a shell command and returns its exit code and output. Standard input is closed, and each
/// call starts a new shell. Dangerous commands are refused or need the user's approval. Very long
/// output keeps its start and its end.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// The command line.
    command: String,
    /// The folder to run in.
    cwd: Option<String>,
    /// More environment variables.
    env: Option<BTreeMap<String, String>>,
    // No default in the schema: hosts would fill it in over the configured one.
    /// Milliseconds until the command and all that it started are ended.
    timeout: Option<u64>,
}

/// The output of `shell_execute`.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CommandOutput {
    /// The command as it was given.
    pub command: String,
    /// 124 after a timeout, 130 after a cancellation, 128 plus the number of a fatal signal.
    pub exit_code: i32,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// Milliseconds.
    pub duration: u128,
    /// Whether it exited with 0.
    pub success: bool,
    /// The folder that it ran in.
    pub cwd: String,
    /// The shell that ran it.
    pub shell: Shell,
    /// Whether it was stopped at its time limit.
    pub timed_out: bool,
    /// Whether the caller stopped it.
    pub cancelled: bool,
    /// Whether the middle of a stream was left out.
    pub truncated: bool,
    /// How the guard rated it.
    pub risk: Risk,
    /// What the sandbox held it to.
    pub confinement: Confinement,
    /// Which of the policy's path rules the kernel held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fences: Option<FenceReport>,
    /// Present if security checks are off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<&'static str>,
}

impl CommandOutput {
    pub(crate) fn failure(&self) -> Option<Failure> {
        let ended = |how| {
            format!("the command {how} after {} ms; its process tree was ended", self.duration)
        };
        Some(Failure::Failed(match self {
            Self { success: true, .. } => return None,
            Self { timed_out: true, .. } => ended("timed out"),
            Self { cancelled: true, .. } => ended("was cancelled"),
            Self { stderr, .. } if !stderr.is_empty() => stderr.clone(),
            Self { exit_code, .. } => format!("the command exited with code {exit_code}"),
        }))
    }
}

pub fn plan_for_extension(command: String, workspace: &Workspace) -> Result<Plan, Failure> {
    let timeout = workspace.options.timeout.or(Some(EXTENSION_TIMEOUT));
    let input = Input { command, cwd: None, env: None, timeout };
    Ok(Plan { action: input.action(workspace)?, input: Box::new(input) })
}

impl Work for Input {
    fn action(&self, workspace: &Workspace) -> Result<Action, Failure> {
        if self.command.trim().is_empty() || self.command.contains('\0') {
            return Err(Failure::Invalid("command: it is empty or holds a NUL character".into()));
        }
        let env = self.env.clone().unwrap_or_default();
        if let Some(name) = env.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
            return Err(Failure::Invalid(format!("env: {name:?} is not a variable's name")));
        }
        let cwd =
            workspace.target(self.cwd.as_deref().filter(|cwd| !cwd.is_empty()).unwrap_or("."))?;
        Ok(Action::Run { command: self.command.clone(), cwd, env })
    }

    fn run(self: Box<Self>, cwd: &Target, context: &Context) -> Result<Output, Failure> {
        let Context { fencing, workspace, risk, .. } = *context;
        if !cwd.real.is_dir() {
            return Err(Failure::Failed(format!(
                "the working directory {} does not exist",
                cwd.text()
            )));
        }
        let mut command = invocation(workspace.shell(), &self.command);
        let finished = self.execute(&mut command, &cwd.real, context).map_err(|cause| {
            Failure::Failed(format!("cannot run {}: {cause}", command.get_program().display()))
        })?;
        Ok(Output::Command(CommandOutput {
            command: self.command,
            exit_code: match finished.ending {
                Ending::Exited => finished.code,
                Ending::TimedOut => TIMED_OUT,
                Ending::Cancelled => CANCELLED,
            },
            success: finished.success(),
            truncated: finished.stdout.omitted + finished.stderr.omitted > 0,
            stdout: finished.stdout.text,
            stderr: finished.stderr.text,
            duration: finished.duration.as_millis(),
            cwd: cwd.text(),
            shell: workspace.shell(),
            timed_out: finished.ending == Ending::TimedOut,
            cancelled: finished.ending == Ending::Cancelled,
            risk,
            confinement: finished.confinement,
            fences: fencing.map(|fencing| fencing.report.clone()),
            warning: workspace.options.dangerously_skip_security_checks.then_some(SKIP_WARNING),
        }))
    }
}

impl Input {
    /// Runs the shell in its sandbox and behind its fences.
    fn execute(
        &self,
        command: &mut Command,
        cwd: &Path,
        context: &Context,
    ) -> io::Result<Finished> {
        let Context { fencing, workspace, controls, .. } = *context;
        let mut sandbox = workspace.equip(command, cwd)?;
        command.current_dir(cwd).envs(self.env.iter().flatten());
        if let Some(sandbox) = sandbox.as_mut()
            && controls.inherit_output
        {
            // Lets `> /dev/stderr` reopen the terminal or file that the command was handed.
            let streams = ["/dev/stdout", "/dev/stderr"].into_iter();
            sandbox.write.extend(streams.filter_map(|stream| fs::canonicalize(stream).ok()));
        }
        let enclosed = match fencing.filter(|fencing| !fencing.fences.is_empty()) {
            Some(fencing) => Some(fencing.fences.enclose(command, sandbox.take().as_ref())?),
            None => None,
        };
        let timeouts = [self.timeout, workspace.options.timeout];
        let timeout = timeouts.into_iter().flatten().find(|&limit| limit > 0);
        let limits = Limits {
            as_a_person: false,
            timeout: Duration::from_millis(timeout.unwrap_or(DEFAULT_TIMEOUT)),
            max_output: workspace.max_output(),
            cancel: controls.cancel.clone(),
            sandbox,
            inherit_output: controls.inherit_output,
            keep_background: true,
        };
        let finished = process::run(command, &limits)?;
        Ok(Finished { confinement: enclosed.unwrap_or(finished.confinement), ..finished })
    }
}

fn invocation(shell: Shell, script: &str) -> Command {
    let powershell = if cfg!(windows) { "powershell" } else { "pwsh" };
    let (program, flags): (_, &[_]) = match shell {
        Shell::Auto | Shell::Bash => ("bash", &["-c", "--"]),
        Shell::Sh => ("sh", &["-c", "--"]),
        Shell::Zsh => ("zsh", &["-c", "--"]),
        Shell::PowerShell => (powershell, &["-NoProfile", "-NonInteractive", "-Command"]),
        Shell::Cmd => ("cmd", &["/D", "/S", "/C"]),
    };
    // Looked up here, so that a call's own PATH cannot put another program in the shell's place.
    let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
    command.args(flags);
    #[cfg(windows)]
    if shell == Shell::Cmd {
        // cmd does not undo the quoting that other programs expect.
        std::os::windows::process::CommandExt::raw_arg(&mut command, format!("\"{script}\""));
        return command;
    }
    command.arg(script);
    command
}
