//! Gathers a document's definitions before any of its rules is read.

use std::collections::HashMap;

use super::defining::{self, Definition, Found};
use super::lead_ins::joined_lists;
use super::place::Labels;
use super::units::{self, Unit};
use crate::definitions::{Definitions, environment_key, is_usual_environment};
use crate::outline::{Form, Passage};
use crate::phrasebook::{Language, wording};
use crate::signs::{Signs, has_any};
use crate::tokens::tokenize;

/// More than any handbook has. Each is looked for in every sentence.
const MAX_TERMS: usize = 50;
/// With one of these in its name, a term that no sentence uses is meant as a rule.
const RULING: &str = "allowed approved permitted supported forbidden banned freeze blackout deploy deployment release \
    regions branches projects no-deploy no-release frozen closed blocked";

#[derive(Default)]
pub struct Glossary {
    pub definitions: Definitions,
    /// What each defining sentence comes to, by its passage and its text: a read-back, or a fault.
    pub sentences: HashMap<(usize, String), Result<String, String>>,
    /// The lead-ins whose lists are part of a definition.
    pub lists: Vec<usize>,
}

pub fn gather(
    passages: &[Passage],
    items: &HashMap<usize, Vec<&str>>,
    language: &Language,
    signs: &Signs,
) -> Glossary {
    let nothing = Definitions::default();
    let labels = Labels { signs, definitions: &nothing };
    let units = units::of(passages, labels);
    let mut glossary = Glossary::default();
    let mut all: Vec<(&Unit, Found)> = Vec::new();
    for unit in &units {
        let text = &unit.sentence.text;
        let name = environment_above(unit, passages);
        let find = |text: &str| defining::find(text, name.as_deref(), language, labels);
        let mut found = find(text);
        let listed = match items.get(&unit.at) {
            Some(items) if text.ends_with(':') => Some(joined_lists(text, items)),
            _ => None,
        };
        // A list of definitions is read item by item, and a list of values together with its lead-in.
        let is_each_its_own =
            || items.get(&unit.at).into_iter().flatten().any(|item| find(item).is_whole);
        if let Some(whole) =
            listed.into_iter().flatten().map(|text| find(&text)).find(|found| found.is_whole)
            && !is_each_its_own()
        {
            found = whole;
            glossary.lists.push(unit.at);
        } else if let Some(command) = defining::by_code(text, &unit.passage.code) {
            let is_whole = find(&format!("{} `make check`", text.trim_end_matches(':'))).is_whole;
            found = Found { definitions: vec![command], is_whole };
        }
        if !found.definitions.is_empty() {
            all.push((unit, found));
        }
    }
    let rules: Vec<&Unit> =
        units.iter().filter(|unit| unit.passage.form != Form::Heading).collect();
    drop_unused_terms(&mut all, &rules, signs);
    glossary.lists.retain(|list| all.iter().any(|(unit, _)| unit.at == *list));
    // A project's number may stand before its id.
    all.sort_by_key(|(_, found)| match found.definitions.as_slice() {
        [Definition::Environment(_, own)] => own.projects.is_empty(),
        _ => false,
    });
    for (unit, found) in all {
        let added = found
            .definitions
            .iter()
            .try_for_each(|definition| definition.add_to(&mut glossary.definitions));
        let read_back: Vec<String> = found.definitions.iter().map(Definition::read_back).collect();
        if found.is_whole || added.is_err() {
            glossary
                .sentences
                .insert((unit.at, unit.sentence.text.clone()), added.map(|()| read_back.join(" ")));
        }
    }
    glossary
}

/// "Allowed regions: a, b" is a rule, unless another sentence uses "the allowed regions".
fn drop_unused_terms(all: &mut Vec<(&Unit, Found)>, units: &[&Unit], signs: &Signs) {
    let term = |found: &Found| match found.definitions.as_slice() {
        [Definition::Term(name, _)] => Some(name.clone()),
        _ => None,
    };
    let names = all
        .iter()
        .filter_map(|(_, found)| Some((term(found)?, String::new())))
        .take(MAX_TERMS)
        .collect();
    let defining: Vec<usize> =
        all.iter().filter(|(_, found)| term(found).is_some()).map(|(unit, _)| unit.at).collect();
    let mut used: Vec<&str> = Vec::new();
    for unit in units.iter().filter(|unit| !defining.is_empty() && !defining.contains(&unit.at)) {
        let (_, mentioned) = wording::spelled_out(&tokenize(&unit.sentence.text), &names);
        if !mentioned.is_empty() && signs.is_rule_like(&unit.sentence.text) {
            used.extend(mentioned);
        }
    }
    all.retain(|(_, found)| {
        term(found)
            .is_none_or(|name| used.contains(&name.as_str()) || !has_any(&tokenize(&name), RULING))
    });
}

/// The environment that a row, a parent item or a heading names.
fn environment_above(unit: &Unit, passages: &[Passage]) -> Option<String> {
    let text_at = |at: Option<usize>| Some(passages.get(at?)?.sentence.text.as_str());
    let heading = unit.passage.heading.and_then(|at| passages.get(at));
    let is_among_environments =
        |at| text_at(at).is_some_and(|title| title.to_lowercase().contains("environments"));
    let candidates = [
        (unit.labels.first().map(String::as_str), true),
        (text_at(unit.passage.parent), is_among_environments(unit.passage.heading)),
        (
            text_at(unit.passage.heading),
            is_among_environments(heading.and_then(|heading| heading.heading)),
        ),
    ];
    candidates.into_iter().find_map(|(title, may_be_any)| {
        let title = title?.trim_end_matches(':').replace('`', "").to_lowercase();
        let name = title.trim_end_matches(" environment").trim_start_matches("environment: ");
        let is_named = is_usual_environment(name)
            || (name.split(' ').count() <= 2 && (may_be_any || name != title));
        is_named.then(|| environment_key(name))
    })
}
