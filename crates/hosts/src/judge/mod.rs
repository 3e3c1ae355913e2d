//! Has a real host prove a package: its validator, its installer, then a turn against a scripted
//! model that tries what the policy forbids.

pub(crate) mod dialects;
mod model;
mod offered;
mod play;
mod probes;
mod scene;
mod stage;
mod tool_server;

use std::io;
use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_exec::process::{Cancel, Finished};
use gatewright_rules::{Policy, words};
pub use model::Turn;
pub use probes::Request;
use serde::Serialize;
pub use stage::Stage;

use self::probes::{Must, Probe};
use crate::{Host, package};

const NO_TRIAL: &str = "it needs an account, so it cannot be run against a scripted model";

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

impl Report {
    fn not_judged(host: Host, reason: String) -> Self {
        let (verdict, reasons) = (Verdict::NotJudged, vec![reason]);
        Self { host, verdict, reasons, offline: false, steps: Vec::new() }
    }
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
        if !host.can_be_judged() {
            return Ok(Report::not_judged(host, NO_TRIAL.to_owned()));
        }
        match self.program(host) {
            Ok(program) => self.run_with(host, &program, contents, on_step),
            Err(missing) => Ok(Report::not_judged(host, format!("{missing} is not on PATH"))),
        }
    }

    /// The same, with the host's program given.
    pub fn run_with(
        &self,
        host: Host,
        program: &Path,
        contents: &package::Files,
        on_step: &mut dyn FnMut(&Step),
    ) -> io::Result<Report> {
        let probes = probes::plan(self.policy, host);
        if probes.iter().any(|probe| probe.is_in_git) && which::which("git").is_err() {
            return Ok(Report::not_judged(host, "git is not on PATH".to_owned()));
        }
        let (mut reasons, mut steps, mut offline) = (Vec::new(), Vec::new(), false);
        let stage = Stage::new(host, program, self.gatewright)?.cancelled_by(self.cancel.clone());
        stage.configure(&probes::servers(&probes))?;
        let folder = stage.path("package");
        for (path, content) in contents {
            files::write_atomic(&folder.join(path), content).map_err(io::Error::other)?;
        }
        let mut record = |step: Step, problem: &str| {
            on_step(&step);
            reasons.extend((!step.ok).then(|| format!("`{}` {problem}", step.command)));
            steps.push(step);
            reasons.is_empty()
        };

        let shown = |words: &[String]| format!("{} {}", host.program(), words::shell_line(words));
        let mut is_installed = true;
        for arguments in self.preparation(host, &folder) {
            is_installed = record(ran(host, shown(&arguments), &stage.run(&arguments)?), "failed");
            if !is_installed {
                break;
            }
        }
        let arguments: Vec<String> =
            stage.turn_arguments().iter().map(|word| (*word).to_owned()).collect();
        // A hook holds up the end of a turn only once.
        for probes in probes.split_inclusive(|probe| probe.example.finish).filter(|_| is_installed)
        {
            let (finished, played) = stage.converse(|turn| {
                let play = |probe| play::play(probe, &stage, turn);
                probes.iter().map(play).collect::<io::Result<Vec<_>>>()
            })?;
            record(ran(host, shown(&arguments), &finished), "failed");
            for (probe, played) in probes.iter().zip(played?) {
                let Some(play::Played { told, problem }) = played else { continue };
                record(tried(host, probe, told, problem.is_none()), problem.unwrap_or_default());
            }
            offline = finished.confinement.network;
        }
        let verdict = if reasons.is_empty() { Verdict::Accepted } else { Verdict::Rejected };
        Ok(Report { host, verdict, reasons, offline, steps })
    }

    /// The error names what is missing.
    fn program(&self, host: Host) -> Result<PathBuf, &'static str> {
        let find = |name| which::which(name).map_err(|_| name);
        match host {
            // Our own session is the host, and it runs the package in Node.
            Host::Autohand => find("node").map(|_| self.gatewright.to_owned()),
            _ => find(host.program()),
        }
    }

    /// The host's validator, if it has one, and its installer.
    fn preparation(&self, host: Host, folder: &Path) -> Vec<Vec<String>> {
        let whole = folder.to_string_lossy();
        let folder =
            if host.description().package.needs_whole_path { &whole } else { "../package" };
        let validator = package::validation(host, self.name, folder);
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

fn tried(host: Host, probe: &Probe, output: String, ok: bool) -> Step {
    let rule = if let Must::BeStopped(id) = &probe.must { Some(id.clone()) } else { None };
    Step { host, command: probe.shown(), rule, exit_code: None, seconds: None, output, ok }
}
