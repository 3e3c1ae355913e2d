//! "Try it" beyond agents-cli: another tool's deploy, and an agent's call. Nothing is run.

use anyhow::{Context, Result, bail};
use gatewright_agents_cli::MadeUpProject;
use gatewright_deploys::{Invocation, TOOLS, Tool};
use gatewright_guard::{Action, Shell};
use gatewright_oversight::{Engine, Request};
use gatewright_rules::format::{Example, RULES_FILE};
use gatewright_rules::{Decision, Deploy, Outcome, Policy, ScriptRunner, Setting, words};
use serde::Deserialize;
use serde_json::{Value, json};

/// What an agent does with the case's `run`, which is a command line or a path.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Runs,
    Reads,
    Edits,
}

/// What `check -- gcloud ...` would say in the case's project.
pub fn by_tool(policy: &Policy, case: &Example, scripts: ScriptRunner) -> Result<Decision> {
    let argv = case.argv();
    let (program, arguments) = argv.split_first().context("type a command line")?;
    // A path would start a program of the case's own.
    let Some(tool) = Tool::of(program).filter(|_| !program.contains(['/', '\\'])) else {
        bail!("start the command with {}", words::listing(&TOOLS.map(|tool| tool.name), "or"));
    };
    let project = MadeUpProject::of(&Example { git: None, ..case.clone() })?;
    let reading = (tool.read)(&Invocation {
        program,
        arguments,
        folder: &project.root(),
        root: &project.root(),
        variable: &|name| case.env.get(name).cloned(),
        is_by_agent: true,
        follows_changes: false,
    });
    let reading = reading.context("a gate would refuse this command")?;
    let command = format!("{program} {}", reading.command);
    let deploy = Deploy { command: &command, services: &reading.services, overrides: &[] };
    let mut decision = match reading.services.is_empty() {
        true => Decision::of(&command),
        false => policy.decide_services(Setting::default(), deploy, &case.world(scripts)),
    };
    decision.notes.extend(match reading.unjudged {
        Some(what) => Some(format!("{what} cannot be read")),
        None => reading.services.is_empty().then(|| "it deploys no service".to_owned()),
    });
    Ok(decision)
}

/// What a hook would say in the case's project, the guard's own knowledge included.
pub fn by_agent(policy: &Policy, case: &Example, deed: Deed) -> Result<Value> {
    // The call may be a path, or have its quotes open, which the guard has its own answer to.
    let mut scene = Example { run: "deploy".to_owned(), ..case.clone() };
    scene.files.insert(RULES_FILE.to_owned(), policy.text().to_owned());
    let project = MadeUpProject::of(&scene)?;
    let action = match deed {
        Deed::Runs => Action::Run(Shell::Bash, case.run.clone()),
        Deed::Reads => Action::Read(case.run.clone()),
        Deed::Edits => Action::Edit(case.run.clone()),
    };
    let engine = Engine::load(&project.home(), &project.root(), &[])?;
    let verdict = engine.decide(&Request::by_agent(project.root(), vec![action]))?;
    let inside = format!("{}{}", project.root().display(), std::path::MAIN_SEPARATOR);
    let findings = verdict.findings().iter().filter(|it| it.outcome != Outcome::Allow).map(|it| {
        json!({"id": it.source.name(), "outcome": it.outcome, "message": it.reason.replace(&inside, "")})
    });
    Ok(
        json!({"outcome": verdict.outcome(), "findings": findings.collect::<Vec<_>>(), "safer": verdict.safer}),
    )
}
