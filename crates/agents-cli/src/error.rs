//! Why work with agents-cli could not go on.

use std::io;

use gatewright_exec::files::FileError;
use gatewright_rules::{InvalidRules, yaml};

use crate::install::JUDGE_VERSION;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0}, and only the real CLI can give a verdict. Install it with\n\n    \
         pip install google-agents-cli=={JUDGE_VERSION}\n\n\
         or pass --install-judge, or set AGENTS_CLI_BIN to its path."
    )]
    Missing(String),
    /// Something that the user wrote or asked for cannot be done.
    #[error("{0}")]
    Refused(String),
    /// Something is wrong with the machine or with the CLI's installation.
    #[error("{0}")]
    Fault(String),
    #[error("the run was cancelled")]
    Cancelled,
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    /// For `map_err`: says what could not be done.
    pub(crate) fn doing(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Fault(format!("cannot {}: {cause}", action.into()))
    }
}

impl From<InvalidRules> for Error {
    fn from(invalid: InvalidRules) -> Self {
        Self::Refused(invalid.to_string())
    }
}

impl From<yaml::WriteError> for Error {
    fn from(error: yaml::WriteError) -> Self {
        Self::Fault(format!("cannot write YAML: {error}"))
    }
}
