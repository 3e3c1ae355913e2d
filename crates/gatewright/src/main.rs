//! The `gatewright` command.

#[macro_use]
mod output;

mod asking;
mod commands;
mod deciding;
mod drafting;
mod evidence;
mod exit;
mod inheriting;
mod interrupt;
mod judging;
mod model;
mod settings;
mod views;
mod waivers_file;

use std::process::ExitCode;

use clap::Parser;

/// Compiles a written policy into gates that the real tools prove.
#[derive(Parser)]
#[command(name = "gatewright", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    /// Print one JSON document, for failures too
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return exit::report_usage(&error).into(),
    };
    let json = arguments.json;
    let exit = arguments.command.run(json).unwrap_or_else(|error| exit::report(&error, json));
    interrupt::pass_on();
    exit.into()
}
