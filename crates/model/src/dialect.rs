//! The form of request that a server accepts, learnt from what it rejects.

use serde_json::{Value, json};

use crate::prompt::with_schema;
use crate::rejection::Rejection;
use crate::{Error, Message, Schema};

const FORMAT_WORDS: &[&str] =
    &["response_format", "response format", "schema", "json_object", "json mode", "grammar"];
const TOO_LARGE_WORDS: &[&str] =
    &["too large", "at most", "less than", "maximum", "range", "exceed"];

/// Each field only ever changes one way, so adapting comes to an end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    /// `max_tokens` goes first: OpenAI rejects it aloud, while Ollama ignores the other in silence.
    budget_parameter: &'static str,
    /// `None` leaves the budget to the server.
    pub budget: Option<u64>,
    sets_temperature: bool,
    format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    JsonSchema,
    JsonObject,
    Unconstrained,
}

impl Dialect {
    pub fn new(budget: u64) -> Self {
        Self {
            budget_parameter: "max_tokens",
            budget: Some(budget),
            sets_temperature: true,
            format: Format::JsonSchema,
        }
    }

    pub fn with_budget(self, budget: Option<u64>) -> Self {
        Self { budget, ..self }
    }

    pub fn request(&self, model: &str, messages: &[Message], schema: &Schema) -> Value {
        let format = match self.format {
            Format::JsonSchema => Some(schema.response_format()),
            Format::JsonObject => Some(json!({"type": "json_object"})),
            Format::Unconstrained => None,
        };
        let fields = [
            ("model", Some(model.into())),
            ("messages", Some(with_schema(messages, schema))),
            ("stream", Some(false.into())),
            (self.budget_parameter, self.budget.map(Value::from)),
            ("temperature", self.sets_temperature.then(|| 0.into())),
            ("response_format", format),
        ];
        request_of(fields)
    }

    /// Gives up whatever the server objects to, and says what. `None` if no change would help.
    pub fn adapt(&mut self, rejection: &Rejection, error: &Error) -> Option<&'static str> {
        match error {
            // vLLM counts the whole budget against the context before it starts.
            Error::PromptTooLong { .. } => self.drop_budget(),
            // The format is the likeliest cause of a rejection that names none.
            Error::Rejected { .. } if matches!(rejection.status, 400 | 422) => {
                self.drop_named(rejection).or_else(|| self.loosen_format())
            }
            // Some servers report a parameter that they cannot handle as their own failure.
            Error::Unavailable { .. } if rejection.status == 500 => self.drop_named(rejection),
            _ => None,
        }
    }

    fn drop_named(&mut self, rejection: &Rejection) -> Option<&'static str> {
        if self.budget.is_some() && rejection.mentions(&[self.budget_parameter]) {
            if self.budget_parameter != "max_tokens" || rejection.mentions(TOO_LARGE_WORDS) {
                return self.drop_budget();
            }
            self.budget_parameter = "max_completion_tokens";
            Some("the server refuses max_tokens; sending max_completion_tokens")
        } else if self.sets_temperature && rejection.mentions(&["temperature"]) {
            self.sets_temperature = false;
            Some("the server refuses temperature; leaving it out")
        } else if rejection.mentions(FORMAT_WORDS) {
            self.loosen_format()
        } else {
            None
        }
    }

    fn drop_budget(&mut self) -> Option<&'static str> {
        self.budget.take().map(|_| "the server refuses this many tokens; letting it set the budget")
    }

    fn loosen_format(&mut self) -> Option<&'static str> {
        let (looser, reason) = match self.format {
            Format::JsonSchema => {
                (Format::JsonObject, "the server refuses json_schema; asking for json_object")
            }
            Format::JsonObject => {
                (Format::Unconstrained, "the server refuses json_object; asking in words alone")
            }
            Format::Unconstrained => return None,
        };
        self.format = looser;
        Some(reason)
    }
}

/// An object of the fields that are set. Servers take a null for a value.
pub(crate) fn request_of<const N: usize>(fields: [(&str, Option<Value>); N]) -> Value {
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
