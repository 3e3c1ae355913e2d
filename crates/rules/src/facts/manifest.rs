//! The settings of an agents-cli project.

use serde_json::{Value as Json, json};

use super::data;
use crate::world::World;

pub const FILE: &str = "agents-cli-manifest.yaml";

/// Where projects kept their settings before the manifest existed.
pub const LEGACY_FILE: &str = "pyproject.toml";

/// The manifest, or an empty map where there is none.
pub fn load(world: &dyn World) -> Result<Json, String> {
    let settings = match world.read(FILE)? {
        Some(text) => Some(data::yaml(FILE, &text)?),
        None => world.read(LEGACY_FILE)?.map(|text| legacy(&text)).transpose()?.flatten(),
    };
    match settings {
        None | Some(Json::Null) => Ok(json!({})),
        Some(map @ Json::Object(_)) => Ok(map),
        Some(_) => Err(format!("{FILE} must be a map of settings")),
    }
}

/// The `[tool.agents-cli]` table of a `pyproject.toml`, if it has one.
pub fn legacy(pyproject: &str) -> Result<Option<Json>, String> {
    let document = data::toml(LEGACY_FILE, pyproject)?;
    let mut settings = document.pointer("/tool/agents-cli").cloned();
    if let (Some(Json::Object(settings)), Some(name)) =
        (&mut settings, document.pointer("/project/name"))
    {
        settings.insert("name".to_owned(), name.clone());
    }
    Ok(settings)
}
