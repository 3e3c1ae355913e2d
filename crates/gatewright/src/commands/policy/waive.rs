//! `gatewright waive`

use anyhow::{Result, ensure};
use clap::Args;
use gatewright_agents_cli::project::Project;
use gatewright_exec::{files, log};
use gatewright_rules::waiver::{self, Waiver};
use gatewright_rules::words;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::json;

use crate::deciding::{self, RulesOption};
use crate::exit::{Exit, refused};
use crate::output::{self, CAUTION, one_line};

#[derive(Args)]
pub struct Arguments {
    /// The id of the rule
    rule: String,
    /// Why the rule may go unmet
    #[arg(long)]
    reason: String,
    /// The last day on which the waiver counts, in UTC, as in 2027-01-31
    #[arg(long, value_name = "DATE")]
    until: Date,
    /// Who grants it [default: your git identity, else your login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    #[command(flatten)]
    rules: RulesOption,
}

pub fn run(arguments: Arguments, json: bool) -> Result<Exit> {
    ensure!(
        !arguments.reason.trim().is_empty(),
        "--reason is empty; say why the rule may go unmet"
    );
    let project = deciding::current_project()?;
    let policy = arguments.rules.load(&project)?;
    let rules = &policy.file().rules;
    let Some(rule) = rules.iter().find(|rule| rule.id == arguments.rule) else {
        if policy.file().agent_rules.iter().any(|rule| rule.id == arguments.rule) {
            return Err(refused(
                "a rule about agents cannot be waived; do the thing yourself, or change the policy",
            ));
        }
        let help = words::suggestion(&arguments.rule, rules.iter().map(|rule| rule.id.as_str()));
        return Err(refused(format!("there is no rule `{}`; {help}", arguments.rule)));
    };
    if !rule.is_waivable() {
        return Err(refused(format!(
            "{} is marked as not waivable; only a change to the policy can lift it",
            rule.id
        )));
    }
    let today = project.now.to_zoned_datetime(TimeZone::UTC).date();
    if arguments.until < today {
        return Err(refused(format!(
            "--until {} has passed; today is {today} in UTC",
            arguments.until
        )));
    }

    let by = arguments.by.filter(|by| !by.trim().is_empty()).unwrap_or_else(|| identity(&project));
    let waiver = Waiver {
        rule: arguments.rule,
        reason: arguments.reason.trim().to_owned(),
        by,
        granted: today,
        until: arguments.until,
    };
    let path = project.root.join(waiver::FILE);
    // The file is replaced by a rename, so it is the folder that two writers can both lock.
    let folder = std::fs::File::open(&project.root);
    let _ = folder.as_ref().map(std::fs::File::lock);
    let text = waiver.appended_to(files::read_optional(&path)?.as_deref()).map_err(refused)?;
    files::write_atomic(&path, text)?;

    if json {
        output::json(&json!({"waiver": waiver, "file": path}));
    } else {
        say!(
            "{CAUTION}Waived{CAUTION:#} {} through {} (UTC), by {}.",
            waiver.rule,
            waiver.until,
            one_line(&waiver.by)
        );
        say!("Commit {} for review. To end the waiver early, delete its entry.", path.display());
    }
    Ok(Exit::DONE)
}

fn identity(project: &Project) -> String {
    let setting = |name| {
        project
            .git(&["config", name])
            .ok()
            .map(|value| value.trim().to_owned())
            .filter(|value| !value.is_empty())
    };
    match (setting("user.name"), setting("user.email")) {
        (Some(name), Some(email)) => format!("{name} <{email}>"),
        (name, email) => name.or(email).unwrap_or_else(log::current_user),
    }
}
