//! What a decision may ask of its surroundings.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::format::Script;

/// A project at one moment. Paths are relative to its root, and errors are shown to the user.
pub trait World {
    /// A file's text, or `None` if there is no such file.
    fn read(&self, path: &str) -> Result<Option<String>, String>;
    fn exists(&self, path: &str) -> bool;
    /// The names in a folder; none if it is missing.
    fn list(&self, folder: &str) -> Vec<String>;
    fn variable(&self, name: &str) -> Option<String>;
    fn git_branch(&self) -> Result<String, String>;
    /// The paths that differ from the last commit, untracked ones included.
    fn git_changes(&self) -> Result<Vec<String>, String>;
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
}

impl Git {
    /// The file that makes an example's repository dirty.
    pub const DIRT: &str = "uncommitted.txt";
}

fn main_branch() -> String {
    "main".to_owned()
}
