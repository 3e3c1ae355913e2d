//! What a host can add to an executor: more tools, and hooks around every call.

use serde_json::Value;

use crate::{Response, Shell, ToolSpec};

/// Tools that are shell commands. Each is judged and run as `shell_execute` would be, and none
/// can take the name of a built-in tool.
pub trait Extension: Send + Sync {
    /// The tools that it offers now.
    fn tools(&self) -> Vec<ToolSpec>;

    /// The command for a call, or what is wrong with its input. `None` if there is no such tool.
    fn command(&self, name: &str, input: &Value, shell: Shell) -> Option<Result<String, String>>;

    /// Takes out the tools that are not available now, built-in ones included.
    fn narrow(&self, _names: &mut Vec<String>) {}
}

/// Sees every call under its tool's own name.
pub trait Hook: Send + Sync {
    /// Runs for a call that is not denied, before anybody is asked. Input that it changes is
    /// checked and judged again.
    fn before(&self, _tool: &str, _input: &mut Value) -> Option<Objection> {
        None
    }

    /// Runs when a decided call has ended, whether or not it was allowed.
    fn after(&self, _tool: &str, _response: &Response) {}
}

/// A hook's answer, with its reason. A hook can only tighten a decision.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Objection {
    /// A person must approve the call.
    Ask(String),
    /// The call must not run.
    Deny(String),
}
