//! What a failed `apply` must put back. A failed `extension add` deletes the working copy.

use std::fs;
use std::path::{Path, PathBuf};

use gatewright_exec::files::{self, FileError};

use crate::error::Error;
use crate::extension::scope::Scope;
use crate::extension::{self, COPIES, LIST, MANIFEST};

pub struct Backup {
    copy: PathBuf,
    saved: tempfile::TempDir,
    /// The list and the other manifests, with the content of each that exists.
    files: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Backup {
    /// Runs a change to the extension `name`, and undoes it if it fails.
    pub fn around<T>(
        scope: &Scope,
        name: &str,
        change: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let backup = Self::take(scope, name)?;
        change().or_else(|error| backup.restore().and(Err(error)))
    }

    fn take(scope: &Scope, name: &str) -> Result<Self, Error> {
        let copy = scope.root.join(COPIES).join(name);
        let saved = tempfile::tempdir().map_err(Error::doing("make a temporary folder"))?;
        if copy.exists() {
            copy_folder(&copy, &saved.path().join("copy"))
                .map_err(FileError::of("back up", &copy))?;
        }
        let others = scope.extensions.iter().filter(|other| other.fault.is_none());
        let paths = others.map(|other| other.folder.join(MANIFEST)).chain([scope.root.join(LIST)]);
        let files = paths.map(|path| (path.clone(), fs::read(path).ok())).collect();
        Ok(Self { copy, saved, files })
    }

    fn restore(self) -> Result<(), Error> {
        let saved = self.saved.path().join("copy");
        if saved.exists() {
            extension::replace_folder(&self.copy, |staged| {
                copy_folder(&saved, staged).map_err(FileError::of("restore", staged))
            })?;
        } else {
            delete_copy(&self.copy)?;
        }
        for (path, content) in self.files {
            match content {
                _ if fs::read(&path).ok() == content => {}
                Some(content) => files::write_atomic(&path, content)?,
                None => fs::remove_file(&path).map_err(FileError::of("delete", &path))?,
            }
        }
        Ok(())
    }
}

/// Deletes a copy, and the folder of copies if that leaves it empty.
pub fn delete_copy(copy: &Path) -> Result<(), FileError> {
    if copy.exists() {
        fs::remove_dir_all(copy).map_err(FileError::of("delete", copy))?;
    }
    let _ = copy.parent().map(fs::remove_dir);
    Ok(())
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
