//! `gatewright hook`: puts the guard in front of a coding agent's shell tool.

mod answer;
mod host;
mod install;
mod registration;

use anyhow::{Context, Result};

use crate::exit::Exit;
use host::Host;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Arguments {
    #[command(subcommand)]
    change: Option<Change>,
    /// The agent whose hook call is on standard input
    #[arg(long, required = true)]
    host: Option<Host>,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Add the hook to an agent's settings
    Install(install::Target),
    /// Take the hook out of an agent's settings
    Uninstall(install::Target),
}

pub fn run(arguments: Arguments, json: bool) -> Result<Exit> {
    match arguments.change {
        Some(Change::Install(target)) => install::install(&target, json),
        Some(Change::Uninstall(target)) => install::uninstall(&target, json),
        None => Ok(answer::run(arguments.host.context("name the agent with --host")?)),
    }
}
