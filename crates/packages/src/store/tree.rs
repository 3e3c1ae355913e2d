//! All of a package's files, declared or not: their digest, and a durable copy.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gatewright_exec::files::FileError;
use sha2::{Digest, Sha256};

use crate::Error;

const MAX_ENTRIES: usize = 100_000;
const MAX_BYTES: u64 = 1 << 30;
/// Where early versions of Autohand kept a package's state.
const OLD_STATE_FILE: &str = ".autohand-extension-state.json";

/// A listing in a fixed order, with each folder before what it holds. Links are not followed.
pub struct Tree {
    root: PathBuf,
    entries: Vec<(PathBuf, Metadata)>,
}

impl Tree {
    /// Leaves out the folder that holds `destination`, for a package that is its own project.
    pub fn list(root: &Path, destination: Option<&Path>) -> Result<Self, Error> {
        let (mut entries, mut bytes, mut folders) = (Vec::new(), 0, vec![PathBuf::new()]);
        while let Some(folder) = folders.pop() {
            let listed = root.join(&folder);
            for entry in fs::read_dir(&listed).map_err(FileError::of("list", &listed))? {
                let entry = entry.map_err(FileError::of("list", &listed))?;
                let (path, relative) = (entry.path(), folder.join(entry.file_name()));
                if relative == Path::new(OLD_STATE_FILE)
                    || destination.is_some_and(|to| to.starts_with(&path))
                {
                    continue;
                }
                let metadata = entry.metadata().map_err(FileError::of("read", &path))?;
                if metadata.is_dir() {
                    folders.push(relative.clone());
                } else if !metadata.is_file() && !metadata.is_symlink() {
                    let reason =
                        "a copy holds only files, folders and links; remove this, or use --link";
                    return Err(Error::unusable(path, reason));
                }
                bytes += metadata.len();
                entries.push((relative, metadata));
                if entries.len() > MAX_ENTRIES || bytes > MAX_BYTES {
                    let reason =
                        format!("a copy holds at most {MAX_ENTRIES} files and 1 GiB; use --link");
                    return Err(Error::unusable(root, reason));
                }
            }
        }
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(Self { root: root.to_owned(), entries })
    }

    /// SHA-256 over paths, contents, file modes and the targets of links.
    pub fn digest(&self) -> Result<String, FileError> {
        let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 64 << 10]);
        for (relative, metadata) in &self.entries {
            let path = self.root.join(relative);
            let (kind, detail) = if metadata.is_dir() {
                ("folder".to_owned(), Ok(Vec::new()))
            } else if metadata.is_symlink() {
                let target = fs::read_link(&path);
                (
                    "link".to_owned(),
                    target.map(|target| target.into_os_string().into_encoded_bytes()),
                )
            } else {
                (format!("file {:o}", mode(metadata)), digest_of_file(&path, &mut buffer))
            };
            let detail = detail.map_err(FileError::of("read", &path))?;
            for field in [kind.as_bytes(), relative.as_os_str().as_encoded_bytes(), &detail] {
                hasher.update((field.len() as u64).to_le_bytes());
                hasher.update(field);
            }
        }
        Ok(hex::encode(hasher.finalize()))
    }

    /// Copies to a new folder, and returns once the copy is on the disk.
    pub fn copy_to(&self, copy: &Path) -> Result<(), FileError> {
        fs::create_dir(copy).map_err(FileError::of("create", copy))?;
        for (relative, metadata) in &self.entries {
            let (from, to) = (self.root.join(relative), copy.join(relative));
            let copied = if metadata.is_dir() {
                fs::create_dir(to)
            } else if metadata.is_symlink() {
                fs::read_link(&from).and_then(|target| link(&target, &to))
            } else {
                copy_file(&from, &to, metadata)
            };
            copied.map_err(FileError::of("copy", &from))?;
        }
        // A pass of its own lets the file system write many files at once.
        let written = self.entries.iter().filter(|(_, metadata)| !metadata.is_symlink());
        written
            .map(|(relative, _)| copy.join(relative))
            .chain([copy.to_owned()])
            .try_for_each(|path| flush(&path).map_err(FileError::of("write", &path)))
    }
}

fn digest_of_file(path: &Path, buffer: &mut [u8]) -> io::Result<Vec<u8>> {
    let (mut file, mut hasher) = (File::open(path)?, Sha256::new());
    while let length @ 1.. = file.read(buffer)? {
        hasher.update(buffer.get(..length).unwrap_or_default());
    }
    Ok(hasher.finalize().to_vec())
}

fn copy_file(from: &Path, to: &Path, metadata: &Metadata) -> io::Result<()> {
    let mut copy = File::create_new(to)?;
    #[cfg(unix)]
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode(metadata));
    #[cfg(not(unix))]
    let permissions = metadata.permissions();
    copy.set_permissions(permissions)?;
    io::copy(&mut File::open(from)?, &mut copy).map(drop)
}

/// Deletes a folder, a file or a link, if there is one, and never what a link leads to.
pub fn delete(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() || metadata.is_symlink() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Waits until a file, or a folder's list of names, is on the disk.
pub fn flush(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

/// Without the set-id bits, which a package has no business carrying.
#[cfg(unix)]
fn mode(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o777
}

#[cfg(not(unix))]
fn mode(_: &Metadata) -> u32 {
    0
}

pub fn link(target: &Path, at: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, at);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_dir(target, at);
}
