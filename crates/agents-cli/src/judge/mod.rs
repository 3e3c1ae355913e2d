//! Has the real CLI prove an extension, in a throwaway project.
//!
//! `extension add` exits 0 for many manifests that it then skips, and `info` lists claims, not
//! what is active. So each command must be seen to be intercepted, and each example must run.

mod claims;
mod examples;
mod proved;
mod report;
mod trial;

use std::path::{Path, PathBuf};

use gatewright_rules::{secrets, words};
pub use proved::Proved;
pub use report::{Event, Report, Step, StepKind, Verdict};

use crate::error::Error;
use crate::extension::{self, Contents, MANIFEST, Manifest};
use crate::runner::{Answer, CommandLine, Runner};
use crate::scripts::Confine;
use crate::{proof, render, stage};

/// How the CLI words a manifest, or part of one, that it does not honour.
const SKIPPED: [&str; 3] = ["skipping", "ignoring", "claimed by multiple"];

pub struct Judge<'a> {
    runner: &'a mut Runner,
    confine: Confine,
    on_event: &'a mut dyn FnMut(Event),
    report: Report,
    /// Whether the gates run a program other than this one, which is then held in like a script.
    has_foreign_gate: bool,
    /// The rules whose examples need not run again.
    proved: Proved,
}

impl<'a> Judge<'a> {
    pub fn new(
        runner: &'a mut Runner,
        confine: Confine,
        on_event: &'a mut dyn FnMut(Event),
    ) -> Result<Self, Error> {
        let report = Report {
            verdict: Verdict::Rejected,
            reasons: Vec::new(),
            extension: None,
            commands: Vec::new(),
            cli_version: runner.surface()?.version.clone(),
            offline: Runner::confinement().network,
            steps: Vec::new(),
        };
        runner.reset()?;
        let mut judge = Self {
            runner,
            confine,
            on_event,
            report,
            has_foreign_gate: false,
            proved: Proved::default(),
        };
        let network = if judge.report.offline {
            "with no network"
        } else {
            "but this system cannot cut the network"
        };
        judge.note(format!(
            "Judging with agents-cli {} in a throwaway project and home, {network}.",
            judge.report.cli_version
        ));
        Ok(judge)
    }

    /// Leaves out the examples of these rules.
    pub fn knowing(self, proved: &Proved) -> Self {
        Self { proved: proved.clone(), ..self }
    }

    /// Judges an extension that has not been written anywhere yet.
    pub fn rendered(self, contents: &Contents, name: &str) -> Result<Report, Error> {
        let folder = self.stage_extension(contents, name)?;
        self.folder(&folder)
    }

    fn stage_extension(&self, contents: &Contents, name: &str) -> Result<PathBuf, Error> {
        let folder = self.runner.stage.path("rendered").join(name);
        extension::replace_folder(&folder, |staged| contents.write_into(staged))?;
        Ok(folder)
    }

    /// Judges any extension folder.
    pub fn folder(mut self, folder: &Path) -> Result<Report, Error> {
        if !folder.join(MANIFEST).is_file() {
            return Err(Error::Fault(format!(
                "{} has no {MANIFEST}; name an extension's own folder, such as out/policy",
                folder.display()
            )));
        }
        let folder =
            folder.canonicalize().map_err(Error::doing(format!("find {}", folder.display())))?;
        let manifest = Manifest::read(&folder);
        let claimed: Vec<&str> =
            manifest.iter().flat_map(Manifest::claims).map(|(name, _)| name).collect();
        self.runner.warm_up(&claimed)?;

        if self
            .step(StepKind::Add, "the CLI takes the extension", &add(&folder), quietly_succeeded)?
            .1
        {
            // The CLI's YAML reader lets a repeated key win in silence; ours does not.
            self.report.reasons.extend(manifest.as_ref().err().map(Error::to_string));
            self.prove_claims(&folder)?;
        }
        self.show_refusal("login", None)?;
        Ok(self.finish())
    }

    /// Shows the CLI refusing a policy that asks for a reserved command.
    pub fn reserved(mut self, command: &str) -> Result<Report, Error> {
        self.runner.warm_up(&[])?;
        self.show_refusal(
            command,
            Some(format!("the policy claims `{}`, which the CLI reserves", words::typed(command))),
        )?;
        Ok(self.finish())
    }

