//! "Tests are run with `make test`."

use gatewright_guard::is_known_program;

use super::Definition;
use crate::definitions::command_key;
use crate::outline::commands_in;
use crate::phrasebook::is_usual_check;
use crate::signs::{Signs, has_any, is_any};
use crate::tokens::{Quoting, Token, in_lower_case};

const GLUE: &str = "is are means mean = : - → -> , ; the our and with by via using through run runs running executed invoked started \
    execute executes command commands you we can to use uses for here as i.e. locally full whole entire just simply all refers lives in this project repo";

enum Part {
    Name(String),
    Command(String),
}

pub fn defined(tokens: &[Token], signs: &Signs) -> Option<Vec<Definition>> {
    let (mut parts, mut rest, mut is_in_a_name) = (Vec::new(), tokens, false);
    while let Some((first, after_first)) = rest.split_first() {
        let was_in_a_name = std::mem::take(&mut is_in_a_name);
        rest = after_first;
        if let Some((length, code)) = first.span.as_ref().filter(|(_, code)| is_command(code)) {
            parts.push(Part::Command(code.clone()));
            rest = rest.get(length - 1..)?;
        } else if is_any(first, GLUE) {
            continue;
        } else if signs.obliging.has(first)
            || signs.limiting.has(first)
            || is_any(first, "pass pre-deploy pre-deployment pre-release")
        {
            return None;
        } else if let (true, Some(Part::Name(name))) = (was_in_a_name, parts.last_mut()) {
            *name = format!("{name} {}", first.lower);
            is_in_a_name = true;
        } else {
            parts.push(Part::Name(first.lower.clone()));
            is_in_a_name = true;
        }
    }
    let is_check = |name: &str| {
        let last = name.rsplit(' ').next().unwrap_or_default();
        name.split(' ').count() <= 3
            && (is_usual_check(name)
                || is_usual_check(last)
                || ["suite", "gate", "evals", "preflight"].contains(&last)
                || has_any(tokens, "command"))
    };
    let pair = |pair: &[Part]| match pair {
        [Part::Name(name), Part::Command(command)] | [Part::Command(command), Part::Name(name)]
            if is_check(name) =>
        {
            Some(Definition::Command(command_key(name), command.clone()))
        }
        _ => None,
    };
    parts.chunks(2).map(pair).collect::<Option<Vec<_>>>().filter(|found| !found.is_empty())
}

fn is_command(code: &str) -> bool {
    let program = code.split(' ').next().unwrap_or_default();
    let is_word =
        program.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "./_-".contains(c));
    let runs = code.contains(' ')
        || program.starts_with("./")
        || program.ends_with(".sh")
        || is_known_program(program)
        || ["pytest", "tox", "nox", "mypy"].contains(&program);
    is_word && runs && !program.starts_with('-')
}

/// "The tests (`make test`) must pass" defines the tests on its way.
pub fn in_passing(tokens: &[Token]) -> Vec<Definition> {
    let defined_at = |(place, token): (usize, &Token)| {
        let (_, command) = token.span.as_ref().filter(|(_, code)| is_command(code))?;
        let (opening, before) = tokens.get(..place)?.split_last()?;
        if !opening.is_word(",") {
            return None;
        }
        let name = check_name_at_end(before)?;
        Some(Definition::Command(command_key(&name), command.clone()))
    };
    tokens.iter().enumerate().filter_map(defined_at).collect()
}

/// The one check that a sentence names, and the one command in the block below it.
pub fn by_code(tokens: &[Token], code: &[String]) -> Option<Definition> {
    let mut names: Vec<(usize, String)> = (1..=tokens.len())
        .filter_map(|end| Some((end, check_name_at_end(tokens.get(..end)?)?)))
        .collect();
    // "Test" and "test suite" are one name.
    names.dedup_by(|longer, shorter| {
        let is_same = longer.0 == shorter.0 + 1;
        if is_same {
            shorter.clone_from(longer);
        }
        is_same
    });
    match (names.as_slice(), commands_in(code).as_slice()) {
        ([(_, name)], [command]) if is_command(command) => {
            Some(Definition::Command(command_key(name), (*command).to_owned()))
        }
        _ => None,
    }
}

fn check_name_at_end(tokens: &[Token]) -> Option<String> {
    (1..=tokens.len().min(3)).rev().find_map(|length| {
        let words = tokens.get(tokens.len() - length..)?;
        let name = in_lower_case(words);
        (words.iter().all(|token| token.quoting == Quoting::Bare) && is_usual_check(&name))
            .then_some(name)
    })
}
