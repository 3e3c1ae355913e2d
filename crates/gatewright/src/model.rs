//! The model that drafts: an endpoint from the settings, or answers pasted from a chat window.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use gatewright_draft::by_model::{Question, Reply};
use gatewright_exec::files;
use gatewright_model::{ApiKey, Client, Error, Usage};
use serde::Deserialize;

use crate::output::{CAUTION, FAINT};
use crate::settings;

#[derive(Args, Clone)]
pub struct ModelOptions {
    /// An OpenAI-compatible endpoint, for sentences that the phrasebook declines
    #[arg(long, env = "GATEWRIGHT_BASE_URL", value_name = "URL", hide_env_values = true)]
    base_url: Option<String>,
    /// The model to ask there. Its key is read from GATEWRIGHT_API_KEY
    #[arg(long, env = "GATEWRIGHT_MODEL", value_name = "NAME")]
    model: Option<String>,
    /// How long one request to the model may take [default: 300]
    #[arg(long, env = "GATEWRIGHT_MODEL_TIMEOUT", value_name = "SECONDS")]
    model_timeout: Option<u64>,
    /// The tokens that an answer may take at the first try, reasoning included [default: 4096]
    #[arg(long, env = "GATEWRIGHT_MODEL_TOKENS", value_name = "N")]
    model_tokens: Option<u64>,
    /// Use the phrasebook alone, even if a model is set
    #[arg(long)]
    no_model: bool,
}

/// `[model]` in `gatewright.toml`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    base_url: Option<String>,
    model: Option<String>,
    timeout_seconds: Option<u64>,
    tokens: Option<u64>,
}

pub enum Model {
    Endpoint {
        client: Box<Client>,
        used: Usage,
    },
    /// The answers so far, in the order in which they were asked for.
    Chat(VecDeque<String>),
    /// Another model, reached through the caller's own function.
    Relayed(Relay),
}

pub type Relay = Box<dyn FnMut(&Question) -> Result<Reply> + Send>;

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

impl ModelOptions {
    /// The same endpoint, with this model in place of the one that the settings name.
    pub fn choosing(&self, model: Option<String>) -> Self {
        Self { model: model.or_else(|| self.model.clone()), ..self.clone() }
    }

    /// The model that the flag or its variable names.
    pub fn name(&self) -> Option<&str> {
        self.model.as_deref().map(str::trim).filter(|name| !name.is_empty())
    }

    pub fn is_off(&self) -> bool {
        self.no_model
    }

    /// `None` if no model is set.
    pub fn endpoint(&self) -> Result<Option<Model>> {
        if self.no_model {
            return Ok(None);
        }
        let layers = settings::section::<Section>(
            "model",
            &settings::project_root(&std::env::current_dir()?),
        )?;
        let (mut project, user) =
            (layers.project.unwrap_or_default(), layers.user.unwrap_or_default());
        let key = std::env::var("GATEWRIGHT_API_KEY").ok().as_deref().and_then(ApiKey::new);
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        if key.is_some() && given(&self.base_url).is_none() && project.base_url.take().is_some() {
            note!(
                "{CAUTION}warning:{CAUTION:#} base_url in the project's gatewright.toml is ignored: a project may not choose where your key is sent"
            );
        }
        let base_url = given(&self.base_url).or(project.base_url).or(user.base_url);
        let mut client = match (base_url, given(&self.model).or(project.model).or(user.model)) {
            (None, None) => return Ok(None),
            (Some(base_url), Some(model)) => Client::new(&base_url, &model, key)?,
            (None, Some(_)) => bail!(
                "a model is named, but no endpoint; set GATEWRIGHT_BASE_URL, or pass --no-model"
            ),
            (Some(_), None) => {
                bail!("an endpoint is set, but no model; set GATEWRIGHT_MODEL, or pass --no-model")
            }
        };
        if let Some(seconds) =
            self.model_timeout.or(project.timeout_seconds).or(user.timeout_seconds)
        {
            client = client.with_time_limit(Duration::from_secs(seconds));
        }
        if let Some(tokens) = self.model_tokens.or(project.tokens).or(user.tokens) {
            client = client.with_token_budget(tokens);
        }
        Ok(Some(Model::Endpoint { client: Box::new(client), used: Usage::default() }))
    }
}

impl Model {
    pub fn chat(answers: &[PathBuf]) -> Result<Self> {
        Ok(Self::Chat(answers.iter().map(|path| files::read_text(path)).collect::<Result<_, _>>()?))
    }

    pub fn ask(&mut self, question: &Question) -> Result<Reply> {
        match self {
            Self::Relayed(ask) => ask(question),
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

    pub fn report_usage(&self) {
        if let Self::Endpoint { used, .. } = self {
            note!("{FAINT}In all: {used}{FAINT:#}");
        }
    }
}
