//! Sends every rule's examples through the real CLI to the gate.

use gatewright_rules::format::{Example, Level, Rule};
use gatewright_rules::{Policy, Status, words};

use super::{Judge, StepKind, with_words};
use crate::error::Error;
use crate::extension::{COPIES, Contents, LIST};
use crate::proof::{self, Proof};
use crate::render;
use crate::runner::{Answer, CommandLine};
use crate::scripts::NEEDS_CONSENT;

impl Judge<'_> {
    /// `gated` are the claims that run the gate.
    pub(super) fn prove_rules(
        &mut self,
        policy: &Policy,
        gated: &[&str],
        starters: &Contents,
    ) -> Result<(), Error> {
        let open =
            render::claims(policy).into_iter().filter(|claim| !gated.contains(&claim.as_str()));
        self.report.reasons.extend(
            open.map(|claim| {
                format!("the rules cover `{claim}`, but the manifest does not gate it")
            }),
        );
        let has_scripts = policy.file().rules.iter().any(|rule| rule.script.is_some());
        if (has_scripts || self.has_foreign_gate) && !self.confine.permits() {
            self.report.reasons.push(NEEDS_CONSENT.to_owned());
        }
        if !self.report.reasons.is_empty() {
            return Ok(());
        }

        let table = &policy.file().cli;
        let is_gated = |command: &str| {
            table
                .command(command)
                .is_some_and(|(own, _)| gated.contains(&render::claim_of(own).as_str()))
        };
        for command in table.commands.keys().filter(|command| is_gated(command)) {
            self.seed_project(starters)?;
            let proof = Proof { rule: None, at: None, confine: self.confine };
            let call = CommandLine::new(command.split('.')).with(proof::VARIABLE, proof.encoded());
            let title = format!(
                "{} meets the whole policy, in a new project with the starter files",
                words::typed(command)
            );
            self.step(StepKind::Run, &title, &call, |answer| {
                gate_decided(answer)
                    .then_some(())
                    .ok_or_else(|| with_words("the gate gave no decision", answer))
            })?;
        }
        let unproved: Vec<&Rule> =
            policy.file().rules.iter().filter(|rule| !self.proved.has(policy, rule)).collect();
        for rule in unproved {
            if rule.examples.is_empty() {
                self.note(format!(
                    "{} has no examples, so only its interception is proved.",
                    rule.id
                ));
            }
            for example in &rule.examples {
                match table.split(&example.argv()) {
                    Some((command, _)) if is_gated(command) => self.run_example(rule, example)?,
                    Some(_) if !example.expect.objects() => self.note(format!(
                        "`{}` is not gated, so that example is not run.",
                        example.run
                    )),
                    _ => self
                        .report
                        .reasons
                        .push(format!("{}: no gate sees the example `{}`", rule.id, example.run)),
                }
            }
        }
        Ok(())
    }

    /// Leaves the project with the extension, and these files.
    pub(super) fn seed_project(&self, files: &Contents) -> Result<(), Error> {
        self.runner.stage.clear_project(&[COPIES, LIST])?;
        Ok(files.write_into(&self.runner.stage.project())?)
    }

    fn run_example(&mut self, rule: &Rule, example: &Example) -> Result<(), Error> {
        self.seed_project(&Contents::default())?;
        let stand_ins = self.runner.stage.set_scene(example)?;
        let proof =
            Proof { rule: Some(rule.id.clone()), at: Some(example.time()), confine: self.confine };
        let call = CommandLine {
            variables: example.env.clone().into_iter().collect(),
            ..CommandLine::new(example.argv())
        };
        let (wanted, verb) = match (example.expect.objects(), rule.level) {
            (false, _) => (None, "allows"),
            (true, Level::Warn) => (Some(Status::Warn), "warns about"),
            (true, Level::Ask) => (Some(Status::Ask), "asks about"),
            (true, Level::Block) => (Some(Status::Block), "blocks"),
        };
        self.step(
            StepKind::Example,
            &format!("{} {verb} its example", rule.id),
            &call.with(proof::VARIABLE, proof.encoded()),
            |answer| {
                let objection = [Status::Warn, Status::Ask, Status::Block]
                    .into_iter()
                    .find(|status| statuses(answer).any(|line| line == (status.word(), &rule.id)));
                let ended_right = if matches!(wanted, Some(Status::Ask | Status::Block)) {
                    answer.code == 1
                } else {
                    was_handed_off(answer)
                };
                let right = objection == wanted
                    && ended_right
                    && !answer.stderr.contains(gatewright_rules::NOT_CHECKED);
                right.then_some(()).ok_or_else(|| {
                    format!(
                        "{}: the example says that it {verb} `{}`, and it does not",
                        rule.id, example.run
                    )
                })
            },
        )?;
        stand_ins
            .iter()
            .try_for_each(std::fs::remove_file)
            .map_err(Error::doing("remove a stand-in tool"))
    }
}

/// The first two words of each line, which on a gate's line are the status and the rule.
fn statuses(answer: &Answer) -> impl Iterator<Item = (&str, &str)> {
    answer.stderr.lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        words.next().zip(words.next())
    })
}

pub(super) fn gate_decided(answer: &Answer) -> bool {
    let refusals = [Status::Ask, Status::Block].map(Status::word);
    was_handed_off(answer)
        || (answer.code == 1 && statuses(answer).any(|(word, _)| refusals.contains(&word)))
}

fn was_handed_off(answer: &Answer) -> bool {
    answer.code == 0 && answer.stderr.contains(proof::STOPPED)
}
