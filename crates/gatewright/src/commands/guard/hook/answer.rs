//! Answers one hook call.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gatewright_exec::log::{self, Record};
use gatewright_guard::{Assessment, Guard, Shell, mask_secrets};
use gatewright_hosts::Host;
use gatewright_hosts::call::{Action, Call};
use gatewright_rules::Outcome;
use serde_json::Value;

use crate::commands::guard;
use crate::exit::Exit;
use crate::{output, settings};

const DEADLINE: Duration = Duration::from_secs(5);
const MAX_INPUT_BYTES: u64 = 64 << 20;

pub fn run(host: Host, rules: Vec<PathBuf>) -> Exit {
    match within(DEADLINE, move || answer(host, &rules)) {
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

fn answer(host: Host, rules: &[PathBuf]) -> Result<Option<Value>> {
    let call = read_call(host)?;
    let actions = call.actions(host).map_err(anyhow::Error::msg)?;
    if actions.is_empty() {
        return Ok(None);
    }
    let cwd = std::path::absolute(call.cwd.as_deref().unwrap_or(Path::new(".")))?;
    let mut context = guard::context(Shell::Bash, call.directory(&cwd))?;
    context.workplace = Some(cwd.clone());
    // Claude Code's `cwd` follows the agent's `cd`, which must not shed the project's settings.
    let started_in = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|_| host == Host::Claude);
    let project = settings::project_root(&started_in.map_or(cwd, PathBuf::from));

    let guard = Guard::new(guard::settings::options_with(&project, rules)?);
    let assessed = actions.iter().map(|action| (action, action.assess(&guard, &context)));
    let Some((action, assessment)) = assessed.max_by_key(|(_, assessment)| assessment.risk) else {
        return Ok(None);
    };
    let outcome = match assessment.decision {
        Outcome::Ask if !host.can_ask() => Outcome::Deny,
        decision => decision,
    };
    if let Err(error) =
        log::append(&settings::home()?, &record(&project, &call, action, &assessment, outcome))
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

fn record(
    project: &Path,
    call: &Call,
    action: &Action,
    assessment: &Assessment,
    outcome: Outcome,
) -> Record {
    let command = match action {
        Action::Run(_, command) => mask_secrets(command),
        Action::File(_, path) => format!("{} {path}", call.tool_name),
        Action::Patch(_) => call.tool_name.clone(),
    };
    Record {
        risk: Some(assessment.risk.to_string()),
        rules: gatewright_executor::objections(assessment),
        ..Record::new("hook", project, command, outcome)
    }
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
        text.push_str(" It needs a person's approval, so ask the user to do it.");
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
