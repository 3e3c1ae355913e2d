//! `gatewright gate`. Standard output belongs to the command behind the gate.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;
use gatewright_agents_cli::EXTENSION_VARIABLE;
use gatewright_agents_cli::handoff::Chain;
use gatewright_agents_cli::project::Project;
use gatewright_agents_cli::proof::{self, Proof};
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::{Policy, secrets, words};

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

pub fn run(Arguments { mut rules, mut command }: Arguments) -> Result<Exit> {
    let project = deciding::current_project()?;
    // The rules that were judged, not whatever the project's own file says now.
    let shipped =
        std::env::var_os(EXTENSION_VARIABLE).map(|folder| Path::new(&folder).join(RULES_FILE));
    rules.rules = rules.rules.or(shipped);
    let policy = rules.load(&project).map_err(unreadable)?;
    if let Some(proof) = Proof::from_environment()? {
        return prove(&policy, &command, project, &proof);
    }

    let chain = Chain::behind_gate(&project.root, &command)?;
    let mut policies = vec![policy];
    for path in chain.policies() {
        let other = deciding::load(&path).map_err(unreadable)?;
        if policies.iter().all(|policy| policy.file() != other.file()) {
            policies.push(other);
        }
    }
    for policy in &policies {
        let decision = deciding::decide(policy, &command, &project, "gate")?;
        note!("{}", views::decision::text(&decision, policy));
        if !decision.outcome.proceeds() {
            return Ok(Exit::REFUSED);
        }
        command = decision.handoff;
    }
    let mut next = chain.command(&command, &settings::home()?)?;
    become_command(&mut next)
        .with_context(|| format!("cannot run {}", next.get_program().display()))
}

fn unreadable(error: anyhow::Error) -> anyhow::Error {
    refused(format!("the command is blocked, because its rules cannot be read: {error:#}"))
}

/// Decides for the judge, and hands off to nothing.
fn prove(policy: &Policy, command: &[String], project: Project, proof: &Proof) -> Result<Exit> {
    let project =
        Project { now: proof.at.unwrap_or(project.now), confine: proof.confine, ..project };
    let decision = policy.decide_only(proof.rule.as_deref(), command, &project)?;
    note!("{}", views::decision::text(&decision, policy));
    if decision.outcome.proceeds() {
        let line = words::shell_line(&secrets::mask_argv(&decision.handoff));
        note!("{}: agents-cli {}", proof::STOPPED, output::one_line(&line));
    }
    Ok(Exit::done_if(decision.outcome.proceeds()))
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
