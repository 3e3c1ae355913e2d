//! "Try it": deciding a made-up case, and keeping it as an example.

use anyhow::{Error, Result};
use gatewright_agents_cli::scripts;
use gatewright_draft::own_examples;
use gatewright_rules::format::{Example, RULES_FILE, Script};
use gatewright_rules::{Policy, ScriptRun};
use gatewright_web::Reply;
use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::Desk;
use super::elsewhere::{self, Deed};

#[derive(Deserialize)]
pub struct Request {
    /// The text of a rules file.
    rules: String,
    case: Example,
    /// The rule whose example the case is.
    #[serde(default)]
    rule: String,
    /// Whether the case is another tool's command line, with its program.
    #[serde(default)]
    by_tool: bool,
    /// Given if the case is an agent's call.
    agent: Option<Deed>,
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
    let scripts = &script_runner(desk);
    let decide = || -> Result<Value> {
        if let Some(deed) = request.agent {
            return Ok(json!({"answer": elsewhere::by_agent(&policy, case, deed)?}));
        }
        case.check().map_err(Error::msg)?;
        let decision = match request.by_tool {
            true => elsewhere::by_tool(&policy, case, scripts)?,
            false => policy.decide_example(None, case, scripts)?,
        };
        Ok(json!({"decision": decision}))
    };
    Ok(Reply::Json(decide().unwrap_or_else(|error| json!({"problem": format!("{error:#}")}))))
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
