//! The commands that get a team started.

mod doctor;
mod init;
mod workflow;

use anyhow::Result;
use clap::{CommandFactory, Subcommand};

use crate::exit::Exit;
use crate::output;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Start a policy in this project, and set up its CI
    Init(init::Arguments),
    /// Say what is set up on this machine, and whether each hook will run
    Doctor(doctor::Arguments),
    /// Print a script that completes gatewright's commands in a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(self, json: bool) -> Result<Exit> {
        match self {
            Self::Init(arguments) => init::run(&arguments, json),
            Self::Doctor(arguments) => doctor::run(&arguments, json),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut crate::Arguments::command(),
                    "gatewright",
                    &mut script,
                );
                let script = String::from_utf8(script)?;
                if json {
                    output::json(&serde_json::json!({"script": script}));
                } else {
                    say!("{}", script.trim_end());
                }
                Ok(Exit::DONE)
            }
        }
    }
}
