//! `gatewright hook`: puts the guard in front of a coding agent's shell and file tools.

mod answer;
mod install;

use std::path::PathBuf;

use anyhow::{Context, Result};
use gatewright_hosts::Host;

use crate::exit::Exit;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Arguments {
    #[command(subcommand)]
    change: Option<Change>,
    /// The agent whose hook call is on standard input
    #[arg(long, required = true)]
    host: Option<Host>,
    /// Hold the agent to this rules file too, besides the project's own
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Add the hook to an agent's settings
    Install(install::Installation),
    /// Take the hook out of an agent's settings
    Uninstall(install::Target),
}

pub fn run(arguments: Arguments, json: bool) -> Result<Exit> {
    match arguments.change {
        Some(Change::Install(target)) => install::install(&target, json),
        Some(Change::Uninstall(target)) => install::uninstall(&target, json),
        None => {
            Ok(answer::run(arguments.host.context("name the agent with --host")?, arguments.rules))
        }
    }
}
