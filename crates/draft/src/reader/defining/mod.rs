//! The second stage of reading: finds the definitions, wherever in the document they stand.
//!
//! A definition is a name and its meaning, joined only by words that add nothing.

mod commands;
mod environments;
mod terms;
mod zone;

pub use environments::is_project;

use super::asides::{self, Joint};
use super::place::Labels;
use crate::definitions::{Definitions, Environment};
use crate::phrasebook::Language;
use crate::scope::Scope;
use crate::tokens::tokenize;

/// No definition is longer, and taking a sentence apart costs the square of its length.
const MAX_BYTES: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub enum Definition {
    Environment(String, Environment),
    Zone(String),
    Command(String, String),
    Term(String, String),
}

/// What a sentence defines.
#[derive(Clone, Default)]
pub struct Found {
    pub definitions: Vec<Definition>,
    /// Whether it does nothing else.
    pub is_whole: bool,
}

/// `heading` is the environment that the sentence stands under, which "Project: x" then defines.
pub fn find(sentence: &str, heading: Option<&str>, language: &Language, labels: Labels) -> Found {
    let inputs = (sentence, heading, labels.definitions);
    language.recall("definition", inputs, || find_afresh(sentence, heading, language, labels))
}

fn find_afresh(
    sentence: &str,
    heading: Option<&str>,
    language: &Language,
    labels: Labels,
) -> Found {
    if sentence.len() > MAX_BYTES {
        return Found::default();
    }
    let sentence = asides::undecorated(sentence);
    if let Some(definitions) = exactly(sentence, heading, language, labels) {
        return Found { definitions, is_whole: true };
    }
    // Otherwise a part may be one: "Production is `shop-prod`, which serves customers."
    let mut pieces: Vec<(String, String)> = Vec::new();
    for (inside, rest) in asides::brackets(sentence) {
        pieces.extend([(inside.to_owned(), rest.clone()), (rest, inside.to_owned())]);
    }
    for split in
        asides::splits(sentence).iter().filter(|split| split.joint != Joint::Condition).take(8)
    {
        pieces.push((split.head.to_owned(), split.tail.to_owned()));
        if split.joint == Joint::Break {
            pieces.push((split.tail.to_owned(), split.head.to_owned()));
        }
    }
    for (piece, rest) in pieces.iter().take(24) {
        let words = tokenize(rest);
        // "(until March)" or "or shop-two" would change the definition.
        let changes_it =
            labels.signs.qualifying.is_in(&words) && !labels.signs.limiting.is_in(&words);
        if !changes_it && let Some(mut definitions) = exactly(piece, heading, language, labels) {
            let more = exactly(rest, heading, language, labels);
            let is_whole = more.is_some() || is_description(rest, language, labels);
            definitions.extend(more.into_iter().flatten());
            return Found { definitions, is_whole };
        }
    }
    let tokens = tokenize(sentence);
    let mut definitions = environments::in_passing(&tokens, language);
    definitions.extend(commands::in_passing(&tokens));
    Found { definitions, is_whole: false }
}

/// A command that the code block below a sentence defines, as in "Run the tests with:".
pub fn by_code(sentence: &str, code: &[String]) -> Option<Definition> {
    code.first()?;
    commands::by_code(&tokenize(sentence), code)
}

fn exactly(
    words: &str,
    heading: Option<&str>,
    language: &Language,
    labels: Labels,
) -> Option<Vec<Definition>> {
    let tokens = tokenize(words);
    zone::defined(&tokens)
        .map(|zone| vec![zone])
        .or_else(|| environments::defined(&tokens, heading, language, labels.signs))
        .or_else(|| commands::defined(&tokens, labels.signs))
        .or_else(|| Some(vec![terms::defined(words, language, labels)?]))
}

fn is_description(words: &str, language: &Language, labels: Labels) -> bool {
    let tokens = tokenize(words);
    let signs = labels.signs;
    !tokens.iter().any(|token| {
        is_project(token, language) && token.text.contains(['*', '`'])
            || crate::signs::is_value(token)
    }) && !signs.obliging.is_in(&tokens)
        && !signs.limiting.is_in(&tokens)
        && !signs.is_imperative(&tokens)
        && !tokens.first().is_some_and(|first| crate::signs::is_any(first, "or and"))
}

/// If a clause only says what the document has defined, the scope that it sets for what follows.
pub fn restated(clause: &str, language: &Language, labels: Labels) -> Option<Scope> {
    let found = exactly(clause, None, language, labels)?;
    let mut scope = Scope::default();
    for definition in found {
        match definition {
            _ if !definition.is_in(labels.definitions) => return None,
            Definition::Environment(name, _) => scope.environments.push(name),
            _ => {}
        }
    }
    Some(scope)
}

impl Definition {
    /// Fails where the document has said something else already.
    pub fn add_to(&self, definitions: &mut Definitions) -> Result<(), String> {
        let (known, own, what) = match self {
            Self::Environment(name, Environment { projects, .. })
                if projects.is_empty() && !definitions.environments.contains_key(name) =>
            {
                return Err(format!(
                    "a deploy may name {name} by its project id, so give that too"
                ));
            }
            Self::Environment(name, own) => {
                let known = definitions.environments.entry(name.clone()).or_default();
                for (all, more) in
                    [(&mut known.projects, &own.projects), (&mut known.numbers, &own.numbers)]
                {
                    let new: Vec<String> =
                        more.iter().filter(|one| !all.contains(one)).cloned().collect();
                    all.extend(new);
                }
                return Ok(());
            }
            Self::Zone(zone) => (
                definitions.zone.get_or_insert_with(|| zone.clone()),
                zone,
                "the time zone".to_owned(),
            ),
            Self::Command(name, command) => (
                definitions.commands.entry(name.clone()).or_insert_with(|| command.clone()),
                command,
                format!("the {name} command"),
            ),
            Self::Term(name, words) => (
                definitions.terms.entry(name.clone()).or_insert_with(|| words.clone()),
                words,
                format!("\"{name}\""),
            ),
        };
        if known == own {
            Ok(())
        } else {
            Err(format!("{what} is defined elsewhere as {known}; keep one"))
        }
    }

    fn is_in(&self, definitions: &Definitions) -> bool {
        match self {
            Self::Environment(name, _) => definitions.environments.contains_key(name),
            Self::Zone(zone) => definitions.zone.as_ref() == Some(zone),
            Self::Command(name, command) => definitions.commands.get(name) == Some(command),
            Self::Term(name, words) => definitions.terms.get(name) == Some(words),
        }
    }

    pub fn read_back(&self) -> String {
        match self {
            Self::Environment(name, environment) => {
                format!("\"{name}\" means {}.", environment.described())
            }
            Self::Zone(zone) => format!("Days and times are in {zone}."),
            Self::Command(name, command) => format!("The {name} command is `{command}`."),
            Self::Term(name, words) => format!("\"{name}\" means {words}."),
        }
    }
}
