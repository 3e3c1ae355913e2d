//! The workflow that checks a repository's policies on each pull request.

use gatewright_agents_cli::equip::Release;
use serde_json::json;

pub const FILE: &str = ".github/workflows/policy.yml";
const START: &str = include_str!("../../../assets/workflow.yml");

/// What is checked in one folder.
pub struct Checks<'a> {
    /// Its place in the repository.
    pub folder: &'a str,
    /// The version of agents-cli, if there is a project to deploy.
    pub cli_version: Option<&'a str>,
    /// False where a policy is applied, and was compiled elsewhere.
    pub has_own_policy: bool,
}

/// The workflow with the steps of this folder in it. `None` if it has them, or is not one of ours.
pub fn with(existing: Option<&str>, checks: &Checks, release: &Release) -> Option<String> {
    let fresh = || {
        release
            .github_steps(false)
            .lines()
            .fold(START.to_owned(), |text, line| format!("{text}      {line}\n"))
    };
    let mut text =
        existing.map_or_else(fresh, |text| text.replace("\r\n", "\n").trim_end().to_owned() + "\n");
    let parsed: serde_json::Value = gatewright_rules::yaml::read(&text).ok()?;
    let steps = parsed
        .pointer("/jobs/policy/steps")?
        .as_array()
        .filter(|_| text.lines().next() == START.lines().next())?;
    let is_here = |step: &serde_json::Value| {
        let text = |key| step.get(key).and_then(|it| it.as_str()).unwrap_or_default();
        text("run").starts_with("gatewright ") && text("working-directory") == checks.folder
    };
    if steps.iter().any(is_here) {
        return None;
    }
    if let Some(version) = checks.cli_version.filter(|_| !text.contains("google-agents-cli")) {
        text += &format!("      - run: pipx install google-agents-cli=={version}\n");
    }
    let compile = checks
        .has_own_policy
        .then_some("gatewright compile --locked --out extensions --format github");
    for command in compile.into_iter().chain(checks.cli_version.map(|_| "gatewright verify")) {
        text += &format!("      - run: {command}\n");
        // JSON text is also a YAML scalar.
        if !checks.folder.is_empty() {
            text += &format!("        working-directory: {}\n", json!(checks.folder));
        }
    }
    // Someone may have put another job after ours, which would have got the steps.
    let longer: serde_json::Value = gatewright_rules::yaml::read(&text).ok()?;
    longer.pointer("/jobs/policy/steps")?.as_array()?.iter().any(is_here).then_some(text)
}
