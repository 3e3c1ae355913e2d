//! `gatewright verify`

mod sarif;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use gatewright_agents_cli::project::Project;
use gatewright_agents_cli::verify::{self, Finding, Verified, Verifier};
use gatewright_inherit::Fetcher;
use gatewright_rules::waiver::Accepted;
use jiff::Timestamp;
use serde::Serialize;

use crate::exit::{Exit, refused};
use crate::judging::{Cli, CliOptions};
use crate::{deciding, inheriting, output, settings, waivers_file};

#[derive(Args)]
pub struct Arguments {
    /// A folder in a project, or one with projects beneath it
    #[arg(value_name = "PROJECT", default_value = ".")]
    projects: Vec<PathBuf>,
    /// Also have the real agents-cli take each gated command as far as its gate
    #[arg(long)]
    live: bool,
    /// Require these very rules to be in force in every project
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Require at least the rules of this policy, named as in `extends`
    #[arg(long, value_name = "SOURCE#REF")]
    requires: Vec<String>,
    /// Record that each project lives with its present warnings of this id
    #[arg(long, value_name = "ID", requires = "reason")]
    accept: Option<String>,
    /// With --accept: why
    #[arg(long, requires = "accept")]
    reason: Option<String>,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten, next_help_heading = "With --live")]
    cli: CliOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Table,
    /// One JSON document
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Serialize)]
struct Summary<'a> {
    live: bool,
    projects: &'a [Verified],
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let format = if json { Format::Json } else { arguments.format };
    let projects = match (verify(arguments), format) {
        (Err(error), Format::Json) => return Ok(crate::exit::report(&error, true)),
        (projects, _) => projects?,
    };
    let live = projects.iter().all(|project| project.live);
    let here = std::env::current_dir()?.canonicalize()?;
    match format {
        Format::Table => table::print(&projects, &here, !arguments.requires.is_empty()),
        Format::Json => output::json(&Summary { live, projects: &projects }),
        Format::Sarif => output::json(&sarif::log(&projects, &here)),
    }
    Ok(Exit::done_if(live))
}

fn verify(arguments: &Arguments) -> Result<Vec<Verified>> {
    let expected = arguments.rules.as_deref().map(deciding::load).transpose()?;
    // Looked for first, because it may install the CLI whose version is then checked.
    let runner = arguments.live.then(|| arguments.cli.runner()).transpose()?;
    let mut cli = Cli::new(&arguments.cli);
    let fetch = |_| {
        inheriting::layers(
            &mut Fetcher::default(),
            &arguments.requires,
            Path::new("policy.md"),
            &[],
            &mut cli,
        )
    };
    let required = arguments.requires.first().map(fetch).transpose()?;
    let verifier =
        Verifier::new(&settings::home()?, expected, Timestamp::now()).requiring(required);
    let mut projects = verifier.verify(&arguments.projects);
    if let Some((id, reason)) = arguments.accept.as_ref().zip(arguments.reason.as_ref()) {
        accept(&projects, id, reason)?;
        projects = verifier.verify(&arguments.projects);
    }
    if let Some(mut runner) = runner {
        projects.iter_mut().try_for_each(|project| verify::ask_cli(&mut runner, project))?;
    }
    Ok(projects)
}

fn accept(projects: &[Verified], id: &str, reason: &str) -> Result<()> {
    ensure!(!reason.trim().is_empty(), "--reason is empty; say why the warning can stay");
    let is_meant = |finding: &&Finding| finding.check.id == id && finding.can_be_accepted();
    let warned: Vec<&Verified> =
        projects.iter().filter(|it| it.findings.iter().any(|finding| is_meant(&finding))).collect();
    if warned.is_empty() {
        return Err(refused(format!(
            "there is no warning `{id}` to accept; an error or a waiver never can be"
        )));
    }
    for project in warned {
        let by = waivers_file::identity(&Project::around(&project.project));
        let entry = |it: &Finding| Accepted {
            finding: id.to_owned(),
            cause: it.cause.clone(),
            reason: reason.to_owned(),
            by: by.clone(),
        };
        waivers_file::edit(&project.project, |all| {
            all.accepted.extend(project.findings.iter().filter(is_meant).map(entry))
        })?;
    }
    Ok(())
}

/// A path from the current folder, if it is inside that.
fn shortened<'a>(path: &'a Path, here: &Path) -> &'a Path {
    match path.strip_prefix(here) {
        Ok(inside) if inside.as_os_str().is_empty() => Path::new("."),
        inside => inside.unwrap_or(path),
    }
}
