//! `gatewright draft`

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gatewright_rules::format::{RULES_FILES, RulesFile};
use gatewright_rules::words;
use serde_json::json;

use crate::drafting::{PolicyOption, ReadingOptions};
use crate::exit::Exit;
use crate::judging::CliOptions;
use crate::model::{AnswerNeeded, DrafterOptions, Model};
use crate::output::{self, BAD, count};
use crate::views::{self, drafted::Listing};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    reading: ReadingOptions,
    /// List every sentence, background too
    #[arg(long, short)]
    verbose: bool,
    /// Print the prompt to paste into a chat window, and change nothing
    #[arg(long)]
    print_prompt: bool,
    /// A chat window's answer. Repeat it, in order, for each prompt that follows
    #[arg(long = "answer", value_name = "FILE")]
    answers: Vec<PathBuf>,
    #[command(flatten)]
    model: DrafterOptions,
    #[command(flatten)]
    cli: CliOptions,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let mut sources = arguments.policy.read(&arguments.reading)?;
    let by_chat = arguments.print_prompt || !arguments.answers.is_empty();
    let model = || {
        if by_chat { Model::chat(&arguments.answers).map(Some) } else { arguments.model.model() }
    };
    let mut drafted = match sources.draft_on_demand(&arguments.cli, !json && !by_chat, model) {
        Ok((drafted, _)) => drafted,
        Err(error) => return Ok(print_prompt(&error.downcast()?, arguments, json)),
    };
    if arguments.print_prompt {
        if json {
            output::json(&json!({"prompt": null}));
        }
        note!("There is nothing to ask a model. Run this again without --print-prompt.");
        return Ok(Exit::DONE);
    }
    sources.stamp(&mut drafted);
    let is_written = sources.save(&drafted)?;
    if !json {
        let listing = if arguments.verbose { Listing::Everything } else { Listing::Read };
        views::drafted::print(
            &drafted,
            &sources.policy_path,
            listing,
            sources.options.is_for_agents,
        );
    }
    let policy = sources.checked(&drafted)?;
    let shortfall = views::drafted::shortfall(&drafted);
    if json {
        output::json(
            &json!({"enforced": shortfall.is_none(), "rules": sources.rules_path, "written": is_written, "draft": drafted}),
        );
    } else {
        if let Some(policy) = policy {
            print_rules_file(&sources.rules_path, policy.file(), is_written);
        }
        if let Some(shortfall) = &shortfall {
            say!("\n{BAD}{shortfall}.{BAD:#} {}", views::drafted::remedies());
        }
    }
    Ok(if shortfall.is_some() { Exit::NOT_ENFORCED } else { Exit::DONE })
}

fn print_rules_file(path: &Path, file: &RulesFile, is_written: bool) {
    let state = if is_written { "now has" } else { "is unchanged, with" };
    let rules = file.rules.len() + file.agent_rules.len() + file.waiver_limits.len();
    say!("{} {state} {}.", path.display(), count(rules, "rule"));
    let is_in_force = RULES_FILES.iter().any(|(name, _)| path.ends_with(name));
    if !file.agent_rules.is_empty() && !is_in_force {
        say!(
            "Agents are not held to a rules file of this name, so compile it, and apply or install it."
        );
    }
}

/// Each run replays the answers so far, so nothing is stored between the steps.
fn print_prompt(needed: &AnswerNeeded, arguments: &Arguments, json: bool) -> Exit {
    let mut next = Vec::from(["gatewright", "draft", "--policy"].map(String::from));
    next.push(arguments.policy.policy.display().to_string());
    // It decides which sentences are put to the model, and the answers go by their numbers.
    if arguments.reading.strict {
        next.push("--strict".to_owned());
    }
    let awaited = PathBuf::from(format!("answer-{}.txt", arguments.answers.len() + 1));
    for path in arguments.answers.iter().chain([&awaited]) {
        next.extend(["--answer".to_owned(), path.display().to_string()]);
    }
    let next = words::shell_line(&next);
    if json {
        output::json(&json!({"prompt": needed.prompt, "purpose": needed.purpose, "next": next}));
    } else {
        say!("{}", needed.prompt);
        note!(
            "\nThat prompt asks for {}. Paste it into a NEW chat, save the reply, and run:\n\n    {next}",
            needed.purpose
        );
    }
    if arguments.print_prompt { Exit::DONE } else { Exit::NOT_ENFORCED }
}
