//! Changes a project's waivers file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gatewright_agents_cli::project::Project;
use gatewright_exec::{files, log};
use gatewright_rules::waiver::{self, Waivers};

use crate::exit::refused;

/// Gives the file's path.
pub fn edit(project: &Path, change: impl FnOnce(&mut Waivers)) -> Result<PathBuf> {
    let path = project.join(waiver::FILE);
    // The file is replaced by a rename, so it is the folder that two writers can both lock.
    let folder = std::fs::File::open(project);
    let _ = folder.as_ref().map(std::fs::File::lock);
    let text = Waivers::edited(files::read_optional(&path)?.as_deref(), change).map_err(refused)?;
    files::write_atomic(&path, text)?;
    Ok(path)
}

/// The user's git identity, else their login name.
pub fn identity(project: &Project) -> String {
    let setting = |name| {
        let value = project.git(&["config", name]).ok()?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    };
    match (setting("user.name"), setting("user.email")) {
        (Some(name), Some(email)) => format!("{name} <{email}>"),
        (name, email) => name.or(email).unwrap_or_else(log::current_user),
    }
}
