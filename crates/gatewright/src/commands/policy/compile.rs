//! `gatewright compile`

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gatewright_agents_cli::{rehearsal, render};
use gatewright_draft::{SentenceReport, SentenceStatus};
use gatewright_rules::words;
use serde::Serialize;

use crate::commands::rehearsal::example;
use crate::compiling::{Compilation, Compiled, Verdict};
use crate::drafting::PolicyOption;
use crate::exit::Exit;
use crate::judging::CliOptions;
use crate::model::ModelOptions;
use crate::output::{self, BAD, CAUTION};
use crate::views::ci::{self, Check, State};
use crate::views::{self, Format, transcript};

const RECOMPILE: &str = "run `gatewright compile` without --locked, with the same agents-cli version, and commit the result";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    policy: PolicyOption,
    /// The extension goes in DIR/NAME
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// The extension's name
    #[arg(long, default_value = "policy")]
    name: String,
    /// Write the extension even if some sentences are not enforced
    #[arg(long)]
    allow_partial: bool,
    /// For CI: call no model and write nothing; fail if policy, rules and extension are out of step
    #[arg(long)]
    locked: bool,
    /// Put this executable in the extension, for build images that have no gatewright
    #[arg(long)]
    vendor_binary: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Stream NDJSON
    #[arg(long)]
    events: bool,
    /// Then take one allowed example through the gate and the real deploy, with the cloud faked
    #[arg(long)]
    rehearse: bool,
    #[command(flatten)]
    cli: CliOptions,
    #[command(flatten)]
    model: ModelOptions,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    compiled: &'a Compiled,
    #[serde(skip_serializing_if = "Option::is_none")]
    rehearsal: Option<&'a rehearsal::Report>,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let format = arguments.format.or_flags(json, arguments.events);
    format.conclude(compile(arguments, format))
}

fn compile(arguments: &Arguments, format: Format) -> Result<Exit> {
    let sources = arguments.policy.read()?;
    let folder = arguments.out.join(&arguments.name);
    render::check_replaceable(&folder)?;
    let mut session = arguments.cli.session()?;
    let confine = arguments.cli.scripts.confine();
    let drafted = sources.draft(&mut session, confine, || {
        if arguments.locked { Ok(None) } else { arguments.model.endpoint() }
    })?;
    if !arguments.locked {
        sources.save(&drafted)?;
    }
    format.event("draft", &drafted);
    if format.is_text() {
        views::drafted::print(&drafted, &sources.policy_path);
        say!();
    }

    let Arguments { name, allow_partial, locked, .. } = arguments;
    let compilation = Compilation {
        sources: &sources,
        name,
        folder,
        allow_partial: *allow_partial,
        locked: *locked,
        binary: arguments.vendor_binary.then(std::env::current_exe).transpose()?,
        confine,
    };
    let compiled = compilation
        .run(drafted, &mut session, &mut |event| transcript::print_event(format, &event))?;
    if format.is_text() {
        print_conclusion(&compiled, *locked);
    }
    let rehearsed = match compiled.extension.as_ref().filter(|_| arguments.rehearse) {
        Some(folder) => example::run(folder, &session, confine, format)?,
        None => None,
    };
    if format == Format::Json {
        output::json(&Document { compiled: &compiled, rehearsal: rehearsed.as_ref() });
    }
    format.event("done", &compiled.conclusion());
    let mut checks = checks(&compiled, &sources.policy_path, *allow_partial);
    checks.extend(rehearsed.as_ref().map(example::check));
    ci::print(format, &checks);
    Ok(match rehearsed {
        Some(report) => Exit::done_if(report.verdict == rehearsal::Verdict::Rehearsed),
        None => compiled.verdict.exit(),
    })
}

fn print_conclusion(compiled: &Compiled, locked: bool) {
    let shortfall = views::drafted::shortfall(&compiled.draft);
    match (compiled.verdict, &compiled.judge) {
        (Verdict::Accepted | Verdict::Rejected, Some(report)) => transcript::print_verdict(report),
        (Verdict::OutOfStep, _) => {
            say!("{BAD}OUT OF STEP{BAD:#}: compiling would change these files; {RECOMPILE}.");
            compiled.out_of_step.iter().for_each(|path| say!("  {}", path.display()));
        }
        _ => {
            say!(
                "\n{BAD}NOT ENFORCED{BAD:#}: {}, so no extension was written.",
                shortfall.as_deref().unwrap_or_default()
            );
            say!(
                "{}\nOr pass --allow-partial to go on with the other sentences.",
                views::drafted::REMEDIES
            );
        }
    }
    let Some(folder) = &compiled.extension else { return };
    if let Some(shortfall) = shortfall {
        say!("{CAUTION}Partial:{CAUTION:#} {shortfall}.");
    }
    let folder = words::shell_line(&[folder.to_string_lossy()]);
    if locked {
        say!("The policy, {} and {folder} are in step.", compiled.rules.display());
    } else {
        say!(
            "Wrote {folder}. Review and commit {}. To install it in a project:\n\n    gatewright apply {folder}",
            compiled.rules.display()
        );
    }
}

fn checks(compiled: &Compiled, policy: &Path, allow_partial: bool) -> Vec<Check> {
    let sentence = |sentence: &SentenceReport| {
        let state = match sentence.reason.as_ref().map(|reason| format!("Not enforced: {reason}")) {
            Some(reason) if allow_partial => State::Skipped(reason),
            Some(reason) => State::Failed(reason),
            None => State::Passed,
        };
        Check::new("policy", &sentence.text, state).at(policy, Some(sentence.line))
    };
    let sentences = compiled
        .draft
        .sentences
        .iter()
        .filter(|sentence| sentence.status != SentenceStatus::Prose)
        .map(sentence);
    let stale = |path: &PathBuf| {
        Check::failed(
            "locked",
            format!("{} is in step", path.display()),
            format!("Out of step: {RECOMPILE}."),
        )
        .at(path, None)
    };
    sentences
        .chain(compiled.out_of_step.iter().map(stale))
        .chain(compiled.judge.iter().flat_map(transcript::checks))
        .collect()
}
