//! Decides a host's hook call, and words the reply.

use std::path::{Path, PathBuf};

use gatewright_exec::log::Record;
use gatewright_guard::rule::Needs;
use gatewright_guard::{Action, Risk};
use gatewright_hosts::{Ending, HookCall, Host, InvalidCall, TurnEnd};
use gatewright_rules::Outcome;

use crate::approvals::{Approvals, Call};
use crate::receipts::Receipts;
use crate::{Engine, Finding, Request, Source, Verdict, settings};

/// The kinds of mark: where a call started, that a turn has begun, and that it was held up.
const CALL: &str = "call";
const TURN: &str = "turn";
const REMINDER: &str = "reminder";

/// What a hook makes of one call.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    /// As the host is told it: one that cannot ask is told to deny.
    pub outcome: Outcome,
    pub verdict: Verdict,
    /// Whether a rule waits for a command whose result this host will never report.
    waits_in_vain: bool,
    /// The call, if a person's approval is all that it lacks.
    approvable: Option<Call>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Call(#[from] InvalidCall),
    #[error(transparent)]
    Engine(#[from] crate::Error),
    #[error("no receipt was written: {0}")]
    Receipt(String),
}

/// `None` for a call that nothing could be said about. `home` is Gatewright's own folder.
pub fn answer(
    host: Host,
    call: &HookCall,
    home: &Path,
    extra_rules: &[PathBuf],
) -> Result<Option<Answer>, Error> {
    let cwd = absolute(call.cwd.as_deref())?;
    let request = request_of(host, call, &cwd)?;
    let mut verdict = load(host, &cwd, home, extra_rules)?.decide(&request)?;
    if request.actions.is_empty() && verdict.findings().is_empty() {
        return Ok(None);
    }
    let outcome = match verdict.outcome() {
        Outcome::Ask if !host.can_ask() => Outcome::Deny,
        outcome => outcome,
    };
    let (receipts, mut marked) = (Receipts::new(home), Ok(()));
    // By the time Claude Code reports the result, its `cwd` has followed the line's own `cd`.
    if let Some(id) = call.tool_use_id.as_ref().filter(|_| !verdict.earns.is_empty()) {
        marked = receipts.mark(CALL, id).set(&cwd.to_string_lossy());
    }
    let only_reads = |action: &Action| match action {
        Action::Run(..) => verdict.own_risk == Risk::Safe,
        action => matches!(action, Action::Read(_)),
    };
    let may_run = verdict.outcome() != Outcome::Deny;
    if verdict.awaits_finish && may_run && !request.actions.iter().all(only_reads) {
        let turn = receipts.mark(TURN, call.session_id.as_deref().unwrap_or_default());
        marked = marked.and_then(|()| if turn.time().is_some() { Ok(()) } else { turn.set("") });
    }
    verdict.notes.extend(marked.err().map(|error| error.to_string()));
    let waits = verdict.objections().any(|finding| finding.reason.contains(Needs::ADVICE));
    let approvable =
        (verdict.outcome() == Outcome::Ask).then(|| Call::new(host.name(), &request, &verdict));
    let waits_in_vain = waits && host.result_events().is_empty();
    Ok(Some(Answer { outcome, verdict, waits_in_vain, approvable }))
}

/// Writes the receipts that a finished call has earned. The error says why it could not.
pub fn note_result(
    host: Host,
    call: &HookCall,
    ending: Ending,
    home: &Path,
    extra_rules: &[PathBuf],
) -> Result<(), Error> {
    let started_in =
        call.tool_use_id.as_ref().and_then(|id| Receipts::new(home).mark(CALL, id).take());
    let cwd = absolute(started_in.as_deref().map(Path::new).or(call.cwd.as_deref()))?;
    let request = request_of(host, call, &cwd)?;
    if ending == Ending::Unknown || !matches!(request.actions[..], [Action::Run(..)]) {
        return Ok(());
    }
    let engine = load(host, &cwd, home, extra_rules)?;
    engine
        .note_result(&engine.earned_by(&request), ending == Ending::Passed)
        .map_err(Error::Receipt)
}

/// `None` if the agent has left nothing to do. It is sent back once at most: after that the
/// outcome is a warning, so that a command that will not pass cannot keep it going for ever.
pub fn finish(
    host: Host,
    end: &TurnEnd,
    home: &Path,
    extra_rules: &[PathBuf],
) -> Result<Option<Answer>, Error> {
    let (receipts, session) = (Receipts::new(home), end.session_id.as_deref().unwrap_or_default());
    let (turn, reminder) = (receipts.mark(TURN, session), receipts.mark(REMINDER, session));
    let Some(began) = turn.time() else { return Ok(None) };
    let was_reminded = reminder.take().is_some();
    let cwd = absolute(end.cwd.as_deref())?;
    let mut request = Request::by_agent(&cwd, Vec::new());
    request.ends_turn_begun = Some(began);
    let verdict = load(host, &cwd, home, extra_rules)?.decide(&request)?;

    let is_by_rule = |finding: &Finding| matches!(finding.source, Source::Rule { .. });
    let may_send_back = !was_reminded && end.stop_hook_active != Some(true);
    if may_send_back && verdict.objections().any(is_by_rule) && reminder.set("").is_ok() {
        return Ok(Some(Answer::at_the_end(Outcome::Deny, verdict)));
    }
    turn.take();
    receipts.sweep();
    Ok(verdict
        .findings()
        .iter()
        .any(is_by_rule)
        .then(|| Answer::at_the_end(Outcome::Warn, verdict)))
}

fn absolute(cwd: Option<&Path>) -> Result<PathBuf, crate::Error> {
    Ok(std::path::absolute(cwd.unwrap_or(Path::new(".")))?)
}

fn load(
    host: Host,
    cwd: &Path,
    home: &Path,
    extra_rules: &[PathBuf],
) -> Result<Engine, crate::Error> {
    let project = settings::project_root(host.starting_folder().as_deref().unwrap_or(cwd));
    Engine::load(home, &project, extra_rules)
}

fn request_of(host: Host, call: &HookCall, cwd: &Path) -> Result<Request, Error> {
    let mut request = Request::by_agent(call.directory(cwd), call.read(host)?);
    request.tool = Some(host.common_name(&call.tool_name));
    request.input = call.tool_input.clone();
    request.context.workplace = Some(cwd.to_owned());
    Ok(request)
}

impl Answer {
    fn at_the_end(outcome: Outcome, verdict: Verdict) -> Self {
        Self { outcome, verdict, waits_in_vain: false, approvable: None }
    }

    /// Lets the call through if a person has approved it, and otherwise keeps it for `approve` to
    /// show. `hook` tells this hook from others of ours that the host runs on the same call.
    pub fn with_approvals(mut self, home: &Path, hook: &str) -> Self {
        let Some(call) = &self.approvable else { return self };
        let approvals = Approvals::new(home);
        if approvals.spend(call, hook) {
            self.outcome = Outcome::Allow;
        } else if let Err(error) = approvals.note_refusal(call) {
            self.verdict.notes.push(error.to_string());
            self.approvable = None;
        }
        self
    }

    fn is_approved(&self) -> bool {
        self.approvable.is_some() && self.outcome == Outcome::Allow
    }

    pub fn record(&self) -> Record {
        match self.is_approved() {
            true => self.verdict.record("hook", Some(true)),
            false => Record { outcome: self.outcome, ..self.verdict.record("hook", None) },
        }
    }

    /// The text that the user and the model read, if the call is stopped.
    pub fn objection(&self) -> Option<String> {
        if self.outcome.proceeds() {
            return None;
        }
        let Self { verdict, outcome, waits_in_vain, approvable } = self;
        let reasons = verdict.reasons().join("; ");
        // A wrong commit message breaks a rule, and is no risk.
        let mut text = match verdict.objections().all(is_about_conduct) {
            true => format!("Gatewright: {reasons}."),
            false => format!("Gatewright rates this {} risk: {reasons}.", verdict.risk()),
        };
        if let Some(safer) = &verdict.safer {
            text.push_str(&format!(" Safer: `{safer}`."));
        }
        if *waits_in_vain {
            text.push_str(
                " This host does not report results, so run it all as one line, joined by `&&`.",
            );
        }
        if *outcome != verdict.outcome() && verdict.tool.is_some() {
            text.push_str(" It needs a person's approval, so ask the user to do it");
            text.extend(approvable.iter().map(|call| {
                let id = call.id();
                format!(", or to run `gatewright approve {id}` in their own terminal. Then make the same call again")
            }));
            text.push('.');
        }
        Some(text)
    }

    /// What the rules about agents have against a call that goes ahead.
    pub fn warning(&self) -> Option<String> {
        let own = self.verdict.findings().iter().filter(|finding| is_about_conduct(finding));
        let reasons: Vec<&str> = own.map(|finding| finding.reason.as_str()).collect();
        let text = || {
            [format!("Gatewright warns: {}.", reasons.join("; "))].into_iter().chain(self.notice())
        };
        (self.outcome.proceeds() && !self.is_approved() && !reasons.is_empty())
            .then(|| text().collect::<Vec<_>>().join(" "))
    }

    /// What the user should know, whether the call is stopped or not.
    pub fn notice(&self) -> Option<String> {
        let notes = &self.verdict.notes;
        (!notes.is_empty()).then(|| format!("Gatewright: {}.", notes.join("; ")))
    }
}

fn is_about_conduct(finding: &Finding) -> bool {
    matches!(finding.source, Source::Rule { .. }) && finding.result.is_none()
}
