//! `gatewright approve`

mod call;
mod signing;

use anyhow::Result;
use clap::Args;

use crate::exit::Exit;

#[derive(Args)]
pub struct Arguments {
    /// The id that an agent's refusal gave [default: the latest refused call]
    #[arg(conflicts_with = "subject")]
    id: Option<String>,
    #[command(flatten, next_help_heading = "By signature")]
    signing: signing::Options,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    match (&arguments.signing.waiver, &arguments.signing.deploy) {
        (Some(rule), _) => arguments.signing.sign_waiver(rule, json),
        (_, Some(environment)) => arguments.signing.sign_deploy(environment, json),
        _ => call::run(arguments.id.as_deref(), json),
    }
}
