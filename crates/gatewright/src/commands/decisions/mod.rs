//! The commands that decide. The small build has only these.

mod approve;
mod check;
mod gate;
mod hook;
mod tool_gate;
mod verify;
mod watched;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Say what the rules make of a command, without running it
    Check(check::Arguments),
    /// Decide a command, then hand it to agents-cli. A compiled extension calls this
    Gate(gate::Arguments),
    /// Hold a coding agent's commands and file calls to the guard and the policy
    Hook(hook::Arguments),
    /// Let an agent's refused call through once, or sign a waiver or a deploy
    Approve(approve::Arguments),
    /// Check that the compiled policy is in force in each project
    Verify(verify::Arguments),
}

impl Command {
    pub fn run(self, json: bool) -> Result<Exit> {
        match self {
            Self::Check(arguments) => check::run(&arguments, json),
            Self::Gate(arguments) => gate::run(arguments),
            Self::Hook(arguments) => hook::run(arguments, json),
            Self::Approve(arguments) => approve::run(&arguments, json),
            Self::Verify(arguments) => verify::run(&arguments, json),
        }
    }
}
