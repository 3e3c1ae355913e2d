//! The JavaScript of a package, and telling when it has changed.

use std::fs;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use crate::Package;

/// A linked package may be a whole checkout.
const MAX_ENTRIES: usize = 5000;

impl Package {
    /// The entrypoints and the other scripts, short of hidden folders and `node_modules`.
    pub fn scripts(&self) -> Vec<PathBuf> {
        let mut scripts: Vec<PathBuf> =
            self.contents.runtime.iter().map(|entry| entry.file.clone()).collect();
        let (mut folders, mut seen) = (vec![self.root.clone()], 0);
        while let Some(folder) = folders.pop() {
            for entry in
                fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES - seen)
            {
                seen += 1;
                let name = entry.file_name().to_string_lossy().to_lowercase();
                let Ok(kind) = entry.file_type() else { continue };
                if kind.is_dir() && name != "node_modules" && !name.starts_with('.') {
                    folders.push(entry.path());
                } else if kind.is_file()
                    && [".js", ".mjs", ".cjs"].iter().any(|end| name.ends_with(end))
                {
                    scripts.push(entry.path());
                }
            }
        }
        scripts.sort();
        scripts.dedup();
        scripts
    }

    /// Changes when the package is replaced or one of its scripts is edited. Files that its code
    /// writes beside itself do not count.
    pub fn stamp(&self) -> String {
        let mut digest = Sha256::new();
        let born = fs::metadata(&self.root).and_then(|root| root.created()).ok();
        let entries: Vec<_> = self.contents.runtime.iter().map(|entry| &entry.file).collect();
        digest.update(format!("{born:?} {} {entries:?}", self.manifest.version));
        for script in self.scripts() {
            let state = fs::metadata(&script).map(|file| (file.len(), file.modified().ok())).ok();
            digest.update(format!("{script:?} {state:?}"));
        }
        hex::encode(digest.finalize())
    }
}
