//! A locked root. Each change takes effect in one rename, and whoever locks the root next clears
//! away what an interrupted change left.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use gatewright_exec::files::{self, FileError};

use super::trust::Trust;
use super::{lock, state, tree};
use crate::{Error, Scope, Store};

const STAGED: &str = ".tmp-";
const REMOVED: &str = ".removed-";
const BACKUP: &str = ".backup-of-";

pub struct Root<'a> {
    store: &'a Store,
    /// With links resolved.
    pub path: PathBuf,
    _lock: File,
}

impl<'a> Root<'a> {
    pub fn lock(store: &'a Store, scope: Scope) -> Result<Self, Error> {
        let path = store.root(scope);
        fs::create_dir_all(&path).map_err(FileError::of("create", &path))?;
        if !store.scopes().any(|distinct| distinct == scope) {
            let reason = "this is the user's own folder; go to a project to use --scope project";
            return Err(Error::unusable(path, reason));
        }
        // A cloned repository could otherwise steer writes and deletions to any folder.
        let state = path.join(state::FOLDER);
        let cloned = [&state, &path, store.folder(scope)];
        if scope == Scope::Project
            && let Some(link) = cloned.into_iter().find(|folder| folder.is_symlink())
        {
            return Err(Error::unusable(
                link,
                "nothing is changed through a project's link; make it a folder",
            ));
        }
        let path = path.canonicalize().map_err(FileError::of("open", &path))?;
        let root = Self { store, _lock: lock::exclusive(&path)?, path };
        root.tidy();
        Ok(root)
    }

    pub fn trust(&self, id: &str) -> Trust {
        Trust::of(self.store, &self.path, id)
    }

    /// An unused path, which is cleared away with the lock.
    pub fn stage(&self, id: &str) -> PathBuf {
        self.unused(STAGED, id)
    }

    /// Puts what was staged in the place of `id`.
    pub fn commit(&self, staged: &Path, id: &str) -> Result<(), FileError> {
        let entry = self.path.join(id);
        let swap = || {
            if !self.has(id) {
                return fs::rename(staged, &entry);
            }
            files::exchange(staged, &entry).or_else(|_| {
                fs::rename(&entry, self.path.join(format!("{BACKUP}{id}")))?;
                fs::rename(staged, &entry)
            })
        };
        swap().and_then(|()| tree::flush(&self.path)).map_err(FileError::of("install", &entry))
    }

    pub fn remove(&self, id: &str) -> Result<(), Error> {
        let entry = self.path.join(id);
        let removed = fs::rename(&entry, self.unused(REMOVED, id));
        removed.and_then(|()| tree::flush(&self.path)).map_err(FileError::of("remove", &entry))?;
        Ok(self.forget(id)?)
    }

    /// Drops the state, the trust and any failure of a package that is not there.
    pub fn forget(&self, id: &str) -> Result<(), FileError> {
        self.trust(id).set(Vec::new())?;
        super::private_file::remove(&super::failure::file(self.store, &self.path, id))?;
        state::clear(&self.path, id)
    }

    pub fn has(&self, id: &str) -> bool {
        self.path.join(id).symlink_metadata().is_ok()
    }

    fn unused(&self, prefix: &str, id: &str) -> PathBuf {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        self.path.join(format!("{prefix}{:x}-{id}", now.as_nanos()))
    }

    /// What cannot be cleared now is in nobody's way, and is tried again the next time.
    fn tidy(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(id) = name.strip_prefix(BACKUP).filter(|id| !self.has(id)) {
                let _ = fs::rename(entry.path(), self.path.join(id));
                continue;
            }
            let removed = name.strip_prefix(REMOVED).and_then(|rest| rest.split_once('-'));
            if removed.is_some_and(|(_, id)| !self.has(id) && self.forget(id).is_err()) {
                continue;
            }
            if [STAGED, REMOVED, BACKUP].iter().any(|prefix| name.starts_with(prefix)) {
                let _ = tree::delete(&entry.path());
            }
        }
    }
}

impl Drop for Root<'_> {
    fn drop(&mut self) {
        self.tidy();
    }
}
