//! Every command of the full build.

use anyhow::Result;
use clap::Subcommand;

use super::{
    adoption, assess, decisions, executor, packages, policy, project, rehearsal, session, ui,
};
use crate::exit::Exit;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    #[command(flatten)]
    Policy(policy::Command),
    /// Serve the web page: type a policy, and watch the real CLI judge it
    Ui(ui::Arguments),
    #[command(flatten)]
    Project(project::Command),
    #[command(flatten)]
    Rehearsal(rehearsal::Command),
    #[command(flatten)]
    Decisions(decisions::Command),
    /// Rate a shell command's risk, and run nothing
    Assess(assess::Arguments),
    #[command(flatten)]
    Executor(executor::Command),
    #[command(flatten)]
    Packages(packages::Command),
    #[command(flatten)]
    Session(session::Command),
    #[command(flatten)]
    Adoption(adoption::Command),
}

impl Command {
    pub fn run(self, json: bool) -> Result<Exit> {
        match self {
            Self::Policy(command) => command.run(json),
            Self::Ui(arguments) => ui::run(arguments, json),
            Self::Project(command) => command.run(json),
            Self::Rehearsal(command) => command.run(json),
            Self::Decisions(command) => command.run(json),
            Self::Assess(arguments) => assess::run(arguments, json),
            Self::Executor(command) => command.run(json),
            Self::Packages(command) => command.run(json),
            Self::Session(command) => command.run(),
            Self::Adoption(command) => command.run(json),
        }
    }
}
