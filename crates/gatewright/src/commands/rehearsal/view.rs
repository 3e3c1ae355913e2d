//! A rehearsal: the CLI's words, the calls, and the verdict.

use gatewright_agents_cli::rehearsal::{Event, Gating, Report, Verdict};
use gatewright_exec::sandbox::Confinement;
use serde_json::Value;

use crate::output::{self, BAD, FAINT, GOOD, STRONG, count, one_line, printable};
use crate::views::Format;

/// A part of a body that is no longer than this stays on one line.
const INLINE_WIDTH: usize = 100;

pub fn print_event(format: Format, event: &Event) {
    match event {
        _ if format == Format::Events => output::json_line(event),
        Event::Note { message } => note!("{FAINT}{}{FAINT:#}", one_line(message)),
        Event::Warning { message } => output::warn(message),
        Event::Call(_) => {}
    }
}

pub fn print(report: &Report) {
    say!("\n{STRONG}$ {}{STRONG:#}", one_line(&report.command));
    let lines = report.output.lines().map(str::trim_end).filter(|line| !line.is_empty());
    lines.for_each(|line| say!("   | {}", printable(line)));

    if !report.calls.is_empty() {
        say!("\n{STRONG}Calls that would have been made{STRONG:#}");
    }
    for (number, call) in (1..).zip(&report.calls) {
        let mark = if call.known { String::new() } else { format!("{BAD}UNKNOWN{BAD:#} ") };
        say!("{number:4}. {mark}{}", one_line(&call.request.line()));
        for line in call.request.body().map(outline).unwrap_or_default() {
            say!("        {FAINT}{}{FAINT:#}", one_line(&line));
        }
    }

    match report.verdict {
        Verdict::Rehearsed => {
            let gate = match report.policy {
                Gating::None => "with no gate, the deploy",
                Gating::Applied | Gating::Staged => "the gate allowed the deploy, which",
            };
            let reach = match report.confinement {
                Confinement { network: true, .. } => "Nothing left this machine.",
                _ => "The system did not confine its network.",
            };
            let calls = count(report.calls.len(), "call");
            say!("\n{GOOD}REHEARSED{GOOD:#}: {gate} made {calls} to the fakes. {reach}");
        }
        Verdict::Blocked => say!("\n{BAD}BLOCKED{BAD:#}: the gate stopped the deploy."),
        Verdict::Failed => {
            say!("\n{BAD}FAILED{BAD:#}:");
            report.reasons.iter().for_each(|reason| say!("  - {}", one_line(reason)));
        }
    }
}

/// JSON as an indented outline, which is far shorter than its usual pretty form.
fn outline(value: &Value) -> Vec<String> {
    let parts: Vec<(String, &Value)> = match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, part)| (format!("{key}:"), part)).collect()
        }
        Value::Array(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
        other => return vec![other.to_string()],
    };
    let mut lines = Vec::new();
    for (label, part) in parts {
        let inline = part.to_string();
        if inline.len() <= INLINE_WIDTH || part.is_string() || label == "-" {
            lines.push(format!("{label} {inline}"));
        } else {
            lines.push(label);
            lines.extend(outline(part).into_iter().map(|line| format!("  {line}")));
        }
    }
    lines
}
