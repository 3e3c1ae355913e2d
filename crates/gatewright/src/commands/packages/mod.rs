//! The commands for packages.

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _json: bool) -> Result<Exit> {
        match self {}
    }
}
