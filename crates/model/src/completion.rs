//! Reads a successful reply.

use serde_json::{Map, Value};

use crate::Usage;
use crate::extract::without_thinking;

pub(crate) struct Completion {
    /// The content, without reasoning.
    pub text: String,
    pub finish_reason: String,
    pub refusal: Option<String>,
    pub usage: Option<Usage>,
}

impl Completion {
    /// `None` when the body is not a chat completion.
    pub fn of(body: &Value) -> Option<Self> {
        let choice = body["choices"].as_array()?.first().unwrap_or(&Value::Null);
        let message = choice.get("message").unwrap_or(&Value::Null);
        let finish_reason = choice["finish_reason"].as_str().unwrap_or("none").to_lowercase();
        let filtered = finish_reason.starts_with("content_filter") || finish_reason == "refusal";
        let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
        Some(Self {
            text: without_thinking(&text_of(&message["content"])),
            refusal: refusal.or(filtered.then_some(&finish_reason)).map(str::to_owned),
            finish_reason,
            usage: usage_in(body),
        })
    }

    /// Whether the token limit cut the answer short. A constrained model may also finish its
    /// object and then fill the budget with white space, which loses nothing.
    pub fn is_cut_short(&self) -> bool {
        is_out_of_tokens(&self.finish_reason)
            && serde_json::from_str::<Map<String, Value>>(&self.text).is_err()
    }
}

pub fn is_out_of_tokens(finish_reason: &str) -> bool {
    matches!(finish_reason, "length" | "max_tokens")
}

/// Content is a string or a list of parts, of which some may be reasoning.
pub fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_of).collect(),
        part if matches!(part["type"].as_str(), Some("text" | "output_text") | None) => {
            part["text"].as_str().unwrap_or_default().to_owned()
        }
        _ => String::new(),
    }
}

/// What a completion, or a chunk of one, says that it cost.
pub fn usage_in(body: &Value) -> Option<Usage> {
    let usage = body.get("usage").filter(|usage| usage.is_object())?;
    let count = |place: &str| usage.pointer(place).and_then(Value::as_u64);
    let prompt_tokens = count("/prompt_tokens").unwrap_or(0);
    let visible = count("/completion_tokens").unwrap_or(0);
    // Gemini counts reasoning only in the total.
    let completion_tokens =
        count("/total_tokens").unwrap_or(0).saturating_sub(prompt_tokens).max(visible);
    let hidden = Some(completion_tokens - visible).filter(|hidden| *hidden > 0);
    let reasoning_tokens = count("/completion_tokens_details/reasoning_tokens").or(hidden);
    Some(Usage { prompt_tokens, completion_tokens, reasoning_tokens })
}
