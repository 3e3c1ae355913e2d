//! `gatewright apply`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gatewright_agents_cli::apply::{self, Applied};
use gatewright_agents_cli::extension::{COPIES, LIST};
use gatewright_agents_cli::judge::{Event, Judge};
use gatewright_agents_cli::{Session, project};
use gatewright_rules::words;
use serde_json::json;

use crate::exit::Exit;
use crate::judging::CliOptions;
use crate::output::{self, CAUTION, GOOD};
use crate::views::{Format, transcript};

#[derive(Args)]
pub struct Arguments {
    /// The compiled extension, such as out/policy
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    cli: CliOptions,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let project = project::find_root(&std::env::current_dir()?).context(
        "this folder is in no agents-cli project; go to one, or make one with `agents-cli create`",
    )?;
    let mut session = arguments.cli.session()?;
    let format = Format::Text.or_flags(json, false);
    // The whole transcript was shown by `compile`; here only surprises are news.
    let mut on_event = |event| {
        if !matches!(&event, Event::Step(step) if step.ok) {
            transcript::print_event(format, &event);
        }
    };
    let report = Judge::new(&mut session, arguments.cli.scripts.confine(), &mut on_event)?
        .folder(&arguments.folder)?;
    if !json {
        transcript::print_verdict(&report);
    }
    let applied = apply::apply(&mut session, &arguments.folder, &report, &project)?;
    let warnings = path_warnings(&session);
    if json {
        output::json(&json!({"applied": applied, "warnings": warnings}));
    } else {
        print(&applied);
        warnings.iter().for_each(|warning| note!("{CAUTION}warning:{CAUTION:#} {warning}"));
    }
    Ok(Exit::DONE)
}

fn print(applied: &Applied) {
    let commands = words::typed(&applied.commands.join(", "));
    say!(
        "{GOOD}Live{GOOD:#} in {}: {commands} now goes through {}.",
        applied.project.display(),
        applied.extension
    );
    applied
        .copied
        .iter()
        .for_each(|path| say!("Copied the starter {path}; put your own figures in it."));
    applied.kept.iter().for_each(|path| say!("Kept the project's own {path}."));
    say!(
        "Commit {COPIES}/{} and {LIST}, so that the gate holds in every clone and in CI.",
        applied.extension
    );
}

fn path_warnings(session: &Session) -> Vec<String> {
    let add_to_path = |program: PathBuf| {
        format!(
            "export PATH={}:\"$PATH\"",
            words::shell_line(&[program.parent().unwrap_or(&program).to_string_lossy()])
        )
    };
    let mut warnings = Vec::new();
    if which::which("gatewright").is_err() {
        let remedy = add_to_path(std::env::current_exe().unwrap_or_default());
        warnings.push(format!(
            "gatewright is not on PATH, so the gated commands will fail until it is: {remedy}"
        ));
    }
    if which::which("agents-cli").is_err() {
        warnings.push(format!(
            "agents-cli is not on PATH; to use the one that judged: {}",
            add_to_path(session.installation().program.clone())
        ));
    }
    warnings
}
