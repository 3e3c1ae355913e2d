//! `gatewright log`

mod filter;
mod listing;
mod replay;
mod summary;
mod verify;

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind::BrokenPipe;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use gatewright_exec::log::{self, Reader, Record};
use serde_json::json;

use self::filter::Filter;
use self::summary::Summary;
use crate::exit::Exit;
use crate::output::{self, count};
use crate::settings;

const DEFAULT_LIMIT: usize = 100;

#[derive(Args)]
pub struct Arguments {
    /// Read these collected logs, or folders of them, instead of your own
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Count by rule, instead of listing
    #[arg(long, group = "job")]
    summary: bool,
    /// List as CSV, with one row for each decision
    #[arg(long, group = "job")]
    csv: bool,
    /// Say what these rules would have made of the deploys
    #[arg(long, value_name = "RULES", group = "job")]
    replay: Option<PathBuf>,
    /// Check that no record was edited or removed, and print the head to keep elsewhere
    #[arg(long, group = "job")]
    verify: bool,
    /// With --verify: a head that you kept, which must still be in the log
    #[arg(long = "head", value_name = "HASH", requires = "verify")]
    heads: Vec<String>,
    /// List the last N; 0 lists all [default: 100, and all for CSV]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten, next_help_heading = "Filters")]
    filter: Filter,
}

pub fn run(mut arguments: Arguments, json: bool) -> Result<Exit> {
    let mut files: Vec<PathBuf> =
        arguments.from.iter().flat_map(|path| log::files_at(path)).collect();
    if arguments.from.is_empty() {
        files = log::files_in(&settings::home()?);
    } else {
        ensure!(!files.is_empty(), "there is no .jsonl file in what --from names");
    }
    if arguments.verify {
        return verify::run(&files, !arguments.from.is_empty(), &arguments.heads, json);
    }
    if let Some(folder) = &arguments.filter.project {
        arguments.filter.project = Some(filter::project_named(folder, &files)?);
    }
    match &arguments.replay {
        Some(rules) => replay::run(rules, &arguments, files, json),
        None => list(&arguments, files, json),
    }
}

impl Arguments {
    /// Calls `each` with every record that passes the filters, and with whether its decision is
    /// new. A deploy has a second record once it has ended, and collected files may overlap.
    /// Gives the number of lines that could not be read.
    fn read(&self, files: Vec<PathBuf>, mut each: impl FnMut(Record, bool)) -> Result<u64> {
        let (mut reader, mut seen, hasher) =
            (Reader::of(files), HashSet::new(), RandomState::new());
        for record in reader.by_ref() {
            let record = record?;
            if self.filter.admits(&record) {
                let is_new = match self.from.is_empty() {
                    true => record.ended.is_none(),
                    false => seen.insert(hasher.hash_one((
                        &record.id,
                        record.time,
                        &record.project,
                        &record.command,
                    ))),
                };
                each(record, is_new);
            }
        }
        if reader.unreadable() > 0 {
            let lines = count(reader.unreadable().try_into()?, "line");
            let place = if self.from.is_empty() { log::FILE } else { "the collected files" };
            output::warn(&format!(
                "skipped {lines} of {place}: damaged, or written by a newer gatewright"
            ));
        }
        Ok(reader.unreadable())
    }
}

fn list(arguments: &Arguments, files: Vec<PathBuf>, json: bool) -> Result<Exit> {
    let (filter, limit) = (
        &arguments.filter,
        arguments.limit.unwrap_or(if arguments.csv { 0 } else { DEFAULT_LIMIT }),
    );
    let (mut summary, mut latest) = (Summary::default(), BTreeMap::new());
    let unreadable = arguments.read(files, |record, is_new| {
        if is_new {
            summary.add(&record, filter.parts(&record));
        }
        if !arguments.summary && (is_new || record.ended.is_some()) {
            // Records of version 1 have no id.
            let id = record.id.clone().ok_or(summary.decisions);
            latest.insert((record.time, id), record);
            if limit != 0 && latest.len() > limit {
                latest.pop_first();
            }
        }
    })?;
    summary.outcomes.sort_keys();
    let latest: Vec<Record> = latest.into_values().collect();

    if json {
        output::json(&json!({"records": latest, "summary": summary, "unreadable": unreadable}));
    } else if arguments.csv {
        // A closed pipe is the reader's choice. A full disk would leave an export cut short.
        if let Err(error) = listing::print_csv(&latest)
            && !matches!(error.kind(), csv::ErrorKind::Io(cause) if cause.kind() == BrokenPipe)
        {
            anyhow::bail!("cannot write the CSV: {error}");
        }
    } else {
        latest.iter().for_each(|record| listing::print(record, filter.parts(record)));
        if arguments.summary {
            summary.print_rules();
        }
        let outcomes: String = summary
            .outcomes
            .iter()
            .map(|(outcome, number)| format!(", {number} {outcome}"))
            .collect();
        let is_cut = !arguments.summary && latest.len() < summary.decisions;
        let cut =
            if is_cut { format!("; the last {} are listed", latest.len()) } else { String::new() };
        say!("{}{outcomes}{cut}.", count(summary.decisions, "decision"));
    }
    Ok(Exit::DONE)
}
