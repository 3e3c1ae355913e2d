//! `gatewright apply`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gatewright_agents_cli::apply::{self, Applied, Override};
use gatewright_agents_cli::extension::{self, COPIES, LIST, Manifest};
use gatewright_agents_cli::judge::{Event, Judge};
use gatewright_agents_cli::verify::{self, Finding, Verifier};
use gatewright_agents_cli::{Runner, project};
use gatewright_rules::words;
use serde_json::json;

use crate::exit::{Exit, refused};
use crate::judging::CliOptions;
use crate::output::{self, GOOD, one_line};
use crate::settings;
use crate::views::{Format, transcript};

#[derive(Args)]
pub struct Arguments {
    /// The compiled extension, such as out/policy. With --remove, its name will do
    #[arg(value_name = "DIR", required_unless_present = "remove")]
    folder: Option<PathBuf>,
    /// For every project of this user, and for folders outside any project
    #[arg(long)]
    global: bool,
    /// Take the policy out, and give other extensions their commands back
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    cli: CliOptions,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let here = std::env::current_dir()?;
    let project = project::find_root(&here);
    let scopes = match &project {
        _ if arguments.global => vec![
            project::user_scope()
                .context("there is no home folder to keep the user's extensions in")?,
        ],
        Some(project) => vec![project.clone()],
        // The CLI loads only a project's own extensions, so in a monorepo each needs its copy.
        None => verify::projects_beneath(&here),
    };
    ensure!(
        !scopes.is_empty(),
        "this folder is in no agents-cli project; go to one, make one with `agents-cli create`, or pass --global"
    );
    let folder = match &arguments.folder {
        Some(folder) if !arguments.remove => folder,
        named => return remove(&scopes, named.as_deref(), json),
    };

    let mut runner = arguments.cli.runner()?;
    let format = Format::Text.or_flags(json, false);
    // The whole transcript was shown by `compile`; here only surprises are news.
    let mut on_event = |event| {
        if !matches!(&event, Event::Step(step) if step.ok) {
            transcript::print_event(format, &event);
        }
    };
    let report =
        Judge::new(&mut runner, arguments.cli.scripts.confine(), &mut on_event)?.folder(folder)?;
    if !json {
        transcript::print_verdict(&report);
    }
    let install = if arguments.global { apply::apply_globally } else { apply::apply };
    let mut all = Vec::new();
    for scope in &scopes {
        let applied = install(&mut runner, folder, &report, scope)?;
        if !json {
            print(&applied, arguments.global);
        }
        all.push(applied);
    }
    let projects = if arguments.global { Vec::from_iter(project) } else { scopes };

    let manifest = Manifest::read(folder)?;
    let is_vendored = manifest
        .claims()
        .all(|(_, entry)| entry.run.first().is_none_or(|word| word != "gatewright"));
    let mut warnings = path_warnings(&runner, is_vendored);
    if let Some(policy) = extension::rules_of(folder)? {
        warnings.extend(projects.iter().flat_map(|root| apply::misfits(&policy, root)));
    }
    if manifest.claims().any(|(_, entry)| entry.is_gate()) {
        warnings.extend(remaining_errors(&projects)?);
    }
    if json {
        output::json(&json!({"applied": all.first(), "projects": all, "warnings": warnings}));
    } else {
        warnings.iter().for_each(|warning| output::warn(warning));
    }
    Ok(Exit::DONE)
}

fn remove(scopes: &[PathBuf], named: Option<&Path>, json: bool) -> Result<Exit> {
    let name = named.map(|named| {
        let own = Manifest::read(named).ok().and_then(|manifest| manifest.name);
        own.unwrap_or_else(|| named.file_name().unwrap_or_default().to_string_lossy().into_owned())
    });
    let mut all = Vec::new();
    for scope in scopes {
        // In a monorepo, some projects may never have had it.
        if scopes.len() > 1 && !scope.join(LIST).exists() {
            continue;
        }
        let removed = apply::remove(scope, name.as_deref())?;
        if !json {
            say!("Removed {} from {}.", removed.extension, removed.project.display());
            print_restored(&removed.restored);
        }
        all.push(removed);
    }
    if all.is_empty() {
        return Err(refused("no project in this folder has an applied policy"));
    }
    if json {
        output::json(&json!({"removed": all.first(), "projects": all}));
    }
    Ok(Exit::DONE)
}

fn print(applied: &Applied, is_global: bool) {
    let Applied { extension, project, .. } = applied;
    let commands = words::typed(&applied.commands.join(", "));
    let place =
        if is_global { "for this user".to_owned() } else { format!("in {}", project.display()) };
    let updated = if applied.updated { ", in place of the earlier copy" } else { "" };
    let goes = if applied.commands.len() == 1 { "goes" } else { "go" };
    say!("{GOOD}Live{GOOD:#} {place}: {commands} now {goes} through {extension}{updated}.");
    for Override { command, extension, manifest } in &applied.chained {
        let manifest = manifest.strip_prefix(project).unwrap_or(manifest).display();
        say!(
            "After the gate, {} goes on to {}; its override is parked in {manifest}.",
            words::typed(command),
            one_line(extension)
        );
    }
    print_restored(&applied.restored);
    applied
        .copied
        .iter()
        .for_each(|path| say!("Copied the starter {path}; put your own figures in it."));
    applied.kept.iter().for_each(|path| say!("Kept the project's own {path}."));
    if is_global {
        say!(
            "A project's own overrides outrank it, and CI does not have it; `gatewright verify` shows where."
        );
    } else {
        let parked = if applied.chained.is_empty() { "" } else { ", with the parked overrides" };
        say!(
            "Commit {COPIES}/{extension} and {LIST}{parked}, so that the gate holds in every clone and in CI."
        );
    }
}

fn print_restored(restored: &[Override]) {
    for Override { command, extension, .. } in restored {
        say!(
            "{} goes straight to {} again.",
            one_line(&words::typed(command)),
            one_line(extension)
        );
    }
}

/// What `verify` would still object to in these projects.
fn remaining_errors(projects: &[PathBuf]) -> Result<Vec<String>> {
    let verifier = Verifier::new(&settings::home()?, None, jiff::Timestamp::now());
    let findings = verifier.verify(projects).into_iter().flat_map(|project| project.findings);
    // `path_warnings` has the more exact remedy.
    let errors =
        findings.filter(|finding| finding.is_error() && finding.check.id != "no-gatewright");
    let describe = |Finding { cause, fix, file, .. }| match file {
        Some(file) => format!("{}: {cause}; {fix}", file.display()),
        None => format!("{cause}; {fix}"),
    };
    Ok(errors.map(describe).collect())
}

fn path_warnings(runner: &Runner, is_vendored: bool) -> Vec<String> {
    let add_to_path = |program: PathBuf| {
        format!(
            "export PATH={}:\"$PATH\"",
            words::shell_line(&[program.parent().unwrap_or(&program).to_string_lossy()])
        )
    };
    let mut warnings = Vec::new();
    if !is_vendored && which::which("gatewright").is_err() {
        let remedy = add_to_path(std::env::current_exe().unwrap_or_default());
        warnings.push(format!(
            "gatewright is not on PATH, so the gated commands will fail until it is: {remedy}"
        ));
    }
    if which::which("agents-cli").is_err() {
        warnings.push(format!(
            "agents-cli is not on PATH; to use the one that judged: {}",
            add_to_path(runner.installation().program.clone())
        ));
    }
    warnings
}
