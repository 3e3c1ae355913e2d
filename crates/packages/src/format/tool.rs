//! A tool's JSON file.

use serde_json::Value;

use super::report::{Object, Report, advice_on_unknown};
use super::{text, unsafe_handlers};
use crate::{Provenance, Tool, handler};

const KEYS: [&str; 11] = [
    "name",
    "description",
    "parameters",
    "handler",
    "disabled",
    "schemaVersion",
    "createdAt",
    "updatedAt",
    "fingerprint",
    "source",
    "scope",
];
/// The longest tool name that model providers take.
const USUAL_NAME_LIMIT: usize = 64;

pub fn read(report: &mut Report, provenance: &Provenance) -> Option<Tool> {
    let mut object = report.object()?;
    let name = report.trimmed(&mut object, "name", usize::MAX);
    if let Some(name) = &name
        && !(text::starts_with_letter(name) && text::is_lowercase_word(name, "_"))
    {
        let fix = "use a lowercase letter, then a-z, 0-9 and _, like find_todos";
        report.bad("name", "is not a tool's name", fix);
    }
    let description = report.trimmed(&mut object, "description", 300);
    let parameters = parameters(report, &mut object);
    let handler = report.trimmed(&mut object, "handler", 2000);
    for (danger, found) in handler.iter().flat_map(|handler| unsafe_handlers::find(handler)) {
        let fault = format!("is unsafe: {found:?} reads as {danger}");
        report.bad("handler", &fault, "remove or reword that part");
    }
    check_optional(report, &object);
    let tool = Tool {
        name: name?,
        description: description.unwrap_or_default(),
        parameters: parameters.unwrap_or_default(),
        handler: handler.unwrap_or_default(),
        disabled: object.get("disabled") == Some(&Value::Bool(true)),
        provenance: provenance.clone(),
    };
    if report.wants_warnings() {
        advise(report, &tool, &object);
    }
    Some(tool)
}

fn parameters(report: &mut Report, object: &mut Object) -> Option<Object> {
    match report.required(object, "parameters")? {
        Value::Object(schema) if schema.get("type").is_some_and(|kind| kind == "object") => {
            Some(schema)
        }
        _ => {
            let fix = r#"write it like {"type": "object", "properties": {}}"#;
            report.bad("parameters", "is not the schema of an object", fix);
            None
        }
    }
}

fn check_optional(report: &mut Report, object: &Object) {
    for (key, value) in object {
        let length = value.as_str().map(text::length);
        let expected = match key.as_str() {
            "schemaVersion" if !value.is_null() && value.as_f64() != Some(1.0) => "the number 1",
            "disabled" if !value.is_boolean() => "true or false",
            "createdAt" if length == Some(0) => "a date",
            "updatedAt" if length.unwrap_or(0) == 0 => "a date in a string",
            "fingerprint" if length.is_some_and(|length| length < 16) => "16 or more characters",
            _ => continue,
        };
        report.bad(key, &format!("is not {expected}"), "correct it, or leave the key out");
    }
}

fn advise(report: &mut Report, tool: &Tool, rest: &Object) {
    for key in rest.keys().filter(|key| !KEYS.contains(&key.as_str()) && *key != "$schema") {
        report.warn(
            report.line_of(&[key]),
            format!("`{key}` is ignored"),
            advice_on_unknown(key, &KEYS),
        );
    }
    if tool.name.len() > USUAL_NAME_LIMIT {
        let fix = format!("keep it to {USUAL_NAME_LIMIT} characters");
        report.warn(report.line_of(&["name"]), "`name` is longer than most models accept", fix);
    }
    for (key, message, fix) in handler::doubts(tool) {
        report.warn(report.line_of(&[key]), message, fix);
    }
}
