//! The form of chat request that a server accepts, learnt from what it rejects.

use serde_json::{Map, Value, json};

use super::{Chat, Turn};
use crate::rejection::Rejection;

const NO_TOOLS_WORDS: &[&str] =
    &["does not support tools", "tools param requires", "enable-auto-tool-choice"];

/// Each field only ever changes one way, so adapting comes to an end.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChatDialect {
    no_stream_options: bool,
    no_stream: bool,
}

impl ChatDialect {
    pub fn request(self, model: &str, chat: &Chat) -> Value {
        let tools =
            chat.tools.iter().map(|tool| json!({"type": "function", "function": tool.to_json()}));
        let counts_usage = !self.no_stream && !self.no_stream_options;
        let fields = [
            ("model", Some(model.into())),
            ("messages", Some(chat.turns.iter().map(Turn::to_json).collect())),
            ("stream", Some((!self.no_stream).into())),
            ("stream_options", counts_usage.then(|| json!({"include_usage": true}))),
            ("tools", (!chat.tools.is_empty()).then(|| tools.collect())),
        ];
        let set = fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        set.collect::<Map<_, _>>().into()
    }

    /// Gives up whatever the server objects to, and says what. `None` if no change would help.
    /// Tools are given up for one chat only, since the next may name another model.
    pub fn adapt(&mut self, rejection: &Rejection, chat: &mut Chat) -> Option<&'static str> {
        let is_about_form = matches!(rejection.status, 400 | 422);
        if !chat.tools.is_empty() && rejection.mentions(NO_TOOLS_WORDS) {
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
