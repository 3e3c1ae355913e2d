//! The commands, one file each, grouped by area.

mod executor;
mod guard;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Guard(guard::Command),
    #[command(flatten)]
    Executor(executor::Command),
}

impl Command {
    pub fn run(self, json: bool) -> Result<Exit> {
        match self {
            Self::Guard(command) => command.run(json),
            Self::Executor(command) => command.run(json),
        }
    }
}
