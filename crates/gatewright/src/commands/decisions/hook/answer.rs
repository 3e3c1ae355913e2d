//! Answers one hook call.

use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use gatewright_exec::log;
use gatewright_guard::mask_secrets;
use gatewright_hosts::{Event, Host};
use gatewright_oversight::hook;
use gatewright_rules::Outcome;
use serde_json::Value;

use crate::exit::Exit;
use crate::{output, settings};

const DEADLINE: Duration = Duration::from_secs(5);
/// After a tool and at the end of a turn, giving up lets nothing through.
const LATER_DEADLINE: Duration = Duration::from_secs(20);
const MAX_INPUT_BYTES: u64 = 64 << 20;

pub fn run(named: Host, rules: Vec<PathBuf>) -> Exit {
    let watchdog = match watchdog(named) {
        Ok(watchdog) => watchdog,
        Err(error) => return give_up(named, true, &error.into()),
    };
    let input = caught(read_input);
    let host = input.as_ref().map_or(named, |input| named.sender(input));
    let awaits_permission = input.as_ref().map_or(true, |input| host.awaits_permission(input));
    if !awaits_permission {
        watchdog.send(NotAwaited).ok();
    }
    let reply = input.and_then(|input| caught(|| answer(named, host, &input, &rules)));
    match reply.and_then(send) {
        Ok(()) => Exit::DONE,
        Err(error) => give_up(host, awaits_permission, &error),
    }
}

fn give_up(host: Host, awaits_permission: bool, error: &anyhow::Error) -> Exit {
    let cause = output::printable(&mask_secrets(&format!("{error:#}")));
    if awaits_permission {
        let reason =
            format!("Gatewright refused the command because it could not check it: {cause}");
        if !host.heeds_exit_code() && send(Some(host.objection(Outcome::Deny, &reason))).is_ok() {
            return Exit::DONE;
        }
        note!("{reason}");
        return Exit::FAULT;
    }
    send(host.finish_reply(None, Some(&format!("Gatewright could not check this: {cause}")))).ok();
    Exit::DONE
}

/// A host takes silence for consent, so a reply that is lost is a fault.
fn send(reply: Option<Value>) -> Result<()> {
    let Some(reply) = reply else { return Ok(()) };
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{reply}").and_then(|()| stdout.flush()).context("cannot write the reply")
}

/// Tells the watchdog that no tool waits for this answer.
struct NotAwaited;

/// Ends the process if it stalls, which would let the command run. The work itself stays on the
/// main thread, whose memory is quicker to get.
fn watchdog(host: Host) -> io::Result<mpsc::Sender<NotAwaited>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        for (deadline, awaits_permission) in [(DEADLINE, true), (LATER_DEADLINE, false)] {
            if let Err(RecvTimeoutError::Timeout) = receiver.recv_timeout(deadline) {
                let error = anyhow!("no decision within {deadline:?}");
                std::process::exit(give_up(host, awaits_permission, &error).0.into());
            }
        }
    })?;
    Ok(sender)
}

/// Turns a panic into an error, since it would let the command run.
fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| bail!("the check crashed; please report this"))
}

/// `named` is the host that the hook was installed for, and `host` is the one that calls it.
fn answer(named: Host, host: Host, input: &Value, rules: &[PathBuf]) -> Result<Option<Value>> {
    let (event, home) = (host.read_event(input)?, settings::home()?);
    let answer = match &event {
        Event::Before(call) => {
            let answer = hook::answer(host, call, &home, rules)?;
            answer.map(|answer| answer.with_approvals(&home, &format!("{named:?} {rules:?}")))
        }
        Event::Finish(end) => hook::finish(host, end, &home, rules)?,
        Event::After(call, ending) => {
            hook::note_result(host, call, *ending, &home, rules).map(|()| None)?
        }
    };
    let Some(answer) = answer else {
        let is_awaited = matches!(event, Event::Before(_));
        return Ok(host.reply(Outcome::Allow, None, None).filter(|_| is_awaited));
    };
    if let Err(error) = log::append(&home, &answer.record()) {
        output::warn(&format!("the decision was not logged: {error}"));
    }
    let [objection, warning, notice] = [answer.objection(), answer.warning(), answer.notice()]
        .map(|text| text.as_deref().map(output::printable));
    Ok(match (event, warning) {
        (Event::Finish(_), warning) => host.finish_reply(objection.as_deref(), warning.as_deref()),
        (_, Some(warning)) => Some(host.warning(&warning)),
        (_, None) => host.reply(answer.outcome, objection.as_deref(), notice.as_deref()),
    })
}

fn read_input() -> Result<Value> {
    let mut text = String::new();
    io::stdin()
        .take(MAX_INPUT_BYTES)
        .read_to_string(&mut text)
        .context("cannot read the hook input")?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .context("standard input is not a hook call in JSON")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let result = caught::<()>(|| panic!("a fault of ours"));
        assert!(result.unwrap_err().to_string().contains("crashed"));
    }
}
