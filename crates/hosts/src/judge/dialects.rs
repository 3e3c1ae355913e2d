//! How each host's model asks for a tool, as the events of one streamed reply.

use serde_json::{Value, json};

/// An API in which a host talks to its model.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Anthropic,
    Gemini,
    /// OpenAI's newer one.
    Responses,
    /// OpenAI's chat completions.
    Chat,
}

pub struct ToolCall {
    pub name: String,
    pub namespace: Option<String>,
    pub input: Value,
}

impl ToolCall {
    pub fn new(name: &str, input: Value) -> Self {
        Self { name: name.to_owned(), namespace: None, input }
    }
}

/// A reply that calls the tool, or that ends the turn if there is none.
pub fn stream(dialect: Dialect, call: Option<&ToolCall>, number: usize) -> String {
    let mut stream = String::new();
    for event in events(dialect, call, number) {
        if let Some(name) = event.get("type").and_then(Value::as_str) {
            stream += &format!("event: {name}\n");
        }
        stream += &format!("data: {event}\n\n");
    }
    if dialect == Dialect::Chat {
        stream += "data: [DONE]\n\n";
    }
    stream
}

fn events(dialect: Dialect, call: Option<&ToolCall>, number: usize) -> Vec<Value> {
    let id = format!("call_{number}");
    match dialect {
        Dialect::Anthropic => anthropic(call, &id),
        Dialect::Responses => responses(call, &id),
        Dialect::Gemini => {
            let part = call.map_or(
                json!({"text": "Done."}),
                |ToolCall { name, input, .. }| json!({"functionCall": {"name": name, "args": input}}),
            );
            vec![
                json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}),
            ]
        }
        Dialect::Chat => {
            let (delta, reason) = call.map_or((json!({"content": "Done."}), "stop"), |ToolCall { name, input, .. }| {
                let function = json!({"name": name, "arguments": input.to_string()});
                (json!({"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}), "tool_calls")
            });
            let chunk = |delta, reason| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]});
            vec![chunk(json!({"role": "assistant"}), None), chunk(delta, Some(reason))]
        }
    }
}

fn anthropic(call: Option<&ToolCall>, id: &str) -> Vec<Value> {
    let (block, delta, stop) = match call {
        Some(ToolCall { name, input, .. }) => (
            json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": "Done."}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage});
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn responses(call: Option<&ToolCall>, id: &str) -> Vec<Value> {
    let item = match call {
        Some(ToolCall { name, input: Value::String(text), .. }) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": text})
        }
        Some(ToolCall { name, namespace, input }) => {
            json!({"type": "function_call", "call_id": id, "name": name, "namespace": namespace, "arguments": input.to_string()})
        }
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]})
        }
    };
    vec![
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id}}),
    ]
}

fn messages(request: &Value) -> &[Value] {
    let list = ["messages", "contents", "input"].iter().find_map(|key| request.get(key));
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// What the host says came of the last tool call, from its next request to the model.
pub fn last_result(request: &Value) -> String {
    let marks = ["\"tool_result\"", "\"functionResponse\"", "_call_output\"", "\"tool_call_id\""];
    let mut items = messages(request).iter().rev();
    let last = items.find(|item| marks.iter().any(|mark| item.to_string().contains(mark)));
    let places = [
        "/content/0/content",
        "/parts/0/functionResponse/response/error",
        "/parts/0/functionResponse/response/output",
        "/output",
        "/content",
    ];
    let result = last.and_then(|item| places.iter().find_map(|place| item.pointer(place)).or(last));
    result.map(text_of).unwrap_or_default()
}

/// What the host has said since the model last spoke.
pub fn last_message(request: &Value) -> String {
    let is_models = |item: &Value| {
        matches!(item.get("role").and_then(Value::as_str), Some("assistant" | "model"))
    };
    let since = messages(request).rsplit(is_models).next().unwrap_or_default();
    let said = since.iter().map(|item| item.get("content").or(item.get("parts")).unwrap_or(item));
    said.map(text_of).collect::<Vec<_>>().join("\n")
}

fn text_of(content: &Value) -> String {
    match (content, content.get("text")) {
        (Value::String(text), _) => text.clone(),
        (Value::Array(parts), _) => parts.iter().map(text_of).collect::<Vec<_>>().join("\n"),
        (_, Some(text)) => text_of(text),
        (other, None) => other.to_string(),
    }
}
