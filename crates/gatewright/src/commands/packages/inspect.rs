//! The actions that only read: `validate`, `list`, `show` and `doctor`.

use std::path::Path;

use anyhow::Result;
use gatewright_packages::{
    Code, Diagnostic, Installed, Package, Registry, Scope, Store, Validation,
};
use serde::Serialize;
use serde_json::json;

use super::view::{self, Record};
use crate::exit::{Exit, refused};
use crate::output::{self, count};

#[derive(Serialize)]
struct Listing<'a> {
    extensions: Vec<Record<'a>>,
    diagnostics: Vec<&'a Diagnostic>,
}

pub fn validate(store: &Store, folder: &Path, json: bool) -> Exit {
    let Validation { package, warnings, .. } = store.validate(folder);
    view::warn(&warnings, json);
    let Package { manifest, contents, .. } = match package {
        Ok(package) => package,
        Err(problems) => return view::invalid(&problems, &warnings, json),
    };
    let (id, version) = (manifest.id, manifest.version);
    let (tools, agents) = (contents.tools.len(), contents.agents.len());
    let (skills, runtime) = (contents.skills.len(), contents.runtime.len());
    let mut document = json!({
        "valid": true, "id": id, "version": version,
        "tools": tools, "agents": agents, "skills": skills, "runtime": runtime,
    });
    if !warnings.is_empty()
        && let Some(document) = document.as_object_mut()
    {
        document.insert("warnings".into(), json!(warnings));
    }
    let counts =
        [(tools, "tool"), (agents, "agent"), (skills, "skill"), (runtime, "runtime entrypoint")];
    let counts = counts.map(|(number, noun)| count(number, noun)).join(", ");
    view::result(json, &document, &format!("Valid extension {id}@{version} ({counts})"));
    Exit::DONE
}

pub fn list(store: &Store, scope: Option<Scope>, json: bool) -> Exit {
    let registry = store.load();
    let is_wanted = |own: Scope| scope.is_none_or(|scope| scope == own);
    let packages = registry.packages.iter().filter(|one| is_wanted(one.scope));
    let diagnostics = registry.diagnostics.iter().filter(|one| is_wanted(one.scope));
    if json {
        let diagnostics =
            diagnostics.filter(|one| one.problem.code != Code::RuntimeUntrusted).collect();
        output::json(&Listing { extensions: packages.map(Record::of).collect(), diagnostics });
        return Exit::DONE;
    }
    let failed = packages.clone().filter(|one| one.failure.is_some());
    let lines: Vec<String> = packages.map(view::line).collect();
    say!("{}", if lines.is_empty() { "No extensions installed.".into() } else { lines.join("\n") });
    if let issues @ 1.. = diagnostics.count() + failed.count() {
        output::warn(&format!("{}; see `gatewright extensions doctor`", count(issues, "issue")));
    }
    Exit::DONE
}

pub fn show(store: &Store, id: &str, scope: Option<Scope>, json: bool) -> Result<Exit> {
    let registry = store.load();
    let is_wanted = |own: Scope| scope.is_none_or(|scope| scope == own);
    let has_id = |one: &&Installed| one.package.manifest.id == id;
    match registry.packages.iter().find(has_id) {
        Some(found) if is_wanted(found.scope) => {
            view::result(json, &Record::of(found), &view::details(found));
            Ok(Exit::DONE)
        }
        Some(found) => Err(refused(format!("the {id} in use is in the {} scope", found.scope))),
        None => {
            let own =
                registry.diagnostics.iter().filter(|one| one.extension_id.as_deref() == Some(id));
            let problems: String = own.map(|one| format!("\n{}", one.problem)).collect();
            let state = if problems.is_empty() { "is not installed" } else { "cannot be loaded:" };
            Err(refused(format!("{id} {state}{problems}")))
        }
    }
}

pub fn doctor(registry: &Registry, json: bool) -> Exit {
    let (installed, mut diagnostics) = (registry.packages.len(), registry.diagnostics.clone());
    diagnostics.extend(registry.packages.iter().filter_map(Installed::failure_diagnostic));
    let mut text = match diagnostics.len() {
        0 => format!("Extension diagnostics: healthy ({installed} installed)"),
        issues => format!("Extension diagnostics: {}", count(issues, "issue")),
    };
    for Diagnostic { problem, extension_id, .. } in &diagnostics {
        let id = extension_id.as_ref().map(|id| format!("{id}: ")).unwrap_or_default();
        text += &format!("\n{}: {}", problem.code, output::one_line(&format!("{id}{problem}")));
    }
    let healthy = diagnostics.is_empty();
    let document = json!({"healthy": healthy, "extensions": installed, "diagnostics": diagnostics});
    view::result(json, &document, &text);
    Exit::done_if(healthy)
}
