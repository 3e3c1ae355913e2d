//! Reads and writes Gatewright's own inputs and outputs.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// The largest text file that is read whole.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

/// A file operation that failed, with the file's name.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    pub cause: io::Error,
}

impl FileError {
    /// For `map_err`: names what was being done, and to which file.
    pub fn of(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self { action, path: path.to_owned(), cause }
    }
}

/// Reads a text file. A byte order mark picks the encoding and is dropped.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let read = || {
        // Opening a named pipe would wait for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > MAX_TEXT_BYTES {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB",
                MAX_TEXT_BYTES >> 20
            )));
        }
        let mut bytes = Vec::new();
        File::open(path)?.read_to_end(&mut bytes)?;
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            _ => Err(io::Error::other("it is not UTF-8 text; save it as UTF-8")),
        }
    };
    read().map_err(FileError::of("read", path))
}

/// Like [`read_text`], with `None` for a file that does not exist.
pub fn read_optional(path: &Path) -> Result<Option<String>, FileError> {
    match read_text(path) {
        Err(error)
            if matches!(
                error.cause.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// A throwaway folder that no other user can enter.
pub fn private_folder() -> io::Result<tempfile::TempDir> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    folder.prefix("gatewright-").tempdir()
}

/// Whether there is nothing at the path but, at most, an empty folder.
pub fn is_vacant(folder: &Path) -> bool {
    folder.read_dir().map_or(!folder.exists(), |mut entries| entries.next().is_none())
}

/// Has two files or folders change places in one step, where the system can do that.
pub fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    cfg_select! {
        any(target_os = "linux", target_os = "macos") => {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
        }
        _ => Err(io::ErrorKind::Unsupported.into()),
    }
}

/// Removes each file of a folder that has not been written for this long.
pub fn remove_older(folder: &Path, lifetime: std::time::Duration) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age =
            entry.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        if age > Some(lifetime) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Replaces a file by stage and rename, so a reader sees the old content or the new.
/// Creates missing folders, writes through a link, and keeps the file's permissions.
pub fn write_atomic(path: &Path, content: impl AsRef<[u8]>) -> Result<(), FileError> {
    let write = || {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // `File::create_new` honours the umask, where a plain temporary file would be private.
        let mut staged = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        if let Ok(existing) = fs::metadata(&path) {
            staged.as_file().set_permissions(existing.permissions())?;
        }
        staged.write_all(content.as_ref())?;
        staged.as_file().sync_all()?;
        staged.persist(&path)?;
        Ok(())
    };
    write().map_err(FileError::of("write", path))
}
