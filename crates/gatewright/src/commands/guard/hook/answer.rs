//! Answers one hook call.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gatewright_exec::log::{self, Record, RuleRecord};
use gatewright_guard::{Assessment, Guard, Shell, mask_secrets};
use gatewright_rules::Outcome;
use serde::Deserialize;
use serde_json::Value;

use super::Host;
use crate::commands::guard;
use crate::exit::Exit;
use crate::{output, settings};

const DEADLINE: Duration = Duration::from_secs(5);
const MAX_INPUT_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
struct Call {
    hook_event_name: Option<String>,
    tool_name: String,
    tool_input: Value,
    cwd: Option<PathBuf>,
}

pub fn run(host: Host) -> Exit {
    match within(DEADLINE, move || answer(host)) {
        Ok(objection) => {
            objection.iter().for_each(output::json_line);
            Exit::DONE
        }
        // Exit code 2 with a reason is the one refusal that every host honours.
        Err(error) => {
            let cause = output::printable(&mask_secrets(&format!("{error:#}")));
            note!("Gatewright refused the command because it could not check it: {cause}");
            Exit::FAULT
        }
    }
}

/// Turns a panic or a stall into an error, since either would let the command run.
fn within<T: Send + 'static>(
    deadline: Duration,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(work()).is_ok())?;
    match receiver.recv_timeout(deadline) {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => bail!("no decision within {deadline:?}"),
        Err(RecvTimeoutError::Disconnected) => bail!("the check crashed; please report this"),
    }
}

fn answer(host: Host) -> Result<Option<Value>> {
    let call = read_call(host)?;
    let shell = match call.tool_name.as_str() {
        "PowerShell" => Shell::PowerShell,
        "Bash" | "run_shell_command" if cfg!(windows) && host != Host::Claude => Shell::PowerShell,
        "Bash" | "run_shell_command" => Shell::Bash,
        _ => return Ok(None),
    };
    let field = |name| call.tool_input.get(name).and_then(Value::as_str);
    let command = field("command").context("the hook input has no text in tool_input.command")?;
    let cwd = std::path::absolute(call.cwd.as_deref().unwrap_or(Path::new(".")))?;
    let directory = cwd.join(field("dir_path").or(field("workdir")).unwrap_or("."));
    // Claude Code's `cwd` follows the agent's `cd`, which must not shed the project's settings.
    let started_in = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|_| host == Host::Claude);
    let project = settings::project_root(&started_in.map_or(cwd, PathBuf::from));

    let guard = Guard::new(guard::options(&project)?);
    let assessment = guard.assess(command, &guard::context(shell, directory)?);
    let outcome = match assessment.decision {
        Outcome::Ask if !host.can_ask() => Outcome::Deny,
        decision => decision,
    };
    if let Err(error) =
        log::append(&settings::home()?, &record(&project, command, &assessment, outcome))
    {
        note!("warning: the decision was not logged: {error}");
    }
    Ok((!outcome.proceeds()).then(|| host.objection(outcome, &explain(&assessment, outcome))))
}

fn read_call(host: Host) -> Result<Call> {
    let mut text = String::new();
    io::stdin()
        .take(MAX_INPUT_BYTES)
        .read_to_string(&mut text)
        .context("cannot read the hook input")?;
    let call: Call = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .context("standard input is not a hook call in JSON")?;
    // One host ignores another's answer, and would run the command.
    let event = call.hook_event_name.as_deref().unwrap_or(host.event());
    ensure!(event == host.event(), "--host {} answers {}, not {event}", host.name(), host.event());
    Ok(call)
}

fn record(project: &Path, command: &str, assessment: &Assessment, outcome: Outcome) -> Record {
    let mut record = Record::new("hook", project, mask_secrets(command), outcome);
    record.risk = Some(assessment.risk.to_string());
    if !outcome.proceeds() {
        let rule = |reason: &String| RuleRecord {
            id: "guard".to_owned(),
            outcome: assessment.decision,
            message: reason.clone(),
            ..RuleRecord::default()
        };
        record.rules = assessment.reasons.iter().map(rule).collect();
    }
    record
}

/// The text that the user and the model read.
fn explain(assessment: &Assessment, outcome: Outcome) -> String {
    let mut text = format!(
        "Gatewright rates this {} risk: {}.",
        assessment.risk,
        assessment.reasons.join("; ")
    );
    if let Some(safer) = &assessment.safer {
        text.push_str(&format!(" Safer: `{safer}`."));
    }
    if outcome != assessment.decision {
        text.push_str(" It needs a person's approval, so ask the user to run it.");
    }
    output::printable(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let result = within::<()>(Duration::from_secs(600), || panic!("a fault of ours"));
        assert!(result.unwrap_err().to_string().contains("crashed"));
    }
}
