//! The user's word that a package's code may run. It is kept in the home folder, one record for
//! each place of installation, and names exactly what was trusted there.

use std::path::{Path, PathBuf};

use gatewright_exec::files::{self, FileError};
use serde::{Deserialize, Serialize};

use super::private_file;
use super::tree::Tree;
use crate::{Error, Store};

const VERSION: u32 = 1;

/// What is installed, in the terms that trust is bound to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// A copy, by the digest of all its files.
    Sha256(String),
    /// A link, by its resolved source.
    Link(PathBuf),
}

impl Subject {
    /// Of the folder or link at `entry`.
    pub fn of(entry: &Path) -> Result<Self, Error> {
        if entry.is_symlink() {
            return Ok(Self::Link(entry.canonicalize().map_err(FileError::of("follow", entry))?));
        }
        Ok(Self::Sha256(Tree::list(entry, None)?.digest()?))
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// For whoever reads the file, whose name is the digest of this.
    location: String,
    /// Two while a replacement is under way, so that either outcome of a crash is trusted.
    trusted: Vec<Subject>,
}

/// The trust of one place of installation.
pub struct Trust {
    file: PathBuf,
    entry: PathBuf,
}

impl Trust {
    /// `root` has its links resolved.
    pub fn of(store: &Store, root: &Path, id: &str) -> Self {
        let entry = root.join(id);
        Self { file: store.record_file("trust", &entry), entry }
    }

    /// A record that is damaged, or of another version, grants nothing.
    pub fn granted(&self) -> Vec<Subject> {
        let text = files::read_text(&self.file).unwrap_or_default();
        let record = serde_json::from_str::<Record>(&text).ok();
        record
            .filter(|record| record.version == VERSION)
            .map_or(Vec::new(), |record| record.trusted)
    }

    /// Whether what is installed now is what was trusted.
    pub fn holds(&self) -> bool {
        let granted = self.granted();
        !granted.is_empty() && Subject::of(&self.entry).is_ok_and(|now| granted.contains(&now))
    }

    pub fn set(&self, trusted: Vec<Subject>) -> Result<(), FileError> {
        if trusted.is_empty() {
            return private_file::remove(&self.file);
        }
        if trusted == self.granted() {
            return private_file::remove_staged(&self.file);
        }
        let location = self.entry.display().to_string();
        private_file::write(&self.file, &Record { version: VERSION, location, trusted })
    }
}
