//! Why a change was not made.

use std::path::PathBuf;

use gatewright_exec::files::FileError;

use crate::{Problem, Scope};

/// Why a change was not made. The store is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the package is not valid:{}", .0.iter().map(|problem| format!("\n{problem}")).collect::<String>())]
    Invalid(Vec<Problem>),
    #[error(
        "{0} has runtime code, which is not sandboxed and can do all that you can; read it, then install with --trust"
    )]
    NeedsTrust(String),
    #[error("{0} is already installed with different content; add --replace to replace it")]
    NeedsReplace(String),
    #[error("{id} is not installed in the {scope} scope{}", elsewhere.map(|other| format!("; add --scope {other}")).unwrap_or_default())]
    NotInstalled { id: String, scope: Scope, elsewhere: Option<Scope> },
    /// The path that was given cannot be used in this way.
    #[error("{}: {reason}", path.display())]
    Unusable { path: PathBuf, reason: String },
    #[error("another gatewright has been changing {} for a minute; try again when it is done", .0.display())]
    Busy(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    /// Whether the machine is at fault, and not what was asked.
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Busy(_) | Self::File(_))
    }

    pub(crate) fn unusable(path: impl Into<PathBuf>, reason: impl Into<String>) -> Self {
        Self::Unusable { path: path.into(), reason: reason.into() }
    }
}
