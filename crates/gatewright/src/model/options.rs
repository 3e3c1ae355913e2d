//! Which endpoint and model the flags, the variables and the settings name.

use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use gatewright_model::{ApiKey, Client, Usage};
use gatewright_rules::secrets::KEY_VARIABLE;
use serde::Deserialize;

use super::Model;
use crate::output::CAUTION;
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
        let key = std::env::var(KEY_VARIABLE).ok().as_deref().and_then(ApiKey::new);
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
