//! What the judge saw, step by step, and its verdict.

use serde::Serialize;

/// Emitted as the judge goes.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Note { message: String },
    Step(Step),
}

/// One run of the real CLI.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub kind: StepKind,
    /// What the step sets out to show.
    pub title: String,
    pub command: String,
    pub exit_code: i32,
    pub seconds: f64,
    /// The CLI's own words: its standard error, then its standard output.
    pub output: String,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Add,
    List,
    Info,
    Help,
    Run,
    Example,
    Bypass,
    Refusal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Accepted,
    Rejected,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub verdict: Verdict,
    /// Why it was rejected.
    pub reasons: Vec<String>,
    /// The extension's name, once the CLI has taken it.
    pub extension: Option<String>,
    /// The commands that it overrides or adds.
    pub commands: Vec<String>,
    pub cli_version: String,
    /// Whether the system really cut the network.
    pub offline: bool,
    pub steps: Vec<Step>,
}

impl Report {
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}
