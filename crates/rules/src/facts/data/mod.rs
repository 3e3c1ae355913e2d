//! Reads a project's data files by their endings.

mod census;
mod table;

use serde_json::Value as Json;

use super::dotenv;
use crate::value::Value;
use crate::world::World;
use crate::yaml::{self, MAX_VALUES};

/// TOML and .env files are settings, and their readers take many times a file's size.
const MAX_SETTINGS_BYTES: usize = 4 << 20;

enum Format {
    Json,
    Yaml,
    Toml,
    Table(u8),
    Dotenv,
}

fn format_of(path: &str) -> Result<Format, String> {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    match name.rsplit('.').next() {
        Some("json" | "sarif") => Ok(Format::Json),
        Some("yaml" | "yml") => Ok(Format::Yaml),
        Some("toml") => Ok(Format::Toml),
        Some("csv") => Ok(Format::Table(b',')),
        Some("tsv") => Ok(Format::Table(b'\t')),
        _ if name.ends_with(".env") || name.starts_with(".env.") => Ok(Format::Dotenv),
        _ => Err(format!(
            "{path} is not a .json, .yaml, .toml, .csv, .tsv or .env file; read it with text()"
        )),
    }
}

/// Whether `data()` can read a file of this name.
pub fn check_data_path(path: &str) -> Result<(), String> {
    format_of(path).map(drop)
}

pub(crate) fn parse(path: &str, text: &str, world: &dyn World) -> Result<Value, String> {
    match format_of(path)? {
        Format::Json => json(path, text).map(Value::from),
        Format::Yaml => yaml(path, text).map(Value::from),
        Format::Toml => toml(path, text).map(Value::from),
        Format::Table(separator) => {
            table::rows(text, separator).map_err(|error| format!("{path} {error}"))
        }
        Format::Dotenv => Ok(Value::text_map(
            dotenv::expanded(settings(path, text)?, &|name| world.variable(name))?
                .into_iter()
                .map(|entry| (entry.name, entry.value)),
        )),
    }
}

fn settings<'a>(path: &str, text: &'a str) -> Result<&'a str, String> {
    if text.len() > MAX_SETTINGS_BYTES {
        let limit = MAX_SETTINGS_BYTES >> 20;
        return Err(format!(
            "{path} is over the limit of {limit} MiB for its format; use JSON or CSV"
        ));
    }
    Ok(text)
}

pub(super) fn json(path: &str, text: &str) -> Result<Json, String> {
    census::check(text).map_err(|error| match error.is_data() {
        true => format!("{path} {error}"),
        false => format!("{path} is not valid JSON: {error}"),
    })?;
    serde_json::from_str(text).map_err(|error| format!("{path} is not valid JSON: {error}"))
}

// Errors give the place without quoting the file, which may hold secrets.
pub(super) fn yaml(path: &str, text: &str) -> Result<Json, String> {
    yaml::value(text).map_err(|error| match error.without_snippet() {
        yaml::ReadError::Budget { .. } => format!(
            "{path} is over the limit of {MAX_VALUES} keys and values, or of 64 levels; give the rule a summary of it"
        ),
        error => format!("{path} is not valid YAML: {error}"),
    })
}

pub(super) fn toml(path: &str, text: &str) -> Result<Json, String> {
    let table: toml::Table = settings(path, text)?.parse().map_err(|error: toml::de::Error| {
        let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
        format!(
            "{path} is not valid TOML: {} at line {}",
            error.message(),
            before.matches('\n').count() + 1
        )
    })?;
    Ok(from_toml(toml::Value::Table(table)))
}

fn from_toml(value: toml::Value) -> Json {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(value) => value.into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(fields) => {
            fields.into_iter().map(|(key, value)| (key, from_toml(value))).collect()
        }
    }
}
