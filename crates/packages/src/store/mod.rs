//! The two folders of installed packages, and every change to them.

pub mod failure;
mod install;
mod lock;
mod private_file;
mod root;
pub mod state;
mod tree;
pub mod trust;

use std::path::{Path, PathBuf};

pub use install::{Change, Install, Receipt};
use root::Root;
use sha2::{Digest, Sha256};

use crate::format::{self, Findings};
use crate::registry::Holders;
use crate::{Error, Registry, Scope, Validation, standalone};

/// A user's packages and one project's.
#[derive(Clone, Debug)]
pub struct Store {
    home: PathBuf,
    project: PathBuf,
}

impl Store {
    /// `home` is Gatewright's own folder, and `project` the project's root.
    pub fn new(home: impl Into<PathBuf>, project: impl AsRef<Path>) -> Self {
        Self { home: home.into(), project: project.as_ref().join(".gatewright") }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn project_root(&self) -> &Path {
        self.project.parent().unwrap_or(&self.project)
    }

    /// Checks a folder, which is only read. Installed packages play no part.
    pub fn validate(&self, path: &Path) -> Validation {
        let mut findings = Findings { problems: Vec::new(), warnings: Some(Vec::new()) };
        let package = format::read_package(path, Scope::User, &mut findings);
        let standalone = standalone::read(self, &mut Vec::new());
        if let Some(package) = &package {
            findings.problems.extend(Holders::of([&standalone]).conflicts(&package.contents));
        }
        let package = match package {
            Some(package) if findings.problems.is_empty() => Ok(package),
            _ => Err(findings.problems),
        };
        Validation { package, warnings: findings.warnings.unwrap_or_default() }
    }

    /// Reads what is installed now. Whatever is broken becomes a diagnostic and stops nothing.
    pub fn load(&self) -> Registry {
        let _reading: Vec<_> = self.scopes().map(|scope| lock::shared(&self.root(scope))).collect();
        Registry::read(self)
    }

    /// Switches a package on or off. Its trust is untouched, and switching on forgets a failure.
    pub fn set_enabled(&self, id: &str, scope: Scope, enabled: bool) -> Result<(), Error> {
        let (root, entry) = self.lock_installed(id, scope)?;
        if enabled {
            private_file::remove(&failure::file(self, &root.path, id))?;
        }
        Ok(state::write(&root.path, id, !enabled, entry.is_symlink())?)
    }

    /// Removes a package, however broken, with its state and its trust. A link's source stays.
    pub fn remove(&self, id: &str, scope: Scope) -> Result<(), Error> {
        self.lock_installed(id, scope)?.0.remove(id)
    }

    /// The folder or link under which something is installed, whether or not it is valid.
    pub fn locate(&self, id: &str, scope: Scope) -> Result<PathBuf, Error> {
        let is_name =
            Path::new(id).file_name().is_some_and(|name| name == id) && !id.starts_with('.');
        let entry = |scope| self.root(scope).join(id);
        let is_in = |scope: &Scope| is_name && entry(*scope).symlink_metadata().is_ok();
        if is_in(&scope) {
            return Ok(entry(scope));
        }
        Err(Error::NotInstalled { id: id.to_owned(), scope, elsewhere: self.scopes().find(is_in) })
    }

    fn lock_installed(&self, id: &str, scope: Scope) -> Result<(Root<'_>, PathBuf), Error> {
        // A mistyped id should not create the folder.
        if !self.root(scope).exists() {
            self.locate(id, scope)?;
        }
        Ok((Root::lock(self, scope)?, self.locate(id, scope)?))
    }

    /// In rising precedence. In the home folder itself the two are one, which is the user's.
    pub(crate) fn scopes(&self) -> impl DoubleEndedIterator<Item = Scope> {
        let same = |one: &Path, other: &Path| {
            one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
        };
        let are_one = same(&self.home, &self.project)
            || same(&self.root(Scope::User), &self.root(Scope::Project));
        std::iter::once(Scope::User).chain((!are_one).then_some(Scope::Project))
    }

    pub(crate) fn folder(&self, scope: Scope) -> &Path {
        match scope {
            Scope::User => &self.home,
            Scope::Project => &self.project,
        }
    }

    /// The file in the home folder that holds one kind of record about a place of installation.
    fn record_file(&self, kind: &str, entry: &Path) -> PathBuf {
        let name = hex::encode(Sha256::digest(entry.as_os_str().as_encoded_bytes())) + ".json";
        self.home.join(kind).join(name)
    }

    pub(crate) fn root(&self, scope: Scope) -> PathBuf {
        self.folder(scope).join("extensions")
    }
}
