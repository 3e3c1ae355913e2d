//! What a conversation is made of.

use serde_json::{Value, json};

use crate::Usage;

/// A conversation so far, and the tools that the model may call.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Chat {
    pub turns: Vec<Turn>,
    pub tools: Vec<Function>,
    /// In place of the client's own.
    pub model: Option<String>,
}

/// One message of a chat.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Turn {
    System(String),
    User(String),
    Assistant { text: String, calls: Vec<ToolCall> },
    Tool { call: ToolCall, result: String },
}

/// A tool, as a model is told of it.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

/// A model's wish to use a tool.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// JSON text as the model wrote it, so perhaps not valid.
    pub arguments: String,
    /// Gemini refuses a history from which this has been dropped.
    pub(crate) extra_content: Option<Value>,
    /// What the model thought before it made the calls of this turn. The first of them holds it.
    pub(crate) reasoning: Reasoning,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Reasoning {
    pub text: String,
    /// OpenRouter's form, which may be signed or encrypted.
    pub details: Vec<Value>,
}

/// What the model said, and which tools it wants.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ChatReply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub usage: Option<Usage>,
    /// Whether the token limit ended it.
    pub cut_short: bool,
}

impl Turn {
    /// The message as the API spells it.
    pub fn to_json(&self) -> Value {
        match self {
            Self::System(text) => json!({"role": "system", "content": text}),
            Self::User(text) => json!({"role": "user", "content": text}),
            Self::Assistant { text, calls } if calls.is_empty() => {
                json!({"role": "assistant", "content": text})
            }
            Self::Assistant { text, calls } => {
                let calls: Vec<Value> = calls.iter().map(ToolCall::to_json).collect();
                json!({"role": "assistant", "content": text, "tool_calls": calls})
            }
            Self::Tool { call, result } => {
                json!({"role": "tool", "tool_call_id": call.id, "name": call.name, "content": result})
            }
        }
    }
}

impl Function {
    pub fn to_json(&self) -> Value {
        json!({"name": self.name, "description": self.description, "parameters": self.parameters})
    }
}

impl ToolCall {
    /// Reads a whole call as the API spells it.
    pub fn from_json(call: &Value) -> Self {
        let mut whole = Self::default();
        whole.extend(call);
        whole
    }

    /// Adds a piece from a stream.
    pub(crate) fn extend(&mut self, piece: &Value) {
        for (field, place) in [(&mut self.id, "/id"), (&mut self.name, "/function/name")] {
            if field.is_empty() {
                field.extend(piece.pointer(place).and_then(Value::as_str));
            }
        }
        match piece.pointer("/function/arguments") {
            Some(Value::String(text)) => self.arguments += text,
            Some(object @ Value::Object(_)) => self.arguments = object.to_string(),
            _ => {}
        }
        self.extra_content = piece.get("extra_content").cloned().or(self.extra_content.take());
    }

    /// The arguments. Models write nothing at all for a tool that takes none.
    pub fn input(&self) -> serde_json::Result<Value> {
        serde_json::from_str(if self.arguments.trim().is_empty() { "{}" } else { &self.arguments })
    }

    fn to_json(&self) -> Value {
        // Servers parse the history's arguments, so one broken call would fail every later request.
        let arguments = self.input().unwrap_or_else(|_| json!({})).to_string();
        let function = json!({"name": self.name, "arguments": arguments});
        let mut call = json!({"id": self.id, "type": "function", "function": function});
        if let (Some(call), Some(extra)) = (call.as_object_mut(), &self.extra_content) {
            call.insert("extra_content".into(), extra.clone());
        }
        call
    }
}
