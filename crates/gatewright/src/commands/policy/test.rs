//! `gatewright test`

use anyhow::Result;
use clap::Args;
use gatewright_agents_cli::scripts;
use gatewright_rules::{ExampleResult, RuleReport};
use serde_json::json;

use crate::deciding::{self, RulesOption};
use crate::exit::Exit;
use crate::judging::ScriptOptions;
use crate::output::{self, BAD, GOOD, count, one_line};
use crate::views::Format;
use crate::views::ci::{self, Check, State};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    rules: RulesOption,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    scripts: ScriptOptions,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let format = arguments.format.or_flags(json, false);
    format.conclude(test(arguments, format))
}

fn test(arguments: &Arguments, format: Format) -> Result<Exit> {
    let policy = arguments.rules.load(&deciding::current_project()?)?;
    let reports = policy.test(&|script, example, argv| {
        scripts::run_example(script, example, argv, arguments.scripts.confine())
    });
    let failed = reports.iter().filter(|report| !report.ok).count();
    let result = json!({"ok": failed == 0, "rules": reports});
    if format == Format::Json {
        output::json(&result);
    } else if format.is_text() {
        for report in &reports {
            let (style, mark) = if report.ok { (GOOD, "ok") } else { (BAD, "FAILED") };
            say!(
                "{style}{mark:6}{style:#} {} ({})",
                report.id,
                count(report.examples.len(), "example")
            );
            faults(report).iter().for_each(|fault| say!("       {}", one_line(fault)));
        }
        say!("{} passed, {failed} failed", count(reports.len() - failed, "rule"));
    }
    format.event("done", &result);
    let check = |report: &RuleReport| {
        Check::new(
            "examples",
            &report.id,
            if report.ok { State::Passed } else { State::Failed(faults(report).join("\n")) },
        )
    };
    ci::print(format, &reports.iter().map(check).collect::<Vec<_>>());
    Ok(Exit::done_if(failed == 0))
}

fn faults(report: &RuleReport) -> Vec<String> {
    let wrong = |(example, number): (&ExampleResult, usize)| {
        let (wanted, got) = (
            if example.expect.objects() { "block" } else { "allow" },
            example.status.map_or("nothing", |status| status.word()),
        );
        (!example.ok).then(|| {
            format!(
                "example {number}, `{}`: expected {wanted}, got {got}: {}",
                example.run, example.message
            )
        })
    };
    report
        .examples
        .iter()
        .zip(1..)
        .filter_map(wrong)
        .chain(report.doubt.map(|doubt| format!("the rule {doubt}")))
        .collect()
}
