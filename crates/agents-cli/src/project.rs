//! A real project on disk, as rules see it.

use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_rules::facts::manifest;
use gatewright_rules::format::{RULES_FILE, Script};
use gatewright_rules::{Checkout, Git, ScriptRun, World};
use jiff::Timestamp;

use crate::error::Error;
use crate::scripts::{self, Confine};
use crate::{evidence, extension, git};

/// The project that agents-cli would find from `start`.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    let is_legacy = |folder: &&Path| {
        let text = files::read_text(&folder.join(manifest::LEGACY_FILE));
        text.is_ok_and(|text| manifest::legacy(&text).is_ok_and(|settings| settings.is_some()))
    };
    let current = start.ancestors().find(|folder| folder.join(manifest::FILE).exists());
    current.or_else(|| start.ancestors().find(is_legacy)).map(Path::to_owned)
}

/// Where agents-cli keeps the extensions that apply to every project.
pub fn user_scope() -> Option<PathBuf> {
    if cfg!(windows) {
        return std::env::var_os("APPDATA").map(|folder| Path::new(&folder).join("agents-cli"));
    }
    std::env::home_dir().map(|home| home.join(".config/agents-cli"))
}

/// The project's own rules file, else that of the extension applied there or for the user.
pub fn find_rules(root: &Path) -> Result<PathBuf, Error> {
    let own = root.join(RULES_FILE);
    if own.exists() {
        return Ok(own);
    }
    for scope in std::iter::once(root.to_owned()).chain(user_scope()) {
        let applied: Vec<PathBuf> = extension::recorded(&scope)?
            .iter()
            .map(|copy| copy.join(RULES_FILE))
            .filter(|rules| rules.exists())
            .collect();
        match applied.as_slice() {
            [] => {}
            [only] => return Ok(only.clone()),
            _ => {
                return Err(Error::Fault(format!(
                    "{} has several compiled policies; name one with --rules",
                    scope.display()
                )));
            }
        }
    }
    Err(Error::Fault(format!(
        "{} has no {RULES_FILE} and no applied policy; run `gatewright draft`, or pass --rules",
        root.display()
    )))
}

pub struct Project {
    pub root: PathBuf,
    pub now: Timestamp,
    /// How script rules are held in.
    pub confine: Confine,
}

impl Project {
    /// The project around `folder` as it is now, or the folder itself if it is in none.
    pub fn around(folder: &Path) -> Self {
        Self {
            root: find_root(folder).unwrap_or_else(|| folder.to_owned()),
            now: Timestamp::now(),
            confine: Confine::No,
        }
    }

    /// Runs git in the project, and gives what it printed.
    pub fn git(&self, arguments: &[&str]) -> Result<String, String> {
        // A repository's own settings could name a monitor program for git to start.
        let settings = ["--no-optional-locks", "-c", "core.fsmonitor=false"];
        git::output_of(
            crate::command("git")
                .args(settings)
                .args(arguments)
                .current_dir(&self.root)
                .env("LC_ALL", "C"),
        )
        .map_err(|error| error.to_string())
    }
}

impl World for Project {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        files::read_optional(&self.root.join(path))
            .map_err(|error| format!("cannot read {path}: {}", error.cause))
    }

    fn exists(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    fn try_exists(&self, path: &str) -> Result<bool, String> {
        match self.root.join(path).try_exists() {
            Err(error) if error.kind() == std::io::ErrorKind::NotADirectory => Ok(false),
            found => found.map_err(|error| format!("cannot tell whether {path} exists: {error}")),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.root.join(folder).read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    fn variable(&self, name: &str) -> Option<String> {
        // The model's key is nobody's fact.
        if name == gatewright_rules::secrets::KEY_VARIABLE {
            return None;
        }
        std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
    }

    fn git_branch(&self) -> Result<String, String> {
        match self.git(&["branch", "--show-current"])?.trim() {
            "" => Err(Git::DETACHED.to_owned()),
            branch => Ok(branch.to_owned()),
        }
    }

    fn git_changes(&self) -> Result<Vec<String>, String> {
        let status =
            self.git(&["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"])?;
        Ok(status.split('\0').filter_map(|entry| entry.get(3..)).map(str::to_owned).collect())
    }

    fn git_commit(&self) -> Result<String, String> {
        Ok(self.git(&["rev-parse", "HEAD"])?.trim().to_owned())
    }

    fn git_tags(&self) -> Result<Vec<String>, String> {
        let tags = self.git(&["tag", "--points-at", "HEAD", "--no-column"])?;
        Ok(tags.lines().map(str::to_owned).collect())
    }

    fn git_pushed(&self) -> Result<bool, String> {
        Ok(self.git(&["rev-list", "--max-count=1", "HEAD", "--not", "--remotes"])?.is_empty())
    }

    fn git_committed(&self, path: &str) -> Result<bool, String> {
        let path = format!(":(literal){path}");
        let changes = ["status", "--porcelain", "--untracked-files=normal", "--", &path];
        Ok(!self.git(&["ls-files", "--", &path])?.is_empty() && self.git(&changes)?.is_empty())
    }

    fn git_deployed_to(&self) -> Result<Vec<String>, String> {
        evidence::deployed_to(self)
    }

    fn checkout(&self) -> Result<Checkout, String> {
        Ok(evidence::checkout(self))
    }

    fn signing_key(
        &self,
        statement: &str,
        signature: &str,
        keys: &[String],
    ) -> Result<usize, String> {
        evidence::signing_key(statement, signature, keys)
    }

    fn now(&self) -> Timestamp {
        self.now
    }

    fn run_script(&self, script: &Script, argv: &[String]) -> ScriptRun {
        let mut bash = crate::command("bash");
        bash.current_dir(&self.root);
        scripts::run(
            script,
            argv,
            bash,
            &std::env::var_os("PATH").unwrap_or_default(),
            self.confine,
        )
    }
}
