//! Puts a reply together from the events of a stream, or from one whole body.

use serde_json::Value;

use super::turn::Reasoning;
use super::{ChatReply, ToolCall};
use crate::completion::{is_out_of_tokens, text_of, usage_in};

#[derive(Default)]
pub struct Assembly {
    reply: ChatReply,
    /// The index that the server gave each call.
    indices: Vec<Option<u64>>,
    reasoning: Reasoning,
    pub finish_reason: Option<String>,
}

impl Assembly {
    /// Takes a chunk or a whole completion, and gives the text that is new.
    pub fn add(&mut self, chunk: &Value) -> String {
        self.reply.usage = usage_in(chunk).or(self.reply.usage);
        let choice = chunk.pointer("/choices/0").unwrap_or(&Value::Null);
        let reason = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty());
        self.finish_reason = reason.map(str::to_lowercase).or(self.finish_reason.take());

        let delta = choice.get("delta").filter(|delta| delta.is_object());
        let message = delta.unwrap_or(&choice["message"]);
        for piece in message["tool_calls"].as_array().into_iter().flatten() {
            match delta.and_then(|_| self.continued_by(piece)) {
                Some(call) => call.extend(piece),
                None => {
                    self.indices.push(piece["index"].as_u64());
                    self.reply.calls.push(ToolCall::from_json(piece));
                }
            }
        }
        self.reasoning.text.extend(message["reasoning_content"].as_str());
        self.reasoning
            .details
            .extend(message["reasoning_details"].as_array().into_iter().flatten().cloned());
        let text = text_of(&message["content"]) + &text_of(&message["refusal"]);
        self.reply.text += &text;
        text
    }

    /// Some servers give every call the same index, or none, so a new id starts a new call too.
    fn continued_by(&mut self, piece: &Value) -> Option<&mut ToolCall> {
        let position = self.indices.iter().rposition(|index| *index == piece["index"].as_u64())?;
        let id = piece["id"].as_str().filter(|id| !id.is_empty());
        self.reply.calls.get_mut(position).filter(|call| id.is_none_or(|id| id == call.id))
    }

    pub fn finish(mut self) -> ChatReply {
        if let Some(first) = self.reply.calls.first_mut() {
            first.reasoning = self.reasoning;
        }
        let cut_short = self.finish_reason.as_deref().is_some_and(is_out_of_tokens);
        ChatReply { cut_short, ..self.reply }
    }
}
