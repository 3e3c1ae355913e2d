//! Calls that were refused for want of a person's approval, and the approvals that people then give.
//!
//! An approval is a copy of the refusal that the person saw. It counts only for a call whose own
//! refusal would be the same, so what was shown is what runs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gatewright_exec::files::{self, FileError};
use gatewright_rules::{digest, secrets};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Request, Verdict};

/// Hooks write here.
pub const REFUSED: &str = "refused/";
/// Only `approve` writes here.
pub const APPROVED: &str = "approved/";
/// How long a refusal is offered, and how long an approval waits for its call.
pub const LIFETIME: Duration = Duration::from_mins(30);
const VERSION: u32 = 1;
/// Fields in which a model says why it calls a tool. It words them anew each time.
const REMARKS: [&str; 5] =
    ["description", "instruction", "explanation", "toolSummary", "toolAction"];

/// One call, as a person is shown it. Secrets are masked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    pub host: String,
    pub folder: PathBuf,
    pub summary: String,
    /// What the tool was given, unless that is only the summary.
    pub input: Option<String>,
    pub reasons: Vec<String>,
    /// Of the whole input, before it was masked.
    digest: String,
}

/// A call, and when it was refused or approved.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    version: u32,
    pub at: Timestamp,
    pub call: Call,
}

impl Call {
    pub(crate) fn new(host: &str, request: &Request, verdict: &Verdict) -> Self {
        let mut fields = request.input.as_object().cloned().unwrap_or_default();
        // To the tool of a server, a field of such a name is no remark.
        fields.retain(|name, _| request.actions.is_empty() || !REMARKS.contains(&name.as_str()));
        fields.sort_keys();
        let is_told = fields.values().all(|value| *value == verdict.summary);
        let input = json!(fields).to_string();
        Self {
            host: host.to_owned(),
            folder: request.context.directory.clone(),
            summary: secrets::mask_text(&verdict.summary),
            input: (!is_told).then(|| secrets::mask_text(&input)),
            reasons: verdict.reasons().into_iter().map(str::to_owned).collect(),
            digest: digest(json!([verdict.tool, verdict.summary, input]).to_string()),
        }
    }

    /// What `approve` takes to pick this call.
    pub fn id(&self) -> String {
        format!("{:.8}", digest(json!(self).to_string()))
    }
}

/// The refusals and approvals in one home.
pub struct Approvals {
    home: PathBuf,
}

impl Approvals {
    /// `home` is Gatewright's own folder.
    pub fn new(home: &Path) -> Self {
        Self { home: home.to_owned() }
    }

    /// The refusals that can still be approved, the newest first.
    pub fn waiting(&self) -> Vec<Entry> {
        let files = self.home.join(REFUSED).read_dir().into_iter().flatten().flatten();
        let mut entries: Vec<Entry> = files.filter_map(|file| read(&file.path())).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.at));
        entries
    }

    /// Lets this call through, the next time that it is made.
    pub fn approve(&self, call: &Call) -> Result<(), FileError> {
        self.write(APPROVED, call)?;
        fs::remove_file(self.file(REFUSED, call)).ok();
        Ok(())
    }

    pub(crate) fn note_refusal(&self, call: &Call) -> Result<(), FileError> {
        self.write(REFUSED, call)
    }

    /// Whether the call is approved, which it then no longer is for this hook. A host may run
    /// several of ours on one call, such as the user's and a plugin's, and each must let it by.
    pub(crate) fn spend(&self, call: &Call, hook: &str) -> bool {
        let approved = read(&self.file(APPROVED, call)).filter(|entry| entry.call == *call);
        approved.is_some_and(|entry| {
            let name = format!("spent-{:.20}", digest(json!([entry, hook]).to_string()));
            File::create_new(self.home.join(REFUSED).join(name)).is_ok()
        })
    }

    fn file(&self, folder: &str, call: &Call) -> PathBuf {
        self.home.join(folder).join(format!("{}.json", call.id()))
    }

    fn write(&self, folder: &str, call: &Call) -> Result<(), FileError> {
        // Longer, so that the mark of a spent approval outlives the approval.
        files::remove_older(&self.home.join(folder), LIFETIME * 2);
        let entry = Entry { version: VERSION, at: Timestamp::now(), call: call.clone() };
        files::write_atomic(&self.file(folder, call), json!(entry).to_string())
    }
}

/// `None` for one that has expired, or cannot be read.
fn read(file: &Path) -> Option<Entry> {
    let entry: Entry = serde_json::from_str(&files::read_text(file).ok()?).ok()?;
    let age = Duration::try_from(Timestamp::now().duration_since(entry.at)).ok()?;
    (entry.version == VERSION && age <= LIFETIME).then_some(entry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_of_version_1_is_written_back_whole_and_counts_no_longer_than_its_time() {
        let sample = include_str!("../tests/formats/v1.approval.json");
        let entry: Entry = serde_json::from_str(sample).unwrap();
        assert_eq!(json!(entry).to_string(), sample.trim_end());

        let home = tempfile::tempdir().unwrap();
        let approvals = Approvals::new(home.path());
        approvals.note_refusal(&entry.call).unwrap();
        files::write_atomic(&approvals.file(APPROVED, &entry.call), sample).unwrap();
        assert!(!approvals.spend(&entry.call, "hook"));
        approvals.approve(&entry.call).unwrap();
        assert!(approvals.spend(&entry.call, "hook") && !approvals.spend(&entry.call, "hook"));
    }
}
