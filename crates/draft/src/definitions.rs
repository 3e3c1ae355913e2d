//! The terms that a document defines for itself, and the questions that missing ones raise.

use std::ops::{Deref, DerefMut};

use gatewright_rules::inherit;
pub use gatewright_rules::inherit::Environment;
use serde::Serialize;

use crate::scope::Scope;

/// Names that mean an environment in any handbook, each with the name that it is short for.
const USUAL_ENVIRONMENTS: [(&str, &str); 15] = [
    ("production", "production"),
    ("prod", "production"),
    ("prd", "production"),
    ("staging", "staging"),
    ("stage", "staging"),
    ("stg", "staging"),
    ("development", "development"),
    ("dev", "development"),
    ("sandbox", "sandbox"),
    ("sandboxes", "sandbox"),
    ("qa", "qa"),
    ("uat", "uat"),
    ("preprod", "preprod"),
    ("pre-prod", "preprod"),
    ("pre-production", "preprod"),
];

/// Environments go by [`environment_key`], commands by [`command_key`], and terms in lower case.
#[derive(Clone, Debug, Default)]
pub struct Definitions(pub inherit::Definitions);

impl Deref for Definitions {
    type Target = inherit::Definitions;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Definitions {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// A definition that sentences wait for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Question {
    /// Completes "3 sentences wait for …".
    pub about: String,
    /// The line to add, with `example` in the place of the answer.
    pub line: String,
    pub example: String,
}

/// What a reading took from outside its sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Basis {
    /// The definition, in a few words.
    Defined(String),
    Missing(Question),
}

impl Question {
    fn new(about: String, line: impl Fn(&str) -> String, example: &str) -> Self {
        Self { about, line: line(example), example: example.to_owned() }
    }

    pub(crate) fn zone() -> Self {
        Self::new("a time zone".to_owned(), |zone| format!("Times are {zone}."), "Europe/Berlin")
    }

    pub(crate) fn environment(name: &str) -> Self {
        let line = |project: &str| format!("{} is the project `{project}`.", capitalised(name));
        Self::new(format!("the project that \"{name}\" means"), line, "your-project-id")
    }

    pub(crate) fn command(name: &str) -> Self {
        let line = |command: &str| format!("The {name} command is `{command}`.");
        Self::new(format!("the {name} command"), line, "make check")
    }

    pub(crate) fn term(name: &str, example: &str) -> Self {
        let line = |words: &str| format!("\"{}\" means {words}.", capitalised(name));
        Self::new(format!("what \"{name}\" means"), line, example)
    }

    /// The line to add, once a person has given the answer.
    pub fn answered(&self, answer: &str) -> String {
        let (before, after) = self.line.rsplit_once(&self.example).unwrap_or_default();
        format!("{before}{answer}{after}")
    }
}

impl Definitions {
    /// What some words mean as the name of an environment, if they are one.
    pub fn environment(&self, name: &str) -> Option<(String, Basis)> {
        let key = environment_key(name);
        let basis = match self.environments.get(&key) {
            Some(environment) => Basis::Defined(format!("{key} is {}", environment.described())),
            None if is_usual_environment(name) => Basis::Missing(Question::environment(&key)),
            None => return None,
        };
        Some((key, basis))
    }

    /// Each definition in a few words, after the name that it defines.
    fn named(&self) -> impl Iterator<Item = (&str, String)> {
        let environments = self.environments.iter().map(|(name, environment)| {
            (name.as_str(), format!("{name} is {}", environment.described()))
        });
        let commands = self
            .commands
            .iter()
            .map(|(name, command)| (name.as_str(), format!("the {name} command is `{command}`")));
        let terms = self
            .terms
            .iter()
            .map(|(name, meaning)| (name.as_str(), format!("{name} means {meaning}")));
        let zone = self.zone.iter().map(|zone| ("", format!("times are {zone}")));
        environments.chain(commands).chain(terms).chain(zone)
    }

    pub fn described(&self) -> Vec<String> {
        self.named().map(|(_, definition)| definition).collect()
    }

    /// Those that a sentence may rest on, where the phrasebook could not tell which it does.
    pub fn bearing_on(&self, sentence: &str, scope: &Scope) -> Vec<String> {
        const OF_TIME: &str = "day hour week night morning evening noon month year";
        let lower = sentence.to_lowercase();
        let words: Vec<String> =
            lower.split(|c: char| !c.is_alphanumeric() && c != '-').map(environment_key).collect();
        let is_named = |name: &str| match name {
            "" => {
                lower.contains(char::is_numeric)
                    || OF_TIME.split(' ').any(|word| lower.contains(word))
            }
            _ => {
                lower.contains(name)
                    || words.iter().chain(&scope.environments).any(|word| word == name)
            }
        };
        self.named().filter(|(name, _)| is_named(name)).map(|(_, definition)| definition).collect()
    }

    /// The command for the name of a check. "The tests" may be the only tests that are defined.
    pub fn command(&self, name: &str) -> (String, Basis) {
        let key = command_key(name);
        let narrower: Vec<&String> = self
            .commands
            .iter()
            .filter(|(own, _)| own.ends_with(&format!(" {key}")))
            .map(|(_, command)| command)
            .collect();
        let found = match (self.commands.get(&key), narrower.as_slice()) {
            (Some(command), _) | (None, &[command]) => Some(command),
            _ if key == "unit test" => self.commands.get("test"),
            _ => None,
        };
        match found {
            Some(command) => {
                (command.clone(), Basis::Defined(format!("the {key} command is `{command}`")))
            }
            None => ("check".to_owned(), Basis::Missing(Question::command(&key))),
        }
    }
}

pub fn is_usual_environment(name: &str) -> bool {
    USUAL_ENVIRONMENTS.iter().any(|(usual, _)| name.eq_ignore_ascii_case(usual))
}

/// One spelling for "Prod" and "production".
pub fn environment_key(name: &str) -> String {
    let usual = USUAL_ENVIRONMENTS.iter().find(|(usual, _)| name.eq_ignore_ascii_case(usual));
    usual.map_or_else(|| name.to_lowercase(), |(_, full)| (*full).to_owned())
}

/// One spelling for "the unit tests" and "unit test suite".
pub fn command_key(name: &str) -> String {
    let name =
        name.to_lowercase().replace("type check", "typecheck").replace("type-check", "typecheck");
    let mut stems: Vec<&str> = name.split([' ', '-']).map(stem).collect();
    while stems.len() > 1
        && stems
            .last()
            .is_some_and(|last| ["suite", "check", "run", "step", "script"].contains(last))
    {
        stems.pop();
    }
    stems.join(" ")
}

fn stem(word: &str) -> &str {
    match word {
        "linter" | "linters" | "linting" | "lints" => "lint",
        "scanner" | "scanners" | "scanning" | "scans" => "scan",
        "typechecker" | "typechecking" | "typechecks" | "types" => "typecheck",
        "tests" | "testing" => "test",
        "formatter" | "formatting" => "format",
        "checks" | "suites" | "evals" | "specs" | "audits" | "builds" => word.trim_end_matches('s'),
        _ => word,
    }
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
