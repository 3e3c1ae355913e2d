//! What runtime code registers, and the rules that all of it must meet before any of it counts.

mod flag;
mod key;
mod line;
mod policy;
mod reserved;
mod text;

use std::collections::HashSet;

pub use flag::{Flag, parse_flags};
pub use key::Key;
pub use line::{Colour, Line, Segment};
pub use policy::{Action, Policy, PolicyRule, ToolPattern};
use serde::Deserialize;
use serde_json::Value;

/// All that one package registered.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Registrations {
    pub commands: Vec<Command>,
    pub views: Vec<View>,
    pub status_lines: Vec<Line>,
    pub help_lines: Vec<Line>,
    pub keybindings: Vec<Keybinding>,
    pub flags: Vec<Flag>,
    pub hooks: Vec<Subscription>,
    pub providers: Vec<Provider>,
    pub policies: Vec<Policy>,
}

#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct Command {
    /// With its slash.
    #[serde(deserialize_with = "text::command")]
    pub command: String,
    #[serde(deserialize_with = "text::filled")]
    pub description: String,
}

#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct View {
    #[serde(deserialize_with = "text::view_id")]
    pub id: String,
    #[serde(deserialize_with = "text::filled")]
    pub title: String,
}

#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Keybinding {
    pub key: Key,
    pub command: String,
    #[serde(default)]
    pub when: When,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    #[default]
    InputEmpty,
    Always,
}

#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct Subscription {
    #[serde(deserialize_with = "text::event")]
    pub event: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Provider {
    #[serde(deserialize_with = "text::provider_name")]
    pub name: String,
    #[serde(deserialize_with = "text::filled")]
    pub display_name: String,
}

impl Registrations {
    /// Checks what can be checked of one package alone.
    pub(crate) fn read(sent: Value) -> Result<Self, String> {
        let is_empty = |list: &Value| list.as_array().is_some_and(Vec::is_empty);
        if sent.as_object().is_some_and(|lists| lists.values().all(is_empty)) {
            return Err("it registered nothing".to_owned());
        }
        let all: Self =
            serde_path_to_error::deserialize(sent).map_err(|error| error.to_string())?;
        let keys = all.keybindings.iter().map(|binding| ("key", binding.key.to_string()));
        let mut seen = HashSet::new();
        for (kind, name) in all.names().chain(keys) {
            if reserved::contains(&name) {
                return Err(format!("the {kind} {name} is reserved for a built-in"));
            }
            if !seen.insert(name.clone()) {
                return Err(format!("the {kind} {name} is registered twice"));
            }
        }
        Ok(all)
    }

    /// The names that only one package can hold. No two kinds are spelled alike.
    fn names(&self) -> impl Iterator<Item = (&'static str, String)> {
        let commands = self.commands.iter().map(|one| ("command", one.command.clone()));
        let views = self.views.iter().map(|one| ("view", one.id.clone()));
        let flags = self.flags.iter().flat_map(Flag::names).map(|name| ("flag", name.to_owned()));
        let providers = self.providers.iter().map(|one| ("provider", one.name.clone()));
        commands.chain(views).chain(flags).chain(providers)
    }

    pub(crate) fn has_command(&self, name: &str) -> bool {
        self.commands.iter().any(|one| one.command == name)
    }

    /// The first name that an earlier package already holds.
    pub(crate) fn conflict(&self, earlier: &[(&str, &Self)]) -> Option<String> {
        self.names().find_map(|wanted| {
            let (holder, _) =
                earlier.iter().find(|(_, other)| other.names().any(|held| held == wanted))?;
            Some(format!("the {} {} conflicts with the one in {holder}", wanted.0, wanted.1))
        })
    }

    /// The first key whose command neither this package nor an earlier one has.
    pub(crate) fn loose_key(&self, earlier: &[(&str, &Self)]) -> Option<String> {
        let is_known = |name| {
            self.has_command(name) || earlier.iter().any(|(_, other)| other.has_command(name))
        };
        let Keybinding { key, command, .. } =
            self.keybindings.iter().find(|one| !is_known(&one.command))?;
        Some(format!(
            "the key {key} is bound to {command}, which neither this package nor an earlier one registers"
        ))
    }
}
