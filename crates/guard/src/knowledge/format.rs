//! The layout of a knowledge file. `docs/reference/guard-knowledge.md` explains each key.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use super::Pattern;
use super::selector::Selector;
use crate::Risk;
use crate::paths::Access;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub version: u32,
    #[serde(default, rename = "program")]
    pub programs: Vec<Program>,
    #[serde(default)]
    pub paths: Paths,
    #[serde(default)]
    pub examples: Examples,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Examples {
    pub allow: Vec<String>,
    pub ask: Vec<String>,
    pub deny: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Paths {
    pub streams: Words,
    pub temporary: Words,
    pub vital: Words,
    pub system: Words,
    pub secret: Words,
    pub settings: Words,
    pub protected: Words,
    pub disposable: Words,
    pub source: Words,
    pub precious: Words,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub names: Words,
    /// Options that take a value. With `=` at its end, only a value in the same word.
    #[serde(default)]
    pub values: Words,
    /// Options that take no value, so that the word after one is surely an operand.
    #[serde(default)]
    pub switches: Words,
    /// Patterns under which no rule's risk holds.
    #[serde(default, deserialize_with = "one_or_many")]
    pub harmless: Vec<Pattern>,
    #[serde(default)]
    pub read_only: bool,
    /// Patterns under which it opens no file but those that its rules name.
    #[serde(default, deserialize_with = "one_or_many")]
    pub names_only: Vec<Pattern>,
    /// The name that a policy would use for it.
    pub known_as: Option<String>,
    /// Groups of words that mean the same, for a policy that names one of them.
    #[serde(default)]
    pub same: Vec<Vec<String>>,
    /// The first operand picks the action, so it must be known.
    #[serde(default)]
    pub subcommands: bool,
    #[serde(default)]
    pub ignore_case: bool,
    /// Long options may be cut short.
    #[serde(default)]
    pub abbreviations: bool,
    /// Where the program works, if not in the current directory.
    #[serde(default)]
    pub directory: Selector,
    /// Words that may stand before the subcommand and change nothing, such as `beta`.
    #[serde(default)]
    pub tracks: Words,
    pub walk: Option<Walk>,
    #[serde(default, rename = "rule")]
    pub rules: Vec<Rule>,
}

/// Which files a program takes from a folder that its rules have it read or edit.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Walk {
    #[serde(deserialize_with = "one_or_many")]
    pub when: Vec<Pattern>,
    #[serde(deserialize_with = "one_or_many")]
    pub shallow: Vec<Pattern>,
    #[serde(deserialize_with = "one_or_many")]
    pub skips_hidden: Vec<Pattern>,
    #[serde(deserialize_with = "one_or_many")]
    pub skips_ignored: Vec<Pattern>,
    pub ignore_files: Words,
    pub files: Words,
    pub only: Selector,
    pub except: Selector,
    pub globs: Selector,
    pub types: Selector,
    pub other_types: Selector,
    #[serde(deserialize_with = "one_or_many")]
    pub exclude: Vec<String>,
    pub excludes_last: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// With no pattern, the rule always holds.
    #[serde(default, deserialize_with = "one_or_many")]
    pub when: Vec<Pattern>,
    pub risk: Option<Risk>,
    #[serde(default)]
    pub reason: String,
    #[serde(default, deserialize_with = "one_or_many")]
    pub safer: Vec<String>,
    #[serde(default)]
    pub does: BTreeMap<Action, Selector>,
    /// What it does happens on another machine or in a container.
    #[serde(default)]
    pub remote: bool,
    /// It does so with another user's rights, so anything but reading asks.
    #[serde(default)]
    pub elevates: bool,
    pub prints: Option<Prints>,
    /// Projects' own scripts do this every day, so there it does not ask.
    #[serde(default)]
    pub routine: bool,
}

impl Rule {
    pub fn fault(&self) -> Option<&'static str> {
        match self.risk {
            Some(risk) if risk > Risk::Low && self.reason.is_empty() => Some("needs a `reason`"),
            None if self.does.is_empty() && self.prints.is_none() => Some("needs a `risk`"),
            _ => None,
        }
    }

    /// Whether the words after the pattern belong to another command, options and all.
    pub fn wraps(&self) -> bool {
        self.does.values().any(Selector::takes_tail)
    }
}

/// What a program does with some of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Starts them as a command.
    Run,
    /// Hands them to a script or module that is known under its own name.
    Delegate,
    /// Takes its settings from these files.
    Load,
    #[serde(untagged)]
    Interpret(Language),
    #[serde(untagged)]
    Touch(Access),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    Shell,
    Windows,
    Sql,
    Redis,
    /// A diff, which changes the files that it names.
    Patch,
    /// Python, JavaScript, awk and their like.
    Script,
    /// Perl, Ruby and PHP, where backticks start a shell command.
    BacktickScript,
}

/// What a program's output is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Prints {
    Download,
    /// Text that is as trustworthy as a local file.
    Local,
    /// One plain word.
    Name,
    /// Some of the lines of its input.
    Input,
    /// Paths below the current directory.
    Files,
    Project,
    Temporary,
}

/// Words, written as one string with spaces between them or as a list.
#[derive(Clone, Debug, Default)]
pub struct Words(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Strings {
    One(String),
    Many(Vec<String>),
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Strings::deserialize(deserializer)? {
            Strings::One(text) => text.split_whitespace().map(String::from).collect(),
            Strings::Many(words) => words,
        }))
    }
}

fn one_or_many<'de, D: Deserializer<'de>, T: From<String>>(from: D) -> Result<Vec<T>, D::Error> {
    Ok(match Strings::deserialize(from)? {
        Strings::One(text) => vec![text.into()],
        Strings::Many(texts) => texts.into_iter().map(T::from).collect(),
    })
}
