//! Where Gatewright keeps its own files, and the two `gatewright.toml` files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gatewright_exec::files;
use gatewright_rules::facts::manifest;
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::words;
use serde::de::DeserializeOwned;

pub const FILE: &str = "gatewright.toml";
const TABLES: [&str; 4] = ["executor", "guard", "model", "session"];

/// `GATEWRIGHT_HOME`, else `~/.gatewright`.
pub fn home() -> Result<PathBuf> {
    match std::env::var_os("GATEWRIGHT_HOME").filter(|home| !home.is_empty()) {
        Some(home) => Ok(std::path::absolute(home)?),
        None => Ok(std::env::home_dir()
            .context("no home folder; set GATEWRIGHT_HOME")?
            .join(".gatewright")),
    }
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
    pub project: Option<T>,
}

/// Reads the table `[name]` from the user's settings and from the project's.
pub fn section<T: DeserializeOwned>(name: &str, project_root: &Path) -> Result<Layers<T>> {
    Ok(Layers {
        user: read_section(&home()?.join(FILE), name)?,
        project: read_section(&project_root.join(FILE), name)?,
    })
}

/// Reads the table `[name]` from one file, if both are there.
pub fn read_section<T: DeserializeOwned>(path: &Path, name: &str) -> Result<Option<T>> {
    let Some(text) = files::read_optional(path)? else { return Ok(None) };
    let mut tables: toml::Table =
        text.parse().with_context(|| format!("{} is not valid TOML", path.display()))?;
    if let Some(unknown) = tables.keys().find(|key| !TABLES.contains(&key.as_str())) {
        bail!(
            "{} has an unknown table, `{unknown}`; {}",
            path.display(),
            words::suggestion(unknown, TABLES)
        );
    }
    let table = tables.remove(name).map(toml::Value::try_into).transpose();
    table.with_context(|| format!("fix [{name}] in {}", path.display()))
}
