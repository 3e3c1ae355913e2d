//! The commands that write and prove the rules of a policy.

mod compile;
mod draft;
mod judge;
mod log;
mod phrasebook;
mod suggest;
mod test;
mod waive;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;
use crate::output;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Draft a policy, render it as an agents-cli extension, and have the real CLI prove it
    Compile(compile::Arguments),
    /// Turn a policy's sentences into a rules file
    Draft(draft::Arguments),
    /// Have the real CLI prove any extension folder
    Judge(judge::Arguments),
    /// Run every rule's examples
    Test(test::Arguments),
    /// Propose the policies that a project most needs
    Suggest(suggest::Arguments),
    /// Record a dated exception to one rule
    Waive(waive::Arguments),
    /// List, check or replay past decisions
    Log(log::Arguments),
    /// List the sentences that need no model, and the facts that rules can read
    Phrasebook,
    /// Print the JSON Schema of the rules file
    Schema,
}

impl Command {
    pub fn run(self, json: bool) -> Result<Exit> {
        match self {
            Self::Compile(arguments) => compile::run(&arguments, json),
            Self::Draft(arguments) => draft::run(&arguments, json),
            Self::Judge(arguments) => judge::run(&arguments, json),
            Self::Test(arguments) => test::run(&arguments, json),
            Self::Suggest(arguments) => suggest::run(&arguments, json),
            Self::Waive(arguments) => waive::run(&arguments, json),
            Self::Log(arguments) => log::run(arguments, json),
            Self::Phrasebook => phrasebook::run(json),
            Self::Schema => {
                output::json(&gatewright_rules::format::schema());
                Ok(Exit::DONE)
            }
        }
    }
}
