//! Puts the sentences that the phrasebook declined to a model, and has its rules proved.

use anyhow::Result;
use gatewright_agents_cli::judge::Judge;
use gatewright_agents_cli::scripts::{self, Confine};
use gatewright_agents_cli::{Runner, render};
use gatewright_draft::by_model::{Assistants, Question, Reply};
use gatewright_draft::{Draft, Drafted};
use gatewright_exec::process::Cancel;
use gatewright_rules::format::RulesFile;
use gatewright_rules::{Policy, ScriptRunner, yaml};

use crate::interrupt;
use crate::model::{AnswerNeeded, Model};

/// A draft whose model failed after some of its rules were proved.
#[derive(Debug, thiserror::Error)]
#[error("{cause:#}")]
pub struct Unfinished {
    pub drafted: Drafted,
    /// How many sentences got rules.
    pub proved: usize,
    pub cause: anyhow::Error,
}

/// Finishes a draft. `model` is called only if the phrasebook declined a sentence.
pub fn complete(
    mut draft: Draft,
    runner: Option<&mut Runner>,
    confine: Confine,
    model: impl FnOnce() -> Result<Option<Model>>,
) -> Result<Drafted> {
    let scripts: ScriptRunner =
        &|script, example, argv| scripts::run_example(script, example, argv, confine);
    if let Some(model) = draft.has_declined().then(model).transpose()?.flatten() {
        let cancel = match &runner {
            Some(runner) => runner.cancel_token().clone(),
            None => interrupt::deferred()?,
        };
        let mut assistants = ModelAndJudge { model, cancel, runner, confine };
        let declined = draft.declined();
        if let Err(cause) = draft.consult(&mut assistants, scripts) {
            let proved = declined - draft.declined();
            // A chat window's answers are replayed from the first, so nothing is stored between them.
            if proved == 0 || cause.is::<AnswerNeeded>() {
                return Err(cause);
            }
            return Err(Unfinished { drafted: draft.finish(scripts)?, proved, cause }.into());
        }
        assistants.model.report_usage();
    }
    Ok(draft.finish(scripts)?)
}

struct ModelAndJudge<'a> {
    model: Model,
    cancel: Cancel,
    /// Absent for a file that is only about agents.
    runner: Option<&'a mut Runner>,
    confine: Confine,
}

impl Assistants for ModelAndJudge<'_> {
    type Error = anyhow::Error;

    fn ask(&mut self, question: &Question) -> Result<Reply> {
        self.model.ask(question, &self.cancel)
    }

    fn cli_refusal(&mut self, rules: &RulesFile) -> Result<Option<String>> {
        let Some(runner) = self.runner.as_deref_mut() else {
            return Ok(Some(
                "this file is about coding agents, so give `agent` entries".to_owned(),
            ));
        };
        const NAME: &str = "draft";
        let contents = render::render(&Policy::parse(NAME, &yaml::write(rules)?)?, NAME)?;
        let report = Judge::new(runner, self.confine, &mut |_| {})?.rendered(&contents, NAME)?;
        Ok((!report.is_accepted()).then(|| report.reasons.join("; ")))
    }
}
