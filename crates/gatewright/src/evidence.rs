//! Logs a decision at a gate, and gets it off a CI runner whose disk will not last.

use std::io::Write;

use gatewright_exec::log::{self, Record};
use gatewright_rules::Outcome;
use serde_json::json;

use crate::{output, settings};

pub fn log(record: &Record) {
    // A read-only home, as in many build images, must not stop every deploy.
    if let Err(error) = settings::home().and_then(|home| Ok(log::append(&home, record)?)) {
        output::warn(&format!("the decision was not logged: {error}"));
    }
}

/// In a CI system that is known, writes one line for its logging, and GitHub's step summary.
pub fn publish(record: &Record) {
    if record.ci.as_ref().is_none_or(|job| job.system == "other") {
        return;
    }
    let record = log::masked(record);
    let has_failed = record.ended.is_some_and(|ended| ended.exit_code != 0);
    let severity = match record.outcome {
        Outcome::Allow if !has_failed => "NOTICE",
        Outcome::Deny => "ERROR",
        _ => "WARNING",
    };
    let mut line = json!({"severity": severity, "message": format!("gatewright: {} {}", record.outcome, record.command)});
    if let (Some(line), serde_json::Value::Object(fields)) = (line.as_object_mut(), json!(record)) {
        line.extend(fields);
    }
    note!("{line}");
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let file = std::fs::File::options().append(true).create(true).open(path);
        if let Err(error) = file.and_then(|mut file| file.write_all(summary(&record).as_bytes())) {
            output::warn(&format!("the step summary was not written: {error}"));
        }
    }
}

fn summary(record: &Record) -> String {
    let ending = record
        .ended
        .map(|ended| format!(", and it ended with exit code {}", ended.exit_code))
        .unwrap_or_default();
    let mut text = format!(
        "\n### Gatewright: {}{ending}\n\n{}\n\n| Rule | Outcome | Why |\n|---|---|---|\n",
        record.outcome,
        as_text(&record.command)
    );
    for rule in &record.rules {
        text += &format!(
            "| {} | {} | {} |\n",
            as_text(&rule.id),
            rule.standing(),
            as_text(&rule.message)
        );
    }
    text
}

/// With each mark that Markdown or HTML would act on spelled by its number.
fn as_text(text: &str) -> String {
    let spelled = |it: char| {
        if r"\`*_[]<>&|~!#$@".contains(it) {
            format!("&#{};", u32::from(it))
        } else {
            it.to_string()
        }
    };
    output::one_line(text).chars().map(spelled).collect()
}
