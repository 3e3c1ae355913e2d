//! The extensions that a scope has recorded, and where each came from.

use std::path::{Path, PathBuf};

use gatewright_rules::format::{RULES_FILE, RulesFile};

use super::{COPIES, LIST, MANIFEST, Manifest, list};
use crate::error::Error;

/// The source of a copy that was applied from outside its project, since that path would mean
/// nothing in a clone. It names the copy itself. The `./` tells it from a policy compiled in place.
pub(crate) fn from_elsewhere(name: &str) -> String {
    format!("local@./{COPIES}/{name}")
}

#[derive(Clone, Debug)]
pub struct Recorded {
    pub name: String,
    /// The CLI's copy.
    pub folder: PathBuf,
    /// The folder that it was applied from, unless it came from elsewhere.
    source: Option<PathBuf>,
    scope: PathBuf,
}

impl Recorded {
    /// Those of a project, or of the user's scope.
    pub fn all(scope: &Path) -> Result<Vec<Self>, Error> {
        let records = list::read(scope)
            .map_err(|cause| Error::Refused(format!("{}: {cause}", scope.join(LIST).display())))?;
        Ok(records.iter().map(|record| Self::new(scope, record)).collect())
    }

    pub(crate) fn new(scope: &Path, record: &list::Record) -> Self {
        let source =
            record.source.as_deref().filter(|source| *source != from_elsewhere(&record.name));
        let source = source.and_then(|source| source.strip_prefix("local@"));
        Self {
            name: record.name.clone(),
            folder: scope.join(COPIES).join(&record.name),
            source: source.map(|source| scope.join(source)),
            scope: scope.to_owned(),
        }
    }

    /// The folder that it was applied from, if that is known.
    pub fn source(&self) -> Option<&Path> {
        self.source.as_deref()
    }

    /// For a copy with no rules file: whether it may have lost one.
    pub fn may_be_a_policy(&self) -> bool {
        let has_gate = |folder: &Path| {
            let manifest = folder.join(MANIFEST).exists().then(|| Manifest::read(folder))?;
            Some(manifest.is_ok_and(|manifest| manifest.gated().next().is_some()))
        };
        let by_source = || {
            let source = self.source.as_deref()?;
            Some(has_gate(source)? || source.join(RULES_FILE).exists())
        };
        has_gate(&self.folder).or_else(by_source).unwrap_or(true)
    }

    /// Whether its rules are those of the project's own file, as it is or as it once was.
    pub fn is_copy_of(&self, applied: &RulesFile, own: &RulesFile) -> bool {
        let is_inside = |source: &Path| {
            source.starts_with(&self.scope) && source.iter().all(|part| part != "..")
        };
        applied == own || applied.name == own.name && self.source.as_deref().is_some_and(is_inside)
    }
}
