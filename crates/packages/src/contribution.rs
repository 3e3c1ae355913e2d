//! What packages contribute, and where each piece came from.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::problem::lossy_path;

/// Autohand's names for the built-in tools, which agents' tool lists use.
const TOOL_ALIASES: [(&str, &str); 6] = [
    ("list_tree", "list_directory"),
    ("list_dir", "list_directory"),
    ("read_file", "file_read"),
    ("run_command", "shell_execute"),
    ("shell", "shell_execute"),
    ("write_file", "file_write"),
];

/// What Autohand calls a built-in tool, if it has one like it.
pub fn autohand_name(tool: &str) -> Option<&'static str> {
    TOOL_ALIASES.iter().find(|(_, own)| *own == tool).map(|(theirs, _)| *theirs)
}

/// Whose packages: the user's, or the project's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    User,
    Project,
}

/// The package, or the folder of standalone files, that holds a contribution.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Origin {
    /// `None` for a standalone file.
    pub extension_id: Option<String>,
    pub extension_version: Option<String>,
    pub scope: Scope,
    #[serde(serialize_with = "lossy_path")]
    pub package_root: PathBuf,
}

/// Where a contribution came from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Provenance {
    #[serde(flatten, serialize_with = "shared")]
    pub origin: Arc<Origin>,
    #[serde(serialize_with = "lossy_path")]
    pub file: PathBuf,
}

fn shared<S: serde::Serializer>(origin: &Origin, serializer: S) -> Result<S::Ok, S::Error> {
    origin.serialize(serializer)
}

/// A shell command with placeholders for its arguments.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Map<String, Value>,
    pub handler: String,
    /// Counted and listed, but not offered.
    pub disabled: bool,
    pub provenance: Provenance,
}

/// A system prompt with a list of tools.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Agent {
    pub name: String,
    pub description: String,
    pub prompt: String,
    /// As written. Ask [`Agent::may_use`].
    pub tools: Vec<String>,
    pub model: Option<String>,
    pub provenance: Provenance,
}

/// Instructions that are added to a conversation on request.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skill {
    pub name: String,
    pub description: String,
    pub body: String,
    /// The other keys of the frontmatter, unchecked.
    pub frontmatter: Map<String, Value>,
    pub provenance: Provenance,
}

/// Contributions, in the manifest's order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    pub tools: Vec<Tool>,
    pub agents: Vec<Agent>,
    pub skills: Vec<Skill>,
    /// The JavaScript entrypoints.
    pub runtime: Vec<Provenance>,
}

/// The namespaces of contributions, and the keys of a manifest's `contributes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Tool,
    Agent,
    Skill,
    Runtime,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Tool, Self::Agent, Self::Skill, Self::Runtime];

    pub fn key(self) -> &'static str {
        match self {
            Self::Tool => "tools",
            Self::Agent => "agents",
            Self::Skill => "skills",
            Self::Runtime => "runtime",
        }
    }

    pub fn noun(self) -> &'static str {
        self.key().trim_end_matches('s')
    }
}

impl Contents {
    pub(crate) fn names(&self) -> impl Iterator<Item = (Kind, &str, &Provenance)> {
        let tools = self.tools.iter().map(|tool| (Kind::Tool, &*tool.name, &tool.provenance));
        let agents = self.agents.iter().map(|agent| (Kind::Agent, &*agent.name, &agent.provenance));
        let skills = self.skills.iter().map(|skill| (Kind::Skill, &*skill.name, &skill.provenance));
        tools.chain(agents).chain(skills)
    }
}

impl Agent {
    /// Whether the agent's list leaves it an active tool. The list never adds one.
    pub fn may_use(&self, tool: &str) -> bool {
        let covers = |listed: &str| {
            listed == "*" || listed == tool || TOOL_ALIASES.contains(&(listed, tool))
        };
        self.tools.iter().any(|listed| covers(listed))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::User => "user",
            Self::Project => "project",
        })
    }
}

impl FromStr for Scope {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word {
            "user" => Ok(Self::User),
            "project" => Ok(Self::Project),
            _ => Err("the scopes are user and project"),
        }
    }
}
