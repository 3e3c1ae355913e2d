//! The `gatewright` command.

// The small build leaves out most callers of the shared helpers.
#![cfg_attr(not(feature = "full"), allow(dead_code))]

#[macro_use]
mod output;

mod asking;
mod commands;
mod deciding;
#[cfg(feature = "full")]
mod drafting;
mod evidence;
mod exit;
mod help;
mod inheriting;
mod interrupt;
mod judging;
#[cfg(feature = "full")]
mod model;
mod settings;
mod views;
mod waivers_file;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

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
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    // A hook must start at once, so the listing is made only for whoever asks for it.
    let command = if help::is_wanted(&words) {
        help::grouped(Arguments::command())
    } else {
        Arguments::command()
    };
    let arguments = match command
        .try_get_matches()
        .and_then(|mut found| Arguments::from_arg_matches_mut(&mut found))
    {
        Ok(arguments) => arguments,
        Err(error) => return exit::report_usage(&error).into(),
    };
    let json = arguments.json;
    let exit = arguments.command.run(json).unwrap_or_else(|error| exit::report(&error, json));
    interrupt::pass_on();
    exit.into()
}
