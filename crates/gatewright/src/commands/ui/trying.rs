//! "Try it": deciding a made-up case, and keeping it as an example.

use anyhow::{Error, Result};
use gatewright_agents_cli::scripts;
use gatewright_draft::own_examples;
use gatewright_rules::format::{Example, RULES_FILE, Script};
use gatewright_rules::{Policy, ScriptRun};
use gatewright_web::Reply;
use serde::Deserialize;
use serde_json::json;

use super::desk::Desk;

#[derive(Deserialize)]
pub struct Request {
    /// The text of a rules file.
    rules: String,
    case: Example,
    /// The rule whose example the case is.
    #[serde(default)]
    rule: String,
}

impl Request {
    fn policy(&self) -> Result<Policy> {
        Ok(Policy::parse(RULES_FILE, &self.rules)?)
    }
}

fn script_runner(desk: &Desk) -> impl Fn(&Script, &Example, &[String]) -> ScriptRun {
    |script, example, argv| scripts::run_example(script, example, argv, desk.confine)
}

/// A command line that is half typed is no error.
pub fn check(desk: &Desk, request: Request) -> Result<Reply> {
    let (policy, case) = (request.policy()?, &request.case);
    let decided = case.check().and_then(|()| {
        policy.decide_example(None, case, &script_runner(desk)).map_err(|error| error.to_string())
    });
    Ok(Reply::Json(match decided {
        Ok(decision) => json!({"decision": decision}),
        Err(problem) => json!({"problem": problem}),
    }))
}

pub fn keep(desk: &Desk, request: Request) -> Result<Reply> {
    let Request { rule, case, .. } = &request;
    let rules = own_examples::with(&request.policy()?, rule, case, &script_runner(desk));
    Ok(Reply::Json(json!({"rules": rules.map_err(Error::msg)?})))
}

pub fn forget(_: &Desk, request: Request) -> Result<Reply> {
    let rules = own_examples::without(&request.policy()?, &request.rule, &request.case);
    Ok(Reply::Json(json!({"rules": rules.map_err(Error::msg)?})))
}
