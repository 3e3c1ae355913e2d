//! Slots whose meaning comes from a definition: the document's own, or one that everybody shares.

use gatewright_guard::is_known_program;
use gatewright_rules::words;

use super::book::Vocabulary;
use super::cel_text;
use super::formula::Item;
use super::slots::{Recogniser, prefixes};
use super::zones;
use crate::definitions::{self, Basis, Definitions, Environment, Question};
use crate::signs::is_listed;
use crate::tokens::{Quoting, Token, tokenize};

/// The last word of a check's name, and the words that may come before it.
const CHECKS: &str = "test lint typecheck scan check audit build spec format";
const QUALIFIERS: &str = "unit integration smoke e2e end-to-end acceptance regression contract security \
                          vulnerability dependency secret image container type test lint static license";

/// `None` if the slot is of another type.
pub fn items(
    recogniser: &Recogniser,
    slot_type: &str,
    tokens: &[Token],
) -> Option<Vec<(usize, Item)>> {
    let definitions = recogniser.definitions;
    let found: Vec<(usize, String, Option<Basis>)> = match slot_type {
        "environment" => environments(tokens, definitions),
        "outside_environment" => environments(&after_non(tokens.first()?), definitions),
        "default_zone" | "vague_zone" => {
            let length =
                if slot_type == "vague_zone" { vague_zone_length(tokens) } else { Some(0) };
            let (zone, basis) = default_zone(recogniser);
            Vec::from_iter(length.map(|length| (length, zone, basis)))
        }
        "check_name" => prefixes(tokens, false)
            .filter(|(_, name)| is_usual_check(name))
            .map(|(length, name)| (length, name, None))
            .collect(),
        "spelled_check" if tokens.first()?.span.is_none() => Vec::new(),
        "spelled_check" => checks(tokens, recogniser, "shell_line"),
        "check" => checks(tokens, recogniser, "shell_line"),
        "harmless_check" => checks(tokens, recogniser, "checking_line"),
        _ => return None,
    };
    let item = |(length, text, basis)| {
        (length, Item { text, quoted: false, kind: slot_type.to_owned(), basis })
    };
    Some(found.into_iter().map(item).collect())
}

fn environments(
    tokens: &[Token],
    definitions: &Definitions,
) -> Vec<(usize, String, Option<Basis>)> {
    let mut found = Vec::new();
    for (length, name) in prefixes(tokens, false).take(3) {
        let after = tokens.get(length..).unwrap_or_default();
        let says_environment = after.first().is_some_and(|next| next.lower.starts_with("env"));
        let undefined = || {
            let is_name =
                says_environment && ["live", "test", "demo", "preview"].contains(&name.as_str());
            is_name.then(|| (name.clone(), Basis::Missing(Question::environment(&name))))
        };
        let Some((key, basis)) = definitions.environment(&name).or_else(undefined) else {
            continue;
        };
        let repeated =
            definitions.environments.get(&key).and_then(|own| restated_project(after, own));
        found.extend(repeated.map(|more| (length + more, key.clone(), Some(basis.clone()))));
        found.push((length, key, Some(basis)));
    }
    found
}

/// The length of "(project `shop-prod`)" after an environment's name.
fn restated_project(after: &[Token], environment: &Environment) -> Option<usize> {
    let (comma, inside) = after.split_first()?;
    if !comma.is_word(",") {
        return None;
    }
    let inside = inside.split(|token| token.is_word(",")).next()?;
    let is_project = |token: &Token| environment.spellings().any(|own| *own == token.text);
    let is_glue =
        |token: &Token| ["the", "gcp", "project", "id", "i.e."].contains(&token.lower.as_str());
    let is_restated = inside.iter().any(is_project)
        && inside.iter().all(|token| is_project(token) || is_glue(token));
    is_restated.then(|| after.len().min(inside.len() + 2))
}

/// The zone of a time that names none.
fn default_zone(recogniser: &Recogniser) -> (String, Option<Basis>) {
    let missing = |question| ("UTC".to_owned(), Some(Basis::Missing(question)));
    match (&recogniser.vague_zone, &recogniser.zone, &recogniser.definitions.zone) {
        (Some(short), ..) => {
            let about = format!("a time zone, since {short} can mean more than one");
            missing(Question { about, ..Question::zone() })
        }
        (_, Some(own), _) => (own.clone(), None),
        (.., Some(zone)) => (zone.clone(), Some(Basis::Defined(format!("times are {zone}")))),
        _ => missing(Question::zone()),
    }
}

/// How many words say "local time", or abbreviate a zone.
fn vague_zone_length(tokens: &[Token]) -> Option<usize> {
    let words: Vec<&str> = tokens.iter().take(2).map(|token| token.lower.as_str()).collect();
    match words.as_slice() {
        ["local" | "our" | "office", "time"] => Some(2),
        [short, ..] if zones::is_ambiguous(short) => Some(1),
        _ => None,
    }
}

/// The word in "non-production", or nothing.
pub fn after_non(token: &Token) -> Vec<Token> {
    token
        .lower
        .strip_prefix("non")
        .map(|rest| tokenize(&rest.trim_start_matches('-').to_uppercase()))
        .unwrap_or_default()
}

