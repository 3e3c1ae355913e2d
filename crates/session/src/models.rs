//! Who answers: the endpoint, or a package's provider.

use gatewright_model::{
    Chat, ChatReply, Client, Event as ModelEvent, Function, ToolCall, Turn, Usage,
};
use gatewright_runtime::Fault;
use serde_json::{Map, Value, json};

use crate::{Error, Event, Session};

pub const PROVIDER_PREFIX: &str = "extension:";

#[derive(Default)]
#[non_exhaustive]
pub struct Models {
    pub endpoint: Option<Client>,
    /// Answers in place of the endpoint.
    pub provider: Option<String>,
    /// In place of the endpoint's or the provider's own model.
    pub model: Option<String>,
    /// What each provider is created with.
    pub provider_settings: Map<String, Value>,
}

enum Answerer {
    Endpoint { model: String },
    Provider { name: String, model: String },
}

impl Session {
    /// Who would answer a prompt now.
    pub fn model_name(&self) -> Result<String, Error> {
        Ok(match self.answerer()? {
            Answerer::Endpoint { model } => model,
            Answerer::Provider { name, model } => format!("{name} ({model})"),
        })
    }

    /// A provider that has gone is an error: the conversation goes nowhere that was not chosen.
    fn answerer(&self) -> Result<Answerer, Error> {
        let agents_own = self
            .agent()
            .and_then(|agent| agent.model)
            .filter(|model| !["", "inherit"].contains(&model.as_str()));
        let (provider, model) = match agents_own {
            Some(name) if name.starts_with(PROVIDER_PREFIX) => (Some(name), None),
            model => (self.models.provider.clone(), model.or(self.models.model.clone())),
        };
        let Some(name) = provider else {
            let client = self.models.endpoint.as_ref().ok_or(Error::NoModel)?;
            return Ok(Answerer::Endpoint {
                model: model.unwrap_or_else(|| client.model().to_owned()),
            });
        };
        if self.host.registered().flat_map(|(_, all)| &all.providers).all(|one| one.name != name) {
            return Err(Error::NoProvider(name));
        }
        let set = self
            .models
            .provider_settings
            .get(&name)
            .and_then(|settings| settings["model"].as_str());
        Ok(Answerer::Provider {
            model: model.unwrap_or_else(|| set.unwrap_or("default").to_owned()),
            name,
        })
    }

    pub(crate) fn complete(&mut self, mut chat: Chat) -> Result<ChatReply, Error> {
        let model = match self.answerer()? {
            Answerer::Endpoint { model } => model,
            Answerer::Provider { name, model } => return self.ask_provider(name, &model, &chat),
        };
        chat.model = Some(model);
        let client = self.models.endpoint.as_mut().ok_or(Error::NoModel)?;
        let mut on_event = |event| match event {
            ModelEvent::Text(text) => self.front.show(Event::Text(&text)),
            ModelEvent::Retrying { .. } => self.front.show(Event::Notice(event.to_string())),
            _ => {}
        };
        match client.chat(chat, &|| self.cancel.is_cancelled(), &mut on_event) {
            Err(gatewright_model::Error::Cancelled) => Err(Error::Cancelled),
            other => Ok(other?),
        }
    }

    fn ask_provider(&mut self, name: String, model: &str, chat: &Chat) -> Result<ChatReply, Error> {
        let mut settings = self
            .models
            .provider_settings
            .get(&name)
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default();
        settings.insert("model".into(), model.into());
        let messages: Value = chat.turns.iter().map(Turn::to_json).collect();
        let tools: Value = chat.tools.iter().map(Function::to_json).collect();
        let request =
            json!({"model": model, "messages": messages, "tools": tools, "stream": false});
        let response = match self.host.complete(&name, &settings.into(), request) {
            Err(Fault::Cancelled) => return Err(Error::Cancelled),
            Err(fault) => return Err(Error::Provider { name, reason: fault.to_string() }),
            Ok(response) => response,
        };
        let reply = read_reply(&response);
        if reply.text.trim().is_empty() && reply.calls.is_empty() {
            return Err(Error::Provider {
                name,
                reason: "it gave no `content` and no `toolCalls`".to_owned(),
            });
        }
        self.front.show(Event::Text(&reply.text));
        Ok(reply)
    }
}

fn read_reply(response: &Value) -> ChatReply {
    let tokens = |place| response.pointer(place).and_then(Value::as_u64).unwrap_or(0);
    let mut reply = ChatReply::default();
    reply.text.extend(response["content"].as_str());
    reply
        .calls
        .extend(response["toolCalls"].as_array().into_iter().flatten().map(ToolCall::from_json));
    reply.cut_short = response["finishReason"] == "length";
    reply.usage = response.get("usage").map(|_| Usage {
        prompt_tokens: tokens("/usage/promptTokens"),
        completion_tokens: tokens("/usage/completionTokens"),
        reasoning_tokens: None,
    });
    reply
}
