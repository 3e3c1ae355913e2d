//! A throwaway home and project, and the scrubbed environment that goes with them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gatewright_exec::files::FileError;
use gatewright_exec::log;
use gatewright_rules::format::Example;
use gatewright_rules::{Checkout, Deployed, Git, Outcome};

use crate::error::Error;
use crate::git::output_of;

/// Keeps the CLI from calling out, and its output plain.
const QUIET: [(&str, &str); 8] = [
    // The CLI takes any value for a CI job, and leaves out a slow check. Rules take this for none.
    ("GITLAB_CI", "false"),
    ("DO_NOT_TRACK", "1"),
    ("NO_GCE_CHECK", "true"),
    ("npm_config_offline", "true"),
    ("NO_COLOR", "1"),
    ("COLUMNS", "400"),
    ("LANG", "C.UTF-8"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
];

/// An example's project on disk. It goes when this is dropped.
pub struct MadeUpProject(Stage);

impl MadeUpProject {
    pub fn of(example: &Example) -> Result<Self, Error> {
        example.check().map_err(Error::Refused)?;
        let stage = Stage::new()?;
        stage.set_scene(example)?;
        Ok(Self(stage))
    }

    pub fn root(&self) -> PathBuf {
        self.0.project()
    }

    /// An empty home folder beside it.
    pub fn home(&self) -> PathBuf {
        self.0.path("home")
    }
}

pub(crate) struct Stage {
    root: PathBuf,
    _remover: tempfile::TempDir,
}

impl Stage {
    pub fn new() -> Result<Self, Error> {
        let mut builder = tempfile::Builder::new();
        // A rehearsal puts the project's .env here.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let remover = builder
            .prefix("gatewright-")
            .tempdir()
            .map_err(Error::doing("make a temporary folder"))?;
        let root = remover.path().canonicalize().map_err(FileError::of("find", remover.path()))?;
        for folder in ["bin", "project", "tmp"].map(|name| root.join(name)) {
            fs::create_dir(&folder).map_err(FileError::of("create", &folder))?;
        }
        // A fresh stamp is the only way to stop the CLI's check for updates.
        write(
            &root.join("home/.agents/.acli_update_check"),
            jiff::Timestamp::now().as_second().to_string(),
        )?;
        Ok(Self { root, _remover: remover })
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn project(&self) -> PathBuf {
        self.path("project")
    }

    /// The stage's own programs, then the caller's.
    pub fn search_path(&self) -> OsString {
        let inherited = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
        let folders = std::iter::once(self.path("bin"))
            .chain(std::env::split_paths(&inherited).filter(|folder| folder.is_absolute()));
        std::env::join_paths(folders).unwrap_or_default()
    }

    /// A command that sees none of the caller's variables, home or credentials.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(QUIET).current_dir(self.project()).env("PATH", self.search_path());
        command
            .env("HOME", self.path("home"))
            .env("USERPROFILE", self.path("home"))
            .env("TMPDIR", self.path("tmp"));
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        // `pip install --user` puts the CLI's code under the real home.
        command.envs(
            std::env::var_os("PYTHONUSERBASE")
                .or_else(|| Some(std::env::home_dir()?.join(".local").into()))
                .map(|base| ("PYTHONUSERBASE", base)),
        );
        command
    }

    /// Puts a bash script on the stage's `PATH`.
    pub fn stand_in(&self, name: &str, bash: &str) -> Result<PathBuf, Error> {
        let path = self.path("bin").join(name);
        write(&path, format!("#!/usr/bin/env bash\n{bash}\n"))?;
        make_executable(&path)?;
        Ok(path)
    }

    /// Empties the project, except for the entries named.
    pub fn clear_project(&self, keep: &[&str]) -> Result<(), Error> {
        let project = self.project();
        let clear = || {
            for entry in fs::read_dir(&project)? {
                let entry = entry?;
                if !keep.iter().any(|kept| entry.file_name() == *kept) {
                    if entry.file_type()?.is_dir() {
                        fs::remove_dir_all(entry.path())
                    } else {
                        fs::remove_file(entry.path())
                    }?;
                }
            }
            fs::write(project.join(gatewright_rules::facts::manifest::FILE), "")
        };
        Ok(clear().map_err(FileError::of("clear", &project))?)
    }

    /// Makes the project what the example describes. Gives the stand-in tools, for removal.
    pub fn set_scene(&self, example: &Example) -> Result<Vec<PathBuf>, Error> {
        for (path, content) in &example.files {
            let path = self.project().join(path);
            write(&path, content)?;
            if content.starts_with("#!") {
                make_executable(&path)?;
            }
        }
        if let Some(git) = &example.git {
            self.make_repository(git)?;
        }
        example.tools.iter().map(|(name, bash)| self.stand_in(name, bash)).collect()
    }

    fn make_repository(&self, git: &Git) -> Result<(), Error> {
        git.check_names().map_err(|cause| Error::Refused(format!("in an example, {cause}")))?;
        let mut steps = vec![
            vec!["init", "--template=", "--initial-branch", &git.branch],
            vec!["add", "--all"],
        ];
        steps.extend(
            git.untracked.iter().map(|path| vec!["update-index", "--force-remove", "--", path]),
        );
        steps.push(vec!["commit", "--allow-empty", "-m", "example"]);
        steps.extend(git.tags.iter().map(|tag| vec!["tag", tag]));
        steps.extend(git.pushed.then(|| vec!["update-ref", "refs/remotes/origin/main", "HEAD"]));
        steps.extend(git.detached.then(|| vec!["checkout", "--detach"]));
        let identity = ["-c", "user.name=example", "-c", "user.email=example@example.com"];
        for step in steps {
            output_of(self.command("git").args(identity).args(step))
                .map_err(|error| Error::Fault(error.to_string()))?;
        }
        let head = output_of(self.command("git").args(["rev-parse", "HEAD"]));
        let head = head.map_err(|error| Error::Fault(error.to_string()))?;
        write(&self.path("home/.gatewright").join(log::FILE), deploy_records(git, head.trim()))?;
        if git.dirty {
            write(&self.project().join(Git::DIRT), "")?;
        }
        Ok(())
    }
}

/// A log in which the commit has been deployed where an example says.
pub(crate) fn deploy_records(git: &Git, commit: &str) -> String {
    let record = |project: &String| {
        let mut deployed = Deployed::default();
        deployed.settings.insert("project".to_owned(), project.clone());
        let record = log::Record::new("gate", Path::new(""), String::new(), Outcome::Allow);
        let git = Some(Checkout { commit: Some(commit.to_owned()), ..Checkout::default() });
        let ended = Some(log::Ended { time: record.time, exit_code: 0 });
        format!(
            "{}\n",
            serde_json::json!(log::Record { git, ended, deployments: vec![deployed], ..record })
        )
    };
    git.deployed_to.iter().map(record).collect()
}

#[cfg(unix)]
pub(crate) fn make_executable(path: &Path) -> Result<(), FileError> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(FileError::of("write", path))
}

#[cfg(not(unix))]
pub(crate) fn make_executable(_: &Path) -> Result<(), FileError> {
    Ok(())
}

/// Writes a throwaway file, and the folders above it.
pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), FileError> {
    let write =
        || path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    write().map_err(FileError::of("write", path))
}
