//! The policy in the editor, and what drafting makes of it.

use anyhow::{Context, Error, Result};
use gatewright_agents_cli::{Runner, rehearsal, render};
use gatewright_draft::{DraftError, Drafted, own_examples, rule_edits};
use gatewright_rules::Policy;
use gatewright_rules::format::RULES_FILE;
use gatewright_rules::inherit::layer_of;
use gatewright_web::Reply;
use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::Desk;
use super::folder::Pair;
use super::handover;
use super::text::Text;
use crate::drafting::Sources;
use crate::model::Model;

/// The extension's name, which is also `compile`'s default.
pub const NAME: &str = "policy";

#[derive(Clone, Deserialize)]
pub struct Document {
    /// Where it would be saved. In AGENTS.md and its like, the subject is the agent.
    #[serde(default)]
    pub file: Pair,
    pub policy: String,
    /// The rules file so far, whose edits, examples and model-drafted rules are kept.
    pub rules: Option<String>,
}

impl Document {
    pub fn sources(&self, desk: &Desk) -> Sources {
        let rules = self.rules.clone().filter(|rules| !rules.is_empty());
        Sources::unsaved(&desk.folder.path, self.file.policy, self.policy.clone(), rules)
    }

    /// The draft as `compile` would write it.
    pub fn draft(
        &self,
        desk: &Desk,
        runner: &mut Runner,
        model: impl FnOnce() -> Result<Option<Model>>,
    ) -> Result<Drafted> {
        let sources = self.sources(desk);
        let mut drafted = sources.draft(&desk.book, runner, desk.confine, model)?;
        sources.stamp(&mut drafted);
        Ok(drafted)
    }

    /// With the phrasebook alone.
    pub fn drafted(&self, desk: &Desk) -> Result<Drafted> {
        let sources = self.sources(desk);
        let mut drafted = sources.draft_for(&desk.book, &desk.table()?, desk.confine)?;
        sources.stamp(&mut drafted);
        Ok(drafted)
    }

    pub fn checked(&self, desk: &Desk) -> Result<Policy> {
        self.sources(desk).checked(&self.drafted(desk)?)?.context("no sentence is enforced")
    }

    /// No rules file is started for a policy that gave no rule.
    pub fn text(&self, drafted: &Drafted) -> Text {
        let has_rules = self.rules.as_ref().is_some_and(|rules| !rules.is_empty());
        let is_due = has_rules || drafted.file.enforces_anything();
        let rules = if is_due { drafted.text.clone() } else { String::new() };
        Text { policy: self.policy.clone(), rules }
    }

    /// Fails if the rules are invalid, since every gate in the project would then block.
    pub fn to_save(&self, desk: &Desk) -> Result<Text> {
        let text = self.text(&self.drafted(desk)?);
        if !text.rules.is_empty() {
            Policy::parse(self.file.rules, &text.rules)?;
        }
        Ok(text)
    }
}

fn problem(error: &Error) -> String {
    format!("{error:#}")
}

/// Only what became of each sentence, which is quick enough to follow every key.
pub fn read(desk: &Desk, document: Document) -> Result<Reply> {
    let mut sources = document.sources(desk);
    sources.options.is_report_only = true;
    let drafted = match sources.draft_for(&desk.book, &desk.table()?, desk.confine) {
        Ok(drafted) => drafted,
        Err(error) => {
            let is_unfetched =
                matches!(error.downcast_ref(), Some(DraftError::NotPinned | DraftError::Edited(_)));
            return Ok(Reply::Json(json!({"problem": problem(&error), "unfetched": is_unfetched})));
        }
    };
    let (inherited, unlisted): (Vec<_>, Vec<_>) =
        drafted.unlisted().into_iter().partition(|rule| layer_of(&rule.id).is_some());
    let layers = drafted.file.extends.iter().map(|pin| {
        let rules = inherited.iter().filter(|rule| layer_of(&rule.id) == Some(&pin.layer));
        json!({"name": pin.layer, "source": pin.source, "commit": pin.commit, "rules": Vec::from_iter(rules)})
    });
    Ok(Reply::Json(
        json!({"draft": drafted, "unlisted": unlisted, "layers": Vec::from_iter(layers)}),
    ))
}

/// Fetches what `extends` names, as `draft` does. It may use the network, so it waits for a click.
pub fn inherit(desk: &Desk, document: Document) -> Result<Reply> {
    let mut sources = document.sources(desk);
    // A folder that it extends is found from here.
    sources.policy_path = desk.folder.path.join(document.file.policy);
    sources.inherit(&mut desk.cli()?)?;
    let drafted = sources.draft_for(&desk.book, &desk.table()?, desk.confine)?;
    Ok(Reply::Json(json!({"rules": drafted.text})))
}

/// A policy that is still being typed may have no rules, or invalid ones. Neither is an error.
pub fn draft(desk: &Desk, document: Document) -> Result<Reply> {
    let drafted = match document.drafted(desk) {
        Ok(drafted) => drafted,
        Err(error) => return Ok(Reply::Json(json!({"problem": problem(&error)}))),
    };
    let checked = document.sources(desk).checked(&drafted);
    let written = checked.and_then(|it| it.map(|it| written(desk, &it, &drafted)).transpose());
    let (written, problem) = match written {
        Ok(written) => (written, None),
        Err(error) => (None, drafted.file.enforces_anything().then(|| problem(&error))),
    };
    let (text, disk) = (document.text(&drafted), desk.folder.read(document.file).ok());
    Ok(Reply::Json(json!({
        "draft": drafted,
        "written": written,
        "problem": problem,
        "saved": disk.as_ref() == Some(&text),
        "unstarted": disk == Some(Text::default()),
        "rules": text.rules,
    })))
}

fn written(desk: &Desk, policy: &Policy, drafted: &Drafted) -> Result<Value> {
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
        "read_backs": drafted.read_backs(),
        "agent_rules": about_agents.collect::<Vec<_>>(),
        "gated": render::claims(policy),
        "kept": kept.collect::<Vec<_>>(),
        "example_files": rehearsal::example_files(policy.file()),
        "install": handover::install_line(desk, policy.text()),
    }))
}

#[derive(Deserialize)]
pub struct Removal {
    rules: String,
    ids: Vec<String>,
}

pub fn remove(_: &Desk, Removal { rules, ids }: Removal) -> Result<Reply> {
    Ok(Reply::Json(json!({"rules": rule_edits::without(&rules, &ids).map_err(Error::msg)?})))
}

#[derive(Deserialize)]
pub struct Versions {
    base: String,
    mine: String,
    theirs: String,
}

/// For rules that were edited while a model or the server worked on them.
pub fn combine(_: &Desk, Versions { base, mine, theirs }: Versions) -> Result<Reply> {
    let combined = rule_edits::combined(&base, &mine, &theirs).map_err(Error::msg)?;
    Ok(Reply::Json(json!({"rules": combined.text})))
}
