//! Where Gatewright keeps its own files, and the one search for `gatewright.toml`.

use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_guard::{Knowledge, Options};
use gatewright_rules::facts::manifest;
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::words;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;

pub const FILE: &str = "gatewright.toml";
const TABLES: [&str; 4] = ["executor", "guard", "model", "session"];

/// `GATEWRIGHT_HOME`, else `~/.gatewright`.
pub fn home() -> Result<PathBuf, Error> {
    gatewright_exec::log::home().ok_or(Error::NoHome)
}

/// The nearest folder at or above `start` that marks a project, else `start`.
pub fn project_root(start: &Path) -> PathBuf {
    let markers = [manifest::FILE, FILE, RULES_FILE, ".git"];
    let marked = |folder: &&Path| markers.iter().any(|marker| folder.join(marker).exists());
    start.ancestors().find(marked).unwrap_or(start).to_owned()
}

/// One table of the settings, from each file that has it. They are kept apart because a
/// project's file comes with a clone, and so may do less than the user's.
pub struct Layers<T> {
    pub user: Option<T>,
    /// From the project's folder and each one above it, so that a nested project cannot shed its
    /// repository's limits. The nearest comes last.
    pub folders: Vec<(PathBuf, T)>,
}

impl<T: DeserializeOwned> Layers<T> {
    /// Reads the table `[name]`. `home` is Gatewright's own folder.
    pub fn read(name: &str, home: &Path, project: &Path) -> Result<Self, Error> {
        let user = read_table(&home.join(FILE), name)?;
        let mut folders = Vec::new();
        for folder in project.ancestors().filter(|folder| *folder != home) {
            let table = read_table(&folder.join(FILE), name)?;
            folders.extend(table.map(|table| (folder.to_owned(), table)));
        }
        folders.reverse();
        Ok(Self { user, folders })
    }
}

fn read_table<T: DeserializeOwned>(path: &Path, name: &str) -> Result<Option<T>, Error> {
    let Some(text) = files::read_optional(path)? else { return Ok(None) };
    let file = || path.to_owned();
    let mut tables: toml::Table =
        text.parse().map_err(|cause| Error::NotToml { file: file(), cause: Box::new(cause) })?;
    if let Some(table) = tables.keys().find(|key| !TABLES.contains(&key.as_str())) {
        let help = words::suggestion(table, TABLES);
        return Err(Error::UnknownTable { file: file(), table: table.clone(), help });
    }
    tables.remove(name).map(toml::Value::try_into).transpose().map_err(|cause| {
        Error::InvalidTable { file: file(), table: name.to_owned(), cause: Box::new(cause) }
    })
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GuardTable {
    allowed_commands: Vec<String>,
    blocked_commands: Vec<String>,
    exceptions: Vec<String>,
    /// Relative to the folder of the settings file.
    knowledge: Vec<PathBuf>,
}

/// The user's `[guard]` table, tightened by the project's.
pub(crate) fn guard_options(home: &Path, project: &Path) -> Result<Options, Error> {
    let layers = Layers::<GuardTable>::read("guard", home, project)?;
    let (user, mut options) = (layers.user.unwrap_or_default(), Options::default());
    for file in &user.knowledge {
        options.knowledge.push(read_knowledge(&home.join(file))?);
    }
    options.allowed = vec![user.allowed_commands];
    options.blocked = user.blocked_commands;
    options.exceptions = user.exceptions;

    let loosens = |key, file| Error::Loosens { key, file, home: home.to_owned() };
    for (folder, table) in layers.folders {
        if !table.exceptions.is_empty() {
            return Err(loosens("exceptions", folder.join(FILE)));
        }
        for file in table.knowledge.iter().map(|file| folder.join(file)) {
            let knowledge = read_knowledge(&file)?;
            if let Some(key) = knowledge.loosening_key() {
                return Err(loosens(key, file));
            }
            options.knowledge.push(knowledge);
        }
        options.allowed.push(table.allowed_commands);
        options.blocked.extend(table.blocked_commands);
    }
    Ok(options)
}

fn read_knowledge(path: &Path) -> Result<Knowledge, Error> {
    Knowledge::parse(&files::read_text(path)?)
        .map_err(|cause| Error::InvalidKnowledge { file: path.to_owned(), cause })
}
