//! The events that a host sends to a hook: before a tool, after it, and at the end of a turn.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{HookCall, Host};

pub enum Event {
    Before(HookCall),
    After(HookCall, Ending),
    Finish(TurnEnd),
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Passed,
    Failed,
    /// It is still running, or the host does not say.
    Unknown,
}

#[derive(Deserialize)]
pub struct TurnEnd {
    pub session_id: Option<String>,
    pub cwd: Option<PathBuf>,
    /// Whether the agent is only still going because a hook held it up.
    pub stop_hook_active: Option<bool>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidEvent {
    #[error("standard input is not a hook call in JSON: {0}")]
    Malformed(#[from] serde_json::Error),
    /// One host ignores another's answer, and would run the command.
    #[error("--host {} answers {}, not {event}", host.name(), host.event())]
    Foreign { host: Host, event: String },
}

impl Host {
    /// The event before a tool.
    pub fn event(self) -> &'static str {
        self.description().protocol.before
    }

    /// The events that tell how a command ended.
    pub fn result_events(self) -> &'static [&'static str] {
        self.description().protocol.results
    }

    /// The event at the end of a turn.
    pub fn finish_event(self) -> Option<&'static str> {
        self.description().protocol.finish
    }

    /// Whether a call waits for the answer to this input, so that a fault must refuse it. At any
    /// other event a refusal would only keep the agent from ending its turn.
    pub fn awaits_permission(self, input: &Value) -> bool {
        name_of(&self.translated(input)).is_none_or(|name| {
            Some(name) != self.finish_event() && !self.result_events().contains(&name)
        })
    }

    pub fn read_event(self, input: &Value) -> Result<Event, InvalidEvent> {
        let input = &self.translated(input);
        Ok(match name_of(input).unwrap_or(self.event()) {
            name if name == self.event() => Event::Before(HookCall::deserialize(input)?),
            name if Some(name) == self.finish_event() => {
                Event::Finish(TurnEnd::deserialize(input)?)
            }
            name if self.result_events().contains(&name) => {
                Event::After(HookCall::deserialize(input)?, self.ending(name, input))
            }
            name => return Err(InvalidEvent::Foreign { host: self, event: name.to_owned() }),
        })
    }

    fn translated(self, input: &Value) -> Value {
        let mut input = input.clone();
        (self.description().protocol.translate)(&mut input);
        input
    }

    fn ending(self, event: &str, input: &Value) -> Ending {
        let has = |place: &str| {
            input
                .pointer(place)
                .is_some_and(|it| ![json!(null), json!(false), json!(0)].contains(it))
        };
        let unfinished = [
            "/is_interrupt",
            "/tool_input/run_in_background",
            "/tool_input/is_background",
            "/tool_response/backgroundTaskId",
            "/tool_response/interrupted",
        ];
        // Claude Code takes exit code 1 for success if the line's last command is one like `grep`.
        let failed = ["returnCodeInterpretation", "exit_code", "exitCode", "error"];
        let tool = input.get("tool_name").and_then(Value::as_str).unwrap_or_default();
        if unfinished.into_iter().any(has) || is_a_monitor(tool) {
            Ending::Unknown
        } else if event.ends_with("Failure")
            || failed.iter().any(|it| has(&format!("/tool_response/{it}")))
        {
            Ending::Failed
        } else {
            (self.description().protocol.ending)(input)
        }
    }
}

/// Such a tool starts a command and does not wait for it.
pub(crate) fn is_a_monitor(tool: &str) -> bool {
    tool.eq_ignore_ascii_case("monitor")
}

fn name_of(input: &Value) -> Option<&str> {
    input.get("hook_event_name")?.as_str()
}
