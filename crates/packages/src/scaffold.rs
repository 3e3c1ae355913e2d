//! Starts a package with one tool, one agent and one skill.

use std::path::Path;

use gatewright_exec::files::{self, FileError};
use serde_json::json;

use crate::Error;
use crate::format::{MANIFEST, is_id};

/// Leaves room for a suffix within the 64 characters of a skill's or a tool's name.
const MAX_STEM_LENGTH: usize = 50;

/// Writes a valid package into a new or empty folder, and returns its id. Without one, the id
/// comes from the folder's name.
pub fn scaffold(folder: &Path, id: Option<&str>) -> Result<String, Error> {
    let folder = &std::path::absolute(folder).map_err(FileError::of("create", folder))?;
    let id = id.map_or_else(|| id_from_name(folder), str::to_owned);
    if !is_id(&id) {
        let reason = format!("{id:?} is not a package id; give one like acme.notes with --id");
        return Err(Error::unusable(folder, reason));
    }
    if !files::is_vacant(folder) {
        return Err(Error::unusable(folder, "it already exists; name a new or empty folder"));
    }
    for (path, content) in starter_files(&id) {
        files::write_atomic(&folder.join(path), content + "\n")?;
    }
    Ok(id)
}

fn id_from_name(folder: &Path) -> String {
    let name = folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .replace([' ', '_'], "-");
    if is_id(&name) { name } else { format!("local.{name}") }
}

/// The manifest comes last, so that an interrupted start is not taken for a package.
fn starter_files(id: &str) -> [(String, String); 4] {
    let stem: String = id.replace('.', "-").chars().take(MAX_STEM_LENGTH).collect();
    let tool = format!("{}_greet", stem.replace('-', "_"));
    let tool_file = "tools/greet.json".to_owned();
    let agent_file = format!("agents/{stem}-greeter.md");
    let skill_file = format!("skills/{stem}-greeting/SKILL.md");
    let definition = json!({
        "name": tool,
        "description": "Greet someone by name.",
        "parameters": {
            "type": "object",
            "properties": {"name": {"type": "string", "description": "Who to greet."}},
            "required": ["name"],
        },
        "handler": r"printf 'Hello, %s!\n' {{name}}",
    });
    let agent = format!(
        "---\ndescription: Greets people.\ntools: {tool}\n---\nGreet each person that the user names, with {tool}."
    );
    let skill = format!(
        "---\nname: {stem}-greeting\ndescription: How to word a greeting.\n---\nUse the person's name, and keep it to one line."
    );
    let manifest = json!({
        "schemaVersion": 1,
        "extensionApi": 1,
        "id": id,
        "name": id,
        "version": "0.1.0",
        "description": "Say what this package is for.",
        "contributes": {"tools": [tool_file], "agents": [agent_file], "skills": [skill_file]},
    });
    [
        (tool_file, format!("{definition:#}")),
        (agent_file, agent),
        (skill_file, skill),
        (MANIFEST.to_owned(), format!("{manifest:#}")),
    ]
}
