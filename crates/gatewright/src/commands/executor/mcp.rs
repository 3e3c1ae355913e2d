//! `gatewright mcp`.

use clap::Args;

use super::setup::{self, Setup};
use crate::exit::{self, Exit};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    setup: Setup,
}

pub fn run(arguments: Arguments) -> Exit {
    let serve = || {
        let (executor, offer) = arguments.setup.executor_and_offer("mcp")?;
        let prompts = move |tools: &[_]| offer.prompts(tools);
        Ok(gatewright_mcp::serve(executor, prompts, setup::warn_if_unlogged)?)
    };
    // Never as JSON: standard output belongs to the protocol.
    serve().map_or_else(|error| exit::report(&error, false), |()| Exit::DONE)
}
