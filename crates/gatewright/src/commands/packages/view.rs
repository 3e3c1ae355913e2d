//! How packages and their problems are shown.

use std::borrow::Cow;

use gatewright_packages::{Installed, Package, Problem, Provenance, Scope};
use serde::Serialize;
use serde_json::json;

use crate::exit::Exit;
use crate::output::{self, BAD, one_line};

/// An installed package, with the keys that Autohand gives it.
#[derive(Serialize)]
pub struct Record<'a> {
    id: &'a str,
    name: &'a str,
    version: &'a str,
    description: &'a str,
    scope: Scope,
    disabled: bool,
    linked: bool,
    trusted: bool,
    root: Cow<'a, str>,
    tools: Vec<&'a str>,
    agents: Vec<&'a str>,
    skills: Vec<&'a str>,
    runtime: Vec<Cow<'a, str>>,
}

impl<'a> Record<'a> {
    pub fn of(installed: &'a Installed) -> Self {
        let Package { manifest, root, contents, .. } = &installed.package;
        let relative = |entry: &'a Provenance| {
            entry.file.strip_prefix(root).unwrap_or(&entry.file).to_string_lossy()
        };
        Self {
            id: &manifest.id,
            name: &manifest.name,
            version: &manifest.version,
            description: &manifest.description,
            scope: installed.scope,
            disabled: installed.disabled,
            linked: installed.linked,
            trusted: installed.trusted,
            root: root.to_string_lossy(),
            tools: contents.tools.iter().map(|tool| &*tool.name).collect(),
            agents: contents.agents.iter().map(|agent| &*agent.name).collect(),
            skills: contents.skills.iter().map(|skill| &*skill.name).collect(),
            runtime: contents.runtime.iter().map(relative).collect(),
        }
    }
}

pub fn result(json: bool, document: &impl Serialize, text: &str) {
    if json { output::json(document) } else { say!("{text}") }
}

fn state(installed: &Installed) -> &'static str {
    if installed.disabled { "disabled" } else { "enabled" }
}

pub fn line(installed: &Installed) -> String {
    let (manifest, form) =
        (&installed.package.manifest, if installed.linked { "linked" } else { "copied" });
    format!(
        "{}  {}  {}  {}  {form}",
        manifest.id,
        manifest.version,
        installed.scope,
        state(installed)
    )
}

pub fn details(installed: &Installed) -> String {
    let record = Record::of(installed);
    let list = |joined: String| if joined.is_empty() { "none".to_owned() } else { joined };
    let trust = match (installed.needs_trust, installed.trusted) {
        (false, _) => "declarative",
        (true, true) => "trusted runtime",
        (true, false) => "runtime not trusted",
    };
    let mut lines = vec![
        format!("{}@{}", record.id, record.version),
        record.description.to_owned(),
        format!("Scope: {}", record.scope),
        format!("State: {}{}", state(installed), if record.linked { " (linked)" } else { "" }),
        format!("Trust: {trust}"),
        format!("Tools: {}", list(record.tools.join(", "))),
        format!("Agents: {}", list(record.agents.join(", "))),
        format!("Skills: {}", list(record.skills.join(", "))),
        format!("Runtime: {}", list(record.runtime.join(", "))),
        format!("Root: {}", record.root),
    ];
    lines.extend(installed.failure.iter().map(|failure| format!("Failure: {}", failure.message)));
    if installed.disabled {
        lines.push(format!("Declares: {}", installed.package.manifest.files.join(", ")));
    }
    lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
}

/// Under `--json` they are part of the document.
pub fn warn(warnings: &[Problem], json: bool) {
    if json {
        return;
    }
    for warning in warnings {
        output::warn(&warning.to_string());
    }
}

pub fn invalid(problems: &[Problem], warnings: &[Problem], json: bool) -> Exit {
    let error = format!("Invalid extension: {}", output::count(problems.len(), "problem"));
    if json {
        output::json(
            &json!({"valid": false, "error": error, "problems": problems, "warnings": warnings}),
        );
    } else {
        for problem in problems {
            note!("{BAD}error:{BAD:#} {}", one_line(&problem.to_string()));
        }
        note!("{error}");
    }
    Exit::REFUSED
}
