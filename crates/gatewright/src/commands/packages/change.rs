//! The actions that write: `new`, `install`, `enable`, `disable` and `remove`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gatewright_packages::{Change, Error, Install, Receipt, Scope, Store, scaffold};
use serde_json::json;

use super::view;
use crate::asking::agrees;
use crate::commands::executor::refuse_if_nested;
use crate::exit::{Exit, refused};
use crate::output;

const UNCONFINED: &str = "is not sandboxed, and can do all that you can";

#[derive(Args)]
pub struct Installation {
    folder: PathBuf,
    /// user or project
    #[arg(long, default_value_t)]
    scope: Scope,
    /// Link to the folder, so that edits take effect at once
    #[arg(long)]
    link: bool,
    /// Replace different content that has the same id
    #[arg(long)]
    replace: bool,
    /// Let the package's runtime code run. It is not sandboxed
    #[arg(long)]
    trust: bool,
    /// Accepted for scripts; installing never asks, and this grants no trust
    #[arg(long, short, hide = true)]
    yes: bool,
}

#[derive(Args)]
pub struct Target {
    id: String,
    /// user or project
    #[arg(long, default_value_t)]
    scope: Scope,
}

pub fn new(folder: &Path, id: Option<&str>, json: bool) -> Result<Exit> {
    let (id, folder) = (scaffold(folder, id)?, folder.to_string_lossy());
    let next = format!("gatewright extensions install {} --link", shlex::try_quote(&folder)?);
    let text = output::printable(&format!("Created {id} in {folder}\nTry it with: {next}"));
    view::result(json, &json!({"status": "created", "id": id, "root": folder}), &text);
    Ok(Exit::DONE)
}

/// `may_ask` lets a person at a terminal give the trust that the flags did not.
pub fn install(
    store: &Store,
    installation: Installation,
    may_ask: bool,
    json: bool,
) -> Result<Exit> {
    let Installation { folder, scope, link, replace, trust, yes: _ } = installation;
    if trust {
        refuse_if_nested("trust a package")?;
    }
    let mut how = Install::default();
    (how.scope, how.link, how.replace, how.trust) = (scope, link, replace, trust);
    let mut outcome = store.install(&folder, &how);
    if let Err(Error::NeedsTrust(id)) = &outcome
        && may_ask
        && agrees(&format!("{id} has runtime code, which {UNCONFINED}.\nTrust it?")) == Some(true)
    {
        refuse_if_nested("trust a package")?;
        how.trust = true;
        outcome = store.install(&folder, &how);
    }
    let Receipt { change, manifest, warnings, has_runtime, .. } = match outcome {
        Err(Error::Invalid(problems)) => return Ok(view::invalid(&problems, &[], json)),
        other => other?,
    };
    let (status, verb) = match change {
        Change::Installed => ("installed", "Installed"),
        Change::Replaced => ("replaced", "Replaced"),
        Change::AlreadyInstalled => ("existing", "Already installed"),
    };
    let (id, version) = (manifest.id, manifest.version);
    view::warn(&warnings, json);
    let document = json!({"status": status, "id": id, "version": version, "scope": scope, "warnings": warnings});
    view::result(json, &document, &format!("{verb} {id}@{version}"));
    if trust && !json && has_runtime {
        note!("Its runtime code is trusted. That code {UNCONFINED}.");
    }
    warn_if_idle(store, &id, scope);
    Ok(Exit::DONE)
}

pub fn switch(store: &Store, target: &Target, enabled: bool, json: bool) -> Result<Exit> {
    store.set_enabled(&target.id, target.scope, enabled)?;
    report(if enabled { "Enabled" } else { "Disabled" }, target, json);
    if enabled {
        warn_if_idle(store, &target.id, target.scope);
    }
    Ok(Exit::DONE)
}

pub fn remove(store: &Store, target: &Target, yes: bool, json: bool) -> Result<Exit> {
    if !yes {
        store.locate(&target.id, target.scope)?;
        confirm_removal(target)?;
    }
    store.remove(&target.id, target.scope)?;
    report("Removed", target, json);
    Ok(Exit::DONE)
}

fn confirm_removal(Target { id, scope }: &Target) -> Result<()> {
    let id = output::one_line(id);
    match agrees(&format!("Remove {id} from the {scope} scope?")) {
        Some(true) => Ok(()),
        Some(false) => Err(refused(format!("{id} was not removed"))),
        None => Err(refused(format!("there is no terminal to ask at; add --yes to remove {id}"))),
    }
}

fn report(verb: &str, Target { id, scope }: &Target, json: bool) {
    let document = json!({"status": verb.to_lowercase(), "id": id, "scope": scope});
    view::result(json, &document, &format!("{verb} {}", output::one_line(id)));
}

/// Success should not suggest that a package is in use when it is not.
fn warn_if_idle(store: &Store, id: &str, scope: Scope) {
    let registry = store.load();
    let reason = match registry.packages.iter().find(|one| one.package.manifest.id == id) {
        Some(found) if found.scope != scope => "the other scope's package of that id is used",
        Some(found) if found.is_active() => return,
        Some(found) if found.disabled => "it is disabled",
        _ => "see `gatewright extensions doctor`",
    };
    output::warn(&format!("{id} is not active: {reason}"));
}
