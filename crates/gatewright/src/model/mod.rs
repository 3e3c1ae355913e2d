//! The model that drafts: an endpoint, a program, or answers pasted from a chat window.

mod options;

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::Result;
use gatewright_draft::by_model::{Question, Reply};
use gatewright_exec::process::Cancel;
use gatewright_exec::{files, wait};
use gatewright_model::{
    Agent, Client, Error, Event, Program, Usage, as_one_prompt, installed_agent,
};
pub use options::{DrafterOptions, ModelOptions};

use crate::output::FAINT;

pub enum Model {
    Endpoint {
        client: Box<Client>,
        used: Usage,
    },
    Program(Program),
    /// The answers so far, in the order in which they were asked for.
    Chat(VecDeque<String>),
    /// Another model, and a function that is told the purpose of each question.
    Announced(Box<Self>, Box<dyn Fn(&str) + Send>),
}

/// Ends a run whose next answer has to come from a chat window.
#[derive(Debug, thiserror::Error)]
#[error("another answer is needed, for {purpose}")]
pub struct AnswerNeeded {
    pub purpose: String,
    pub prompt: String,
}

impl Model {
    pub fn endpoint(client: Client) -> Self {
        Self::Endpoint { client: Box::new(client), used: Usage::default() }
    }

    pub fn chat(answers: &[PathBuf]) -> Result<Self> {
        Ok(Self::Chat(answers.iter().map(|path| files::read_text(path)).collect::<Result<_, _>>()?))
    }

    pub fn ask(&mut self, question: &Question, cancel: &Cancel) -> Result<Reply> {
        let Question { purpose, messages, schema } = question;
        match self {
            Self::Announced(model, announce) => {
                announce(purpose);
                model.ask(question, cancel)
            }
            Self::Chat(answers) => match answers.pop_front() {
                Some(answer) => Ok(Reply::Text(answer)),
                None => {
                    let prompt = as_one_prompt(messages, schema);
                    Err(AnswerNeeded { purpose: purpose.clone(), prompt }.into())
                }
            },
            Self::Program(program) => {
                note!("{FAINT}{purpose}: asking {}{FAINT:#}", program.name());
                match program.ask(&as_one_prompt(messages, schema), cancel) {
                    Ok(answer) => Ok(Reply::Text(answer)),
                    Err(Error::Cancelled) => Err(cancelled()),
                    Err(error) => Err(error.into()),
                }
            }
            Self::Endpoint { client, used } => ask_endpoint(client, used, question, cancel),
        }
    }

    pub fn report_usage(&self) {
        match self {
            Self::Endpoint { used, .. } => note!("{FAINT}In all: {used}{FAINT:#}"),
            Self::Announced(model, _) => model.report_usage(),
            Self::Program(_) | Self::Chat(_) => {}
        }
    }
}

fn ask_endpoint(
    client: &mut Client,
    used: &mut Usage,
    question: &Question,
    cancel: &Cancel,
) -> Result<Reply> {
    let (mut own_client, mut own_used) = (client.clone(), *used);
    let (purpose, messages, schema) =
        (question.purpose.clone(), question.messages.to_vec(), question.schema.clone());
    let ask = move || {
        let answer = own_client.ask(&messages, &schema, &mut |event| {
            note!("{FAINT}{purpose}: {event}{FAINT:#}");
            if let Event::Used(usage) = event {
                own_used += usage;
            }
        });
        (answer, own_client, own_used)
    };
    let answer;
    (answer, *client, *used) =
        wait::abandonable(ask, || cancel.is_cancelled())?.ok_or_else(cancelled)?;
    match answer {
        Ok(answer) => Ok(Reply::Text(answer.text)),
        // A model that rambles or refuses is a poor drafter, not a broken endpoint.
        Err(error @ (Error::OutOfTokens { had_content: true, .. } | Error::Declined { .. })) => {
            Ok(Reply::Unusable(error.to_string()))
        }
        Err(error) => Err(error.into()),
    }
}

fn cancelled() -> anyhow::Error {
    gatewright_agents_cli::Error::Cancelled.into()
}

/// How to have a model draft a sentence, starting with what is at hand on this machine.
pub fn hint() -> String {
    match installed_agent().map(Agent::name) {
        Some(agent) => format!("let your coding agent draft it: `gatewright draft --with {agent}`."),
        None => "let a model draft it: pass --with claude, gemini or codex, or --model-command; set\n    \
                 GATEWRIGHT_BASE_URL and GATEWRIGHT_MODEL; or use a chat window with `gatewright draft --print-prompt`."
            .to_owned(),
    }
}
