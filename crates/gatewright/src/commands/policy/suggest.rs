//! `gatewright suggest`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use gatewright_agents_cli::project::{self, Project};
use gatewright_draft::suggest::{self, Imported, MOST_NEEDED, Skipped, Suggestion};
use gatewright_exec::files;
use serde_json::json;

use crate::exit::Exit;
use crate::judging::CliOptions;
use crate::output::{self, CAUTION, FAINT, GOOD, STRONG, count, one_line};
use crate::{drafting, settings};

#[derive(Args)]
pub struct Arguments {
    /// A folder of an agents-cli project, or with --from, of any repository
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Show every suggestion, not just the three most needed
    #[arg(long)]
    all: bool,
    /// Take them from the deny and ask entries of Claude Code's settings, so that they hold in every host
    #[arg(long, value_name = "SETTINGS")]
    from: Option<PathBuf>,
    /// Append them to the project's policy.md
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    cli: CliOptions,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    if let Some(file) = &arguments.from {
        return from_settings(file, arguments, json);
    }
    let root = arguments.project.canonicalize().ok().and_then(|folder| project::find_root(&folder));
    let root = root.with_context(|| {
        format!(
            "{} is in no agents-cli project; name one, or make one with `agents-cli create`",
            arguments.project.display()
        )
    })?;
    let path = root.join("policy.md");
    let policy = files::read_optional(&path)?.unwrap_or_default();
    let book = drafting::phrasebook()?;
    let mut suggestions = suggest::suggest(
        book,
        &arguments.cli.runner()?.surface()?.table(),
        &Project::around(&root),
        &policy,
    );
    let more = if arguments.all { 0 } else { suggestions.len().saturating_sub(MOST_NEEDED) };
    suggestions.truncate(suggestions.len() - more);
    let is_written = arguments.write && !suggestions.is_empty();
    if is_written {
        files::write_atomic(&path, suggest::appended(&policy, &suggestions))?;
    }

    if json {
        output::json(
            &json!({"project": root, "suggestions": suggestions, "more": more, "written": is_written.then_some(path)}),
        );
        return Ok(Exit::DONE);
    }
    suggestions.iter().zip(1..).for_each(|(suggestion, number)| print(number, suggestion));
    if more > 0 {
        say!("--all shows {more} more.");
    }
    match suggestions.len() {
        0 => say!(
            "Nothing to suggest: the project's files show no need that policy.md does not cover."
        ),
        added if is_written => say!(
            "Added {} to {}. Next: gatewright compile",
            count(added, "sentence"),
            path.display()
        ),
        _ => say!("--write appends these to policy.md."),
    }
    Ok(Exit::DONE)
}

fn from_settings(file: &Path, arguments: &Arguments, json: bool) -> Result<Exit> {
    let folder = arguments.project.canonicalize();
    let folder = folder.with_context(|| format!("there is no {}", arguments.project.display()))?;
    let root = settings::project_root(&folder);
    let path = root.join("policy.md");
    let policy = files::read_optional(&path)?.unwrap_or_default();
    let book = drafting::phrasebook()?;
    let name = file.to_string_lossy();
    let Imported { suggestions, skipped } =
        suggest::from_host_settings(book, &name, &files::read_text(file)?, &policy).with_context(
            || {
                format!(
                    "{name} must be JSON with lists under `permissions.deny` or `permissions.ask`"
                )
            },
        )?;
    let is_written = arguments.write && !suggestions.is_empty();
    if is_written {
        files::write_atomic(&path, suggest::appended_for_agents(&policy, &suggestions))?;
    }

    if json {
        output::json(
            &json!({"project": root, "suggestions": suggestions, "more": 0, "skipped": skipped, "written": is_written.then_some(path)}),
        );
        return Ok(Exit::DONE);
    }
    suggestions.iter().for_each(|suggestion| say!("- {}", one_line(&suggestion.sentence)));
    for Skipped { entry, line, reason } in &skipped {
        say!(
            "{CAUTION}Left out{CAUTION:#} {name}:{line} {}: {}.",
            one_line(entry),
            one_line(reason)
        );
    }
    match suggestions.len() {
        0 => say!("Nothing to suggest: {name} has no entry that can be added to policy.md."),
        added if is_written => {
            say!("Added {} to {}. Next: gatewright draft", count(added, "sentence"), path.display())
        }
        _ => say!("--write appends these to policy.md."),
    }
    Ok(Exit::DONE)
}

fn print(number: usize, suggestion: &Suggestion) {
    say!(
        "{STRONG}{number}. {}{STRONG:#}\n   Why: {}.",
        one_line(&suggestion.sentence),
        suggestion.why
    );
    for evidence in &suggestion.evidence {
        say!(
            "   {FAINT}{}:{}{FAINT:#} {}",
            one_line(&evidence.file),
            evidence.line,
            one_line(&evidence.note)
        );
    }
    let (style, verdict) =
        if suggestion.passes_today { (GOOD, "would pass") } else { (CAUTION, "would not pass") };
    say!("   Today the project {style}{verdict}{style:#}: {}\n", one_line(&suggestion.today));
}
