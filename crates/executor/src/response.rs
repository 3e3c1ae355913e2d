//! What a call gives back.

use std::io::{self, BufWriter, Write};

use gatewright_exec::files::FileError;
use serde::{Serialize, Serializer};

use crate::output::Output;

/// The result of a call. As JSON it is `{success, output?, error?}`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Response {
    /// Whether the call ran and ended well.
    pub success: bool,
    /// Present whenever the tool ran, as for a command that exits with an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Output>,
    /// Why it did not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    /// Why the decision is missing from the log, which does not stop the call.
    #[serde(skip)]
    pub log_error: Option<FileError>,
}

impl Response {
    /// Streams it as one line of JSON, since a listing or a command's output may be megabytes long.
    pub fn write_json(&self, to: &mut dyn Write) -> io::Result<()> {
        let mut buffered = BufWriter::with_capacity(64 << 10, to);
        serde_json::to_writer(&mut buffered, self)?;
        writeln!(buffered)?;
        buffered.flush()
    }
}

/// Why a call did not succeed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// No such tool, or input that does not fit it.
    #[error("Invalid call: {0}")]
    Invalid(String),
    /// Denied or declined. Nothing ran.
    #[error("Security violation: {0}")]
    Refused(String),
    /// The call needs approval, and nobody answered. Nothing ran.
    #[error("Security violation: approval is needed, and nobody gave it: {0}")]
    Unanswered(String),
    /// Allowed, but it went wrong.
    #[error("{0}")]
    Failed(String),
}

impl Serialize for Failure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<Result<Output, Failure>> for Response {
    fn from(result: Result<Output, Failure>) -> Self {
        let (error, output) = match result {
            Ok(Output::Command(command)) => (command.failure(), Some(Output::Command(command))),
            Ok(output) => (None, Some(output)),
            Err(failure) => (Some(failure), None),
        };
        Self { success: error.is_none(), output, error, log_error: None }
    }
}
