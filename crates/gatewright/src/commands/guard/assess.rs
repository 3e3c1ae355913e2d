//! `gatewright assess`: rates a command and runs nothing.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use gatewright_guard::{Assessment, Context, Guard, MAX_COMMAND_BYTES, Options, Shell};
use gatewright_rules::Outcome;
use serde_json::json;

use crate::exit::Exit;
use crate::output::{self, BAD, CAUTION, GOOD};
use crate::settings;

#[derive(clap::Args)]
pub struct Arguments {
    /// The command line, quoted, or its words after `--` [default: standard input]
    command: Vec<String>,
    /// The shell that would run it: bash, sh, zsh, powershell or cmd
    #[arg(long, default_value = "bash")]
    shell: Shell,
    /// The directory that it would run in
    #[arg(long, value_name = "DIR", default_value = ".")]
    cwd: PathBuf,
    /// Check the examples in your own knowledge files instead
    #[arg(long, conflicts_with = "command")]
    examples: bool,
}

pub fn run(arguments: Arguments, json: bool) -> Result<Exit> {
    let directory = std::path::absolute(&arguments.cwd)?;
    ensure!(directory.is_dir(), "--cwd {} is not a directory", arguments.cwd.display());
    let options = super::options(&settings::project_root(&directory))?;
    let context = super::context(arguments.shell, directory)?;
    if arguments.examples {
        return check_examples(options, &context, json);
    }
    let assessment = Guard::new(options).assess(&command_line(arguments.command)?, &context);
    if json {
        output::json(&assessment);
        return Ok(Exit::DONE);
    }
    show(&assessment);
    Ok(Exit::done_if(assessment.decision.proceeds()))
}

fn command_line(words: Vec<String>) -> Result<String> {
    match words.as_slice() {
        [] if io::stdin().is_terminal() => bail!("give a command: gatewright assess 'rm -rf dist'"),
        [] => {
            // Enough past the limit for the guard to see that it is over.
            let mut bytes = Vec::new();
            let mut input = io::stdin().take(2 * MAX_COMMAND_BYTES as u64);
            input.read_to_end(&mut bytes).context("cannot read standard input")?;
            Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
        }
        [line] => Ok(line.clone()),
        _ => Ok(shlex::try_join(words.iter().map(String::as_str))?),
    }
}

fn show(Assessment { decision, risk, reasons, safer, .. }: &Assessment) {
    let style = match decision {
        Outcome::Deny => BAD,
        Outcome::Ask => CAUTION,
        _ => GOOD,
    };
    say!("{style}{decision}{style:#} (risk: {risk})");
    for reason in reasons {
        say!("  {}", output::one_line(reason));
    }
    if let Some(safer) = safer {
        say!("safer: {}", output::one_line(safer));
    }
}

fn check_examples(options: Options, context: &Context, json: bool) -> Result<Exit> {
    let guard = Guard::new(options.clone());
    let examples: Vec<_> = options.knowledge.iter().flat_map(|file| file.examples()).collect();
    ensure!(!examples.is_empty(), "no knowledge file under [guard] has an [examples] table");
    let mut failures = Vec::new();
    for &(command, expected) in &examples {
        let got = guard.assess(command, context).decision;
        if got != expected {
            failures.push(json!({"command": command, "expected": expected, "got": got}));
            if !json {
                say!("{BAD}{got}{BAD:#}, not {expected}: {}", output::one_line(command));
            }
        }
    }
    if json {
        output::json(&json!({"examples": examples.len(), "failures": failures}));
    } else {
        say!("{}, {} wrong", output::count(examples.len(), "example"), failures.len());
    }
    Ok(Exit::done_if(failures.is_empty()))
}
