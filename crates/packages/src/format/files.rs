//! Finds declared files without leaving the package, and reads them within the limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::text;

pub const MAX_MANIFEST_BYTES: u64 = 65_536;
pub const MAX_FILE_BYTES: u64 = 262_144;
const MAX_PATH_LENGTH: usize = 240;

/// What is wrong, and the fix.
pub type Fault = (String, &'static str);

/// Looks up paths below one root.
pub struct Finder<'a> {
    root: &'a Path,
    /// The folder of the last file, as written and as resolved. Most files share it.
    last: Option<(&'a str, PathBuf)>,
}

impl<'a> Finder<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, last: None }
    }

    /// The resolved path and the size of a regular file.
    pub fn find(&mut self, path: &'a str, limit: u64) -> Result<(PathBuf, u64), Fault> {
        check_spelling(path)?;
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let folder = match self.last.take() {
            Some(last) if last.0 == folder => last,
            _ => (folder, self.resolve(folder).map_err(|cause| unreadable(&cause))?),
        };
        let file = self.last.insert(folder).1.join(name);
        if !file.starts_with(self.root) {
            return Err(("leads out of the package by a link".into(), "move the file inside"));
        }
        let metadata = fs::symlink_metadata(&file).map_err(|cause| unreadable(&cause))?;
        if metadata.is_symlink() {
            Err(("is a symbolic link".into(), "put the file itself there"))
        } else if !metadata.is_file() {
            Err(("is not a regular file".into(), "name each file by itself"))
        } else if metadata.len() > limit {
            Err(too_large(limit))
        } else {
            Ok((file, metadata.len()))
        }
    }

    fn resolve(&self, folder: &str) -> io::Result<PathBuf> {
        let mut resolved = self.root.to_owned();
        for segment in folder.split_terminator('/') {
            resolved.push(segment);
            if fs::symlink_metadata(&resolved)?.is_symlink() {
                resolved = resolved.canonicalize()?;
            }
        }
        Ok(resolved)
    }
}

fn check_spelling(path: &str) -> Result<(), Fault> {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let fault = if text::length(path) > MAX_PATH_LENGTH {
        return Err((format!("is over {MAX_PATH_LENGTH} characters long"), "shorten the path"));
    } else if path.starts_with('/') || has_drive {
        "is an absolute path"
    } else if path.contains(['\\', '\0']) {
        "holds a backslash or a NUL"
    } else if path.split('/').any(|segment| matches!(segment, "" | "." | "..")) {
        "has an empty, `.` or `..` segment"
    } else {
        return Ok(());
    };
    Err((fault.into(), "write it from the package's root, like tools/greet.json"))
}

/// Reads a file of about `size` bytes as UTF-8, without its byte order mark.
pub fn read_text(file: &Path, size: u64, limit: u64) -> Result<String, Fault> {
    let mut bytes = Vec::with_capacity(size.min(limit) as usize + 1);
    let read = File::open(file).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| unreadable(&cause))? as u64 > limit {
        return Err(too_large(limit));
    }
    let mut text =
        String::from_utf8(bytes).map_err(|_| ("is not UTF-8 text".into(), "save it as UTF-8"))?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// In lower case, and empty if there is none.
pub fn suffix(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn too_large(limit: u64) -> Fault {
    (format!("is over the limit of {limit} bytes"), "make it smaller")
}

fn unreadable(cause: &io::Error) -> Fault {
    match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
            ("does not exist".into(), "create it, or correct the path; letter case counts")
        }
        _ => (format!("cannot be read: {cause}"), "check its permissions"),
    }
}
