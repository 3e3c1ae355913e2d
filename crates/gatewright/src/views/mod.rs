//! How results are shown, where more than one command shows them.

pub mod ci;
#[cfg(feature = "full")]
pub mod compiled;
pub mod decision;
#[cfg(feature = "full")]
pub mod drafted;
#[cfg(feature = "full")]
pub mod hosts;
#[cfg(feature = "full")]
pub mod progress;
pub mod transcript;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::exit::{self, Exit};
use crate::output;

/// The form of a command's standard output.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    /// One JSON document
    Json,
    /// NDJSON, a line as each thing happens
    Events,
    /// JUnit XML
    Junit,
    /// Text, with GitHub Actions annotations
    Github,
}

impl Format {
    /// `--json` and `--events` are short for a `--format`.
    pub fn or_flags(self, json: bool, events: bool) -> Self {
        match (json, events) {
            (_, true) => Self::Events,
            (true, _) => Self::Json,
            _ => self,
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Github)
    }

    /// Prints one event of a stream, if that is the format.
    pub fn event(self, kind: &str, fields: &impl Serialize) {
        if self == Self::Events {
            output::json_line(&event(kind, fields));
        }
    }

    /// Gives a failure the same form as a result, so that a reader never meets anything else.
    pub fn conclude(self, result: Result<Exit>) -> Result<Exit> {
        let error = match result {
            Err(error) if self != Self::Text => error,
            other => return other,
        };
        self.event("done", &failure(&error));
        ci::print(self, &[ci::Check::failed("gatewright", "run", format!("{error:#}"))]);
        Ok(exit::report(&error, self == Self::Json))
    }
}

/// One event of a stream: its type, then `fields`.
pub fn event(kind: &str, fields: &impl Serialize) -> Value {
    let mut event = json!({"type": kind});
    if let (Some(event), Value::Object(fields)) = (event.as_object_mut(), json!(fields)) {
        event.extend(fields);
    }
    event
}

/// The fields of the `done` event that ends a stream in an error.
pub fn failure(error: &anyhow::Error) -> Value {
    json!({"verdict": "ERROR", "error": format!("{error:#}"), "exit_code": exit::of(error).0})
}
