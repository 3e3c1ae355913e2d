//! What last went wrong in a package's runtime code, kept so that other commands can know it.

use std::path::{Path, PathBuf};

use gatewright_exec::files::{self, FileError};
use serde::{Deserialize, Serialize};

use super::private_file;
use crate::{Code, Diagnostic, Installed, Package, Problem, Store};

const VERSION: u32 = 1;

/// A fault of a package's runtime code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub stage: Stage,
    pub message: String,
}

/// Where runtime code failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// It could not be loaded, or what it registered was refused.
    Activation,
    /// It crashed or hung later.
    Running,
    Cleanup,
    /// It runs, but React and Ink could not be had.
    Views,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// Of the code that failed. Other code starts with a clean slate.
    stamp: String,
    #[serde(flatten)]
    failure: Failure,
}

impl Failure {
    /// Whether it leaves the whole package inactive.
    pub fn is_fatal(&self) -> bool {
        matches!(self.stage, Stage::Activation | Stage::Running)
    }
}

impl Installed {
    /// Its failure, as `doctor` shows it.
    pub fn failure_diagnostic(&self) -> Option<Diagnostic> {
        let Failure { stage, message } = self.failure.as_ref()?;
        let again = "the package is inactive until a new session or `/extensions reload` starts it";
        let (code, fix) = match stage {
            Stage::Activation => {
                (Code::RuntimeActivationFailed, "the package is inactive until that is fixed")
            }
            Stage::Running => (Code::RuntimeFailed, again),
            Stage::Cleanup => (Code::RuntimeFailed, "fix its cleanup function"),
            Stage::Views => (Code::RuntimeFailed, "its views cannot open until that is fixed"),
        };
        let Package { manifest, root, contents } = &self.package;
        let file = contents.runtime.first().map_or(root, |entry| &entry.file);
        let problem = Problem::new(code, file, message, fix);
        Some(Diagnostic { problem, scope: self.scope, extension_id: Some(manifest.id.clone()) })
    }

    /// Sets or clears its failure, for later loads too.
    pub fn record(&mut self, failure: Option<Failure>) -> Result<(), FileError> {
        self.failure = failure.clone();
        let Some(failure) = failure else { return private_file::remove(&self.failure_file) };
        let record = Record { version: VERSION, stamp: self.package.stamp(), failure };
        private_file::write(&self.failure_file, &record)
    }
}

/// `root` has its links resolved.
pub fn file(store: &Store, root: &Path, id: &str) -> PathBuf {
    store.record_file("failures", &root.join(id))
}

/// A record that is damaged, or of another version, says nothing. Of a disabled package, only
/// a failed cleanup still matters.
pub fn read(installed: &Installed) -> Option<Failure> {
    let record: Record =
        serde_json::from_str(&files::read_text(&installed.failure_file).ok()?).ok()?;
    let is_current = if installed.disabled {
        record.failure.stage == Stage::Cleanup
    } else {
        record.stamp == installed.package.stamp()
    };
    (record.version == VERSION && is_current).then_some(record.failure)
}
