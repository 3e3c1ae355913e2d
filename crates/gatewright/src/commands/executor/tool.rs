//! `gatewright tool`.

use std::io;

use anyhow::{Context, Result};
use clap::Args;
use gatewright_executor::{Failure, Response};
use serde_json::json;

use super::attended::{self, Attended};
use crate::exit::{self, Exit};
use crate::output;

#[derive(Args)]
pub struct Arguments {
    /// shell_execute, file_read, file_write, list_directory, read_document, create_pdf, or a package's tool
    #[arg(required_unless_present = "list")]
    name: Option<String>,
    /// The tool's input as a JSON object, or - to read it from standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    input: String,
    /// Print the tools with their descriptions and input schemas
    #[arg(long, conflicts_with = "name")]
    list: bool,
    #[command(flatten)]
    attended: Attended,
}

/// Prints `{success, output?, error?}` whatever happens.
pub fn run(arguments: Arguments) -> Exit {
    try_run(arguments).unwrap_or_else(|error| {
        attended::print(&Err(Failure::Failed(format!("{error:#}"))).into());
        exit::of(&error)
    })
}

fn try_run(Arguments { name, mut input, attended, .. }: Arguments) -> Result<Exit> {
    let Some(name) = name else {
        let tools = attended.setup.executor("tool")?.tools();
        output::json(&json!({"success": true, "output": {"tools": tools}}));
        return Ok(Exit::DONE);
    };
    if input == "-" {
        input = io::read_to_string(io::stdin()).context("cannot read standard input")?;
    }
    let response: Response = match serde_json::from_str(input.trim_start_matches('\u{feff}')) {
        Ok(input) => attended.call("tool", &name, input, false)?,
        Err(error) => Err(Failure::Invalid(format!("the input is not JSON: {error}"))).into(),
    };
    attended::print(&response);
    Ok(Exit::done_if(response.success))
}
