//! Installs a judged extension in a real project, and confirms that it is live there.

use std::fs;
use std::path::{Path, PathBuf};

use gatewright_exec::files::{self, FileError};
use gatewright_rules::words;
use serde::Serialize;

use crate::error::Error;
use crate::extension::{COPIES, Contents, DATA, LIST, MANIFEST};
use crate::judge::{self, Report, with_words};
use crate::session::{Call, Session};

#[derive(Debug, Serialize)]
pub struct Applied {
    pub extension: String,
    pub project: PathBuf,
    /// The commands that the CLI was seen to route to the extension.
    pub commands: Vec<String>,
    /// Starter files that were copied to the project.
    pub copied: Vec<String>,
    /// Starter files that the project already had.
    pub kept: Vec<String>,
}

/// `judged` is the judge's report on `source`. On any failure the project is left as it was.
pub fn apply(
    session: &mut Session,
    source: &Path,
    judged: &Report,
    project: &Path,
) -> Result<Applied, Error> {
    let Some(name) = judged.extension.clone().filter(|_| judged.is_accepted()) else {
        return Err(Error::Refused(
            "the extension was rejected, so the project is unchanged".to_owned(),
        ));
    };
    let source = source.canonicalize().map_err(FileError::of("find", source))?;
    let starters = Contents::read(&source.join(DATA))?;
    let backup = Backup::take(project, &name)?;
    if let Err(error) = install(session, &source, &name, &judged.commands, project) {
        backup.restore()?;
        return Err(error);
    }

    let mut applied = Applied {
        extension: name,
        project: project.to_owned(),
        commands: judged.commands.clone(),
        copied: Vec::new(),
        kept: Vec::new(),
    };
    for (path, content) in starters.0 {
        if project.join(&path).symlink_metadata().is_ok() {
            applied.kept.push(path);
        } else {
            files::write_atomic(&project.join(&path), content)?;
            applied.copied.push(path);
        }
    }
    Ok(applied)
}

fn install(
    session: &mut Session,
    source: &Path,
    name: &str,
    commands: &[String],
    project: &Path,
) -> Result<(), Error> {
    // The CLI records the source as typed, and a path within the project also holds in a clone.
    let root = project.canonicalize().map_err(FileError::of("find", project))?;
    let added =
        session.run(&judge::add(source.strip_prefix(&root).unwrap_or(source)).inside(project))?;
    if added.code != 0 {
        return Err(Error::Refused(with_words(
            "the project is unchanged, because the CLI refused",
            &added,
        )));
    }
    for command in commands {
        let help = session.run(&Call::help(command).inside(project))?;
        if !help.is_via(name) {
            return Err(Error::Refused(format!(
                "the project is unchanged, because `agents-cli {}` would not reach the gate; \
                 remove its claim from the project's own {MANIFEST}. The CLI said: {}",
                words::typed(command),
                help.stderr.trim(),
            )));
        }
    }
    Ok(())
}

/// What a failed `extension add` would destroy: the working copy, and its record.
struct Backup {
    copy: PathBuf,
    saved: tempfile::TempDir,
    list: PathBuf,
    list_content: Option<Vec<u8>>,
}

impl Backup {
    fn take(project: &Path, name: &str) -> Result<Self, Error> {
        let (copy, list) = (project.join(COPIES).join(name), project.join(LIST));
        let saved = tempfile::tempdir().map_err(Error::doing("make a temporary folder"))?;
        if copy.exists() {
            copy_folder(&copy, &saved.path().join("copy"))
                .map_err(FileError::of("back up", &copy))?;
        }
        Ok(Self { copy, saved, list_content: fs::read(&list).ok(), list })
    }

    fn restore(self) -> Result<(), Error> {
        let saved = self.saved.path().join("copy");
        if saved.exists() {
            crate::extension::replace_folder(&self.copy, |staged| {
                copy_folder(&saved, staged).map_err(FileError::of("restore", staged))
            })?;
        } else {
            let _ = fs::remove_dir_all(&self.copy);
            // Succeeds only if the CLI made the folder just now, and it is empty.
            let _ = self.copy.parent().map(fs::remove_dir);
        }
        match self.list_content {
            Some(content) => files::write_atomic(&self.list, content)?,
            None => drop(fs::remove_file(&self.list)),
        }
        Ok(())
    }
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        match entry.file_type()? {
            kind if kind.is_dir() => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            kind if kind.is_file() => drop(fs::copy(entry.path(), to.join(entry.file_name()))?),
            _ => {}
        }
    }
    Ok(())
}
