//! Receipts: notes that a command ended well on one state of a working tree's files. They are kept
//! in Gatewright's home, beside a few marks of what an agent is in the middle of.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use gatewright_exec::files::{self, FileError};
use gatewright_guard::rule::Earned;
use gatewright_rules::digest;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::snapshot::Snapshot;

pub const FOLDER: &str = "receipts/";
const VERSION: u32 = 1;
/// Dependencies and tools change without any file that git sees changing.
const LIFETIME: Duration = Duration::from_hours(24);

#[derive(Debug, Serialize, Deserialize)]
pub struct Stored {
    version: u32,
    /// As the rule has it, so no argument of the agent's is kept.
    command: String,
    pub folder: PathBuf,
    at: Timestamp,
    pub files: Snapshot,
}

pub struct Receipts {
    folder: PathBuf,
}

fn short(parts: &[&str]) -> String {
    format!("{:.20}", digest(parts.join("\0")))
}

impl Receipts {
    pub fn new(home: &Path) -> Self {
        Self { folder: home.join(FOLDER) }
    }

    fn start_of_name(top: &Path, command: &str) -> String {
        short(&[&top.to_string_lossy(), command])
    }

    fn file(&self, earned: &Earned) -> PathBuf {
        let start = Self::start_of_name(&earned.top, &earned.command);
        self.folder.join(format!("{start}-{}.json", short(&[&earned.folder.to_string_lossy()])))
    }

    fn entries(&self) -> impl Iterator<Item = fs::DirEntry> {
        self.folder.read_dir().into_iter().flatten().flatten()
    }

    /// One that cannot be read counts as none, and the command is run again.
    pub fn find(&self, top: &Path, command: &str) -> Vec<Stored> {
        let start = Self::start_of_name(top, command);
        let own =
            self.entries().filter(|entry| entry.file_name().to_string_lossy().starts_with(&start));
        let read = own
            .filter_map(|entry| serde_json::from_str(&files::read_text(&entry.path()).ok()?).ok());
        read.filter(|stored: &Stored| stored.is_valid(Timestamp::now())).collect()
    }

    pub fn write(&self, earned: &Earned, files: Snapshot) -> Result<(), FileError> {
        self.sweep();
        let (command, folder) = (earned.command.clone(), earned.folder.clone());
        let stored = Stored { version: VERSION, command, folder, at: Timestamp::now(), files };
        files::write_atomic(&self.file(earned), serde_json::to_string(&stored).unwrap_or_default())
    }

    pub fn withdraw(&self, earned: &Earned) {
        fs::remove_file(self.file(earned)).ok();
    }

    pub fn mark(&self, kind: &str, key: &str) -> Mark {
        Mark(self.folder.join(format!("{kind}-{}", short(&[key]))))
    }

    /// Removes what has expired.
    pub fn sweep(&self) {
        files::remove_older(&self.folder, LIFETIME);
    }
}

impl Stored {
    fn is_valid(&self, now: Timestamp) -> bool {
        let age = Duration::try_from(now.duration_since(self.at));
        self.version == VERSION && age.is_ok_and(|age| age <= LIFETIME)
    }
}

/// A small file that lasts for one call or one turn.
pub struct Mark(PathBuf);

impl Mark {
    /// By the clock that stamps files, so that it can be compared with theirs.
    pub fn time(&self) -> Option<SystemTime> {
        self.0.metadata().and_then(|found| found.modified()).ok()
    }

    pub fn set(&self, text: &str) -> Result<(), FileError> {
        let write = || {
            fs::create_dir_all(self.0.parent().unwrap_or(&self.0))?;
            fs::write(&self.0, text)
        };
        write().map_err(FileError::of("write", &self.0))
    }

    /// Removes it, and gives its text.
    pub fn take(&self) -> Option<String> {
        let text = files::read_text(&self.0).ok()?;
        fs::remove_file(&self.0).ok();
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../tests/formats/v1.receipt.json");

    #[test]
    fn a_receipt_of_version_1_counts_for_a_day_and_is_written_back_whole() {
        let stored: Stored = serde_json::from_str(SAMPLE).unwrap();
        let valid_at = |time: &str| stored.is_valid(time.parse().unwrap());
        assert!(valid_at("2026-03-05T09:59:00Z"));
        assert!(!valid_at("2026-03-05T10:01:00Z"));
        assert!(!valid_at("2026-03-04T09:00:00Z"));
        assert_eq!(serde_json::to_string(&stored).unwrap(), SAMPLE.trim_end());
    }

    #[test]
    fn a_receipt_of_a_later_version_counts_as_none() {
        let later: Stored = serde_json::from_str(&SAMPLE.replace(":1,", ":2,")).unwrap();
        assert!(!later.is_valid(later.at));
    }
}
