//! The rules file, as people write it. The comments on these types become its JSON Schema.

use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agents::AgentRule;
use crate::inherit::{Definitions, Pin};
use crate::options::OptionTable;
use crate::waiver::Limit;
use crate::world::Git;
use crate::yaml::{inline_list, inline_map};

/// The newest format that this release reads. It writes [`RulesFile::needed_version`].
pub const VERSION: u32 = 3;

/// The name of the rules file in a project and in an extension.
pub const RULES_FILE: &str = "policy.rules.yaml";

/// Each rules file that is in force in its folder, and the document that it is drafted from.
pub const RULES_FILES: [(&str, &str); 4] = [
    (RULES_FILE, "policy.md"),
    ("AGENTS.rules.yaml", "AGENTS.md"),
    ("CLAUDE.rules.yaml", "CLAUDE.md"),
    ("GEMINI.rules.yaml", "GEMINI.md"),
];

/// The commands of agents-cli that deploy through Terraform.
pub const INFRA_COMMANDS: [&str; 2] = ["infra.cicd", "infra.single-project"];

/// The rules that Gatewright enforces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RulesFile {
    /// The version of this format.
    #[schemars(range(min = 1, max = 3))]
    pub version: u32,
    /// A title for the policy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What the policy is for, in one line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Why the rules are written as they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rationale: Option<String>,
    /// Whether the plans of `infra single-project --apply` and `infra cicd --apply` must meet the
    /// rules on `deploy`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gate_infra: bool,
    /// The inherited layers, the outermost first. Their entries have ids such as `acme/region`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extends: Vec<Pin>,
    /// What the policy defines. Written by `draft`.
    #[serde(default, skip_serializing_if = "Definitions::is_empty")]
    pub definitions: Definitions,
    /// Who may approve, each as a name and a public SSH key. From the policy's front matter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub approvers: Vec<String>,
    /// What a waiver must meet to count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waiver_limits: Vec<Limit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// What coding agents may not do, or must ask about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub agent_rules: Vec<AgentRule>,
    /// Commands that the extension adds to agents-cli.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub added_commands: Vec<AddedCommand>,
    /// Sentences of the policy that no rule enforces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_enforced: Vec<NotEnforced>,
    /// Sentences of the policy that were counted as background, and state no rule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub background: Vec<String>,
    /// Starter files by path, which `apply` copies into a project that lacks them.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub data: IndexMap<String, String>,
    /// How agents-cli reads its options. Written by `draft`.
    #[serde(default, skip_serializing_if = "OptionTable::is_empty")]
    pub cli: OptionTable,
}

impl RulesFile {
    /// Whether there is anything for an agents-cli extension to do.
    pub fn concerns_the_cli(&self) -> bool {
        !self.rules.is_empty() || !self.added_commands.is_empty()
    }

    /// Whether the commands of [`INFRA_COMMANDS`] get a gate, for the sake of the rules on `deploy`.
    pub fn gates_infra(&self) -> bool {
        (self.gate_infra || self.extends.iter().any(|pin| pin.gate_infra)) && self.covers_deploy()
    }

    pub fn covers_deploy(&self) -> bool {
        self.rules.iter().flat_map(|rule| &rule.commands).any(|command| command == "deploy")
    }

    /// Whether the file needs to know how agents-cli reads its options.
    pub fn needs_option_table(&self) -> bool {
        self.concerns_the_cli() || self.agent_rules.iter().any(|rule| rule.deploy.is_some())
    }

    /// Makes each rule with `deploy` the ordinary rule that it is for an agent.
    pub fn lower_deploy_bans(&mut self) {
        self.rules.extend(self.agent_rules.iter().filter_map(AgentRule::deploy_ban));
        self.agent_rules.retain(|rule| rule.deploy.is_none());
    }

    /// `wanted`, with a number after it if some rule has that id already.
    pub fn free_id(&self, wanted: &str) -> String {
        let mut ids = std::iter::once(wanted.to_owned())
            .chain((2..).map(|number| format!("{wanted}-{number}")));
        ids.find(|id| self.ids().all(|other| other != id)).unwrap_or_default()
    }

    pub fn enforces_anything(&self) -> bool {
        self.concerns_the_cli() || !self.agent_rules.is_empty() || !self.waiver_limits.is_empty()
    }
}