/// A command in backticks, the name of one, or both: "the tests (`make test`)".
fn checks(
    tokens: &[Token],
    recogniser: &Recogniser,
    word_type: &str,
) -> Vec<(usize, String, Option<Basis>)> {
    let spelled_at = |place: usize| {
        let (length, code) = tokens.get(place)?.span.as_ref()?;
        let is_command = recogniser.fits(word_type, code, true)
            && (code.contains([' ', '/'])
                || code.ends_with(".sh")
                || is_known_program(code)
                || recogniser.fits("checking_program", code, true));
        let is_beside = !code.contains([' ', '/']) && code.ends_with(".sh");
        is_command
            .then(|| (place + length, if is_beside { format!("./{code}") } else { code.clone() }))
    };
    let mut found = Vec::from_iter(spelled_at(0).map(|(end, command)| (end, command, None)));
    for (length, name) in prefixes(tokens, false).take(4) {
        if tokens.iter().take(length).any(|token| token.quoting != Quoting::Bare) {
            break;
        }
        let (command, basis) = recogniser.definitions.command(&name);
        if !matches!(basis, Basis::Defined(_)) && !is_usual_check(&name) {
            continue;
        }
        found.push((length, command, Some(basis)));
        let opens = tokens.get(length).is_some_and(|next| next.is_word(","));
        if opens && let Some((end, command)) = spelled_at(length + 1) {
            let closes = tokens.get(end).is_some_and(|next| next.is_word(","));
            found.push((end + usize::from(closes), command, None));
        }
    }
    found
}

/// Whether these words name a check in any handbook, as "smoke tests" does.
pub fn is_usual_check(name: &str) -> bool {
    let key = definitions::command_key(name);
    let (qualifiers, last) = key.rsplit_once(' ').unwrap_or(("", &key));
    let is_qualified_check = key.len() < name.len() && is_listed(last, QUALIFIERS);
    (is_listed(last, CHECKS) || is_qualified_check)
        && (qualifiers == "end to end"
            || qualifiers.split_terminator(' ').all(|word| is_listed(word, QUALIFIERS)))
}

/// For a rule's id: the name that the document gives the check, or else its command.
pub fn check_name(item: &Item) -> String {
    match &item.basis {
        Some(Basis::Defined(definition)) => {
            let name = definition.trim_start_matches("the ").split(" command is").next();
            name.unwrap_or_default().to_owned()
        }
        _ => item
            .text
            .trim_start_matches("sh ")
            .trim_start_matches("bash ")
            .trim_end_matches(".sh")
            .to_owned(),
    }
}

pub fn environment_parts(items: &[Item], definitions: &Definitions) -> Vec<(String, String)> {
    let undefined = Environment { projects: vec!["undefined".to_owned()], numbers: Vec::new() };
    let mut names: Vec<&str> = items.iter().map(|item| item.text.as_str()).collect();
    names.dedup();
    let own = |name: &str| definitions.environments.get(name).unwrap_or(&undefined);
    let spellings: Vec<&String> = names.iter().flat_map(|name| own(name).spellings()).collect();
    // Any other number may be this environment's, so it is the known ones that have to be ruled out.
    let mut tests: Vec<String> = definitions
        .environments
        .values()
        .flat_map(|other| &other.numbers)
        .filter(|number| !spellings.contains(number))
        .map(|number| format!("flags.project != {}", cel_text(number)))
        .collect();
    let test = one_of("flags.project", &spellings);
    tests.push(if test.contains("||") && !tests.is_empty() { format!("({test})") } else { test });
    let described: Vec<String> =
        names.iter().map(|name| format!("{name} ({})", own(name).described())).collect();
    let first = spellings.first().map(|first| first.replace('*', "app")).unwrap_or_default();
    parts([
        ("", words::listing(&described, "or")),
        ("names", words::listing(&names, "or")),
        ("test", tests.join(" && ")),
        ("deployed", format!("git.deployed_to.exists(project, {})", one_of("project", &spellings))),
        ("first", first),
    ])
}

pub fn region_parts(items: &[Item], vocabulary: &Vocabulary) -> Vec<(String, String)> {
    let (mut regions, mut described, mut examples) = (Vec::new(), Vec::new(), Vec::new());
    for item in items {
        match vocabulary.region_groups.get(&item.text) {
            Some(group) => {
                regions.extend(&group.regions);
                described.push(format!("{} ({})", item.text, group.regions.join(", ")));
                examples.push(group.example.clone());
            }
            None => {
                regions.push(&item.text);
                described.push(item.text.clone());
                examples.push(item.text.replace('*', "1"));
            }
        }
    }
    let names: Vec<&str> = items.iter().map(|item| item.text.as_str()).collect();
    parts([
        ("", words::listing(&described, "or")),
        ("names", words::listing(&names, "or")),
        ("test", one_of("flags.region", &regions)),
        ("first", examples.into_iter().next().unwrap_or_default()),
    ])
}

/// CEL for a fact that is one of some values, in which `*` is anything.
fn one_of(fact: &str, values: &[&String]) -> String {
    let (patterns, exact): (Vec<&String>, Vec<&String>) =
        values.iter().partition(|value| value.contains('*'));
    let exact: Vec<String> = exact.into_iter().map(|value| cel_text(value)).collect();
    let listed = match exact.as_slice() {
        [] => None,
        [only] => Some(format!("{fact} == {only}")),
        several => Some(format!("{fact} in [{}]", several.join(", "))),
    };
    let patterns =
        patterns.into_iter().map(|pattern| format!("{fact}.like({})", cel_text(pattern)));
    listed.into_iter().chain(patterns).collect::<Vec<_>>().join(" || ")
}

fn parts<const N: usize>(parts: [(&str, String); N]) -> Vec<(String, String)> {
    parts.into_iter().map(|(part, value)| (part.to_owned(), value)).collect()
}
