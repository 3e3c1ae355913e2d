//! Installs a package: check it, stage it, check what was staged, rename.

use std::path::Path;

use gatewright_exec::files::FileError;

use super::root::Root;
use super::state;
use super::tree::{self, Tree};
use super::trust::Subject;
use crate::registry::Holders;
use crate::{Error, Manifest, Package, Problem, Registry, Scope, Store, Validation};

/// How to install.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Install {
    pub scope: Scope,
    /// Link to the source, so that edits to it take effect at once.
    pub link: bool,
    /// Allow different content under the same id to be replaced.
    pub replace: bool,
    /// Let the package's runtime code run, unsandboxed.
    pub trust: bool,
}

/// What an installation did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Installed,
    Replaced,
    AlreadyInstalled,
}

/// The outcome of an installation.
#[derive(Debug)]
#[non_exhaustive]
pub struct Receipt {
    pub change: Change,
    pub manifest: Manifest,
    pub warnings: Vec<Problem>,
    pub has_runtime: bool,
}

impl Store {
    /// Installs the package in the folder `source`, which is only read.
    pub fn install(&self, source: &Path, how: &Install) -> Result<Receipt, Error> {
        let Validation { package, warnings } = self.validate(source);
        let package = package.map_err(Error::Invalid)?;
        require_trust(&package, how)?;
        let root = Root::lock(self, how.scope)?;
        let (change, Package { manifest, contents, .. }) = self.place(&root, package, how)?;
        Ok(Receipt { change, manifest, warnings, has_runtime: !contents.runtime.is_empty() })
    }

    fn place(
        &self,
        root: &Root,
        package: Package,
        how: &Install,
    ) -> Result<(Change, Package), Error> {
        let (id, source) = (package.manifest.id.as_str(), package.root.as_path());
        let (entry, trust) = (root.path.join(id), root.trust(id));
        if source.starts_with(&root.path) && (how.link || source != entry) {
            return Err(Error::unusable(source, "this is inside the store; move it out first"));
        }
        self.require_free_names(&package)?;

        let copy = (!how.link).then(|| Tree::list(source, Some(&root.path))).transpose()?;
        let present = Subject::of(&entry).ok();
        let change = match &present {
            _ if !root.has(id) => Change::Installed,
            Some(present) if *present == subject(source, copy.as_ref())? => {
                trust.set(needed_trust(&package, present))?;
                return Ok((Change::AlreadyInstalled, package));
            }
            // To turn a copy into a link to the same content, or the reverse, loses nothing.
            _ if how.replace || have_same_content(source, &entry, root) => Change::Replaced,
            _ => return Err(Error::NeedsReplace(id.to_owned())),
        };

        let staged = root.stage(id);
        match copy {
            Some(tree) => tree.copy_to(&staged)?,
            None => tree::link(source, &staged).map_err(FileError::of("create", &staged))?,
        }
        let checked = self.check_staged(&staged, &package, how)?;
        let granted = needed_trust(&checked, &Subject::of(&staged)?);
        if change == Change::Installed {
            root.forget(id)?;
        }
        let still_trusted = present.filter(|present| trust.granted().contains(present));
        trust.set(still_trusted.into_iter().chain(granted.clone()).collect())?;

        root.commit(&staged, id)?;

        state::clear(&root.path, id)?;
        // The package is in place and works without these, so a full disk may have its way.
        let _ = trust.set(granted);
        let _ = state::write(&root.path, id, false, how.link);
        Ok((change, checked))
    }

    /// The source may have changed since it was checked, and a link inside it may lead elsewhere
    /// from the copy.
    fn check_staged(
        &self,
        staged: &Path,
        source: &Package,
        how: &Install,
    ) -> Result<Package, Error> {
        let in_source = |mut problem: Problem| {
            if let Ok(relative) = problem.file.strip_prefix(staged) {
                problem.file = source.root.join(relative);
                problem.message.insert_str(0, "once copied, ");
            }
            problem
        };
        let checked = self.validate(staged).package;
        let checked =
            checked.map_err(|all| Error::Invalid(all.into_iter().map(in_source).collect()))?;
        if checked.manifest.id != source.manifest.id {
            return Err(Error::unusable(&source.root, "it changed while it was copied; try again"));
        }
        require_trust(&checked, how)?;
        Ok(checked)
    }

    fn require_free_names(&self, package: &Package) -> Result<(), Error> {
        let registry = Registry::read(self);
        let others = registry.active().filter(|other| other.manifest.id != package.manifest.id);
        let conflicts =
            Holders::of(others.map(|other| &other.contents)).conflicts(&package.contents);
        if conflicts.is_empty() { Ok(()) } else { Err(Error::Invalid(conflicts)) }
    }
}

fn require_trust(package: &Package, how: &Install) -> Result<(), Error> {
    if package.contents.runtime.is_empty() || how.trust {
        return Ok(());
    }
    Err(Error::NeedsTrust(package.manifest.id.clone()))
}

/// None for a package without code, so that code which is added later is not trusted unseen.
fn needed_trust(package: &Package, subject: &Subject) -> Vec<Subject> {
    if package.contents.runtime.is_empty() { Vec::new() } else { vec![subject.clone()] }
}

fn subject(source: &Path, copy: Option<&Tree>) -> Result<Subject, FileError> {
    Ok(match copy {
        Some(tree) => Subject::Sha256(tree.digest()?),
        None => Subject::Link(source.to_owned()),
    })
}

fn have_same_content(source: &Path, entry: &Path, root: &Root) -> bool {
    let digest = |folder: &Path| {
        Tree::list(&folder.canonicalize().ok()?, Some(&root.path)).ok()?.digest().ok()
    };
    digest(entry).is_some_and(|installed| digest(source) == Some(installed))
}
