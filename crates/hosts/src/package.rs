//! Spells a policy as a host's own kind of package: the rules, and a hook that decides by them.

use std::collections::BTreeMap;
use std::path::Path;

use gatewright_rules::format::RULES_FILE;
use gatewright_rules::{Policy, digest};
use serde_json::{Value, json};

use crate::{Host, Watch, registration};

/// Each file by its path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The file that starts with [`BANNER`], by which a folder is known to be ours to replace.
pub const README: &str = "README.md";
pub const BANNER: &str =
    "<!-- Written by gatewright compile. Change the policy, then compile again. -->";

const DESCRIPTION: &str = "Holds the agent to a policy compiled by Gatewright.";

/// The name that the host knows the package by. All of them take lower-case words and hyphens.
pub fn id(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    ["gatewright"].into_iter().chain(words).collect::<Vec<_>>().join("-").to_lowercase()
}

/// The commands that install the package in `folder`, each without the host's own name.
pub fn installation(host: Host, name: &str, folder: &str) -> Vec<Vec<String>> {
    let package = &host.description().package;
    let whole = std::path::absolute(folder).ok().filter(|_| package.needs_whole_path);
    let folder = whole.as_deref().map_or(folder.into(), Path::to_string_lossy);
    package.installation.iter().map(|words| filled(words, name, &folder)).collect()
}

/// The arguments of the host's validator. There are none if it has no such thing.
pub(crate) fn validation(host: Host, name: &str, folder: &str) -> Vec<String> {
    filled(host.description().package.validator, name, folder)
}

fn filled(words: &[&str], name: &str, folder: &str) -> Vec<String> {
    words.iter().map(|word| word.replace("{id}", &id(name)).replace("{folder}", folder)).collect()
}

/// What a host's files are made from.
pub(crate) struct Naming {
    host: Host,
    watch: Watch,
    pub id: String,
    pub version: String,
    pub description: &'static str,
}

impl Naming {
    pub fn author() -> Value {
        json!({"name": "Gatewright"})
    }

    /// The manifest of an extension, as Gemini CLI has it.
    pub fn extension(&self) -> String {
        let Self { id, version, description, .. } = self;
        format!("{:#}\n", json!({"name": id, "version": version, "description": description}))
    }

    /// The manifest of a plugin, as Claude Code has it.
    pub fn plugin(&self) -> String {
        let (Self { id, version, description, .. }, author) = (self, Self::author());
        let manifest =
            json!({"name": id, "version": version, "description": description, "author": author});
        format!("{manifest:#}\n")
    }

    /// The file that lists the hook. `root` is how that file names the package's folder.
    pub fn hooks(&self, root: &str) -> String {
        let Self { host, watch, .. } = self;
        let command =
            format!("gatewright hook --host {} --rules \"{root}/{RULES_FILE}\"", host.name());
        format!("{:#}\n", registration::alone(*host, &command, &watch.subscriptions(*host)))
    }
}

/// The same rules always give the same bytes.
pub fn render(host: Host, policy: &Policy, name: &str) -> Files {
    // Hosts keep a copy for each version, and would go on using old rules under an unchanged one.
    let serial =
        u32::from_str_radix(&format!("{:.7}", digest(policy.text())), 16).unwrap_or_default();
    let naming = Naming {
        host,
        watch: Watch::of(&policy.file().agent_rules),
        id: id(name),
        version: format!("1.0.{serial}"),
        description: DESCRIPTION,
    };
    let mut texts = (host.description().package.files)(&naming);
    texts.push((RULES_FILE, policy.text().to_owned()));
    let id = naming.id;
    texts.push((
        README,
        format!("{BANNER}\n\n# {id}\n\nBefore each shell command and file call, a hook has `gatewright` decide it by its guard and by\n`{RULES_FILE}`. The hook needs `gatewright` on `PATH`.\n"),
    ));
    texts.into_iter().map(|(path, text)| (path.to_owned(), text.into_bytes())).collect()
}
