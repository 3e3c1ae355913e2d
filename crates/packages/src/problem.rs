//! What is wrong, where, and how to fix it.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::Scope;

/// The kind of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    InvalidManifest,
    InvalidState,
    InvalidTool,
    InvalidAgent,
    InvalidSkill,
    InvalidRuntime,
    ContributionConflict,
    RuntimeUntrusted,
    RuntimeActivationFailed,
    RuntimeFailed,
    UnreadableRoot,
    /// Of a warning: the format allows it, but it is unlikely to do what was meant.
    Doubtful,
}

/// One fault in one file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Problem {
    pub code: Code,
    #[serde(serialize_with = "lossy_path")]
    pub file: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub message: String,
    pub fix: String,
}

/// A problem with something installed.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnostic {
    #[serde(flatten)]
    pub problem: Problem,
    pub scope: Scope,
    /// The name under which the package is installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension_id: Option<String>,
}

impl Problem {
    pub(crate) fn new(
        code: Code,
        file: &Path,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { code, file: file.to_owned(), line: None, message: message.into(), fix: fix.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}; {}", self.file.display(), self.message, self.fix)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::InvalidManifest => "invalid_manifest",
            Self::InvalidState => "invalid_state",
            Self::InvalidTool => "invalid_tool",
            Self::InvalidAgent => "invalid_agent",
            Self::InvalidSkill => "invalid_skill",
            Self::InvalidRuntime => "invalid_runtime",
            Self::ContributionConflict => "contribution_conflict",
            Self::RuntimeUntrusted => "runtime_untrusted",
            Self::RuntimeActivationFailed => "runtime_activation_failed",
            Self::RuntimeFailed => "runtime_failed",
            Self::UnreadableRoot => "unreadable_root",
            Self::Doubtful => "doubtful",
        })
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One name that is not UTF-8 must not cost the whole report.
pub fn lossy_path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
