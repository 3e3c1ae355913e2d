//! The commands for rehearsal.

pub mod example;
mod rehearse;
mod view;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use clap::Subcommand;
use gatewright_exec::process::Cancel;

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

/// Makes Ctrl+C end a rehearsal in order, so that no copy of `.env` is left behind.
fn on_interrupt() -> Result<Cancel> {
    let stop = Arc::<AtomicBool>::default();
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    Ok(stop.into())
}
