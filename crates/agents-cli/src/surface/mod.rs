//! The commands and options of the installed CLI, as it describes them itself.

mod resolution;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gatewright_exec::files;
use gatewright_rules::options::OptionTable;
use serde::{Deserialize, Serialize};

use crate::installation::Installation;

/// The commands that no extension may override. Its command tree does not show which they are.
pub const RESERVED: [&str; 10] = [
    "extension",
    "extension.add",
    "extension.list",
    "extension.remove",
    "extension.update",
    "info",
    "install",
    "login",
    "setup",
    "update",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Surface {
    pub version: String,
    /// The CLI's main module, whose date tells when it was upgraded.
    source: PathBuf,
    commands: Vec<Command>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Command {
    /// Hidden aliases included.
    names: Vec<String>,
    summary: String,
    module: String,
    parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Parameter {
    name: String,
    names: Vec<String>,
    opposites: Vec<String>,
    #[serde(rename = "type")]
    kind: String,
    is_flag: bool,
    multiple: bool,
    choices: Vec<String>,
    default: Option<String>,
    variables: Vec<String>,
    help: String,
}

impl Surface {
    /// How every command reads its options, with the fallbacks that Click does not know of.
    pub fn table(&self) -> OptionTable {
        OptionTable {
            version: self.version.clone(),
            commands: self.commands.iter().map(resolution::spec_of).collect(),
            others: Vec::new(),
        }
    }

    /// The modules that define these commands, or the commands in these groups.
    pub(crate) fn modules_of(&self, wanted: &[&str]) -> Vec<&str> {
        let is_wanted = |name: &String| {
            wanted.iter().any(|wanted| name == wanted || name.starts_with(&format!("{wanted}.")))
        };
        self.commands
            .iter()
            .filter(|command| command.names.iter().any(is_wanted))
            .map(|command| command.module.as_str())
            .collect()
    }
}

#[derive(Serialize, Deserialize)]
struct Cached {
    dates: [Option<SystemTime>; 2],
    surface: Surface,
}

fn dates(installation: &Installation, surface: &Surface) -> [Option<SystemTime>; 2] {
    [&installation.program, &surface.source]
        .map(|path| path.metadata().and_then(|file| file.modified()).ok())
}

fn cache_path(home: &Path, installation: &Installation) -> PathBuf {
    let key = gatewright_rules::digest(format!(
        "{} {}",
        env!("CARGO_PKG_VERSION"),
        installation.program.display()
    ));
    home.join("cache").join(format!("surface-{key:.16}.json"))
}

pub(crate) fn cached(home: &Path, installation: &Installation) -> Option<Surface> {
    let cached: Cached =
        serde_json::from_str(&files::read_text(&cache_path(home, installation)).ok()?).ok()?;
    (cached.dates == dates(installation, &cached.surface)).then_some(cached.surface)
}

pub(crate) fn remember(home: &Path, installation: &Installation, surface: Surface) -> Surface {
    let cached = Cached { dates: dates(installation, &surface), surface };
    // A home that cannot be written costs only time.
    let _ = files::write_atomic(
        &cache_path(home, installation),
        serde_json::to_string(&cached).unwrap_or_default(),
    );
    cached.surface
}
