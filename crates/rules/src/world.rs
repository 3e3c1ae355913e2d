//! What a decision may ask of its surroundings.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::format::Script;

const NO_HISTORY: &str = "the repository's history cannot be seen from here";

/// A project at one moment. Paths are relative to its root, and errors are shown to the user.
pub trait World {
    /// A file's text, or `None` if there is no such file.
    fn read(&self, path: &str) -> Result<Option<String>, String>;
    fn exists(&self, path: &str) -> bool;
    /// Like [`World::exists`], with an error where it cannot be told.
    fn try_exists(&self, path: &str) -> Result<bool, String> {
        Ok(self.exists(path))
    }
    /// The names in a folder; none if it is missing.
    fn list(&self, folder: &str) -> Vec<String>;
    fn variable(&self, name: &str) -> Option<String>;
    fn git_branch(&self) -> Result<String, String>;
    /// The paths that differ from the last commit, untracked ones included.
    fn git_changes(&self) -> Result<Vec<String>, String>;
    /// The hash of the commit that is checked out.
    fn git_commit(&self) -> Result<String, String> {
        Err(NO_HISTORY.to_owned())
    }
    /// The tags on that commit.
    fn git_tags(&self) -> Result<Vec<String>, String> {
        Err(NO_HISTORY.to_owned())
    }
    /// Whether a remote-tracking branch holds that commit.
    fn git_pushed(&self) -> Result<bool, String> {
        Err(NO_HISTORY.to_owned())
    }
    /// Whether the file or folder is in that commit, and unchanged since.
    fn git_committed(&self, _path: &str) -> Result<bool, String> {
        Err(NO_HISTORY.to_owned())
    }
    fn now(&self) -> Timestamp;
    fn run_script(&self, script: &Script, argv: &[String]) -> ScriptRun;
}

/// How a script rule ended.
#[derive(Clone, Debug)]
pub struct ScriptRun {
    pub passed: bool,
    /// One line that says why.
    pub summary: String,
}

/// The state of a repository in an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Git {
    #[serde(default = "main_branch")]
    pub branch: String,
    /// Whether the repository has one untracked file, `uncommitted.txt`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dirty: bool,
    /// Whether HEAD is detached, so that no branch is checked out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub detached: bool,
    /// The tags on its one commit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Whether a remote has that commit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pushed: bool,
    /// The example's files that are left out of the commit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untracked: Vec<String>,
}

impl Default for Git {
    fn default() -> Self {
        Self {
            branch: main_branch(),
            dirty: false,
            detached: false,
            tags: Vec::new(),
            pushed: false,
            untracked: Vec::new(),
        }
    }
}

impl Git {
    /// Why there is no branch to name.
    pub const DETACHED: &str = "no branch is checked out (HEAD is detached)";
    /// The file that makes an example's repository dirty.
    pub const DIRT: &str = "uncommitted.txt";

    /// Fails if git would not take the branch or one of the tags.
    pub fn check_names(&self) -> Result<(), String> {
        let is_bad_part =
            |part: &str| part.is_empty() || part.starts_with('.') || part.ends_with(".lock");
        let is_bad = |name: &&String| {
            name.contains(|c: char| c.is_ascii_control() || " ~^:?*[\\".contains(c))
                || ["..", "@{"].iter().any(|pair| name.contains(pair))
                || name.ends_with('.')
                || name.split('/').any(is_bad_part)
        };
        match std::iter::once(&self.branch).chain(&self.tags).find(is_bad) {
            Some(name) => Err(format!(
                "{name:?} cannot name a branch or a tag; use letters, digits, `-`, `_` and `/`, with no spaces"
            )),
            None => Ok(()),
        }
    }
}

fn main_branch() -> String {
    "main".to_owned()
}
