//! An extension's folder and manifest.

mod contents;
pub(crate) mod list;
pub(crate) mod parking;
pub(crate) mod reading;
pub(crate) mod recorded;
pub(crate) mod scope;
pub(crate) mod seal;

use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::{Policy, yaml};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::contents::Contents;
pub(crate) use self::contents::replace_folder;
pub use self::recorded::Recorded;
use crate::error::Error;

pub const MANIFEST: &str = "agents-cli-extension.yaml";
/// The project's record of its extensions.
pub const LIST: &str = "agents-cli-extensions.yaml";
/// Where the CLI keeps its copies.
pub const COPIES: &str = "extensions";
/// Where starter files sit inside an extension.
pub const DATA: &str = "data";
/// The file that the CLI adds to each copy.
pub const STAMP: &str = ".agents-cli-extension-sha";
/// Where an extension keeps its own gatewright, if it has one.
pub const BINARY: &str = if cfg!(windows) { "bin/gatewright.exe" } else { "bin/gatewright" };

/// The parts of a manifest that Gatewright writes or looks at.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub schema: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub requires: Option<Requires>,
    pub commands: Option<Commands>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Requires {
    pub agents_cli: Option<String>,
    pub on_incompatible: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Commands {
    #[serde(rename = "override", skip_serializing_if = "IndexMap::is_empty")]
    pub overrides: IndexMap<String, Entry>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub add: IndexMap<String, Entry>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub description: Option<String>,
    #[serde(serialize_with = "yaml::inline_list")]
    pub run: Vec<String>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(MANIFEST);
        reading::parse(&files::read_text(&path)?)
            .map_err(|cause| Error::Refused(format!("{}: {cause}", path.display())))
    }

    /// Every command that the manifest overrides or adds.
    pub fn claims(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let entries = self
            .commands
            .iter()
            .flat_map(|commands| commands.overrides.iter().chain(&commands.add));
        entries.map(|(name, entry)| (name.as_str(), entry))
    }

    /// The commands that it hands to a gate.
    pub(crate) fn gated(&self) -> impl Iterator<Item = &str> {
        self.claims().filter(|(_, entry)| entry.is_gate()).map(|(name, _)| name)
    }

    /// Its override of a command, under any of the command's names.
    pub(crate) fn override_of(&self, command: &str) -> Option<&Entry> {
        let overrides = &self.commands.as_ref()?.overrides;
        scope::names_of(command).iter().find_map(|name| overrides.get(*name))
    }
}

impl Entry {
    /// Whether the entry runs `gatewright gate`.
    pub fn is_gate(&self) -> bool {
        matches!(self.run.as_slice(), [program, gate, ..] if gate == "gate" && Path::new(program).file_stem() == Some("gatewright".as_ref()))
    }
}

/// The rules that an extension ships, if it has any.
pub fn rules_of(folder: &Path) -> Result<Option<Policy>, Error> {
    let path = folder.join(RULES_FILE);
    Ok(files::read_optional(&path)?
        .map(|text| Policy::parse(&path.to_string_lossy(), &text))
        .transpose()?)
}

/// The folders of the extensions that a project, or the user's scope, has recorded.
pub fn recorded(scope_root: &Path) -> Result<Vec<PathBuf>, Error> {
    Ok(Recorded::all(scope_root)?.into_iter().map(|copy| copy.folder).collect())
}

/// Whether the CLI takes this as an extension's name, and so as a folder's.
pub(crate) fn is_safe_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}
