//! The policy in the editor, and what drafting makes of it. The page holds it; the server does not.

use anyhow::{Context, Result};
use gatewright_agents_cli::render;
use gatewright_draft::{Drafted, own_examples};
use gatewright_rules::Policy;
use gatewright_rules::format::RULES_FILE;
use gatewright_web::Reply;
use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::Desk;
use super::handover;
use crate::drafting::Sources;

/// The extension's name, which is also `compile`'s default.
pub const NAME: &str = "policy";

#[derive(Deserialize)]
pub struct Document {
    pub policy: String,
    /// The rules file so far, whose edits, examples and model-drafted rules are kept.
    rules: Option<String>,
}

impl Document {
    pub fn sources(&self) -> Sources {
        Sources::of_text(self.policy.clone(), self.rules.clone())
    }

    /// With the phrasebook alone.
    fn drafted(&self, desk: &Desk) -> Result<Drafted> {
        desk.with_reader(|reader| self.sources().draft(reader, desk.confine, || Ok(None)))
    }

    pub fn checked(&self, desk: &Desk) -> Result<Policy> {
        self.sources().checked(&self.drafted(desk)?)?.context("no sentence is enforced")
    }
}

/// A policy that is still being typed may have no rules, or invalid ones. Neither is an error.
pub fn draft(desk: &Desk, document: Document) -> Result<Reply> {
    let problem = |error: anyhow::Error| format!("{error:#}");
    let drafted = match document.drafted(desk) {
        Ok(drafted) => drafted,
        Err(error) => return Ok(Reply::Json(json!({"problem": problem(error)}))),
    };
    let written = document
        .sources()
        .checked(&drafted)
        .and_then(|policy| policy.map(|policy| written(desk, &policy)).transpose());
    Ok(Reply::Json(match written {
        Ok(written) => json!({"draft": drafted, "written": written}),
        Err(_) if drafted.file.rules.is_empty() && drafted.file.agent_rules.is_empty() => {
            json!({"draft": drafted})
        }
        Err(error) => json!({"draft": drafted, "problem": problem(error)}),
    }))
}

fn written(desk: &Desk, policy: &Policy) -> Result<Value> {
    let contents = render::render(policy, NAME)?;
    let files: serde_json::Map<_, _> = contents
        .0
        .iter()
        .filter(|(path, _)| policy.file().concerns_the_cli() || *path == RULES_FILE)
        .map(|(path, bytes)| (path.clone(), String::from_utf8_lossy(bytes).into()))
        .collect();
    let kept = policy.file().rules.iter().flat_map(|rule| {
        let own = own_examples::of(rule).into_iter();
        own.map(|example| json!({"rule": rule.id, "example": example}))
    });
    let about_agents = policy.file().agent_rules.iter().map(|rule| {
        json!({"id": rule.id, "level": rule.level, "source": rule.source, "means": rule.means(), "stops": rule.stops})
    });
    Ok(json!({
        "files": files,
        "rules": policy.file(),
        "agent_rules": about_agents.collect::<Vec<_>>(),
        "gated": render::claims(policy),
        "kept": kept.collect::<Vec<_>>(),
        "install": handover::install_line(desk, policy.text()),
    }))
}
