//! What a session needs of whoever shows it.

use gatewright_executor::Response;
use gatewright_model::{ToolCall, Usage};
use serde_json::Value;

pub trait Front {
    fn show(&self, event: Event);
    /// `None` if there is nobody to ask.
    fn ask(&self, question: &str, input: &Value) -> Option<Answer>;
}

#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The next piece of the model's reply.
    Text(&'a str),
    Calling(&'a ToolCall),
    Called(&'a Response),
    /// What one prompt cost in all.
    Used(Usage),
    Notice(String),
}

/// A person's answer to a call that needs approval.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Allow(Span),
    Deny(Span),
    /// Other input, which is judged from the start.
    Instead(Value),
}

/// How long an answer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Once,
    Session,
    /// Always, in this project.
    Project,
    /// Always, in every project.
    User,
}
