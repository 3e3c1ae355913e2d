//! Builds the guard from the `[guard]` tables and the knowledge files that they name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use gatewright_exec::files;
use gatewright_guard::{Knowledge, Options};
use gatewright_hosts::Host;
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
    let (home, mut options) = (settings::home()?, Options::default());
    let table_in =
        |folder: &Path| settings::read_section::<Table>(&folder.join(settings::FILE), "guard");
    if let Some(user) = table_in(&home)? {
        for file in &user.knowledge {
            options.knowledge.push(read_knowledge(&home.join(file))?);
        }
        (options.allowed, options.blocked) = (vec![user.allowed_commands], user.blocked_commands);
        options.exceptions = user.exceptions;
    }
    // Every folder above counts too, so that a nested project cannot shed its repository's settings.
    for folder in project_root.ancestors().filter(|folder| *folder != home) {
        if let Some(project) = table_in(folder)? {
            tighten(&mut options, project, folder, &home)?;
        }
    }
    options.overseers.push(Arc::new(oversight(project_root, extra_rules)?));
    Ok(options)
}

fn tighten(options: &mut Options, project: Table, folder: &Path, home: &Path) -> Result<()> {
    let refuse = |key: &str, file: &Path| {
        let (file, home) = (file.display(), home.display());
        bail!(
            "`{key}` in {file} would let a project loosen the guard; move it to the settings in {home}"
        )
    };
    if !project.exceptions.is_empty() {
        return refuse("exceptions", &folder.join(settings::FILE));
    }
    for file in project.knowledge.iter().map(|file| folder.join(file)) {
        let knowledge = read_knowledge(&file)?;
        if let Some(key) = knowledge.loosening_key() {
            return refuse(key, &file);
        }
        options.knowledge.push(knowledge);
    }
    options.allowed.push(project.allowed_commands);
    options.blocked.extend(project.blocked_commands);
    Ok(())
}

fn oversight(project_root: &Path, extra_rules: &[PathBuf]) -> Result<Oversight> {
    // The guard resolves the links in a command's paths, so these must match.
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path));
    let hook_settings =
        [Host::Claude, Host::Gemini, Host::Codex].map(|host| host.settings_file(None));
    Ok(Oversight {
        hook_settings: hook_settings
            .iter()
            .flatten()
            .map(|file| real(file))
            .collect::<Result<_, _>>()?,
        project: real(project_root)?,
        home: real(&settings::home()?)?,
        extra_rules: extra_rules.iter().map(|file| real(file)).collect::<Result<_, _>>()?,
    })
}

fn read_knowledge(path: &Path) -> Result<Knowledge> {
    Knowledge::parse(&files::read_text(path)?).with_context(|| format!("fix {}", path.display()))
}
