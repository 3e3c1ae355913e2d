//! An extension's folder and manifest.

pub(crate) mod list;
pub(crate) mod parking;
pub(crate) mod recorded;
pub(crate) mod scope;
pub(crate) mod seal;

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use gatewright_exec::files::{self, FileError};
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::{Policy, digest, yaml};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

pub use self::recorded::Recorded;
use crate::error::Error;
use crate::stage;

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
    #[serde(
        rename = "override",
        deserialize_with = "or_empty",
        skip_serializing_if = "IndexMap::is_empty"
    )]
    pub overrides: IndexMap<String, Entry>,
    #[serde(deserialize_with = "or_empty", skip_serializing_if = "IndexMap::is_empty")]
    pub add: IndexMap<String, Entry>,
}

/// To the CLI, a key with nothing under it is absent.
fn or_empty<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<IndexMap<String, Entry>, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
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
        let manifest: Option<Self> = yaml::read(&files::read_text(&path)?).map_err(|error| {
            Error::Refused(format!("{}: {}", path.display(), error.without_snippet()))
        })?;
        Ok(manifest.unwrap_or_default())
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

/// One of the CLI's own files, byte for byte. The CLI reads nothing but UTF-8.
fn read_exactly(path: &Path) -> Result<Option<String>, String> {
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Ok(file) if !file.is_file() || file.len() > files::MAX_TEXT_BYTES => {
            Err(format!("it is not a regular file of at most {} MiB", files::MAX_TEXT_BYTES >> 20))
        }
        _ => fs::read_to_string(path).map(Some).map_err(|error| error.to_string()),
    }
}

/// Reads YAML in which an empty document stands for the default.
pub(crate) fn parse<T: DeserializeOwned + Default>(text: &str) -> Result<T, String> {
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Err(format!("line {} is a merge marker", index + 1));
    }
    let parsed = yaml::read::<Option<T>>(text.trim_start_matches('\u{feff}'));
    parsed.map(Option::unwrap_or_default).map_err(|error| error.without_snippet().to_string())
}

/// The files of a folder, by paths with forward slashes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents(pub BTreeMap<String, Vec<u8>>);

impl Contents {
    /// Leaves out links and the CLI's stamp. A missing folder is empty.
    pub fn read(folder: &Path) -> Result<Self, FileError> {
        let mut contents = Self::default();
        if folder.is_dir() {
            contents.add_folder(folder, "").map_err(FileError::of("read", folder))?;
        }
        contents.0.remove(STAMP);
        Ok(contents)
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str) -> std::io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.file_type()? {
                kind if kind.is_dir() => self.add_folder(&entry.path(), &format!("{name}/"))?,
                kind if kind.is_file() => drop(self.0.insert(name, fs::read(entry.path())?)),
                _ => {}
            }
        }
        Ok(())
    }

    /// The paths that only one side has, or whose content differs.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let paths: std::collections::BTreeSet<&String> =
            self.0.keys().chain(other.0.keys()).collect();
        paths
            .into_iter()
            .filter(|path| self.0.get(*path) != other.0.get(*path))
            .map(String::as_str)
            .collect()
    }

    /// Puts these files in the place of a folder, unless it has just them already.
    pub fn replace(&self, folder: &Path) -> Result<(), FileError> {
        if Self::read(folder)? == *self {
            return Ok(());
        }
        replace_folder(folder, |staged| self.write_into(staged))
    }

    /// The digest that the CLI stamps a copy of these files with.
    pub(crate) fn stamp(&self) -> String {
        let mut files: Vec<_> = self.0.iter().collect();
        // The CLI takes a folder's files before its subfolders.
        files.sort_by_key(|(path, _)| Path::new(*path).parent());
        digest(
            files
                .iter()
                .map(|(path, bytes)| format!("{path}\0{}\0", digest(bytes)))
                .collect::<String>(),
        )
    }

    pub(crate) fn write_into(&self, folder: &Path) -> Result<(), FileError> {
        self.0.iter().try_for_each(|(path, content)| stage::write(&folder.join(path), content))?;
        #[cfg(unix)]
        if self.0.contains_key(BINARY) {
            let binary = folder.join(BINARY);
            fs::set_permissions(&binary, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .map_err(FileError::of("write", &binary))?;
        }
        Ok(())
    }
}

/// Puts a new folder in the place of `folder`, which stays as it was if `fill` or a rename fails.
pub(crate) fn replace_folder(
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let parent = folder.parent().unwrap_or(folder);
    fs::create_dir_all(parent).map_err(FileError::of("create", parent))?;
    let staging = tempfile::Builder::new()
        .prefix(".gatewright-")
        .tempdir_in(parent)
        .map_err(FileError::of("write in", parent))?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    fill(&new)?;
    let swap = || {
        // In one step, so that a kill cannot leave a gate with no folder.
        if files::exchange(&new, folder).is_ok() {
            return Ok(());
        }
        if folder.exists() {
            fs::rename(folder, &old)?;
        }
        fs::rename(&new, folder).inspect_err(|_| drop(fs::rename(&old, folder)))
    };
    swap().map_err(FileError::of("replace", folder))
}