impl Default for RulesFile {
    fn default() -> Self {
        Self {
            version: 1,
            name: None,
            description: None,
            rationale: None,
            gate_infra: false,
            extends: Vec::new(),
            definitions: Definitions::default(),
            approvers: Vec::new(),
            waiver_limits: Vec::new(),
            rules: Vec::new(),
            agent_rules: Vec::new(),
            added_commands: Vec::new(),
            not_enforced: Vec::new(),
            background: Vec::new(),
            data: IndexMap::new(),
            cli: OptionTable::default(),
        }
    }
}

/// One requirement on one or more commands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The name that waivers and the log use.
    pub id: String,
    /// The sentence of the policy that the rule enforces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The scope, lead-in and definitions that the sentence was read under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// The rule read back in plain words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub means: Option<String>,
    /// The commands covered, such as `deploy` or `eval.grade`.
    #[serde(serialize_with = "inline_list")]
    pub commands: Vec<String>,
    #[serde(default)]
    pub level: Level,
    /// CEL. The rule applies only where this is true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// CEL that must be true. A rule has this or a script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub require: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Script>,
    /// The line shown for the rule, pass or fail. `${CEL}` inserts a value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What to change when the rule objects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// Set to false to refuse waivers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waivable: Option<bool>,
    /// A flag, such as `--force`, that lets the rule pass with a warning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub override_flag: Option<String>,
    /// The sentence that grants the flag, where that is not the rule's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub override_source: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Example>,
    /// Who drafted the rule, and a fingerprint that tells later edits apart. Absent if hand-written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drafted: Option<String>,
}

impl Rule {
    pub fn is_waivable(&self) -> bool {
        self.waivable != Some(false)
    }

    /// Whether the rule objects wherever it applies: a ban, or a call for approval.
    pub fn is_ban(&self) -> bool {
        self.require.as_deref() == Some("false")
    }
}

/// What happens when a rule is not met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Warn,
    /// A person at the terminal must agree. With nobody there, the command is refused.
    Ask,
    #[default]
    Block,
}

/// A check that CEL cannot make. It passes only by exiting 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Script {
    /// Programs that must be on PATH.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "inline_list")]
    pub tools: Vec<String>,
    /// The time limit; 120 if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<u32>,
    /// Runs in the project root under `set -euo pipefail`, with the command line as arguments.
    pub bash: String,
}

/// A new agents-cli command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddedCommand {
    pub name: String,
    /// The sentence of the policy that asks for the command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    pub description: String,
    /// Runs in the project root under `set -euo pipefail`.
    pub bash: String,
    /// As for a rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drafted: Option<String>,
}

/// A sentence that has no rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NotEnforced {
    pub source: String,
    /// The scope, lead-in and definitions that the sentence was read under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    pub reason: String,
    /// The ids of earlier rules that it may be the new wording of. They stay until it is enforced.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "inline_list")]
    pub keeps: Vec<String>,
}

/// A command line in a made-up project, and what the rule must say to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub expect: Expect,
    /// What follows `agents-cli`, quoted as in a shell.
    pub run: String,
    /// The time, as in 2026-03-06T14:30:00Z. Noon UTC on Wednesday 2026-01-07 if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty", serialize_with = "inline_map")]
    pub env: IndexMap<String, String>,
    /// Absent for a project that is not a repository.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "inline_map")]
    pub git: Option<Git>,
    /// Every file of the project, by path. One that starts with `#!` is executable.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub files: IndexMap<String, String>,
    /// For a script rule: bash that stands in for each tool, by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub tools: IndexMap<String, String>,
}

/// `block`, `ask` and `warn` all mean that the rule objects, so a change of level keeps its examples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    #[default]
    Allow,
    Warn,
    Ask,
    Block,
}

impl Level {
    /// How a rule's read-back starts.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Warn => "Warns about",
            Self::Ask => "Asks a person before",
            Self::Block => "Blocks",
        }
    }

    /// What an example expects where a rule of this level objects.
    pub fn objection(self) -> Expect {
        match self {
            Self::Warn => Expect::Warn,
            Self::Ask => Expect::Ask,
            Self::Block => Expect::Block,
        }
    }
}

impl Expect {
    pub fn objects(self) -> bool {
        self != Self::Allow
    }
}

/// The JSON Schema of the rules file.
pub fn schema() -> serde_json::Value {
    schemars::schema_for!(RulesFile).to_value()
}
