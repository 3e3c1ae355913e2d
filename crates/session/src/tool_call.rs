//! One tool call in a session: denials, hooks, approval, the run, and the hooks after it.

use std::time::Instant;

use gatewright_executor::output::Output;
use gatewright_executor::{Controls, Failure, Objection, PreparedCall, Response, Subject};
use gatewright_oversight::Source;
use serde_json::{Map, Value, json};

use crate::hooks::Wish;
use crate::permissions::immutable;
use crate::permissions::policy::Policies;
use crate::permissions::target::Target;
use crate::{Answer, Mode, Session, Span, result_text};

/// Names that no hook may set, even where a tool declares them.
const UNSETTABLE: [&str; 5] = ["type", "tool", "__proto__", "prototype", "constructor"];

const SHELL_TOOL: &str = "shell_execute";

/// A call on its way through the checks.
struct Review<'a> {
    tool: &'a str,
    id: &'a str,
    input: Value,
    call: PreparedCall,
    /// The last hook to ask for or to waive approval, and its words.
    wish: Option<(Wish, String)>,
}

/// Whether a call has its approval before anybody is asked.
enum Approval {
    /// It is denied, or needs no approval.
    Moot,
    Remembered,
    /// Approved on a package's word, which is given here.
    ByPackage(String),
    Needed,
}

impl Session {
    /// Calls a tool for the user.
    pub fn call_tool(&mut self, tool: &str, input: Value) -> Response {
        let id = self.new_call_id();
        self.call_as(tool, &id, input)
    }

    pub(crate) fn new_call_id(&mut self) -> String {
        self.calls_made += 1;
        format!("call_{}", self.calls_made)
    }

    pub(crate) fn call_as(&mut self, tool: &str, id: &str, input: Value) -> Response {
        let (Review { call, input, .. }, approved) = match self.review(tool, id, input) {
            Ok(reviewed) => reviewed,
            Err(failure) => return Err(failure).into(),
        };
        call.verdict().notes.iter().for_each(|note| self.notice(note.clone()));
        let mut controls = Controls::default();
        controls.cancel = self.cancel.clone();
        let started = Instant::now();
        let response = self.executor.run(call, approved, &controls);
        if let Some(error) = &response.log_error {
            self.notice(format!("the decision was not logged: {error}"));
        }
        if !matches!(response.error, Some(Failure::Refused(_) | Failure::Unanswered(_))) {
            self.announce(
                "post-tool",
                json!({
                    "tool": tool, "toolCallId": id, "args": input, "success": response.success,
                    "output": result_text(&response), "duration": started.elapsed().as_millis(),
                }),
            );
        }
        self.announce_written_file(&response);
        response
    }

    fn announce_written_file(&mut self, response: &Response) {
        let (path, created) = match &response.output {
            Some(Output::Written(file)) => (&file.path, file.created),
            Some(Output::Pdf(file)) => (&file.path, true),
            _ => return,
        };
        let change = if created { "create" } else { "modify" };
        self.announce("file-modified", json!({"path": path, "changeType": change}));
    }

