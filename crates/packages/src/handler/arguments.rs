//! Checks arguments against a tool's schema. The format accepts any schema, however malformed,
//! so a keyword that makes no sense is passed over where a general validator would refuse the tool.

use regex::Regex;
use serde_json::{Map, Value};

type Schema = Map<String, Value>;

const UNCHECKED: [&str; 9] =
    ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "format", "multipleOf", "default"];

/// Every fault, in one message.
pub fn check(schema: &Schema, arguments: &Value) -> Result<(), String> {
    let mut faults = Vec::new();
    visit(schema, arguments, "", &mut faults);
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}

fn visit(schema: &Schema, value: &Value, path: &str, faults: &mut Vec<String>) {
    let shown = if path.is_empty() { "the input" } else { path };
    let unmet = schema.iter().filter_map(|(keyword, rule)| unmet(keyword, rule, value));
    faults.extend(unmet.map(|demand| format!("{shown} must {demand}")));

    if let (Value::Array(items), Some(Value::Object(each))) = (value, schema.get("items")) {
        for (position, item) in items.iter().enumerate() {
            visit(each, item, &format!("{path}[{position}]"), faults);
        }
    }
    let Value::Object(fields) = value else { return };
    let below =
        |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    for name in required.filter_map(Value::as_str) {
        if fields.get(name).is_none_or(|field| field.is_null() || field == "") {
            faults.push(format!("{} is required", below(name)));
        }
    }
    for (name, field) in fields.iter().filter(|(_, field)| !field.is_null()) {
        if let Some(Value::Object(own)) = schema.get("properties").and_then(|all| all.get(name)) {
            visit(own, field, &below(name), faults);
        }
    }
}

/// What the keyword demands, if the value falls short of it.
fn unmet(keyword: &str, rule: &Value, value: &Value) -> Option<String> {
    let equals =
        |other: &Value| value == other || (value.is_number() && value.as_f64() == other.as_f64());
    let length = || Some(value.as_str()?.chars().count() as u64);
    let items = || Some(value.as_array()?.len() as u64);
    let (is_met, demand) = match keyword {
        "type" => (has_type(value, rule), "be of type"),
        "enum" => (rule.as_array()?.iter().any(equals), "be one of"),
        "const" => (equals(rule), "be"),
        "minimum" => (value.as_f64()? >= rule.as_f64()?, "be at least"),
        "maximum" => (value.as_f64()? <= rule.as_f64()?, "be at most"),
        "exclusiveMinimum" => (value.as_f64()? > rule.as_f64()?, "be above"),
        "exclusiveMaximum" => (value.as_f64()? < rule.as_f64()?, "be below"),
        "minLength" => (length()? >= rule.as_u64()?, "have a length of at least"),
        "maxLength" => (length()? <= rule.as_u64()?, "have a length of at most"),
        "minItems" => (items()? >= rule.as_u64()?, "have a length of at least"),
        "maxItems" => (items()? <= rule.as_u64()?, "have a length of at most"),
        "pattern" => (Regex::new(rule.as_str()?).ok()?.is_match(value.as_str()?), "match"),
        _ => return None,
    };
    (!is_met).then(|| format!("{demand} {rule}"))
}

fn has_type(value: &Value, kind: &Value) -> bool {
    if let Value::Array(kinds) = kind {
        return kinds.iter().any(|kind| has_type(value, kind));
    }
    match kind.as_str().unwrap_or_default() {
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        "null" => value.is_null(),
        _ => true,
    }
}

/// The keywords that an author may count on and that [`check`] passes over.
pub fn unchecked_keywords(schema: &Schema) -> Vec<&'static str> {
    let mut found: Vec<_> =
        UNCHECKED.into_iter().filter(|keyword| schema.contains_key(*keyword)).collect();
    if schema
        .get("pattern")
        .and_then(Value::as_str)
        .is_some_and(|pattern| Regex::new(pattern).is_err())
    {
        found.push("pattern");
    }
    let properties =
        schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::values);
    let below = properties.chain(schema.get("items")).filter_map(Value::as_object);
    found.extend(below.flat_map(unchecked_keywords));
    found
}
