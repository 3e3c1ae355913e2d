//! `gatewright compile`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gatewright_agents_cli::rehearsal;
use gatewright_compile::coverage::{self, Holds, Row};
use gatewright_compile::{Compilation, Compiled, Target, Verdict};
use serde::Serialize;

use crate::commands::rehearsal::example;
use crate::drafting::{PolicyOption, ReadingOptions};
use crate::exit::Exit;
use crate::judging::CliOptions;
use crate::model::DrafterOptions;
use crate::views::drafted::Listing;
use crate::views::progress::Progress;
use crate::views::{self, Format, ci};
use crate::{interrupt, output};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    reading: ReadingOptions,
    /// The extension goes in DIR/NAME
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// The extension's name
    #[arg(long, default_value = "policy")]
    name: String,
    /// What to compile for. A host of agents gets DIR/NAME-HOST
    #[arg(long = "target", value_name = "TARGETS", value_delimiter = ',', default_value = Target::AgentsCli.name(), value_parser = target())]
    targets: Vec<Target>,
    /// Write the extension even if some sentences are not enforced
    #[arg(long)]
    allow_partial: bool,
    /// For CI: call no model and write nothing; fail if policy, rules and extension are out of step
    #[arg(long)]
    locked: bool,
    /// Put a gatewright in the extension, for build images that have none: this one, or the small build at PATH
    #[arg(long, value_name = "PATH", require_equals = true)]
    vendor_binary: Option<Option<PathBuf>>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Also show all that went well, with the tools' own words
    #[arg(long, short)]
    verbose: bool,
    /// Stream NDJSON
    #[arg(long)]
    events: bool,
    /// Then take one allowed example through the gate and the real deploy, with the cloud faked
    #[arg(long)]
    rehearse: bool,
    #[command(flatten)]
    cli: CliOptions,
    #[command(flatten)]
    model: DrafterOptions,
}

fn target() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::all().map(Target::name))
        .try_map(|name| Target::named(&name).ok_or("there is no such target"))
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    compiled: &'a Compiled,
    #[serde(skip_serializing_if = "Option::is_none")]
    rehearsal: Option<&'a rehearsal::Report>,
    coverage: &'a [Row],
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let format = arguments.format.or_flags(json, arguments.events);
    format.conclude(compile(arguments, format))
}

fn compile(arguments: &Arguments, format: Format) -> Result<Exit> {
    let mut sources = arguments.policy.read(&arguments.reading)?;
    sources.options.is_locked = arguments.locked;
    let Arguments { out, name, allow_partial, locked, targets, .. } = arguments;
    for target in targets {
        target.check_replaceable(out, name)?;
    }
    let confine = arguments.cli.scripts.confine();
    let model = || if *locked { Ok(None) } else { arguments.model.model() };
    let (mut drafted, mut runner) =
        sources.draft_on_demand(&arguments.cli, format.is_text() && !locked, model)?;
    if !arguments.locked {
        sources.stamp(&mut drafted);
        sources.save(&drafted)?;
    }
    format.event("draft", &drafted);
    if format.is_text() {
        let listing = if arguments.verbose { Listing::Everything } else { Listing::New };
        views::drafted::print(
            &drafted,
            &sources.policy_path,
            listing,
            sources.options.is_for_agents,
        );
        say!();
    }

    let policy = sources.checked(&drafted)?;
    let executable = match &arguments.vendor_binary {
        Some(Some(path)) => path
            .canonicalize()
            .with_context(|| format!("--vendor-binary: cannot find {}", path.display()))?,
        _ => std::env::current_exe()?,
    };
    let compilation = Compilation {
        policy: policy.as_ref(),
        rules_path: &sources.rules_path,
        targets,
        out,
        name,
        allow_partial: *allow_partial,
        locked: *locked,
        executable: &executable,
        vendors_executable: arguments.vendor_binary.is_some(),
        confine,
        cancel: interrupt::deferred()?,
    };
    let mut progress = Progress::new(format, arguments.verbose);
    let compiled = compilation.run(drafted, runner.as_mut(), &mut |event| progress.show(&event));
    progress.finish();
    let compiled = compiled?;
    let coverage = coverage::table(&compiled, targets);
    if format.is_text() {
        views::compiled::print(&compiled, name, *locked);
        let has_a_gap =
            coverage.iter().any(|row| row.holds.values().any(|holds| *holds == Holds::Unknown));
        if !compiled.hosts.is_empty() || has_a_gap || arguments.verbose {
            views::hosts::print_table(&coverage);
        }
    }
    let rehearsed = match (&compiled.extension, &runner) {
        (Some(folder), Some(runner)) if arguments.rehearse => {
            example::run(folder, runner, confine, format)?
        }
        _ => None,
    };
    if format == Format::Json {
        output::json(&Document {
            compiled: &compiled,
            rehearsal: rehearsed.as_ref(),
            coverage: &coverage,
        });
    }
    compiled.hosts.iter().for_each(|packaged| format.event("host", packaged));
    format.event("done", &compiled.conclusion());
    let mut checks = views::compiled::checks(&compiled, &sources.policy_path, *allow_partial);
    checks.extend(rehearsed.as_ref().map(example::check));
    ci::print(format, &checks);
    Ok(match rehearsed {
        Some(report) if report.verdict != rehearsal::Verdict::Rehearsed => Exit::REFUSED,
        _ => exit(compiled.verdict),
    })
}

fn exit(verdict: Verdict) -> Exit {
    match verdict {
        Verdict::Accepted | Verdict::NotJudged => Exit::DONE,
        Verdict::Rejected | Verdict::OutOfStep => Exit::REFUSED,
        Verdict::NotEnforced => Exit::NOT_ENFORCED,
    }
}
