//! The option table: enough of the CLI's surface to read a command line as the CLI would.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::facts::{dotenv, manifest};
use crate::yaml::inline_list;

/// Commands are named with dots, as in `eval.grade`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OptionTable {
    /// The version of agents-cli that was asked.
    pub version: String,
    pub commands: IndexMap<String, CommandSpec>,
    /// The commands that no rule covers.
    #[serde(default, serialize_with = "inline_list")]
    pub others: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommandSpec {
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "inline_list")]
    pub aliases: Vec<String>,
    /// Commands that this one runs as steps. Their rules cover it too.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "inline_list")]
    pub runs: Vec<String>,
    /// Switches with which the command changes nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "inline_list")]
    pub read_only: Vec<String>,
    /// By the name that follows `flags.` in a rule.
    #[serde(default, serialize_with = "one_option_a_line")]
    pub options: IndexMap<String, OptionSpec>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OptionSpec {
    /// Every spelling. None for a positional argument.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// The spellings that turn a switch off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opposites: Vec<String>,
    #[serde(rename = "type")]
    pub kind: OptionKind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// Where the value comes from when the option is absent, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fallback: Vec<Fallback>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OptionKind {
    #[default]
    Text,
    /// Text whose letter case and outer spaces do not matter.
    Name,
    Switch,
    Number,
    /// A number with a unit, as in 8Gi.
    Quantity,
    /// KEY=VALUE, separated by commas.
    Pairs,
    /// Pairs that are laid over the project's .env.
    Variables,
    /// Separated by commas.
    List,
    /// Text that may be given many times.
    Repeated,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Fallback {
    Env {
        env: String,
    },
    /// A dotted path in the project's manifest.
    Manifest {
        manifest: String,
    },
    /// The value that another switch implies.
    Implied {
        switch: String,
        gives: String,
    },
    Default {
        default: String,
    },
    /// A source that Gatewright cannot read, so the value is unknown.
    Unknown {
        unknown: String,
    },
}

fn one_option_a_line<S: Serializer>(
    options: &IndexMap<String, OptionSpec>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map(options.iter().map(|(name, option)| (name, serde_saphyr::FlowMap(option))))
}

impl OptionTable {
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.others.is_empty()
    }

    /// A command by any of its names, written with dots or spaces.
    pub fn command(&self, name: &str) -> Option<(&str, &CommandSpec)> {
        let name = name.replace(' ', ".");
        self.commands
            .iter()
            .find(|(own, spec)| **own == name || spec.aliases.contains(&name))
            .map(|(own, spec)| (own.as_str(), spec))
    }

    /// Every command name, aliases included.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let with_aliases = self
            .commands
            .iter()
            .flat_map(|(name, spec)| std::iter::once(name).chain(&spec.aliases));
        with_aliases.chain(&self.others).map(String::as_str)
    }

    /// The name, as typed, of the command that `argv` starts with, and its arguments.
    pub fn split<'a>(&self, argv: &'a [String]) -> Option<(&str, &'a [String])> {
        self.names().find_map(|name| {
            let (words, arguments) = argv.split_at_checked(name.split('.').count())?;
            name.split('.').eq(words).then_some((name, arguments))
        })
    }

    /// The part of the table that rules on these commands need.
    pub fn narrowed_to(&self, commands: &[&str]) -> Self {
        let wanted: Vec<&str> =
            commands.iter().filter_map(|name| self.command(name)).map(|(own, _)| own).collect();
        let mut narrow = Self { version: self.version.clone(), ..Self::default() };
        for (name, spec) in &self.commands {
            if std::iter::once(name).chain(&spec.runs).any(|name| wanted.contains(&name.as_str())) {
                narrow.commands.insert(name.clone(), spec.clone());
            } else {
                narrow.others.extend(std::iter::once(name).chain(&spec.aliases).cloned());
            }
        }
        narrow
    }
}

impl CommandSpec {
    /// An option by its name in rules, or by another long spelling written the same way.
    pub fn option(&self, name: &str) -> Option<(&str, &OptionSpec)> {
        let found = self.options.get_key_value(name).or_else(|| {
            let spelling = format!("--{}", name.replace('_', "-"));
            self.options.iter().find(|(_, option)| option.names.contains(&spelling))
        });
        found.map(|(name, option)| (name.as_str(), option))
    }

    /// An option by a spelling that can be typed.
    pub fn spelled(&self, spelling: &str) -> Option<(&str, &OptionSpec)> {
        self.options
            .iter()
            .find(|(_, option)| option.spellings().any(|own| own == spelling))
            .map(|(name, option)| (name.as_str(), option))
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.options.values().flat_map(OptionSpec::spellings)
    }
}

impl OptionSpec {
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.names.iter().chain(&self.opposites).map(String::as_str)
    }

    /// The first long spelling.
    pub fn flag(&self) -> Option<&str> {
        self.names
            .iter()
            .find(|name| name.starts_with("--"))
            .or(self.names.first())
            .map(String::as_str)
    }

    /// The project files from which the option may take its value.
    pub(crate) fn files_behind<'a>(&self) -> impl Iterator<Item = &'a str> {
        let in_manifest =
            self.fallback.iter().any(|source| matches!(source, Fallback::Manifest { .. }));
        let in_dotenv = self.kind == OptionKind::Variables;
        in_manifest.then_some(manifest::FILE).into_iter().chain(in_dotenv.then_some(dotenv::FILE))
    }

    /// Whether the option can end up with no value at all.
    pub fn may_be_absent(&self) -> bool {
        use OptionKind::{Name, Number, Quantity, Text};
        matches!(self.kind, Text | Name | Number | Quantity)
            && !matches!(
                self.fallback.last(),
                Some(Fallback::Default { .. } | Fallback::Unknown { .. })
            )
    }
}
