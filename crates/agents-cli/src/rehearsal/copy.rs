//! Copies a project, less what no deploy needs.

use std::fs;
use std::path::{Path, PathBuf};

use gatewright_exec::files::{FileError, MAX_TEXT_BYTES};
use gatewright_exec::process::Cancel;

use crate::error::Error;
use crate::extension::COPIES;
use crate::stage;

const MAX_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: usize = 200_000;

/// Folders that tools can make again, by their names and by a file that marks them.
const REBUILT: [&str; 6] = [".git", ".terraform", ".tox", ".venv", "__pycache__", "node_modules"];
const MARKS: [&str; 3] = ["CACHEDIR.TAG", "conda-meta", "pyvenv.cfg"];

pub struct Copier {
    from: PathBuf,
    to: PathBuf,
    /// Never opened, wherever they turn up.
    private: Vec<PathBuf>,
    cancel: Cancel,
    bytes: u64,
    entries: usize,
    /// The paths that the copy lacks or holds empty, each with the reason.
    pub left_out: Vec<(PathBuf, &'static str)>,
}

impl Copier {
    /// Every path is canonical.
    pub fn new(from: PathBuf, to: PathBuf, private: Vec<PathBuf>, cancel: Cancel) -> Self {
        Self { from, to, private, cancel, bytes: 0, entries: 0, left_out: Vec::new() }
    }

    /// Copies a file or folder that is wanted by name, so even from behind a link or from inside
    /// a rebuilt folder. What the copy already has, or the original lacks, is passed over.
    pub fn bring(&mut self, relative: &Path) -> Result<(), Error> {
        let Ok(source) = self.from.join(relative).canonicalize() else { return Ok(()) };
        if self.to.join(relative).exists() {
            return Ok(());
        }
        self.left_out.retain(|(path, _)| path != relative);
        self.entry(&source, relative)
    }

    /// Makes a path exist in the copy if it does in the original, without reading it.
    pub fn mark(&self, relative: &Path) -> Result<(), Error> {
        let (source, target) = (self.from.join(relative), self.to.join(relative));
        if source.is_dir() {
            fs::create_dir_all(&target).map_err(FileError::of("create", &target))?;
        } else if source.exists() && !target.exists() {
            stage::write(&target, "")?;
        }
        Ok(())
    }

    pub fn everything(&mut self) -> Result<(), Error> {
        self.entry(&self.from.clone(), Path::new(""))
    }

    fn entry(&mut self, source: &Path, relative: &Path) -> Result<(), Error> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let target = self.to.join(relative);
        let metadata = source.symlink_metadata().map_err(FileError::of("read", source))?;
        let reason = if metadata.is_symlink() {
            self.link(source, &target).err()
        } else if metadata.is_dir() {
            self.folder(source, relative)?.err()
        } else if metadata.is_file() {
            self.file(source, &target, metadata.len())?.err()
        } else {
            None
        };
        self.left_out.extend(reason.map(|reason| (relative.to_owned(), reason)));
        self.entries += 1;
        if self.bytes > MAX_BYTES || self.entries > MAX_ENTRIES {
            return Err(Error::Fault(format!(
                "{} is too large to rehearse: over {} GiB or {MAX_ENTRIES} files on reaching {}; \
                 move data that is not deployed out of the project",
                self.from.display(),
                MAX_BYTES >> 30,
                relative.display()
            )));
        }
        Ok(())
    }

    /// A link points into the copy or is not made, so that nothing is written through one.
    fn link(&self, source: &Path, target: &Path) -> Result<(), &'static str> {
        let end = source.canonicalize().map_err(|_| "a broken link")?;
        let inside = end.strip_prefix(&self.from).map_err(|_| "a link out of the project")?;
        #[cfg(unix)]
        std::os::unix::fs::symlink(self.to.join(inside), target).map_err(|_| "a link")?;
        Ok(())
    }

    fn folder(&mut self, source: &Path, relative: &Path) -> Result<Copied, Error> {
        let target = self.to.join(relative);
        fs::create_dir_all(&target).map_err(FileError::of("create", &target))?;
        let is_rebuilt = REBUILT.iter().any(|name| relative.ends_with(name))
            || MARKS.iter().any(|mark| source.join(mark).exists());
        if source != self.from && (is_rebuilt || self.private.iter().any(|path| path == source)) {
            return Ok(Ok(()));
        }
        let Ok(entries) = fs::read_dir(source) else { return Ok(Err("unreadable")) };
        for entry in entries {
            let entry = entry.map_err(FileError::of("read", source))?;
            self.entry(&entry.path(), &relative.join(entry.file_name()))?;
        }
        Ok(Ok(()))
    }

    fn file(&mut self, source: &Path, target: &Path, size: u64) -> Result<Copied, Error> {
        stage::write(target, "")?;
        if self.private.iter().any(|path| path == source) {
            return Ok(Err("credentials"));
        }
        // No rule can read a larger file, but an extension may be a program.
        if size > MAX_TEXT_BYTES && !target.starts_with(self.to.join(COPIES)) {
            return Ok(Err("too large"));
        }
        self.bytes += size;
        match fs::copy(source, target) {
            Ok(_) => Ok(Ok(())),
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                Ok(Err("unreadable"))
            }
            Err(error) => Err(FileError::of("copy", source)(error).into()),
        }
    }
}

/// Why not, where the rehearsal can go on without.
type Copied = Result<(), &'static str>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_more_is_copied_after_a_cancel() {
        let (from, to) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(from.path().join(".env"), "").unwrap();
        let cancel = Cancel::default();
        cancel.cancel();
        let mut copier = Copier::new(from.path().into(), to.path().into(), Vec::new(), cancel);
        assert!(matches!(copier.everything(), Err(Error::Cancelled)));
        assert!(!to.path().join(".env").exists());
    }
}
