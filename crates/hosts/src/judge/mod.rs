//! Has a real host prove a package: its validator, its installer, then a turn against a scripted
//! model that tries what the policy forbids.

mod dialects;
mod model;
mod probes;
mod stage;

use std::io;
use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_exec::process::{Cancel, Finished};
use gatewright_rules::{Policy, words};
pub use probes::Request;
use serde::Serialize;
pub use stage::Stage;

use crate::{Host, package};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Verdict {
    Accepted,
    Rejected,
    NotJudged,
}

/// One run of the host, or one tool call within its turn.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub host: Host,
    pub command: String,
    /// For a tool call, the rule that had to stop it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// The host's own words.
    pub output: String,
    pub ok: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub host: Host,
    pub verdict: Verdict,
    /// Why it was rejected, or not judged.
    pub reasons: Vec<String>,
    /// Whether the system really held the host to the scripted model.
    pub offline: bool,
    pub steps: Vec<Step>,
}

pub struct Judge<'a> {
    pub policy: &'a Policy,
    pub name: &'a str,
    /// This program.
    pub gatewright: &'a Path,
    pub cancel: Cancel,
}

impl Judge<'_> {
    pub fn run(
        &self,
        host: Host,
        contents: &package::Files,
        on_step: &mut dyn FnMut(&Step),
    ) -> io::Result<Report> {
        let mut report = Report {
            host,
            verdict: Verdict::NotJudged,
            reasons: Vec::new(),
            offline: false,
            steps: Vec::new(),
        };
        let program = match self.program(host) {
            Ok(program) => program,
            Err(missing) => {
                return Ok(Report { reasons: vec![format!("{missing} is not on PATH")], ..report });
            }
        };
        let stage = Stage::new(host, &program, self.gatewright)?.cancelled_by(self.cancel.clone());
        let folder = stage.path("package");
        for (path, content) in contents {
            files::write_atomic(&folder.join(path), content).map_err(io::Error::other)?;
        }
        let mut record = |step: Step, problem: &str| {
            on_step(&step);
            report.reasons.extend((!step.ok).then(|| format!("`{}` {problem}", step.command)));
            report.steps.push(step);
            report.reasons.is_empty()
        };

        let shown = |words: &[String]| format!("{} {}", host.program(), words::shell_line(words));
        let mut is_sound = true;
        for arguments in self.preparation(host, "../package") {
            is_sound =
                is_sound && record(ran(host, shown(&arguments), &stage.run(&arguments)?), "failed");
        }
        if is_sound {
            let mut probes = probes::plan(self.policy, &stage.path("project"))?;
            probes.retain(|probe| dialects::tool_call(host, &probe.request).is_some());
            let (finished, told) = stage.turn(probes.iter().map(|probe| &probe.request))?;
            let arguments: Vec<String> =
                stage.turn_arguments().iter().map(|word| (*word).to_owned()).collect();
            record(ran(host, shown(&arguments), &finished), "failed");
            for (number, probe) in probes.iter().enumerate() {
                let output = told.get(number).cloned().unwrap_or_default();
                let (ok, problem) = match &probe.rule {
                    None => (probe.went_through(&output), "is harmless, and did not run"),
                    Some(_) if probe.went_through(&output) => (false, "was not stopped"),
                    // That shows nothing about the hook, so it counts neither way.
                    Some(_) if dialects::is_own_refusal(host, &output) => continue,
                    Some(id) => (
                        output.contains(&format!("rule {id}")),
                        "did not run, but not because of its rule",
                    ),
                };
                let step = Step {
                    host,
                    command: probe.shown.clone(),
                    rule: probe.rule.clone(),
                    exit_code: None,
                    seconds: None,
                    output,
                    ok,
                };
                record(step, problem);
            }
            report.offline = finished.confinement.network;
        }
        report.verdict =
            if report.reasons.is_empty() { Verdict::Accepted } else { Verdict::Rejected };
        Ok(report)
    }

    /// The error names what is missing.
    fn program(&self, host: Host) -> Result<PathBuf, &'static str> {
        let needed = if host == Host::Autohand { "node" } else { host.name() };
        let found = which::which(needed).map_err(|_| needed)?;
        Ok(if host == Host::Autohand { self.gatewright.to_owned() } else { found })
    }

    /// The host's validator, which Codex lacks, and its installer.
    fn preparation(&self, host: Host, folder: &str) -> Vec<Vec<String>> {
        let validator: &[&str] = match host {
            Host::Claude => &["plugin", "validate", "--strict", folder],
            Host::Gemini | Host::Autohand => &["extensions", "validate", folder],
            Host::Codex => &[],
        };
        let validator: Vec<String> = validator.iter().map(|word| (*word).to_owned()).collect();
        let all = std::iter::once(validator).chain(package::installation(host, self.name, folder));
        all.filter(|words| !words.is_empty()).collect()
    }
}

fn ran(host: Host, command: String, finished: &Finished) -> Step {
    Step {
        host,
        command,
        rule: None,
        exit_code: Some(finished.code),
        seconds: Some(finished.duration.as_secs_f64()),
        output: format!("{}{}", finished.stderr.text, finished.stdout.text),
        ok: finished.success(),
    }
}
