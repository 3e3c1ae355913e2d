//! `log --replay`

use std::path::{Path, PathBuf};

use anyhow::Result;
use gatewright_oversight::replay::{Impact, Replay, RuleImpact};
use gatewright_rules::format::Level;

use super::Arguments;
use crate::deciding;
use crate::exit::Exit;
use crate::output::{self, count};

pub fn run(rules: &Path, arguments: &Arguments, files: Vec<PathBuf>, json: bool) -> Result<Exit> {
    let policy = deciding::load(rules)?;
    let mut replay = Replay::new(&policy);
    arguments.read(files, |record, is_new| {
        if is_new {
            replay.add(&record);
        }
    })?;
    if json {
        output::json(&replay.impact);
        return Ok(Exit::DONE);
    }
    let Impact { deploys, newly_stopped, newly_allowed, unknown, rules, .. } = replay.impact;
    let all = count(deploys.try_into()?, "deploy");
    for RuleImpact { id, level, objects, projects, unknown, .. } in
        rules.iter().filter(|it| it.objects + it.unknown > 0)
    {
        let place = if *objects > 0 {
            format!(", in {}", count(*projects, "project"))
        } else {
            String::new()
        };
        let milder = match level {
            Level::Warn => " (it only warns)",
            Level::Ask => " (it asks)",
            Level::Block => "",
        };
        let open = if *unknown > 0 { format!("; {unknown} unknown") } else { String::new() };
        say!("{id}: {objects} of {all}{place}{milder}{open}");
    }
    say!(
        "Of {all}, these rules would stop {newly_stopped} that went ahead, and let through {newly_allowed} that were blocked. Waivers are left out."
    );
    if unknown > 0 {
        say!(
            "For {unknown} it cannot be known: a rule runs a script, or reads a file, a variable or a setting that the record lacks."
        );
    }
    Ok(Exit::DONE)
}
