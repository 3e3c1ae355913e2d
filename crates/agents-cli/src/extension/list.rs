//! The list in which a project, or the user's scope, records its extensions.

use std::path::Path;

use gatewright_exec::files::{self, FileError};
use gatewright_rules::yaml;
use serde::Deserialize;
use serde_json::Value;

use super::reading::{data, parse, read_exactly};
use super::{LIST, is_safe_name};
use crate::error::Error;

#[derive(Deserialize)]
pub struct Record {
    pub name: String,
    /// As typed to `extension add`.
    #[serde(default)]
    pub source: Option<String>,
}

/// The records that the CLI would load, in its order.
pub fn read(scope_root: &Path) -> Result<Vec<Record>, String> {
    #[derive(Default, Deserialize)]
    struct List {
        extensions: Option<Vec<Record>>,
    }
    let Some(text) = read_exactly(&scope_root.join(LIST))? else { return Ok(Vec::new()) };
    // YAML allows a tab between words, and the CLI's parser does not.
    let has_tab = |line: &str| line.split('#').next().is_some_and(|code| code.contains('\t'));
    if let Some(index) = text.lines().position(has_tab) {
        return Err(format!("line {} has a tab, where the CLI takes only spaces", index + 1));
    }
    let mut records = parse::<List>(&text)?.extensions.unwrap_or_default();
    records.retain(|record| is_safe_name(&record.name));
    Ok(records)
}

/// Of two recorded extensions that claim a command, the earlier has it.
pub fn put_first(scope_root: &Path, name: &str) -> Result<(), Error> {
    edit(scope_root, |records| records.sort_by_key(|record| !is_named(record, name)))
}

pub fn set_source(scope_root: &Path, name: &str, source: &str) -> Result<(), Error> {
    edit(scope_root, |records| {
        let own = records.iter_mut().filter(|record| is_named(record, name));
        own.filter_map(|record| record.get_mut("source")).for_each(|old| *old = source.into());
    })
}

pub fn remove(scope_root: &Path, name: &str) -> Result<(), Error> {
    edit(scope_root, |records| records.retain(|record| !is_named(record, name)))
}

fn is_named(record: &Value, name: &str) -> bool {
    record.get("name").is_some_and(|own| own == name)
}

/// Keeps the keys that Gatewright does not know, and deletes a list that is left with nothing.
fn edit(scope_root: &Path, change: impl FnOnce(&mut Vec<Value>)) -> Result<(), Error> {
    let path = scope_root.join(LIST);
    let before: Value = read_exactly(&path)
        .and_then(|text| data(&text.unwrap_or_default()))
        .map_err(|cause| Error::Refused(format!("{}: {cause}", path.display())))?;
    let mut list = before.clone();
    let Some(Value::Array(records)) = list.get_mut("extensions") else { return Ok(()) };
    change(records);
    if records.is_empty() && before.as_object().is_some_and(|keys| keys.len() == 1) {
        std::fs::remove_file(&path).map_err(FileError::of("delete", &path))?;
    } else if list != before {
        files::write_atomic(&path, yaml::write(&list)?)?;
    }
    Ok(())
}
