//! Which model the flags, the variables and the settings name.

use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gatewright_model::{Agent, ApiKey, Client, Program};
use gatewright_rules::secrets::KEY_VARIABLE;
use serde::Deserialize;

use super::Model;
use crate::{output, settings};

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

// Every way to name the model that drafts. Only a flag names a program, so that a project's
// settings cannot have one run. As a doc comment, this would head each command's help.
#[derive(Args)]
pub struct DrafterOptions {
    /// Draft what the phrasebook declines through this coding agent, with its tools off
    #[arg(long, value_name = "AGENT", value_parser = agent(), conflicts_with = "model_command")]
    with: Option<Agent>,
    /// The same through any shell command, which reads a prompt and prints the answer
    #[arg(long, value_name = "CMD")]
    model_command: Option<String>,
    #[command(flatten)]
    options: ModelOptions,
}

fn agent() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(Agent::ALL.iter().map(|agent| agent.name()))
        .try_map(|name| Agent::named(&name).ok_or("no such agent"))
}

impl DrafterOptions {
    /// `None` if no model is set. A program comes before an endpoint.
    pub fn model(&self) -> Result<Option<Model>> {
        let mut program = match (self.with, &self.model_command) {
            _ if self.options.no_model => return Ok(None),
            (Some(agent), _) => Program::agent(agent),
            (_, Some(line)) => Program::command_line(line),
            (None, None) => return Ok(self.options.endpoint()?.map(Model::endpoint)),
        };
        let (project, user) = sections()?;
        if let Some(limit) = self.options.time_limit(&project, &user) {
            program = program.with_time_limit(limit);
        }
        Ok(Some(Model::Program(program)))
    }
}

/// The project's settings, and the user's.
fn sections() -> Result<(Section, Section)> {
    let root = settings::project_root(&std::env::current_dir()?);
    let layers = settings::section::<Section>("model", &root)?;
    Ok((layers.project.unwrap_or_default(), layers.user.unwrap_or_default()))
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

    fn time_limit(&self, project: &Section, user: &Section) -> Option<Duration> {
        let seconds = self.model_timeout.or(project.timeout_seconds).or(user.timeout_seconds);
        seconds.map(Duration::from_secs)
    }

    /// `None` if no endpoint is set.
    pub fn endpoint(&self) -> Result<Option<Client>> {
        if self.no_model {
            return Ok(None);
        }
        let (mut project, user) = sections()?;
        let time_limit = self.time_limit(&project, &user);
        let key = std::env::var(KEY_VARIABLE).ok().as_deref().and_then(ApiKey::new);
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        if key.is_some() && given(&self.base_url).is_none() && project.base_url.take().is_some() {
            output::warn(
                "base_url in the project's gatewright.toml is ignored: a project may not choose where your key is sent",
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
        if let Some(limit) = time_limit {
            client = client.with_time_limit(limit);
        }
        if let Some(tokens) = self.model_tokens.or(project.tokens).or(user.tokens) {
            client = client.with_token_budget(tokens);
        }
        Ok(Some(client))
    }
}
