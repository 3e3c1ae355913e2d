//! The extensions of a project or of the user, found and ranked as the CLI's loader does it.

use std::fmt;
use std::path::{Path, PathBuf};

use gatewright_rules::format::RULES_FILE;

use super::list::{self, Record};
use super::reading::{parse, read_exactly};
use super::{COPIES, MANIFEST, Manifest, parking};

/// Commands with two names. An override of a dotted name covers the other, unless that is claimed.
const ALIASES: [[&str; 2]; 2] =
    [["publish.gemini-enterprise", "publish.gemini"], ["scaffold.create", "create"]];

/// Every name by which a command can be typed.
pub fn names_of(command: &str) -> Vec<&str> {
    let aliases = ALIASES.iter().find(|names| names.contains(&command));
    aliases.map_or_else(|| vec![command], |names| names.to_vec())
}

#[derive(Default)]
pub struct Scope {
    pub root: PathBuf,
    /// The manifest at the root, then the recorded copies: the first to claim a command has it.
    pub extensions: Vec<Extension>,
    /// Why the list cannot be read. The CLI then loads no copy.
    pub list_fault: Option<String>,
}

pub struct Extension {
    pub name: String,
    pub folder: PathBuf,
    /// Absent for the manifest at a scope's root.
    pub record: Option<Record>,
    pub text: String,
    /// What the CLI sees, which is nothing if there is a fault.
    pub manifest: Manifest,
    /// The manifest with its parked overrides, if it has any.
    pub unparked: Option<Manifest>,
    pub fault: Option<Fault>,
}

pub enum Fault {
    Missing,
    Unreadable(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => formatter.write_str("it is missing"),
            Self::Unreadable(cause) => write!(formatter, "it cannot be read: {cause}"),
        }
    }
}

impl Scope {
    pub fn load(root: &Path) -> Self {
        let (records, list_fault) = match list::read(root) {
            Ok(records) => (records, None),
            Err(cause) => (Vec::new(), Some(cause)),
        };
        let inline = Some(Extension::load(root.to_owned(), None))
            .filter(|inline| !matches!(inline.fault, Some(Fault::Missing)));
        let copies = records
            .into_iter()
            .map(|record| Extension::load(root.join(COPIES).join(&record.name), Some(record)));
        let extensions = inline.into_iter().chain(copies).collect();
        Self { root: root.to_owned(), extensions, list_fault }
    }
}

impl Extension {
    fn load(folder: PathBuf, record: Option<Record>) -> Self {
        let (text, mut fault) = match read_exactly(&folder.join(MANIFEST)) {
            Ok(Some(text)) => (text, None),
            Ok(None) => (String::new(), Some(Fault::Missing)),
            Err(cause) => (String::new(), Some(Fault::Unreadable(cause))),
        };
        let mut read = |text: &str| match text {
            "" => Manifest::default(),
            _ => parse(text).unwrap_or_else(|cause| {
                fault = Some(Fault::Unreadable(cause));
                Manifest::default()
            }),
        };
        let manifest = read(&text);
        let unparked = text.contains(parking::MARK).then(|| read(&parking::unpark(&text)));
        let name = record.as_ref().map(|record| record.name.clone());
        let name = name.or_else(|| manifest.name.clone()).unwrap_or_else(|| {
            folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
        });
        Self { name, folder, record, text, manifest, unparked, fault }
    }

    /// The manifest as its author wrote it.
    pub fn as_written(&self) -> &Manifest {
        self.unparked.as_ref().unwrap_or(&self.manifest)
    }

    /// Whether it is, or was before some damage, a compiled policy.
    pub fn is_policy(&self) -> bool {
        self.manifest.gated().next().is_some()
            || self.record.is_some() && self.folder.join(RULES_FILE).exists()
    }
}

/// Who has a command in place of a gate.
pub struct Shadow<'a> {
    /// The name by which the command gets past the gate.
    pub typed: &'a str,
    pub by: &'a Extension,
}

/// Whether another extension keeps `command` from the gates. `scopes` has the project's first.
/// One gate does not shadow another, because it asks the policies behind it too.
pub fn shadow<'a>(scopes: &[&'a Scope], command: &'a str) -> Option<Shadow<'a>> {
    let claimant = |name: &str| {
        scopes.iter().flat_map(|scope| &scope.extensions).find_map(|extension| {
            let (_, entry) = extension.manifest.claims().find(|(claim, _)| *claim == name)?;
            Some((extension, entry))
        })
    };
    names_of(command).into_iter().find_map(|typed| {
        let (by, entry) = claimant(typed)?;
        (!entry.is_gate()).then_some(Shadow { typed, by })
    })
}
