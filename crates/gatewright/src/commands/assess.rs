//! `gatewright assess`: rates a command and runs nothing.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use gatewright_guard::{Action, MAX_COMMAND_BYTES, Shell};
use gatewright_oversight::{Engine, Request, Verdict};
use gatewright_rules::Outcome;
use serde_json::{Value, json};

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
    let engine = Engine::load(&settings::home()?, &settings::project_root(&directory), &[])?;
    let decide = |command: &str| {
        let action = Action::Run(arguments.shell, command.to_owned());
        Ok(engine.decide(&Request::by_agent(&directory, vec![action]))?)
    };
    if arguments.examples {
        return check_examples(&engine, decide, json);
    }
    let verdict = decide(&command_line(arguments.command)?)?;
    if json {
        output::json(&to_json(&verdict));
        return Ok(Exit::DONE);
    }
    show(&verdict);
    Ok(Exit::done_if(verdict.outcome().proceeds()))
}

/// Allow, ask or deny: a warning stops nothing.
fn decision(verdict: &Verdict) -> Outcome {
    verdict.risk().decision()
}

fn to_json(verdict: &Verdict) -> Value {
    let rules: Vec<Value> = (verdict.findings().iter())
        .filter(|finding| finding.outcome != Outcome::Allow && !finding.is_the_guards())
        .map(|one| json!({"id": one.source.name(), "outcome": one.outcome, "message": one.reason}))
        .collect();
    let fields = [
        ("decision", json!(decision(verdict))),
        (
            "outcome",
            if verdict.outcome() == Outcome::Warn { json!(Outcome::Warn) } else { Value::Null },
        ),
        ("risk", json!(verdict.risk())),
        ("reasons", json!(verdict.reasons())),
        ("safer", json!(verdict.safer)),
        ("rules", json!(rules)),
        ("notes", json!(verdict.notes)),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null() && *value != json!([])).collect()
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

fn show(verdict: &Verdict) {
    let decision = decision(verdict);
    let style = match decision {
        Outcome::Deny => BAD,
        Outcome::Ask => CAUTION,
        _ => GOOD,
    };
    say!("{style}{decision}{style:#} (risk: {})", verdict.risk());
    for reason in verdict.reasons() {
        say!("  {}", output::one_line(reason));
    }
    if let Some(safer) = &verdict.safer {
        say!("safer: {}", output::one_line(safer));
    }
    for note in &verdict.notes {
        say!("note: {}", output::one_line(note));
    }
}

fn check_examples(
    engine: &Engine,
    decide: impl Fn(&str) -> Result<Verdict>,
    json: bool,
) -> Result<Exit> {
    let knowledge = &engine.guard_options().knowledge;
    let examples: Vec<_> = knowledge.iter().flat_map(|file| file.examples()).collect();
    ensure!(!examples.is_empty(), "no knowledge file under [guard] has an [examples] table");
    let mut failures = Vec::new();
    for &(command, expected) in &examples {
        let got = decision(&decide(command)?);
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
