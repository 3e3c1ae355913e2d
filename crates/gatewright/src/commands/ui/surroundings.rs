//! What the page finds around it: the CLI, the model, the project and the phrasebook.

use std::collections::HashSet;

use anyhow::Result;
use gatewright_agents_cli::project::Project;
use gatewright_agents_cli::{Error, JUDGE_VERSION};
use gatewright_exec::files;
use gatewright_hosts::Host;
use gatewright_web::{Reply, Run};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::desk::Desk;
use super::document::Document;
use super::folder::Pair;
use super::starters;

pub fn status(desk: &Desk, _: IgnoredAny) -> Result<Reply> {
    let or_problem = |part: Result<Value>| {
        part.unwrap_or_else(|error| match error.downcast_ref() {
            Some(Error::Missing(reason)) => json!({"problem": reason}),
            _ => json!({"problem": format!("{error:#}")}),
        })
    };
    Ok(Reply::Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "pip": format!("pip install google-agents-cli=={JUDGE_VERSION}"),
        "cli": or_problem(cli(desk)),
        "model": or_problem(model(desk)),
        "project": or_problem(project(desk)),
        "hosts": hosts(),
    })))
}

/// What there is to open, and what was chosen last. Unlike `status`, it does not wait for the CLI.
pub fn workbench(desk: &Desk, _: IgnoredAny) -> Result<Reply> {
    let mut drafts = desk.drafts();
    let is_there = |pair: &Pair| {
        *pair == Pair::default() || desk.folder.has(pair.policy) || drafts.has(pair.policy)
    };
    let documents: Vec<&str> = Pair::all().filter(is_there).map(|pair| pair.policy).collect();
    Ok(Reply::Json(json!({
        "folder": desk.folder.path.to_string_lossy(),
        "documents": documents,
        "starters": starters::ALL.each_ref().map(|starter| starter.name),
        "choices": drafts.choices()?,
        "notices": drafts.notices,
    })))
}

fn hosts() -> Vec<Value> {
    let described = |host: Host| json!({"name": host.name(), "installed": which::which(host.program()).is_ok()});
    Host::all().filter(|host| host.can_be_judged()).map(described).collect()
}

fn cli(desk: &Desk) -> Result<Value> {
    desk.with_reader(|reader| {
        let table = reader.surface()?.table();
        let program = reader.installation().program.to_string_lossy();
        let top_level: HashSet<_> = table.names().map(|name| name.split('.').next()).collect();
        Ok(json!({"version": table.version, "commands": top_level.len(), "program": program}))
    })
}

fn model(desk: &Desk) -> Result<Value> {
    Ok(match desk.model.endpoint()? {
        Some(client) => json!({"name": client.model()}),
        None => json!({}),
    })
}

fn project(desk: &Desk) -> Result<Value> {
    let (folder, pair) = (&desk.folder, Pair::default());
    Ok(json!({
        "root": folder.project.as_ref().map(|root| root.to_string_lossy()),
        "policy": files::read_optional(&folder.path.join(pair.policy))?,
        "rules": files::read_optional(&folder.path.join(pair.rules))?,
    }))
}

pub fn models(desk: &Desk, _: IgnoredAny) -> Result<Reply> {
    // The list is the endpoint's, so any name will do for the model.
    let listed =
        desk.model.choosing(Some("any".to_owned())).endpoint().and_then(|client| match client {
            Some(client) => Ok(client.models()?),
            None => Ok(Vec::new()),
        });
    Ok(Reply::Json(match listed {
        Ok(models) => json!({"models": models}),
        Err(error) => json!({"models": [], "problem": error.to_string()}),
    }))
}

pub fn phrasebook(desk: &Desk, _: IgnoredAny) -> Result<Reply> {
    let kinds = desk
        .book
        .topics()
        .into_iter()
        .map(|kind| json!({"about": kind.about, "samples": kind.samples}));
    Ok(Reply::Json(json!({"kinds": kinds.collect::<Vec<_>>()})))
}

pub fn suggest(desk: &Desk, Document { policy, .. }: Document) -> Result<Reply> {
    let Some(root) = &desk.folder.project else {
        return Ok(Reply::Json(json!({"suggestions": []})));
    };
    let (book, table) = (&desk.book, desk.table()?);
    let found = gatewright_draft::suggest::suggest(book, &table, &Project::around(root), &policy);
    Ok(Reply::Json(json!({"suggestions": found})))
}

pub fn install(desk: &Desk, _: IgnoredAny, run: &Run) -> Result<Value> {
    let progress = &mut |line: &str| run.emit(&json!({"type": "note", "message": line}));
    desk.adopt(gatewright_agents_cli::install_until(
        &desk.home,
        &run.abandoned().into(),
        progress,
    )?);
    Ok(json!({"verdict": "INSTALLED"}))
}
