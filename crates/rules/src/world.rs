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
    /// The cloud projects that this very code has been deployed to.
    fn git_deployed_to(&self) -> Result<Vec<String>, String> {
        Err(NO_HISTORY.to_owned())
    }
    fn checkout(&self) -> Result<Checkout, String> {
        Err(NO_HISTORY.to_owned())
    }
    /// The place among `keys` of the one that made an SSH signature over `statement`.
    fn signing_key(
        &self,
        _statement: &str,
        _signature: &str,
        _keys: &[String],
    ) -> Result<usize, String> {
        Err("a signature cannot be checked from here".to_owned())
    }
    fn now(&self) -> Timestamp;
    fn run_script(&self, script: &Script, argv: &[String]) -> ScriptRun;

    /// Whether a decision should say what would be deployed, for the log.
    fn records_deploys(&self) -> bool {
        true
    }
}

/// Which code a project's folder holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkout {
    /// As in `acme/shop`, from the remote `origin`, or else from CI.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// The project's place in it, unless that is the top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Whether a tracked file of the project differs from the commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub modified: bool,
}

impl Checkout {
    /// The project's name in every clone, as in `acme/shop//agents/desk`.
    pub fn project(&self) -> Result<String, String> {
        let repository = self
            .repository
            .as_ref()
            .ok_or("the repository has no remote called origin, so it has no name")?;
        Ok(self.folder.iter().fold(repository.clone(), |name, folder| format!("{name}//{folder}")))
    }

    /// The commit, if that is what the folder holds.
    pub fn clean_commit(&self) -> Result<&str, String> {
        let commit = self.commit.as_deref().ok_or("the project has no commit")?;
        if self.modified {
            Err("tracked files differ from the commit".to_owned())
        } else {
            Ok(commit)
        }
    }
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
    /// The cloud projects that the commit has been deployed to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deployed_to: Vec<String>,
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
            deployed_to: Vec::new(),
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
