//! Takes a copy of a project through its gate and the real built-in deploy, with the cloud faked.

mod copy;
mod deploy;
mod example;
mod example_files;
mod facts;
mod fakes;
mod gate;
mod mask;
mod original;
mod report;
mod verdict;

use std::path::Path;
use std::time::Instant;

pub use example::allowed as allowed_example;
pub use example_files::for_every_rule as example_files;
use gatewright_exec::log;
use gatewright_exec::process::{Ending, Finished};
use gatewright_exec::sandbox::Confinement;
use gatewright_rules::{Outcome, Policy, words};
use jiff::Timestamp;
/// The earlier name of [`CloudCall`].
pub use report::CloudCall as Call;
pub use report::{CloudCall, Event, Gating, Report, Request, Verdict};

use self::deploy::Deployer;
use self::facts::Needs;
use self::gate::Gate;
use self::mask::Masker;
use self::original::{Original, PROJECT_VARIABLE};
use self::report::Commentary;
use crate::error::Error;
use crate::proof::{self, Proof};
use crate::runner::{Runner, Start};
use crate::scripts::{Confine, NEEDS_CONSENT};

pub struct Rehearsal<'a> {
    /// Names the CLI, and can cancel. Each rehearsal has a stage of its own.
    runner: &'a Runner,
    confine: Confine,
    existing: bool,
    commentary: Commentary<'a>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(runner: &'a Runner, confine: Confine, on_event: &'a mut dyn FnMut(Event)) -> Self {
        let commentary = Commentary { on_event, notes: Vec::new(), warnings: Vec::new() };
        Self { runner, confine, existing: false, commentary }
    }

    /// Whether the fake cloud already has the service, which makes the deploy an update.
    pub fn existing(self, existing: bool) -> Self {
        Self { existing, ..self }
    }

    /// Rehearses `argv`, which is a `deploy` or an `infra single-project`, in the project around `folder`.
    /// `rules` take the place of the project's own policy.
    pub fn project(
        self,
        folder: &Path,
        argv: &[String],
        rules: Option<Policy>,
    ) -> Result<Report, Error> {
        if argv.first().is_none_or(|command| command != "deploy") && !is_infra(argv) {
            return Err(Error::Fault(
                "only deploy and infra single-project can be rehearsed, as in: gatewright rehearse -- deploy --project P"
                    .to_owned(),
            ));
        }
        self.run(&Original::around(folder)?, argv, rules, None)
    }

    /// Rehearses a deploy that the whole policy allows, put together from its rules' examples.
    /// `None` if no rule covers `deploy`.
    pub fn example(mut self, policy: Policy) -> Result<Option<Report>, Error> {
        if !gate::covers_deploy(&policy) {
            self.commentary.warn("No rule covers deploy, so there is nothing to rehearse.");
            return Ok(None);
        }
        let example = example::allowed(&policy, self.confine)?;
        if let Some(at) = example.at {
            self.commentary.note(format!("The gate decides as of the example's time, {at}."));
        }
        let (_stage, original) = example::build(&example)?;
        self.run(&original, &example.argv(), Some(policy), example.at).map(Some)
    }

    /// With `at`, the gate decides as if it were that time.
    fn run(
        mut self,
        original: &Original,
        argv: &[String],
        rules: Option<Policy>,
        at: Option<Timestamp>,
    ) -> Result<Report, Error> {
        if !cfg!(unix) {
            return Err(Error::Fault("a rehearsal needs Linux or macOS; use WSL".to_owned()));
        }
        let started = Instant::now();
        let commentary = &mut self.commentary;
        let mut gate = Gate::find(rules, &original.project.root, &original.scopes(), commentary)?;
        let mut decided_as = argv.to_vec();
        if is_infra(argv) {
            gate.keep_only_for_infra(commentary);
            decided_as = ["deploy".to_owned()]
                .into_iter()
                .chain(values_of(argv, "--project").map(|project| format!("--project={project}")))
                .collect();
        }
        let needs = gate.policy.as_ref().map(|policy| Needs::of(policy, &decided_as, original));
        let needs = needs.unwrap_or_default();
        let runs_scripts = needs.runs_scripts || gate.meets_own_scripts(&original.project.root)?;
        if runs_scripts && !self.confine.permits() {
            return Err(Error::Fault(NEEDS_CONSENT.to_owned()));
        }

        let Runner { installation, home, .. } = self.runner;
        let mut runner = Runner::new(installation.clone(), home, Start::Cold)?;
        runner.cancel_with(self.runner.cancel_token().clone());
        original.copy_to(&runner, &needs, commentary)?;
        gate.install(&runner, commentary)?;
        let variables = original.variables(&runner, &needs, commentary);
        let cloud = original.cloud(argv, self.existing);
        let kind = if cloud.existing { "an update" } else { "a first deploy" };
        let deployer = Deployer::new(&runner, original, cloud, variables)?;
        let masker = Masker::for_deploy(original, argv, &needs, deployer.dotenv()?);
        let command = format!("agents-cli {}", words::shell_line(&masker.argv(argv)));
        let confinement = deployer.sandbox.probe();
        commentary
            .note(format!("Rehearsing `{command}` as {kind}, in a copy, with the cloud faked."));
        caveats(original, argv, &needs, confinement, commentary);

        let mut calls = Vec::new();
        let on_call = &mut |call: CloudCall| {
            let call = CloudCall { request: masker.request(call.request), ..call };
            (commentary.on_event)(Event::Call(call.clone()));
            calls.push(call);
        };
        let (finished, decided) = match at {
            None => {
                let finished = deployer.run(argv, None, on_call)?;
                let records = log::read(&runner.stage.path("home/.gatewright"))?.flatten();
                // `infra` meets one gate itself, and another for its plan.
                let gates = records.filter(|record| record.source == "gate");
                (finished, gates.map(|gate| gate.outcome).max())
            }
            Some(at) => in_two_steps(&deployer, argv, at, self.confine, on_call)?,
        };
        if finished.ending == Ending::Cancelled {
            return Err(Error::Fault("the rehearsal was interrupted".to_owned()));
        }

        let (verdict, reasons) = verdict::of(&finished, gate.gating(), decided, &calls);
        let copy = runner.stage.project();
        let output = masker.text(&finished.stdout.text);
        Ok(Report {
            verdict,
            reasons,
            command,
            policy: gate.gating(),
            gate: decided,
            calls,
            output: match original.made_up {
                None => output
                    .replace(&*copy.to_string_lossy(), &original.project.root.to_string_lossy()),
                Some(_) => output,
            },
            cli_exit_code: finished.code,
            seconds: started.elapsed().as_secs_f64(),
            confinement,
            notes: self.commentary.notes,
            warnings: self.commentary.warnings,
        })
    }
}

