//! Finding the real CLI, and the options of the commands that run it.

use anyhow::Result;
use clap::Args;
use gatewright_agents_cli::scripts::Confine;
use gatewright_agents_cli::{Error, Installation, Runner, Start};

use crate::output::FAINT;
use crate::{interrupt, settings};

#[derive(Args)]
pub struct CliOptions {
    /// If no agents-cli is found, install one in Gatewright's home
    #[arg(long)]
    install_judge: bool,
    /// Start agents-cli afresh for every step, instead of forking one import of it
    #[arg(long)]
    cold: bool,
    #[command(flatten)]
    pub scripts: ScriptOptions,
}

#[derive(Args)]
pub struct ScriptOptions {
    /// Run scripts under judgement even where the system cannot confine them
    #[arg(long)]
    allow_unconfined_scripts: bool,
}

impl CliOptions {
    /// For a command that takes only the options about scripts.
    pub fn with(scripts: ScriptOptions) -> Self {
        Self { install_judge: false, cold: false, scripts }
    }

    pub fn runner(&self) -> Result<Runner> {
        let home = settings::home()?;
        let installation = match Installation::find(&home) {
            Err(Error::Missing(_)) if self.install_judge => {
                gatewright_agents_cli::install(&home, &mut |line| note!("{FAINT}{line}{FAINT:#}"))
            }
            found => found,
        };
        let (installation, cancel) = (installation?, interrupt::deferred()?);
        let start = if self.cold { Start::Cold } else { Start::Warm };
        let mut runner = Runner::new(installation, &home, start)?;
        runner.cancel_with(cancel);
        Ok(runner)
    }
}

/// The real CLI, which is looked for only once something needs it.
pub struct Cli<'a> {
    pub options: &'a CliOptions,
    pub started: Option<Runner>,
}

impl<'a> Cli<'a> {
    pub fn new(options: &'a CliOptions) -> Self {
        Self { options, started: None }
    }

    pub fn runner(&mut self) -> Result<&mut Runner> {
        let runner = self.started.take().map_or_else(|| self.options.runner(), Ok)?;
        Ok(self.started.insert(runner))
    }
}

impl ScriptOptions {
    pub fn confine(&self) -> Confine {
        if self.allow_unconfined_scripts { Confine::IfPossible } else { Confine::Always }
    }
}
