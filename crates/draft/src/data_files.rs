//! Writes the data files of examples and starters in the format that their names call for.

use gatewright_rules::yaml;
use serde_json::Value as Json;

fn ending(path: &str) -> String {
    path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase()
}

/// `to_edit` lays JSON out for people; examples keep it on one line.
pub fn write(path: &str, fields: &Json, to_edit: bool) -> String {
    match ending(path).as_str() {
        "yaml" | "yml" => yaml::write(fields).unwrap_or_default(),
        "toml" => toml::to_string(fields).unwrap_or_default(),
        _ if to_edit => format!("{fields:#}\n"),
        // The line end makes YAML show it as a block, without escapes.
        _ => format!(
            "{}\n",
            format!("{fields:#}").lines().map(str::trim).collect::<Vec<_>>().join(" ")
        ),
    }
}

/// The file with any fields that it lacks. It is returned untouched if it lacks none, or is unreadable.
pub fn completed(path: &str, text: &str, wanted: &Json) -> String {
    let read: Option<Json> =
        if ending(path) == "toml" { toml::from_str(text).ok() } else { yaml::read(text).ok() };
    let Some(before) = read else { return text.to_owned() };
    let mut after = before.clone();
    add_missing(&mut after, wanted);
    if after == before { text.to_owned() } else { write(path, &after, true) }
}

/// Adds, at any depth, the fields of `more` that `fields` lacks.
pub fn add_missing(fields: &mut Json, more: &Json) {
    match (fields, more) {
        (Json::Object(fields), Json::Object(more)) => {
            for (key, value) in more {
                add_missing(fields.entry(key).or_insert_with(|| value.clone()), value);
            }
        }
        (Json::Array(items), Json::Array(more)) => {
            let new: Vec<Json> =
                more.iter().filter(|item| !items.contains(item)).cloned().collect();
            items.extend(new);
        }
        _ => {}
    }
}
