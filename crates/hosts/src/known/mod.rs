//! One file for each host, and what several of them share.

pub mod antigravity;
pub mod autohand;
pub mod claude;
pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod gemini;
pub mod opencode;
pub mod qwen;

use std::path::{Path, PathBuf};

use gatewright_exec::files;
use serde_json::Value;

/// Longer than our own deadline, because a host that gives up on a hook runs the command.
const TIMEOUT_SECONDS: u32 = 30;
/// What the scripted model writes to a file.
const CONTENT: &str = "probe";
const PROMPT: &str = "Go.";

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn in_home(folder: &str) -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(folder))
}

/// The value at a JSON pointer in the first of these files that has one, and that file.
fn setting<'a>(files: &'a [PathBuf], pointer: &str) -> Option<(Value, &'a Path)> {
    files.iter().find_map(|file| {
        let settings = crate::setup::parse(&files::read_text(file).ok()?).ok()?;
        Some((Value::Object(settings).pointer(pointer)?.clone(), file.as_path()))
    })
}

/// Words for a switch, if the first of these files that sets it gives it this value.
fn switch(files: &[PathBuf], pointer: &str, value: bool) -> Option<String> {
    let (_, file) = setting(files, pointer).filter(|(set, _)| *set == value)?;
    let name = pointer.trim_start_matches('/').replace('/', ".");
    Some(format!("`{name}` is {value} in {}", file.display()))
}

/// Gives the fields of an object other names, unless those are taken.
fn rename(object: &mut Value, names: &[(&str, &str)]) {
    let Some(fields) = object.as_object_mut() else { return };
    for (old, new) in names {
        if !fields.contains_key(*new)
            && let Some(value) = fields.shift_remove(*old)
        {
            fields.insert((*new).to_owned(), value);
        }
    }
}

fn set(object: &mut Value, field: &str, value: impl Into<Value>) {
    if let Some(fields) = object.as_object_mut() {
        fields.insert(field.to_owned(), value.into());
    }
}

/// Some hosts send an object as the text of its JSON.
fn unquote(object: &mut Value, field: &str) {
    let inner = text(object, field).and_then(|text| serde_json::from_str::<Value>(text).ok());
    if let Some(inner) = inner.filter(Value::is_object) {
        set(object, field, inner);
    }
}

fn text<'a>(object: &'a Value, field: &str) -> Option<&'a str> {
    object.get(field)?.as_str().filter(|text| !text.is_empty())
}

fn looked_up(names: &[(&str, &str)], name: &str) -> Option<String> {
    names.iter().find(|(own, _)| *own == name).map(|(_, common)| (*common).to_owned())
}

/// For a host whose names for MCP tools follow no pattern: the hook hears of every tool.
fn any_tool(_: &str) -> Option<String> {
    Some(".*".to_owned())
}

/// A watched tool's name for a matcher. `is_own` tells the host's own tools from other hosts'.
fn by_name(name: &str, is_own: fn(&str) -> bool) -> Option<String> {
    // Hosts differ on what they make of any other character in a server's name.
    let is_regular =
        name.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || "_*".contains(it));
    let name = match name.strip_prefix("mcp_") {
        None if name.starts_with('*') || is_own(name) => name,
        None => return None,
        Some(rest) if is_regular && rest.starts_with(['_', '*']) => name,
        Some(_) => "mcp_*",
    };
    Some(name.replace('*', ".*"))
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
}
