//! Records as lines of text, and as CSV.

use gatewright_exec::log::{Record, RuleRecord};
use gatewright_rules::{Deployed, Outcome};
use indexmap::IndexSet;

use crate::output::{BAD, CAUTION, GOOD, one_line};

const COLUMNS: [&str; 19] = [
    "time",
    "outcome",
    "source",
    "user",
    "actor",
    "ci",
    "run",
    "project",
    "commit",
    "branch",
    "environment",
    "cloud_project",
    "region",
    "service",
    "command",
    "rules",
    "approved",
    "exit_code",
    "simulated_time",
];

pub fn print<'a>(record: &Record, rules: impl Iterator<Item = &'a RuleRecord>) {
    let style = match record.outcome {
        Outcome::Allow => GOOD,
        Outcome::Warn | Outcome::Ask => CAUTION,
        Outcome::Deny => BAD,
    };
    let mut origin =
        format!("{} by {} in {}", record.source, record.actor(), record.project_name());
    origin.extend(
        record.git.iter().flat_map(|git| &git.commit).map(|commit| format!(" at {commit:.8}")),
    );
    origin.extend(record.simulated_time.map(|time| format!(", at the made-up time {time}")));
    origin.extend(record.ended.map(|ended| format!(", ended with exit code {}", ended.exit_code)));
    say!(
        "{:.0} {style}{:5}{style:#} {}  ({})",
        record.time,
        record.outcome,
        one_line(&record.command),
        one_line(&origin)
    );
    for rule in rules.filter(|rule| rule.outcome != Outcome::Allow) {
        say!("    {}", one_line(&described(rule)));
    }
}

fn described(rule: &RuleRecord) -> String {
    format!("{} ({}): {}", rule.id, rule.standing(), rule.message)
}

pub fn print_csv(records: &[Record]) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(std::io::stdout().lock());
    writer.write_record(COLUMNS)?;
    records.iter().try_for_each(|record| writer.write_record(row(record).map(as_text)))?;
    Ok(writer.flush()?)
}

fn row(record: &Record) -> [String; COLUMNS.len()] {
    let (git, job) =
        (record.git.clone().unwrap_or_default(), record.ci.clone().unwrap_or_default());
    let of_services = |fact: &dyn Fn(&Deployed) -> Option<String>| {
        Vec::from_iter(record.deployments.iter().filter_map(fact).collect::<IndexSet<_>>())
            .join(" ")
    };
    let setting = |name: &str| of_services(&|it| it.settings.get(name).cloned());
    let excuse = |rule: &RuleRecord| {
        let fields = ["by", "reason", "ticket", "until"].into_iter();
        fields
            .filter_map(|key| {
                Some(format!(" [{key}: {}]", rule.waiver.as_ref()?.get(key)?.as_str()?))
            })
            .collect::<String>()
    };
    let unmet = record.rules.iter().filter(|rule| rule.outcome != Outcome::Allow);
    [
        format!("{:.0}", record.time),
        record.outcome.to_string(),
        record.source.clone(),
        record.user.clone(),
        job.actor.unwrap_or_default(),
        job.system,
        job.run.unwrap_or_default(),
        record.project_name(),
        git.commit.unwrap_or_default(),
        git.branch.unwrap_or_default(),
        of_services(&|it| it.environment.clone()),
        setting("project"),
        setting("region"),
        setting("service_name"),
        record.command.clone(),
        unmet.map(|rule| described(rule) + &excuse(rule)).collect::<Vec<_>>().join("; "),
        record.approved.map(|it| it.to_string()).unwrap_or_default(),
        record.ended.map(|it| it.exit_code.to_string()).unwrap_or_default(),
        record.simulated_time.map(|it| it.to_string()).unwrap_or_default(),
    ]
}

/// A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text.
fn as_text(cell: String) -> String {
    let is_a_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{}", if is_a_formula { "'" } else { "" }, one_line(&cell))
}
