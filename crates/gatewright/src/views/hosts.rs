//! What each host of agents made of its package, and which sentence holds where.

use gatewright_compile::Packaged;
use gatewright_compile::coverage::{Holds, Row};
use gatewright_hosts::judge::{Step, Verdict};
use gatewright_hosts::{Host, package};
use gatewright_rules::words;

use super::Format;
use super::ci::{Check, State};
use super::transcript::print_output;
use crate::output::{BAD, CAUTION, FAINT, GOOD, STRONG, count, one_line};

/// A validator that passes may still print pages of advice.
const LINES_WHEN_OK: usize = 4;
const SENTENCE_WIDTH: usize = 60;

pub fn print_step(format: Format, step: &Step) {
    format.event("host_step", step);
    if !format.is_text() {
        return;
    }
    let (style, mark) = if step.ok { (GOOD, "ok") } else { (BAD, "FAILED") };
    let (host, command) = (step.host.name(), one_line(&step.command));
    match (step.exit_code.zip(step.seconds), &step.rule) {
        (Some((code, seconds)), _) => say!(
            "\n{style}{mark}{style:#} {STRONG}$ {command}{STRONG:#}  {FAINT}(exit {code}, {seconds:.2} s){FAINT:#}"
        ),
        (None, Some(rule)) => say!("\n{style}{mark}{style:#} {host} stops, by {rule}: {command}"),
        (None, None) => say!("\n{style}{mark}{style:#} {host} lets through: {command}"),
    }
    print_output(&step.output, if step.ok { LINES_WHEN_OK } else { usize::MAX });
}

pub fn print_verdict(Packaged { package, report }: &Packaged, name: &str) {
    let host = report.host.name();
    let reasons = one_line(&report.reasons.join("; "));
    match report.verdict {
        Verdict::Accepted => {
            let stopped = report.steps.iter().filter(|step| step.rule.is_some()).count();
            let judge = if report.host == Host::Autohand {
                "Gatewright's own host of autohand packages"
            } else {
                host
            };
            let network =
                if report.offline { "" } else { " This system could not cut its network." };
            say!(
                "\n{GOOD}ACCEPTED{GOOD:#} by {judge}: it ran a harmless call and stopped {}.{network}",
                count(stopped, "forbidden one")
            );
        }
        Verdict::NotJudged => say!("\n{CAUTION}NOT JUDGED{CAUTION:#} by {host}: {reasons}."),
        Verdict::Rejected => say!("\n{BAD}REJECTED{BAD:#} with {host}: {reasons}."),
    }
    let Some(folder) = package else { return };
    say!("To install {}:", folder.display());
    // Claude Code takes a bare `out/policy-claude` for a repository's name.
    let folder = std::path::Path::new(".").join(folder);
    for words in package::installation(report.host, name, &folder.to_string_lossy()) {
        say!("    {} {}", report.host.program(), words::shell_line(&words));
    }
    report.host.advice().iter().for_each(|advice| say!("{advice}."));
}

/// What the words of the coverage table mean, where that is not plain.
pub const LEGEND: [(Holds, &str); 7] = [
    (Holds::Unknown, "the tool does not show what the rule reads, so the rule objects"),
    (Holds::Denies, "the host cannot ask, so it refuses"),
    (Holds::Logs, "a hook cannot warn, so the warning goes to the log"),
    (Holds::ByGate, "only the agents-cli gate runs a script; without it, the agent must ask"),
    (
        Holds::NoResult,
        "the host does not report how a command ended, so only `CHECK && git commit` meets the rule",
    ),
    (Holds::NoFinish, "the host does not report the end of a turn, so nothing is checked then"),
    (Holds::NoResultOrFinish, "the host reports neither how a command ended nor the end of a turn"),
];

pub fn print_table(rows: &[Row]) {
    let Some(first) = rows.first() else { return };
    let line = |start: &str, cells: Vec<&str>| {
        let cells: String = cells.iter().map(|cell| format!("  {cell:10}")).collect();
        format!("{start:SENTENCE_WIDTH$}{}", cells.trim_end())
    };
    say!("\n{STRONG}{}{STRONG:#}", line("Sentence", first.holds.keys().copied().collect()));
    for row in rows {
        let text = one_line(&row.sentence);
        let text = if text.chars().count() > SENTENCE_WIDTH {
            format!("{text:.0$}…", SENTENCE_WIDTH - 1)
        } else {
            text
        };
        say!("{}", line(&text, row.holds.values().map(|holds| holds.word()).collect()));
    }
    for (holds, meaning) in LEGEND {
        if rows.iter().any(|row| row.holds.values().any(|own| *own == holds)) {
            say!("{FAINT}{}: {meaning}{FAINT:#}", holds.word());
        }
    }
}

pub fn check(Packaged { report, .. }: &Packaged) -> Check {
    let state = match report.verdict {
        Verdict::Accepted => State::Passed,
        Verdict::NotJudged => State::Skipped(format!("Not judged: {}", report.reasons.join("; "))),
        Verdict::Rejected => State::Failed(report.reasons.join("\n")),
    };
    Check::new("hosts", report.host.name(), state)
}
