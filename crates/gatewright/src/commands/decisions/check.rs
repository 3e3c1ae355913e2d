//! `gatewright check`

use anyhow::Result;
use clap::Args;
use gatewright_deploys::Tool;
use gatewright_oversight::{Engine, Request};
use jiff::Timestamp;

use crate::deciding::RulesOption;
use crate::exit::Exit;
use crate::{evidence, output, views};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    rules: RulesOption,
    /// Decide as if it were this time, as in 2026-03-06T14:30:00Z
    #[arg(long, value_name = "RFC3339")]
    at: Option<Timestamp>,
    /// Also list the rules that pass or do not apply
    #[arg(long)]
    verbose: bool,
    /// The command, as in: deploy --region europe-west1, or: terraform apply tfplan
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let mut argv = arguments.command.clone();
    if argv.first().is_none_or(|program| program != "agents-cli" && Tool::of(program).is_none()) {
        argv.insert(0, "agents-cli".to_owned());
    }
    let request =
        Request::by_person(std::env::current_dir()?, argv, arguments.rules.choice(), arguments.at);
    let verdict = Engine::default().decide(&request)?;
    let record = verdict.record("check", None);
    evidence::log(&record);
    evidence::publish(&record);
    if json {
        output::json(&verdict.decision);
    } else if let Some(decision) = &verdict.decision {
        say!("{}", views::decision::text(decision, verdict.not_enforced, arguments.verbose));
    }
    Ok(Exit::done_if(verdict.outcome().proceeds()))
}
