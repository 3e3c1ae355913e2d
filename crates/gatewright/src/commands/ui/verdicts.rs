//! The runs of the real CLI and hosts: compiling, one case, and a rehearsal.

use anyhow::{Context, Result};
use gatewright_agents_cli::judge::Judge;
use gatewright_agents_cli::rehearsal::{self, Rehearsal};
use gatewright_compile::{Compilation, Compiled, Event, Target, coverage};
use gatewright_hosts::package;
use gatewright_rules::format::Example;
use gatewright_rules::words;
use gatewright_web::Run;
use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::Desk;
use super::document::{Document, NAME};
use super::{consulting, handover};
use crate::views;

#[derive(Deserialize)]
pub struct Verify {
    #[serde(flatten)]
    drafting: consulting::Request,
    #[serde(default)]
    allow_partial: bool,
    /// As for `compile --target`. If given, the coverage table is among the events.
    targets: Option<Vec<String>>,
}

/// `compile --events`.
pub fn verify(desk: &Desk, request: Verify, run: &Run) -> Result<Value> {
    let named =
        |name: &String| Target::named(name).with_context(|| format!("`{name}` is no target"));
    let targets: Vec<Target> = match &request.targets {
        Some(names) => names.iter().map(named).collect::<Result<_>>()?,
        None => vec![Target::AgentsCli],
    };
    desk.with_judge(&run.abandoned().into(), |judge| {
        let drafted = request.drafting.draft(desk, judge, run)?;
        run.emit(&views::event("draft", &drafted));
        let sources = request.drafting.document.sources(desk);
        let policy = sources.checked(&drafted)?;
        let compilation = Compilation {
            policy: policy.as_ref(),
            rules_path: &sources.rules_path,
            targets: &targets,
            out: &handover::out(desk, &drafted.text),
            name: NAME,
            allow_partial: request.allow_partial,
            locked: false,
            executable: &std::env::current_exe()?,
            vendors_executable: false,
            confine: desk.confine,
            cancel: run.abandoned().into(),
        };
        let compiled = compilation.run(drafted, Some(judge), &mut |event| match event {
            Event::AgentsCli(event) => run.emit(&event),
            Event::Host(step) => run.emit(&views::event("host_step", step)),
        })?;
        if request.targets.is_some() {
            emit_coverage(&compiled, &targets, run);
        }
        Ok(json!(compiled.conclusion()))
    })
}

/// Each host's verdict with the lines that install its package, and what holds where.
fn emit_coverage(compiled: &Compiled, targets: &[Target], run: &Run) {
    let hosts = compiled.hosts.iter().map(|packaged| {
        let report = &packaged.report;
        let steps = (packaged.package.iter())
            .flat_map(|folder| package::installation(report.host, NAME, &folder.to_string_lossy()));
        let install: Vec<String> =
            steps.map(|step| format!("{} {}", report.host.program(), words::shell_line(&step))).collect();
        json!({"host": report.host.name(), "verdict": report.verdict, "reasons": report.reasons, "install": install})
    });
    let legend = views::hosts::LEGEND
        .map(|(holds, meaning)| json!({"holds": holds, "word": holds.word(), "meaning": meaning}));
    run.emit(&json!({
        "type": "coverage",
        "hosts": hosts.collect::<Vec<_>>(),
        "rows": coverage::table(compiled, targets),
        "legend": legend,
    }));
}

#[derive(Deserialize)]
pub struct RunCase {
    #[serde(flatten)]
    document: Document,
    case: Example,
    #[serde(default)]
    bypass: bool,
}

pub fn run_case(desk: &Desk, request: RunCase, run: &Run) -> Result<Value> {
    let policy = request.document.checked(desk)?;
    let report = desk.with_judge(&run.abandoned().into(), |runner| {
        let on_event = &mut |event| run.emit(&event);
        let judge = Judge::new(runner, desk.confine, on_event)?;
        Ok(match request.bypass {
            true => judge.bypassed_case(&policy, &request.case)?,
            false => judge.gated_case(&policy, &request.case)?,
        })
    })?;
    Ok(json!({"verdict": report.verdict, "reasons": report.reasons}))
}

/// What `compile --rehearse` adds.
pub fn rehearse(desk: &Desk, document: Document, run: &Run) -> Result<Value> {
    let policy = document.checked(desk)?;
    if policy.file().covers_deploy() {
        run.emit(
            &json!({"type": "case", "case": rehearsal::allowed_example(&policy, desk.confine)?}),
        );
    }
    let report = desk.with_judge(&run.abandoned().into(), |runner| {
        let on_event = &mut |event| run.emit(&event);
        Ok(Rehearsal::new(runner, desk.confine, on_event).example(policy)?)
    })?;
    Ok(json!(report.context("no rule covers deploy, so there is nothing to rehearse")?))
}
