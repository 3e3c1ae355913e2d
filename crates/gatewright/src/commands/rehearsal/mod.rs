//! The commands for rehearsal.

pub mod example;
mod rehearse;
mod view;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Take a copy of the project through the gate and the real deploy, with the cloud faked
    Rehearse(rehearse::Arguments),
}

impl Command {
    pub fn run(self, json: bool) -> Result<Exit> {
        match self {
            Self::Rehearse(arguments) => rehearse::run(&arguments, json),
        }
    }
}
