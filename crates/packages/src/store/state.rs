//! `.state/<id>.json`, in Autohand's form. Only `disabled` is believed: a link is plain to see,
//! and a file in a repository must not be able to grant trust.

use std::path::{Path, PathBuf};

use gatewright_exec::files::{self, FileError};
use serde::{Deserialize, Serialize};

use super::private_file;
use crate::{Code, Problem};

pub const FOLDER: &str = ".state";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct State {
    disabled: bool,
    linked: bool,
    #[serde(rename = "trusted", skip_serializing)]
    _trusted: bool,
}

fn path(root: &Path, id: &str) -> PathBuf {
    root.join(FOLDER).join(format!("{id}.json"))
}

pub fn is_disabled(root: &Path, id: &str) -> Result<bool, Problem> {
    let file = path(root, id);
    let problem = |cause: String| {
        let fix = "enable or disable the package, which writes the file anew";
        Problem::new(Code::InvalidState, &file, format!("the state is not valid: {cause}"), fix)
    };
    match files::read_optional(&file).map_err(|error| problem(error.cause.to_string()))? {
        None => Ok(false),
        Some(text) if !text.trim_start().starts_with('{') => Err(problem("not an object".into())),
        Some(text) => serde_json::from_str(&text)
            .map(|state: State| state.disabled)
            .map_err(|error| problem(error.to_string())),
    }
}

/// An enabled copy has no file, so enabling one needs no room on the disk.
pub fn write(root: &Path, id: &str, disabled: bool, linked: bool) -> Result<(), FileError> {
    if !disabled && !linked {
        return clear(root, id);
    }
    private_file::write(&path(root, id), &State { disabled, linked, ..State::default() })
}

pub fn clear(root: &Path, id: &str) -> Result<(), FileError> {
    private_file::remove(&path(root, id))
}
