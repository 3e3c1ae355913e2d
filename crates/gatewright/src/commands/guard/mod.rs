//! The guard's commands.

mod approve;
mod assess;
mod hook;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Rate a shell command's risk, and run nothing
    Assess(assess::Arguments),
    /// Hold a coding agent's commands and file calls to the guard and the policy
    Hook(hook::Arguments),
    /// Let an agent's refused call through once, or sign a waiver or a deploy
    Approve(approve::Arguments),
}

impl Command {
    pub fn run(self, json: bool) -> Result<Exit> {
        match self {
            Self::Assess(arguments) => assess::run(arguments, json),
            Self::Hook(arguments) => hook::run(arguments, json),
            Self::Approve(arguments) => approve::run(&arguments, json),
        }
    }
}
