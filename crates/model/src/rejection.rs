//! Reads an error reply. Providers agree on neither its shape nor its status, so words count too.

use std::time::Duration;

use serde_json::Value;

use crate::Error;
use crate::transport::{Response, Transport, parse_seconds};

const CONTEXT_WORDS: &[&str] = &[
    "context length",
    "context_length",
    "context size",
    "context window",
    "prompt is too long",
    "input token count",
];
const KEY_WORDS: &[&str] = &["api key", "api_key", "api-key", "authorization header"];
const CREDIT_WORDS: &[&str] = &["insufficient_quota", "credit balance"];
const UNKNOWN_MODEL_WORDS: &[&str] = &[
    "model_not_found",
    "model not found",
    "invalid model",
    "unknown model",
    "not a valid model",
    "unexpected model name",
    "no endpoints found",
];

pub(crate) struct Rejection {
    pub status: u16,
    message: String,
    /// The message with the error's code and parameter, in lower case.
    words: String,
    retry_after: Option<Duration>,
}

impl Rejection {
    /// `None` when the response is a success.
    pub fn of(response: &Response) -> Option<Self> {
        // Gemini wraps its errors in a list.
        let body = response.body.get(0).unwrap_or(&response.body);
        let error = ["/error", "/choices/0/error"]
            .into_iter()
            .find_map(|place| body.pointer(place).filter(|error| !error.is_null()));
        let status = match response.status {
            // OpenRouter has already sent 200 by the time a provider fails.
            200..300 => {
                error?["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(502)
            }
            status => status,
        };
        let error = error.unwrap_or(body);
        let message = message_of(error);
        let words = format!("{message} {} {} {}", error["code"], error["type"], error["param"]);
        // Gemini gives its delay in the body.
        let mut details = error["details"].as_array().into_iter().flatten();
        let delay = details.find_map(|detail| parse_seconds(detail["retryDelay"].as_str()?));
        let retry_after = response.retry_after.or(delay);
        Some(Self { status, message, words: words.to_lowercase(), retry_after })
    }

    pub fn mentions(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }

    pub fn to_error(&self, transport: &Transport, model: &str) -> Error {
        let said = transport.quote(&format!("HTTP {}: {}", self.status, self.message));
        let retry_after = self.retry_after;
        let refuses_key =
            self.status == 401 || (matches!(self.status, 400 | 403) && self.mentions(KEY_WORDS));
        match self.status {
            _ if refuses_key && transport.key.is_none() => Error::MissingKey { said },
            _ if refuses_key => Error::WrongKey { said },
            status if status == 402 || self.mentions(CREDIT_WORDS) => Error::OutOfCredit { said },
            429 => Error::RateLimited { retry_after, said },
            status if status == 413 || self.mentions(CONTEXT_WORDS) => {
                Error::PromptTooLong { said }
            }
            status
                if self.mentions(UNKNOWN_MODEL_WORDS)
                    || (status == 404 && self.mentions(&["model"])) =>
            {
                Error::WrongModel { model: transport.without_key(model), said }
            }
            404 | 405 | 501 => Error::WrongUrl { url: transport.url(), said },
            408 | 409 | 500.. => Error::Unavailable { retry_after, said },
            _ => Error::Rejected { said },
        }
    }
}

/// What an error, or a body that is no completion, says.
pub(crate) fn message_of(error: &Value) -> String {
    let message = error.get("message").or(error.get("detail")).unwrap_or(error);
    let message = match message {
        Value::String(page) if page.trim_start().starts_with('<') => "a web page".to_owned(),
        Value::String(text) if text.trim().is_empty() => "no message".to_owned(),
        Value::String(text) => text.clone(),
        // FastAPI's list of faults also repeats the request, which would name every parameter.
        Value::Array(faults) => {
            faults.iter().map(|fault| format!("{} {} ", fault["loc"], fault["msg"])).collect()
        }
        other => other.to_string(),
    };
    // OpenRouter keeps the provider's own words apart.
    match error.pointer("/metadata/raw").and_then(Value::as_str) {
        Some(raw) => format!("{message}: {raw}"),
        None => message,
    }
}
