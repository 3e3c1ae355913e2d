//! An extension's files in memory, and how they take the place of a folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use gatewright_exec::files::{self, FileError};
use gatewright_rules::digest;

use super::{BINARY, STAMP};
use crate::stage;

/// The files of a folder, by paths with forward slashes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents(pub BTreeMap<String, Vec<u8>>);

impl Contents {
    /// Leaves out links and the CLI's stamp. A missing folder is empty.
    pub fn read(folder: &Path) -> Result<Self, FileError> {
        let mut contents = Self::default();
        if folder.is_dir() {
            contents.add_folder(folder, "").map_err(FileError::of("read", folder))?;
        }
        contents.0.remove(STAMP);
        Ok(contents)
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str) -> std::io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.file_type()? {
                kind if kind.is_dir() => self.add_folder(&entry.path(), &format!("{name}/"))?,
                kind if kind.is_file() => drop(self.0.insert(name, fs::read(entry.path())?)),
                _ => {}
            }
        }
        Ok(())
    }

    /// The paths that only one side has, or whose content differs.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let paths: std::collections::BTreeSet<&String> =
            self.0.keys().chain(other.0.keys()).collect();
        paths
            .into_iter()
            .filter(|path| self.0.get(*path) != other.0.get(*path))
            .map(String::as_str)
            .collect()
    }

    /// Puts these files in the place of a folder, unless it has just them already.
    pub fn replace(&self, folder: &Path) -> Result<(), FileError> {
        if Self::read(folder)? == *self {
            return Ok(());
        }
        replace_folder(folder, |staged| self.write_into(staged))
    }

    /// The digest that the CLI stamps a copy of these files with.
    pub(crate) fn stamp(&self) -> String {
        let mut files: Vec<_> = self.0.iter().collect();
        // The CLI takes a folder's files before its subfolders.
        files.sort_by_key(|(path, _)| Path::new(*path).parent());
        digest(
            files
                .iter()
                .map(|(path, bytes)| format!("{path}\0{}\0", digest(bytes)))
                .collect::<String>(),
        )
    }

    pub(crate) fn write_into(&self, folder: &Path) -> Result<(), FileError> {
        self.0.iter().try_for_each(|(path, content)| stage::write(&folder.join(path), content))?;
        if self.0.contains_key(BINARY) {
            stage::make_executable(&folder.join(BINARY))?;
        }
        Ok(())
    }
}

/// Puts a new folder in the place of `folder`, which stays as it was if `fill` or a rename fails.
pub(crate) fn replace_folder(
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let parent = folder.parent().unwrap_or(folder);
    fs::create_dir_all(parent).map_err(FileError::of("create", parent))?;
    let staging = tempfile::Builder::new()
        .prefix(".gatewright-")
        .tempdir_in(parent)
        .map_err(FileError::of("write in", parent))?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    fill(&new)?;
    let swap = || {
        // In one step, so that a kill cannot leave a gate with no folder.
        if files::exchange(&new, folder).is_ok() {
            return Ok(());
        }
        if folder.exists() {
            fs::rename(folder, &old)?;
        }
        fs::rename(&new, folder).inspect_err(|_| drop(fs::rename(&old, folder)))
    };
    swap().map_err(FileError::of("replace", folder))
}
