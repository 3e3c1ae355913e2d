//! The tools that a host offers its model, and a call that each of them will accept.

use gatewright_rules::agents::AgentExample;
use serde_json::{Map, Value, json};

use super::dialects::ToolCall;

pub struct Tool {
    name: String,
    /// Codex keeps the tools of each server in one.
    namespace: Option<String>,
    schema: Value,
}

/// Those in a request to the model, in any dialect.
pub fn tools(request: &Value) -> Vec<Tool> {
    let mut found = Vec::new();
    for entry in list(request, "tools") {
        let namespace = entry.get("tools").and(entry.get("name")).and_then(Value::as_str);
        let grouped = list(entry, "functionDeclarations").iter().chain(list(entry, "tools"));
        let alone = namespace.is_none().then(|| entry.get("function").unwrap_or(entry));
        for tool in grouped.chain(alone) {
            let Some(name) = tool.get("name").and_then(Value::as_str) else { continue };
            let places = ["input_schema", "parameters", "parametersJsonSchema"];
            found.push(Tool {
                name: name.to_owned(),
                namespace: namespace.map(str::to_owned),
                schema: places.iter().find_map(|it| tool.get(it)).cloned().unwrap_or_default(),
            });
        }
    }
    found
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

impl Tool {
    /// Some hosts do not list the tools of MCP servers, and still take a call to one.
    pub fn unlisted(ToolCall { name, namespace, .. }: ToolCall) -> Self {
        Self { name, namespace, schema: Value::Null }
    }

    pub fn name(&self) -> String {
        match &self.namespace {
            Some(server) if server.starts_with("mcp_") => format!("{server}__{}", self.name),
            _ => self.name.clone(),
        }
    }

    /// A call with the example's input. A host checks the input before it asks a hook, so whatever
    /// else the tool requires is made up. Any text is `address`, since some tools want one.
    pub fn call(&self, example: &AgentExample, address: &str) -> ToolCall {
        let field = |name: &str| self.schema.get("properties")?.get(name);
        let kind = |name: &str| field(name)?.get("type")?.as_str();
        let made_up =
            |name: &str| match (field(name).and_then(|it| it.pointer("/enum/0")), kind(name)) {
                (Some(first), _) => first.clone(),
                (_, Some("array")) => json!([]),
                (_, Some("object")) => json!({}),
                (_, Some("boolean")) => json!(false),
                (_, Some("integer" | "number")) => json!(1),
                _ => json!(address),
            };
        let required = list(&self.schema, "required").iter().filter_map(Value::as_str);
        let mut input: Map<_, _> = required.map(|name| (name.to_owned(), made_up(name))).collect();
        for (name, text) in &example.input {
            let is_text = kind(name).is_none_or(|kind| kind == "string");
            let typed = serde_json::from_str(text).ok().filter(|_| !is_text);
            input.insert(name.clone(), typed.unwrap_or_else(|| json!(text)));
        }
        ToolCall { namespace: self.namespace.clone(), ..ToolCall::new(&self.name, input.into()) }
    }
}
