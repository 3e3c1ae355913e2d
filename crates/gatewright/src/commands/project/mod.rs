//! The commands that put a compiled policy in a project and keep it standing.

mod apply;
mod update;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Judge a compiled extension, install it in this project, and confirm that it is live
    Apply(apply::Arguments),
    /// Move the pin of an inherited policy, in any number of projects, and show what changes
    Update(update::Arguments),
}

impl Command {
    pub fn run(self, json: bool) -> Result<Exit> {
        match self {
            Self::Apply(arguments) => apply::run(&arguments, json),
            Self::Update(arguments) => update::run(&arguments, json),
        }
    }
}
