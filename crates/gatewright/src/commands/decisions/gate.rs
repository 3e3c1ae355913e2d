//! `gatewright gate`. Standard output belongs to the command behind the gate.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;
use gatewright_agents_cli::EXTENSION_VARIABLE;
use gatewright_agents_cli::handoff::Chain;
use gatewright_agents_cli::infra::Caller;
use gatewright_agents_cli::project::Project;
use gatewright_agents_cli::proof::{self, Proof};
use gatewright_deploys::Tool;
use gatewright_exec::log::{Ended, Record};
use gatewright_oversight::{Engine, Error, Request, Rules};
use gatewright_rules::facts::ci;
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::{Decision, Outcome, Policy, Status, secrets, words};
use jiff::Timestamp;

use super::{tool_gate, watched};
use crate::deciding::{self, RulesOption};
use crate::exit::{Exit, refused};
use crate::{asking, evidence, output, settings, views};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    rules: RulesOption,
    /// Also list the rules that pass or do not apply
    #[arg(long)]
    verbose: bool,
    /// The agents-cli command and its arguments, or a command of gcloud, terraform or tofu
    #[arg(required = true, last = true)]
    command: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Some(caller) = Caller::from_environment() else { return gate(arguments) };
    tool_gate::plan_first(&arguments.command.clone(), |command| {
        // It returns only if it did not become the command.
        let ended = gate(Arguments { command, ..arguments });
        if ended.is_ok() {
            caller.refuse();
        }
        ended
    })
}

fn gate(Arguments { rules, verbose, command }: Arguments) -> Result<Exit> {
    let project = deciding::current_project()?;
    let shipped =
        std::env::var_os(EXTENSION_VARIABLE).map(|folder| Path::new(&folder).join(RULES_FILE));
    if let Some(proof) = Proof::from_environment()? {
        let file = rules.rules.or(shipped).unwrap_or_else(|| project.root.join(RULES_FILE));
        return prove(&deciding::load(&file).map_err(unreadable)?, &command, project, &proof);
    }
    // The CLI runs one gate for a command, so that gate must answer for every policy.
    let named = rules.rules.clone();
    let rules = match shipped {
        Some(shipped) => Rules::With(rules.rules.unwrap_or(shipped)),
        None => rules.choice(),
    };
    let chain = Chain::behind_gate(&project.root, &command)?;
    let is_a_tool = command.first().is_some_and(|program| Tool::of(program).is_some());
    let program = Vec::from_iter((!is_a_tool).then(|| "agents-cli".to_owned()));
    let argv = [&program, &command[..]].concat();
    let request = Request::by_person(std::env::current_dir()?, argv, rules, None);
    let verdict = Engine::default().decide(&request).map_err(|error| match error {
        Error::Unreadable(_) | Error::NoPolicy(_) => unreadable(error.into()),
        other => other.into(),
    })?;
    let decision = verdict.decision.as_ref().context("the command was not decided")?;
    note!("{}", views::decision::text(decision, verdict.not_enforced, verbose));
    let answer =
        if verdict.outcome() == Outcome::Ask { ask(&program, decision, &project) } else { None };
    let record = verdict.record("gate", answer);
    evidence::log(&record);
    let goes_ahead = verdict.outcome().proceeds() || answer == Some(true);
    let is_watched = goes_ahead && !record.deployments.is_empty();
    if !is_watched {
        evidence::publish(&record);
    }
    if !goes_ahead {
        return Ok(Exit::REFUSED);
    }
    let mut next = match is_a_tool {
        true => tool_gate::command(&decision.handoff, &verdict.handoff)?,
        false => chain.command(&decision.handoff, &settings::home()?)?,
    };
    if verdict.handoff.gates_terraform {
        return tool_gate::run_infra(&mut next, named.as_deref(), verbose);
    }
    if let Some(copies) = &verdict.handoff.copies {
        tool_gate::delete_afterwards(copies.path())?;
    }
    let cannot_run = format!("cannot run {}", next.get_program().display());
    let ended = if is_watched { watch(&mut next, record) } else { become_command(&mut next) };
    ended.context(cannot_run)
}

/// Runs a deploy, logs how it ended, and ends in the same way.
fn watch(deploy: &mut Command, record: Record) -> std::io::Result<Exit> {
    let status = watched::run(deploy)?;
    let ended = Some(Ended { time: Timestamp::now(), exit_code: watched::code_of(status) });
    let record = Record { ended, ..record };
    evidence::log(&record);
    evidence::publish(&record);
    // The CLI that started Terraform takes a return for a refusal.
    std::process::exit(watched::end_like(status).0.into())
}

/// The person's answer, if there is a person.
fn ask(program: &[String], decision: &Decision, project: &Project) -> Option<bool> {
    let asking = decision.rules.iter().filter(|rule| rule.status == Status::Ask);
    let mut ids: Vec<&str> = asking.map(|rule| rule.id.as_str()).collect();
    ids.dedup();
    let argv = secrets::mask_argv(&[program, &decision.handoff].concat());
    let line = output::one_line(&words::shell_line(&argv));
    let question = format!("Approve `{line}` under {}?", words::listing(&ids, "and"));
    // Some CI systems give a job a terminal, at which a question would wait for ever.
    let is_a_job = ci::system(project).is_some();
    let answer = if is_a_job { None } else { asking::agrees_at_the_terminal(&question) };
    match answer {
        Some(true) => {}
        Some(false) => note!("It was not approved, so it is refused."),
        None => note!("There is nobody at a terminal to ask, so it is refused."),
    }
    answer
}

fn unreadable(error: anyhow::Error) -> anyhow::Error {
    refused(format!("the command is blocked, because its rules cannot be read: {error:#}"))
}

/// Decides for the judge. It asks nobody, and hands off to nothing.
fn prove(policy: &Policy, command: &[String], project: Project, proof: &Proof) -> Result<Exit> {
    let project =
        Project { now: proof.at.unwrap_or(project.now), confine: proof.confine, ..project };
    let decision = policy.decide_only(proof.rule.as_deref(), command, &project)?;
    note!("{}", views::decision::text(&decision, policy.file().not_enforced.len(), true));
    if decision.outcome.proceeds() {
        let line = words::shell_line(&secrets::mask_argv(&decision.handoff));
        note!("{}: agents-cli {}", proof::STOPPED, output::one_line(&line));
    }
    Ok(Exit::done_if(decision.outcome.proceeds()))
}

/// Signals and the exit code then pass straight between the command and its caller.
#[cfg(unix)]
fn become_command(command: &mut Command) -> std::io::Result<Exit> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn become_command(command: &mut Command) -> std::io::Result<Exit> {
    Ok(command.status()?.code().and_then(|code| code.try_into().ok()).map_or(Exit::REFUSED, Exit))
}