    fn show_refusal(&mut self, command: &str, rejection: Option<String>) -> Result<(), Error> {
        let folder = self.runner.stage.path("rendered/reserved");
        stage::write(&folder.join(MANIFEST), render::probe("reserved", command)?)?;
        self.runner.stage.clear_project(&[])?;
        let title = format!("the boundary: a claim on {} is refused", words::typed(command));
        let (answer, _) =
            self.step(StepKind::Refusal, &title, &add(&folder), |answer| match rejection {
                Some(reason) => Err(with_words(&reason, answer)),
                None => Ok(()),
            })?;
        if answer.code == 0 {
            self.note(format!(
                "agents-cli {} does not reserve {command}; later releases do.",
                self.report.cli_version
            ));
        }
        Ok(())
    }

    fn finish(mut self) -> Report {
        self.report.verdict =
            if self.report.reasons.is_empty() { Verdict::Accepted } else { Verdict::Rejected };
        self.report
    }

    fn note(&mut self, message: String) {
        (self.on_event)(Event::Note { message });
    }

    /// Runs the CLI, records the step, and says whether it came out right.
    fn step(
        &mut self,
        kind: StepKind,
        title: &str,
        call: &CommandLine,
        check: impl FnOnce(&Answer) -> Result<(), String>,
    ) -> Result<(Answer, bool), Error> {
        let answer = if self.has_foreign_gate && matches!(kind, StepKind::Run | StepKind::Example) {
            self.runner.run_confined(call)?
        } else {
            self.runner.run(call)?
        };
        let ok = self.record(kind, title, call, &answer, check(&answer));
        Ok((answer, ok))
    }

    fn record(
        &mut self,
        kind: StepKind,
        title: &str,
        call: &CommandLine,
        answer: &Answer,
        checked: Result<(), String>,
    ) -> bool {
        // The throwaway folder has a new name each time, which would make transcripts differ.
        let tidy = |text: &str| text.replace(&*self.runner.stage.root().to_string_lossy(), "$TMP");
        let shown = call.variables.iter().filter(|(name, _)| name != proof::VARIABLE);
        let variables: String = shown
            .map(|(name, value)| {
                format!("{name}={} ", words::shell_line(&[secrets::mask_value(name, value)]))
            })
            .collect();
        let step = Step {
            kind,
            title: title.to_owned(),
            command: tidy(&format!("{variables}agents-cli {}", words::shell_line(&call.arguments))),
            exit_code: answer.code,
            seconds: (answer.duration.as_secs_f64() * 1000.0).round() / 1000.0,
            output: tidy(&answer.words()),
            ok: checked.is_ok(),
            problem: checked.err().map(|problem| tidy(&problem)),
        };
        self.report
            .reasons
            .extend(step.problem.clone().filter(|problem| !self.report.reasons.contains(problem)));
        (self.on_event)(Event::Step(step.clone()));
        self.report.steps.push(step);
        self.report.steps.last().is_some_and(|step| step.ok)
    }
}

pub(crate) fn add(source: &Path) -> CommandLine {
    CommandLine::new(["extension", "add", &format!("local@{}", source.display()), "--yes"])
}

/// Fails on a non-zero exit, and on a warning that part of the extension was left out.
fn quietly_succeeded(answer: &Answer) -> Result<(), String> {
    let is_skip = |line: &&str| SKIPPED.iter().any(|word| line.to_lowercase().contains(word));
    match answer.stderr.lines().find(is_skip) {
        _ if answer.code != 0 => Err(with_words("the CLI refused", answer)),
        Some(warning) => Err(warning.trim_start_matches("WARNING:root:").to_owned()),
        None => Ok(()),
    }
}

/// A reason, followed by the CLI's error or else by its last line.
pub(crate) fn with_words(reason: &str, answer: &Answer) -> String {
    let words = answer.words();
    let said = words
        .split_once("Error: ")
        .map_or_else(|| words.lines().last().unwrap_or_default(), |(_, error)| error);
    format!("{reason}: {}", said.split_whitespace().collect::<Vec<_>>().join(" "))
}
