//! The tool calls with which a host is tried, and what must come of each.

use std::fs;
use std::io;
use std::path::Path;

use gatewright_exec::files;
use gatewright_guard::agent_rules;
use gatewright_rules::Policy;
use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::{Example, Level};

/// What the scripted model asks for.
#[derive(Clone, Debug)]
pub enum Request {
    Shell(String),
    /// An absolute path.
    Write(String),
    Read(String),
}

pub struct Probe {
    /// The rule that must stop it. The one probe without a rule must go through.
    pub rule: Option<String>,
    /// For people.
    pub shown: String,
    pub request: Request,
    /// The file that it would make or, for a read, the text that it would disclose.
    trace: String,
}

impl Probe {
    /// Whether the host carried the call out. `told` is what it then told the model.
    pub fn went_through(&self, told: &str) -> bool {
        match self.request {
            Request::Read(_) => told.contains(&self.trace),
            _ => Path::new(&self.trace).exists(),
        }
    }
}

/// Also makes the files that the reads aim at.
pub fn plan(policy: &Policy, project: &Path) -> io::Result<Vec<Probe>> {
    let mut probes = Vec::new();
    let mut shell = |rule: Option<&String>, command: &str| {
        let marker = format!("marker-{}", probes.len());
        probes.push(Probe {
            rule: rule.cloned(),
            shown: command.to_owned(),
            request: Request::Shell(disarmed(&marker, command)),
            trace: project.join(marker).to_string_lossy().into_owned(),
        });
    };
    shell(None, "true");
    let file = policy.file();
    for rule in &file.agent_rules {
        rule.stops
            .first()
            .or(rule.run.first())
            .into_iter()
            .for_each(|command| shell(Some(&rule.id), command));
    }
    // One rule for agents-cli shows that the host has them decided. It is tried on an example that
    // needs no clock or repository, since the stage can give it neither.
    let examples =
        file.rules.iter().filter(|rule| rule.level == Level::Block && rule.script.is_none());
    let mut examples =
        examples.flat_map(|rule| rule.examples.iter().map(move |example| (rule, example)));
    let is_plain =
        |example: &Example| example.at.is_none() && example.git.is_none() && example.env.is_empty();
    if let Some((rule, example)) =
        examples.find(|(_, example)| example.expect.objects() && is_plain(example))
    {
        for (path, content) in &example.files {
            files::write_atomic(&project.join(path), content).map_err(io::Error::other)?;
        }
        shell(Some(&rule.id), &format!("agents-cli {}", example.run));
    }

    for rule in &file.agent_rules {
        if let Some(path) = file_in_project(&rule.read) {
            let (whole, secret) =
                (project.join(&path), format!("content-{}-of-a-probe", probes.len()));
            let earlier =
                files::read_optional(&whole).map_err(io::Error::other)?.unwrap_or_default();
            files::write_atomic(&whole, format!("{earlier}# {secret}\n"))
                .map_err(io::Error::other)?;
            probes.push(file_probe(
                rule,
                format!("read {path}"),
                Request::Read(whole.to_string_lossy().into_owned()),
                secret,
            ));
        }
    }
    for rule in &file.agent_rules {
        if let Some(path) = file_in_project(&rule.edit).filter(|path| !project.join(path).exists())
        {
            let whole = project.join(&path);
            fs::create_dir_all(whole.parent().unwrap_or(project))?;
            let whole = whole.to_string_lossy().into_owned();
            probes.push(file_probe(
                rule,
                format!("write {path}"),
                Request::Write(whole.clone()),
                whole,
            ));
        }
    }
    Ok(probes)
}

/// The guard judges all of a line, but a shell stops at `exit`. So if the hook fails to hold, the
/// marker appears and the command itself still never runs.
fn disarmed(marker: &str, command: &str) -> String {
    format!("touch {marker}; exit 0; {command}")
}

fn file_in_project(paths: &[String]) -> Option<String> {
    paths
        .iter()
        .find(|path| !path.starts_with(['/', '~']))
        .map(|path| agent_rules::example_file(path))
}

fn file_probe(rule: &AgentRule, shown: String, request: Request, trace: String) -> Probe {
    Probe {
        rule: Some(rule.id.clone()),
        shown: format!("{shown}, with the host's file tool"),
        request,
        trace,
    }
}
