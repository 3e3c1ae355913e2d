//! `gatewright update`

mod heirs;
mod renewal;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gatewright_rules::compare::Change;
use indexmap::IndexSet;
use serde_json::json;

use self::renewal::{Renewal, Renewed};
use crate::exit::{Exit, refused};
use crate::judging::CliOptions;
use crate::output::{self, BAD, FAINT, GOOD, count, one_line, printable};
use crate::views;

#[derive(Args)]
pub struct Arguments {
    /// A project, or a folder with projects beneath it
    #[arg(value_name = "PROJECT", default_value = ".")]
    projects: Vec<PathBuf>,
    /// The ref to move to, or LAYER#REF where a policy extends several [default: the same ref, as it is now]
    #[arg(long, value_name = "REF")]
    to: Option<String>,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    cli: CliOptions,
}

/// What one result is about.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Policy(PathBuf),
    /// A folder that was named, and has no policy to update.
    Empty(PathBuf),
}

fn subjects(folders: &[PathBuf]) -> IndexSet<Subject> {
    let mut subjects = IndexSet::new();
    for folder in folders {
        let policies = heirs::around(folder);
        if policies.is_empty() {
            subjects.insert(Subject::Empty(folder.clone()));
        }
        subjects.extend(policies.into_iter().map(Subject::Policy));
    }
    subjects
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let mut renewal = Renewal::new(&arguments.cli, arguments.to.as_deref(), arguments.dry_run);
    let (mut results, mut failed, mut shown) = (Vec::new(), 0, IndexSet::new());
    let subjects = subjects(&arguments.projects);
    for subject in &subjects {
        let (policy, result) = match subject {
            Subject::Policy(policy) => (policy, renewal.renew(policy)),
            Subject::Empty(folder) if folder.is_dir() => (
                folder,
                Err(refused("no policy in or beneath it has `extends` in its front matter")),
            ),
            Subject::Empty(folder) => (folder, Err(refused("there is no such folder"))),
        };
        failed += usize::from(result.is_err());
        let name = one_line(&policy.to_string_lossy());
        match result {
            Ok(renewed) if json => {
                results.push(json!({"policy": policy, "ok": true, "update": renewed}))
            }
            Err(error) if json => {
                results.push(json!({"policy": policy, "ok": false, "error": format!("{error:#}")}))
            }
            Ok(renewed) => print(&name, &renewed, arguments.dry_run, &mut shown),
            Err(error) => {
                let state = if error.is::<renewal::HalfDone>() { "" } else { " is as it was" };
                say!("{BAD}FAILED{BAD:#} {name}{state}: {}", printable(&format!("{error:#}")))
            }
        }
    }
    if json {
        output::json(&json!({"ok": failed == 0, "projects": results}));
    } else if subjects.len() > 1 {
        say!("\n{} done, {failed} failed.", count(subjects.len() - failed, "project"));
    }
    Ok(Exit::done_if(failed == 0))
}

/// `shown` has the scripts that were printed for an earlier project.
fn print(name: &str, renewed: &Renewed, is_a_trial: bool, shown: &mut IndexSet<String>) {
    match (renewed.is_changed, is_a_trial) {
        (false, _) => say!("{name} is up to date."),
        (_, true) => say!("{name} would move {}", one_line(&renewed.moves.join("; "))),
        (_, false) => say!("{GOOD}Updated{GOOD:#} {name}: {}", one_line(&renewed.moves.join("; "))),
    }
    for Change { id, words, script, .. } in &renewed.changes {
        say!("    {}", one_line(&format!("{id}: {words}")));
        if let Some(script) = script.as_ref().filter(|script| shown.insert((*script).clone())) {
            views::drafted::print_script(script);
        }
    }
    renewed.notes.iter().for_each(|note| say!("    {FAINT}{}{FAINT:#}", one_line(note)));
}
