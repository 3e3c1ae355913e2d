//! Reads the CLI's own YAML files as the CLI does: as plain data first, and then for their shape.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::Path;

use gatewright_exec::files;
use gatewright_rules::yaml;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The file byte for byte. The CLI reads nothing but UTF-8.
pub fn read_exactly(path: &Path) -> Result<Option<String>, String> {
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Ok(file) if !file.is_file() || file.len() > files::MAX_TEXT_BYTES => {
            Err(format!("it is not a regular file of at most {} MiB", files::MAX_TEXT_BYTES >> 20))
        }
        _ => fs::read_to_string(path).map(Some).map_err(|error| error.to_string()),
    }
}

pub fn data(text: &str) -> Result<Value, String> {
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Err(format!("line {} is a merge marker", index + 1));
    }
    yaml::value(text.trim_start_matches('\u{feff}'))
        .map_err(|error| error.without_snippet().to_string())
}

/// An empty document stands for the default. An error names the key that has the wrong shape.
pub fn parse<T: DeserializeOwned + Default>(text: &str) -> Result<T, String> {
    match data(text)? {
        Value::Null => Ok(T::default()),
        data => serde_path_to_error::deserialize(as_text(data)).map_err(|error| error.to_string()),
    }
}

/// Every setting in these files is text, and a key with nothing under it is absent.
fn as_text(data: Value) -> Value {
    match data {
        Value::Bool(_) | Value::Number(_) => data.to_string().into(),
        Value::Array(items) => items.into_iter().map(as_text).collect(),
        Value::Object(entries) => {
            let given = entries.into_iter().filter(|(_, value)| !value.is_null());
            given.map(|(key, value)| (key, as_text(value))).collect()
        }
        Value::Null | Value::String(_) => data,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extension::Manifest;

    #[test]
    fn numbers_are_text_empty_keys_are_absent_and_a_wrong_shape_is_named() {
        let text = "name: 7\ncommands:\n  override:\n  add:\n    nap: {run: [sleep, 5]}\n";
        let manifest: Manifest = parse(text).unwrap();
        let (name, entry) = manifest.claims().next().unwrap();
        assert_eq!((name, entry.run.join(" ")), ("nap", "sleep 5".to_owned()));

        let error = parse::<Manifest>("commands: {add: {nap: {run: sleep}}}").unwrap_err();
        assert!(error.starts_with("commands.add.nap.run: "), "{error}");
    }
}
