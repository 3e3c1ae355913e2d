//! `gatewright gate`. Standard output belongs to the command behind the gate.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;
use gatewright_agents_cli::proof::{self, Proof};
use gatewright_agents_cli::{EXTENSION_VARIABLE, handoff};
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::{secrets, words};

use crate::deciding::{self, RulesOption};
use crate::exit::{Exit, refused};
use crate::{output, settings, views};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    rules: RulesOption,
    /// The agents-cli command and its arguments
    #[arg(required = true, last = true)]
    command: Vec<String>,
}

pub fn run(Arguments { mut rules, command }: Arguments) -> Result<Exit> {
    let mut project = deciding::current_project()?;
    // The rules that were judged, not whatever the project's own file says now.
    let shipped =
        std::env::var_os(EXTENSION_VARIABLE).map(|folder| Path::new(&folder).join(RULES_FILE));
    rules.rules = rules.rules.or(shipped);
    let policy = rules.load(&project).map_err(|error| {
        refused(format!("the command is blocked, because its rules cannot be read: {error:#}"))
    })?;

    let proof = Proof::from_environment()?;
    let decision = match &proof {
        Some(proof) => {
            (project.now, project.confine) = (proof.at.unwrap_or(project.now), proof.confine);
            policy.decide_only(proof.rule.as_deref(), &command, &project)?
        }
        None => deciding::decide(&policy, &command, &project, "gate")?,
    };
    note!("{}", views::decision::text(&decision, &policy));
    if !decision.outcome.proceeds() {
        return Ok(Exit::REFUSED);
    }
    if proof.is_some() {
        note!(
            "{}: agents-cli {}",
            proof::STOPPED,
            output::one_line(&words::shell_line(&secrets::mask_argv(&decision.handoff)))
        );
        return Ok(Exit::DONE);
    }
    let mut builtin = handoff::builtin(&decision.handoff, &settings::home()?)?;
    become_command(&mut builtin)
        .with_context(|| format!("cannot run {}", builtin.get_program().display()))
}

/// Signals and the exit code then pass straight between the command and its caller.
#[cfg(unix)]
fn become_command(command: &mut Command) -> std::io::Result<Exit> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn become_command(command: &mut Command) -> std::io::Result<Exit> {
    Ok(command.status()?.code().and_then(|code| code.try_into().ok()).map_or(Exit::REFUSED, Exit))
}