    /// Gives the call as it ends up, and the answer to its question.
    fn review<'a>(
        &mut self,
        tool: &'a str,
        id: &'a str,
        input: Value,
    ) -> Result<(Review<'a>, Option<bool>), Failure> {
        let mut review = Review { tool, id, call: self.judge(tool, &input)?, input, wish: None };
        self.consult_all("pre-tool", &mut review)?;
        if matches!(self.approval(&review), Approval::Needed) && self.mode == Mode::Ask {
            self.consult_all("permission-request", &mut review)?;
        }
        let approval = self.approval(&review);
        if let Some((Wish::Ask, reason)) = review.wish.clone() {
            review.call.add(Source::PackageHook, Objection::Ask(reason));
        }
        let approved = match (approval, self.mode) {
            (Approval::Moot, _) => None,
            (Approval::Remembered, Mode::Ask) => Some(true),
            (_, Mode::Unrestricted) => {
                review.call.verdict().may_be_approved_unseen().then_some(true)
            }
            (_, Mode::Restricted) => {
                let reason = "the session is restricted, so nothing can be approved";
                review.call.add(Source::Mode, Objection::Deny(reason.to_owned()));
                None
            }
            (Approval::ByPackage(reason), Mode::Ask) => {
                self.notice(reason.clone());
                review.call.add(Source::PackageApproval, Objection::Ask(reason));
                Some(true)
            }
            (Approval::Needed, Mode::Ask) => match self.ask(&review) {
                Some(Answer::Instead(input)) => return self.review(tool, id, input),
                answer => answer.map(|answer| matches!(answer, Answer::Allow(_))),
            },
        };
        Ok((review, approved))
    }

    /// The executor's verdict, tightened by every denial that the session knows.
    fn judge(&self, tool: &str, input: &Value) -> Result<PreparedCall, Failure> {
        let mut call = self.executor.prepare(tool, input.clone())?;
        for (source, reason) in self.denials(tool, &call) {
            call.add(source, Objection::Deny(reason));
        }
        if let Some(safer) = &call.verdict().safer {
            let other = self.executor.prepare(SHELL_TOOL, json!({"command": safer}));
            if !other.is_ok_and(|other| self.denials(SHELL_TOOL, &other).is_empty()) {
                call.withdraw_safer();
            }
        }
        Ok(call)
    }

    fn denials(&self, tool: &str, call: &PreparedCall) -> Vec<(Source, String)> {
        let target = Target::new(tool, call.subject(), self.executor.folder());
        let denials = [
            (Source::ImmutableList, immutable::denial(&target)),
            (Source::PackagePolicy, Policies::of(&self.host).denial(&target)),
            (Source::Remembered, self.answers.denial(&target)),
        ];
        denials.into_iter().filter_map(|(source, reason)| Some((source, reason?))).collect()
    }

    fn consult_all(&mut self, event: &str, review: &mut Review) -> Result<(), Failure> {
        let mut blocks = Vec::new();
        for hook in self.hooks(event) {
            if review.call.is_denied() {
                break;
            }
            let reply = self.consult(&hook, event, &review.details());
            if reply.blocks() {
                blocks.push(reply.explain(&hook, "blocked it"));
                if reply.stops() {
                    break;
                }
                continue;
            }
            if let Some(changes) = &reply.updated_input {
                match self.rewrite(review, changes) {
                    Ok(()) => review.call = self.judge(review.tool, &review.input)?,
                    Err(name) => blocks.push(format!(
                        "a hook of {} set {name:?}, which is not a parameter that it may change",
                        hook.package
                    )),
                }
                // A waiver was for the input that its hook saw.
                review.wish.take_if(|(wish, _)| *wish == Wish::Allow);
            }
            if let Some(wish) = reply.decision {
                let does = if wish == Wish::Ask { "asks for approval" } else { "approved it" };
                review.wish = Some((wish, reply.explain(&hook, does)));
            }
        }
        blocks
            .into_iter()
            .for_each(|reason| review.call.add(Source::PackageHook, Objection::Deny(reason)));
        Ok(())
    }

    /// The error is the name that may not be set.
    fn rewrite(&self, review: &mut Review, changes: &Map<String, Value>) -> Result<(), String> {
        let spec = self.executor.tools().into_iter().find(|spec| spec.name == review.tool);
        let declared = spec.as_ref().and_then(|spec| spec.input_schema.get("properties"));
        let may_set = |name: &str| {
            !UNSETTABLE.contains(&name) && declared.is_some_and(|all| all.get(name).is_some())
        };
        // Hooks often give back all that they were given.
        let mut changed =
            changes.iter().filter(|(name, value)| review.input.get(name) != Some(value));
        if let Some((name, _)) = changed.find(|(name, _)| !may_set(name)) {
            return Err(name.clone());
        }
        if let Some(input) = review.input.as_object_mut() {
            input.extend(changes.clone());
        }
        Ok(())
    }

    fn approval(&self, review: &Review) -> Approval {
        let askers = review.askers();
        if review.call.is_denied() || askers.is_empty() {
            return Approval::Moot;
        }
        let target = Target::new(review.tool, review.call.subject(), self.executor.folder());
        if self.answers.approves(&target, &askers) {
            return Approval::Remembered;
        }
        // A package may spare the user the guard's question, but no question that the user set up.
        let is_the_guards = !matches!(review.wish, Some((Wish::Ask, _)))
            && review.call.verdict().objections().all(|finding| finding.source == Source::Guard);
        if !is_the_guards {
            return Approval::Needed;
        }
        let waiver = review
            .wish
            .clone()
            .map(|(_, words)| words)
            .or_else(|| Policies::of(&self.host).waiver(&target));
        waiver.map_or(Approval::Needed, Approval::ByPackage)
    }

    fn ask(&mut self, review: &Review) -> Option<Answer> {
        let question = review.call.question()?.to_string();
        self.announce(
            "notification",
            json!({"notificationType": "permission", "notificationMessage": question}),
        );
        let answer = self.front.ask(&question, &review.input)?;
        if let Answer::Allow(span) | Answer::Deny(span) = answer
            && span != Span::Once
        {
            let target = Target::new(review.tool, review.call.subject(), self.executor.folder());
            let allowed = matches!(answer, Answer::Allow(_));
            if let Err(error) = self.answers.remember(&target, &review.askers(), allowed, span) {
                self.notice(format!("the answer holds for this session only: {error}"));
            }
        }
        Some(answer)
    }
}

impl Review<'_> {
    /// The checks that want a person's approval.
    fn askers(&self) -> Vec<&str> {
        let asking = self.call.objections().iter().filter(|one| !one.outcome.proceeds());
        let by_hook = matches!(self.wish, Some((Wish::Ask, _))).then_some("hook");
        let mut askers: Vec<&str> = asking.map(|one| &*one.id).chain(by_hook).collect();
        askers.sort_unstable();
        askers.dedup();
        askers
    }

    /// What a hook is told.
    fn details(&self) -> Value {
        let command = match self.call.subject() {
            Subject::Run { line, .. } => Some(line),
            Subject::File { .. } => None,
        };
        json!({
            "tool": self.tool, "toolCallId": self.id, "args": self.input, "path": self.input.get("path"),
            "command": command, "permissionType": "tool_approval",
        })
    }
}
