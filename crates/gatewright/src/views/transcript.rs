//! The judge's steps as they end, and its verdict.

use gatewright_agents_cli::judge::{Event, Report, Step, StepKind};

use super::Format;
use super::ci::{Check, State};
use crate::output::{self, BAD, FAINT, GOOD, STRONG, count, one_line, printable};

/// A built-in's help page runs to hundreds of lines, and its start shows whose it is.
const HELP_LINES: usize = 6;

pub fn print_event(format: Format, event: &Event) {
    match event {
        _ if format == Format::Events => output::json_line(event),
        Event::Note { message } => note!("{FAINT}{}{FAINT:#}", one_line(message)),
        Event::Step(step) if format.is_text() => print_step(step),
        Event::Step(_) => {}
    }
}

fn print_step(step: &Step) {
    let (style, mark) = if step.ok { (GOOD, "ok") } else { (BAD, "FAILED") };
    say!("\n{style}{mark}{style:#} {}", one_line(&step.title));
    say!(
        "   {STRONG}$ {}{STRONG:#}  {FAINT}(exit {}, {:.2} s){FAINT:#}",
        one_line(&step.command),
        step.exit_code,
        step.seconds
    );
    let is_help = matches!(step.kind, StepKind::Help | StepKind::Bypass);
    print_output(&step.output, if is_help { HELP_LINES } else { usize::MAX });
}

/// A program's own words, as far as `shown` lines.
pub fn print_output(output: &str, shown: usize) {
    let lines: Vec<&str> =
        output.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    lines.iter().take(shown).for_each(|line| say!("   | {}", printable(line)));
    if lines.len() > shown {
        say!("   {FAINT}({} more){FAINT:#}", count(lines.len() - shown, "line"));
    }
}

pub fn print_verdict(report: &Report) {
    if report.is_accepted() {
        let examples = report.steps.iter().filter(|step| step.kind == StepKind::Example).count();
        let proved = if examples == 0 {
            String::new()
        } else {
            format!(", and {} came out right", count(examples, "example"))
        };
        let commands = gatewright_rules::words::typed(&report.commands.join(", "));
        say!(
            "\n{GOOD}ACCEPTED{GOOD:#} by agents-cli {}: it hands {commands} to the extension{proved}.",
            report.cli_version
        );
    } else {
        say!("\n{BAD}REJECTED{BAD:#} with agents-cli {}:", report.cli_version);
        report.reasons.iter().for_each(|reason| say!("  - {}", printable(reason)));
    }
}

/// The steps, and the reasons for rejection that belong to no step.
pub fn checks(report: &Report) -> Vec<Check> {
    let steps = report.steps.iter().map(|step| {
        let state = step
            .problem
            .as_ref()
            .map_or(State::Passed, |problem| State::Failed(format!("{problem}\n{}", step.output)));
        Check::new("judge", format!("{}: {}", step.title, step.command), state).taking(step.seconds)
    });
    let others = report
        .reasons
        .iter()
        .filter(|reason| report.steps.iter().all(|step| step.problem.as_ref() != Some(reason)));
    steps
        .chain(others.map(|reason| Check::failed("judge", "the extension is sound", reason)))
        .collect()
}
