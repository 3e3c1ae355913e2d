//! The form of chat request that a server accepts, learnt from what it rejects.

use serde_json::{Value, json};

use super::{Chat, Turn};
use crate::dialect::request_of;
use crate::rejection::Rejection;

const NO_TOOLS_WORDS: &[&str] =
    &["does not support tools", "tools param requires", "enable-auto-tool-choice"];

/// Each field only ever changes one way, so adapting comes to an end.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChatDialect {
    no_stream_options: bool,
    no_stream: bool,
    /// Some models take tools only while they do not reason.
    no_reasoning_with_tools: bool,
    /// Others go on from a tool's result only with the reasoning that led to the call.
    returns_reasoning: bool,
}

impl ChatDialect {
    pub fn request(self, model: &str, chat: &Chat) -> Value {
        let tools =
            chat.tools.iter().map(|tool| json!({"type": "function", "function": tool.to_json()}));
        let counts_usage = !self.no_stream && !self.no_stream_options;
        let fields = [
            ("model", Some(model.into())),
            ("messages", Some(chat.turns.iter().map(|turn| self.message(turn)).collect())),
            (
                "reasoning_effort",
                (self.no_reasoning_with_tools && !chat.tools.is_empty()).then(|| "none".into()),
            ),
            ("stream", Some((!self.no_stream).into())),
            ("stream_options", counts_usage.then(|| json!({"include_usage": true}))),
            ("tools", (!chat.tools.is_empty()).then(|| tools.collect())),
        ];
        request_of(fields)
    }

    fn message(self, turn: &Turn) -> Value {
        let mut message = turn.to_json();
        if let (Turn::Assistant { calls, .. }, Some(fields)) = (turn, message.as_object_mut()) {
            let reasoning = calls.first().map(|call| call.reasoning.clone()).unwrap_or_default();
            // Only a server that sent these takes them, and it needs them unchanged.
            if !reasoning.details.is_empty() {
                fields.insert("reasoning_details".to_owned(), reasoning.details.into());
            }
            if self.returns_reasoning {
                fields.insert("reasoning_content".to_owned(), reasoning.text.into());
            }
        }
        message
    }

    /// Gives up whatever the server objects to, and says what. `None` if no change would help.
    /// Tools are given up for one chat only, since the next may name another model.
    pub fn adapt(&mut self, rejection: &Rejection, chat: &mut Chat) -> Option<&'static str> {
        let is_about_form = matches!(rejection.status, 400 | 422);
        let has_tools = !chat.tools.is_empty();
        if is_about_form
            && has_tools
            && !self.no_reasoning_with_tools
            && rejection.mentions(&["reasoning_effort"])
        {
            self.no_reasoning_with_tools = true;
            Some("this model takes tools only without reasoning; turning that off")
        } else if is_about_form
            && !self.returns_reasoning
            && rejection.mentions(&["reasoning_content"])
        {
            self.returns_reasoning = true;
            Some("this model needs its own reasoning back; sending it")
        } else if has_tools && rejection.mentions(NO_TOOLS_WORDS) {
            chat.tools.clear();
            Some("this model cannot call tools; asking without them")
        } else if is_about_form
            && !self.no_stream_options
            && rejection.mentions(&["stream_options"])
        {
            self.no_stream_options = true;
            Some("the server refuses stream_options; leaving them out")
        } else if is_about_form
            && !self.no_stream
            && rejection.mentions(&[" stream", "'stream", "\"stream", "streaming"])
        {
            self.no_stream = true;
            Some("the server refuses to stream; asking for whole replies")
        } else {
            None
        }
    }
}