/// Only a gate under proof takes another time, and it never hands off, so that is done here.
fn in_two_steps(
    deployer: &Deployer,
    argv: &[String],
    at: Timestamp,
    confine: Confine,
    on_call: &mut dyn FnMut(CloudCall),
) -> Result<(Finished, Option<Outcome>), Error> {
    let proof = Proof { rule: None, at: Some(at), confine }.encoded();
    let gated = deployer.run(argv, Some((proof::VARIABLE, &proof)), on_call)?;
    let Some((words, _)) = gated.stdout.text.split_once(proof::STOPPED) else {
        return Ok((gated, None));
    };
    let mut finished = deployer.run(argv, Some((crate::BYPASS_VARIABLE, "1")), on_call)?;
    finished.stdout.text.insert_str(0, words);
    Ok((finished, Some(Outcome::Allow)))
}

fn caveats(
    original: &Original,
    argv: &[String],
    needs: &Needs,
    confinement: Confinement,
    commentary: &mut Commentary,
) {
    if !confinement.network {
        commentary.warn(
            "This system cannot hold the network to one port (Linux 6.7 can), so only proxy \
             settings and stand-in tools keep the deploy from calling out.",
        );
    }
    if !confinement.files {
        commentary.warn(
            "This system cannot put files out of reach, so only a throwaway home and a scrubbed \
             environment keep the deploy from your credentials.",
        );
    }
    if is_infra(argv) {
        commentary.note(
            "The plan is read from the Terraform files. A value that needs more than a variable is unknown.",
        );
    }
    if needs.runs_scripts {
        commentary.note("Script rules run in the copy, with no network or virtual environment.");
    }
    if values_of(argv, "--project").next().is_none()
        && original.variable(PROJECT_VARIABLE).is_none()
    {
        commentary.note(format!(
            "Your gcloud settings are not read, so the project is `{}`.",
            fakes::PROJECT
        ));
    }
}

fn is_infra(argv: &[String]) -> bool {
    argv.get(..2).is_some_and(|command| command == ["infra", "single-project"])
}

/// Each value given to a flag, as `--flag value` or `--flag=value`.
fn values_of<'a>(argv: &'a [String], flag: &'a str) -> impl Iterator<Item = &'a str> {
    argv.iter().enumerate().filter_map(move |(place, word)| match word.strip_prefix(flag)? {
        "" => argv.get(place + 1).map(String::as_str),
        joined => joined.strip_prefix('='),
    })
}
