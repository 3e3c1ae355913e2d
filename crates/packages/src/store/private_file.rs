//! Small records that only their owner may read. The staging name is fixed, so that what a crash
//! leaves is removed the next time. Trust and state are written under a root's lock. A failure is
//! not, and one that a race spoils only reads as no failure.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use gatewright_exec::files::FileError;
use serde::Serialize;

use super::tree;

const STAGED: &str = "tmp";

pub fn write(path: &Path, record: &impl Serialize) -> Result<(), FileError> {
    let (staged, folder) = (path.with_extension(STAGED), path.parent().unwrap_or(path));
    let write = || {
        fs::create_dir_all(folder)?;
        tree::delete(&staged)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(&staged)?;
        file.write_all((serde_json::to_string_pretty(record)? + "\n").as_bytes())?;
        file.sync_all()?;
        fs::rename(&staged, path)?;
        tree::flush(folder)
    };
    let clean_up = |_: &io::Error| drop(tree::delete(&staged));
    write().inspect_err(clean_up).map_err(FileError::of("write", path))
}

pub fn remove(path: &Path) -> Result<(), FileError> {
    remove_staged(path)?;
    tree::delete(path).map_err(FileError::of("remove", path))
}

pub fn remove_staged(path: &Path) -> Result<(), FileError> {
    tree::delete(&path.with_extension(STAGED)).map_err(FileError::of("remove", path))
}
