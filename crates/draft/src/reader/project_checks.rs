//! Finds the one command that "the tests" or "lint" can mean in a file for agents.

use indexmap::IndexMap;

use crate::definitions::{Definitions, command_key};
use crate::outline::{Passage, commands_in};
use crate::phrasebook::agents::Vocabulary;
use crate::signs::is_listed;
use crate::tokens::tokenize;

const CHECKS: [&str; 5] = ["test", "lint", "typecheck", "format", "build"];
/// A program, or its subcommand, that is a check whatever the project calls it.
const KNOWN: [(&str, &str); 4] = [
    ("test", "pytest rspec jest vitest phpunit"),
    ("lint", "eslint clippy flake8 pylint rubocop golangci-lint"),
    ("typecheck", "mypy pyright tsc type-check"),
    ("format", "fmt prettier black"),
];

/// The document's own definitions come first, then the commands that it lists, then the project's.
pub fn add(
    definitions: &mut Definitions,
    passages: &[Passage],
    project: &[String],
    words: &Vocabulary,
) {
    let mut listed = Vec::new();
    for passage in passages {
        let in_text =
            tokenize(&passage.sentence.text).into_iter().filter_map(|token| Some(token.span?.1));
        // A command that a sentence forbids is not the one to run.
        let is_forbidden = ["never", "not ", "n't", "avoid"]
            .iter()
            .any(|word| passage.sentence.text.to_lowercase().contains(word));
        listed.extend(commands_in(&passage.code).iter().filter_map(|line| words.sure_line(line)));
        if !is_forbidden {
            listed.extend(in_text.filter_map(|line| words.sure_line(&line)));
        }
    }
    let (listed, project) = (by_check(&listed), by_check(project));
    for check in CHECKS {
        if let Some([only]) = listed.get(check).or(project.get(check)).map(Vec::as_slice) {
            definitions.commands.entry(check.to_owned()).or_insert_with(|| only.clone());
        }
    }
}

fn by_check(lines: &[String]) -> IndexMap<String, Vec<String>> {
    let mut found: IndexMap<String, Vec<String>> = IndexMap::new();
    for line in lines {
        let Some(check) = check_of(line) else { continue };
        let known = found.entry(check).or_default();
        if !known.iter().any(|other| other.replace(" run ", " ") == line.replace(" run ", " ")) {
            known.push(line.clone());
        }
    }
    found
}

/// With anything after its name but the whole project, a command runs only some of a check.
fn check_of(line: &str) -> Option<String> {
    let last = line.trim_end_matches(" ./...").trim_end_matches(" .").rsplit([' ', '/']).next()?;
    let known = KNOWN.iter().find(|(_, programs)| is_listed(last, programs));
    let key = known.map_or_else(|| command_key(last), |(check, _)| (*check).to_owned());
    let is_plain =
        !line.contains(['&', '|', ';']) && !line.contains(" -") && !line.contains("install");
    (is_plain && CHECKS.contains(&key.as_str())).then_some(key)
}
