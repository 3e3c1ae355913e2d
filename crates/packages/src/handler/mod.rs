//! Turns a tool's handler and a call's arguments into a command in which every value is data.

mod arguments;
mod programs;
mod quotes;
mod scan;
mod template;

use serde_json::Value;
use template::{Limit, Template};

use crate::Tool;

/// The language of the shell that will run a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// sh, bash or zsh.
    Posix,
    /// Any other, for which only values that need no quoting are accepted.
    Other,
}

/// Why a call's arguments cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ArgumentError(String);

impl Tool {
    /// Checks the arguments against the schema, and spells the command. Nothing runs.
    pub fn command(&self, arguments: &Value, dialect: Dialect) -> Result<String, ArgumentError> {
        arguments::check(&self.parameters, arguments).map_err(ArgumentError)?;
        let value_of =
            |name: &str| arguments.get(name).filter(|value| !value.is_null()).map(to_text);
        Template::read(&self.handler, dialect).render(value_of).map_err(ArgumentError)
    }
}

/// As JavaScript would write it, but for an object, which becomes JSON.
fn to_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => items.iter().map(to_text).collect::<Vec<_>>().join(","),
        _ => value.to_string(),
    }
}

/// What is valid in a tool but will surprise its author: the key, a message and the fix.
pub fn doubts(tool: &Tool) -> Vec<(&'static str, String, &'static str)> {
    let mut doubts = Vec::new();
    let mut doubt = |key, message, fix| {
        let doubt = (key, message, fix);
        if !doubts.contains(&doubt) {
            doubts.push(doubt);
        }
    };
    let required = tool.parameters.get("required").and_then(Value::as_array);
    for hole in Template::read(&tool.handler, Dialect::Posix).holes {
        let (name, shown) = (hole.name, format!("{{{{{}}}}}", hole.name));
        if tool.parameters.get("properties").and_then(|known| known.get(name)).is_none() {
            doubt(
                "handler",
                format!("{shown} is not a parameter"),
                "add it to `parameters.properties`",
            );
        } else if !required.is_some_and(|required| required.iter().any(|one| one == name)) {
            doubt(
                "handler",
                format!("a call without {shown} fails"),
                "add it to `parameters.required`",
            );
        }
        if hole.limit == Limit::Plain {
            let message =
                format!("{shown} cannot be quoted where it stands, so it takes only plain words");
            doubt("handler", message, "assign it to a variable first");
        } else if hole.is_code {
            let message = format!("{shown} may be read as code by the program that gets it");
            doubt("handler", message, "pass it as an argument of its own to a fixed script");
        }
    }
    let mut braced = tool.handler.split("{{").skip(1).filter_map(|rest| rest.split_once("}}"));
    if let Some((name, _)) =
        braced.find(|(name, _)| *name != name.trim() && template::is_name(name.trim()))
    {
        doubt("handler", format!("{{{{{name}}}}} is not a placeholder"), "remove the spaces");
    }
    for keyword in arguments::unchecked_keywords(&tool.parameters) {
        doubt("parameters", format!("`{keyword}` has no effect on a call"), "do not rely on it");
    }
    doubts
}
