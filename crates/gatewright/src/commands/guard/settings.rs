//! Builds the guard from the `[guard]` tables and the knowledge files that they name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use gatewright_exec::files;
use gatewright_guard::{Knowledge, Options};
use gatewright_oversight::Oversight;
use serde::Deserialize;

use crate::settings;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Table {
    allowed_commands: Vec<String>,
    blocked_commands: Vec<String>,
    exceptions: Vec<String>,
    /// Relative to the folder of the settings file.
    knowledge: Vec<PathBuf>,
}

/// The guard's options for a project: the user's, tightened by the project's own and its policy.
pub fn options(project_root: &Path) -> Result<Options> {
    options_with(project_root, &[])
}

/// Like [`options`], with rules files that hold beside the project's own.
pub fn options_with(project_root: &Path, extra_rules: &[PathBuf]) -> Result<Options> {
    let layers = settings::section::<Table>("guard", project_root)?;
    let (user, project) = (layers.user.unwrap_or_default(), layers.project.unwrap_or_default());
    let home = settings::home()?;
    let advice = || format!("move it to the settings in {}", home.display());
    // In the settings folder itself, the user's file is also found as the project's.
    let project = if project_root == home { Table::default() } else { project };
    if !project.exceptions.is_empty() {
        let file = project_root.join("gatewright.toml");
        bail!(
            "`exceptions` in {} would let a project loosen the guard; {}",
            file.display(),
            advice()
        );
    }

    let mut options = Options::default();
    for file in &user.knowledge {
        options.knowledge.push(read_knowledge(&home.join(file))?);
    }
    for file in project.knowledge.iter().map(|file| project_root.join(file)) {
        let knowledge = read_knowledge(&file)?;
        if let Some(key) = knowledge.loosening_key() {
            bail!(
                "`{key}` in {} would let a project loosen the guard; {}",
                file.display(),
                advice()
            );
        }
        options.knowledge.push(knowledge);
    }
    options.allowed = vec![user.allowed_commands, project.allowed_commands];
    options.blocked = [user.blocked_commands, project.blocked_commands].concat();
    options.exceptions = user.exceptions;
    options.overseers.push(Arc::new(oversight(project_root, extra_rules)?));
    Ok(options)
}

fn oversight(project_root: &Path, extra_rules: &[PathBuf]) -> Result<Oversight> {
    // The guard resolves the links in a command's paths, so these must match.
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path));
    Ok(Oversight {
        project: real(project_root)?,
        home: real(&settings::home()?)?,
        extra_rules: extra_rules.iter().map(|file| real(file)).collect::<Result<_, _>>()?,
    })
}

fn read_knowledge(path: &Path) -> Result<Knowledge> {
    Knowledge::parse(&files::read_text(path)?).with_context(|| format!("fix {}", path.display()))
}
