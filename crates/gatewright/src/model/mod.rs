//! The model that drafts: an endpoint from the settings, or answers pasted from a chat window.

mod options;
mod waiting;

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::Result;
use gatewright_draft::by_model::{Question, Reply};
use gatewright_exec::files;
use gatewright_model::{Client, Error, Usage};
pub use options::ModelOptions;
pub use waiting::Interruptible;

use crate::output::FAINT;

pub enum Model {
    Endpoint {
        client: Box<Client>,
        used: Usage,
    },
    /// The answers so far, in the order in which they were asked for.
    Chat(VecDeque<String>),
    /// Another model, and a function that is told the purpose of each question.
    Announced(Box<Self>, Box<dyn Fn(&str) + Send>),
}

/// Ends a run whose next answer has to come from a chat window.
#[derive(Debug)]
pub struct AnswerNeeded {
    pub purpose: String,
    pub prompt: String,
}

impl std::fmt::Display for AnswerNeeded {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "another answer is needed, for {}", self.purpose)
    }
}

impl std::error::Error for AnswerNeeded {}

impl Model {
    pub fn chat(answers: &[PathBuf]) -> Result<Self> {
        Ok(Self::Chat(answers.iter().map(|path| files::read_text(path)).collect::<Result<_, _>>()?))
    }

    fn ask(&mut self, question: &Question) -> Result<Reply> {
        match self {
            Self::Announced(model, announce) => {
                announce(&question.purpose);
                model.ask(question)
            }
            Self::Chat(answers) => answers.pop_front().map(Reply::Text).ok_or_else(|| {
                let turns: Vec<&str> =
                    question.messages.iter().map(|message| message.content().trim_end()).collect();
                let prompt = match turns.as_slice() {
                    [opening @ .., earlier, repair] if opening.len() > 1 => format!(
                        "{}\n\nYour earlier answer:\n\n{earlier}\n\n{repair}",
                        opening.join("\n\n")
                    ),
                    opening => opening.join("\n\n"),
                };
                AnswerNeeded {
                    purpose: question.purpose.clone(),
                    prompt: format!("{prompt}\n\n{}", question.schema.instruction().trim()),
                }
                .into()
            }),
            Self::Endpoint { client, used } => {
                let mut on_event = |event| {
                    note!("{FAINT}{}: {event}{FAINT:#}", question.purpose);
                    if let gatewright_model::Event::Used(usage) = event {
                        *used += usage;
                    }
                };
                match client.ask(question.messages, question.schema, &mut on_event) {
                    Ok(answer) => Ok(Reply::Text(answer.text)),
                    // A model that rambles or refuses is a poor drafter, not a broken endpoint.
                    Err(
                        error @ (Error::OutOfTokens { had_content: true, .. }
                        | Error::Declined { .. }),
                    ) => Ok(Reply::Unusable(error.to_string())),
                    Err(error) => Err(error.into()),
                }
            }
        }
    }

    fn report_usage(&self) {
        match self {
            Self::Endpoint { used, .. } => note!("{FAINT}In all: {used}{FAINT:#}"),
            Self::Announced(model, _) => model.report_usage(),
            Self::Chat(_) => {}
        }
    }
}
