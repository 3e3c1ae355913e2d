//! Reads a document in stages: outline, definitions, clauses, and then the phrasebook's vocabulary.
//!
//! Every sentence comes out as a [`Statement`], so that none can go missing.

mod agents;
mod asides;
mod clauses;
mod defining;
mod explanations;
mod glossary;
mod hints;
mod lead_ins;
mod place;
mod project_checks;
mod sections;
mod settling;
mod tables;
mod units;
mod waiver_limits;

use std::collections::HashMap;

use clauses::Clauses;
use gatewright_rules::inherit;
use place::{Labels, Place};
use sections::Sections;

use crate::definitions::{Definitions, Question};
use crate::draft::Options;
use crate::outline::{Form, Passage, Sentence};
use crate::phrasebook::Language;
use crate::proposal::Additions;
use crate::scope::Scope;

pub struct Document {
    pub statements: Vec<Statement>,
    /// With the inherited ones.
    pub definitions: Definitions,
    pub own_definitions: inherit::Definitions,
}

pub struct Statement {
    pub sentence: Sentence,
    /// The row that it is a cell of, as the rules of format 1 name it.
    pub row: Option<String>,
    pub scope: Scope,
    /// The scope, lead-in and definitions that it was read under. With its text, this names its rules.
    pub context: Option<String>,
    /// Whether it would mean something else if it stood alone.
    pub is_placed: bool,
    pub finding: Finding,
}

pub enum Finding {
    /// Marked by the author as no rule.
    Prose,
    Background,
    /// With its read-back. A lead-in is one too.
    Definition(String),
    Rules {
        additions: Additions,
        set_aside: Vec<String>,
    },
    Declined(Declined),
}

#[derive(Clone, Debug, Default)]
pub struct Declined {
    pub reason: String,
    pub question: Option<Question>,
    pub hint: Option<String>,
    /// Whether it names anything that a rule could check.
    pub is_checkable: bool,
    /// Whether only a change to the document can help, so that no model should be asked.
    pub is_final: bool,
}

pub fn read(
    passages: &[Passage],
    language: &Language,
    options: &Options,
    layers: &[inherit::Pin],
) -> Document {
    let signs = &language.book.signs;
    let mut items: HashMap<usize, Vec<&str>> = HashMap::new();
    for passage in passages
        .iter()
        .filter(|passage| matches!(passage.form, Form::Item | Form::Task) && !passage.continues)
    {
        if let Some(parent) = passage.parent {
            items.entry(parent).or_default().push(&passage.sentence.text);
        }
    }
    let mut glossary = glossary::gather(passages, &items, language, signs);
    // A file for agents names its commands in passing, and means none as a definition for others.
    let own_definitions = if options.is_for_agents {
        inherit::Definitions::default()
    } else {
        glossary.definitions.0.clone()
    };
    layers.iter().rev().for_each(|pin| glossary.definitions.fill_from(&pin.definitions));
    if options.is_for_agents {
        let words = &language.book.agents.words;
        project_checks::add(&mut glossary.definitions, passages, &options.project_commands, words);
    }
    let labels = Labels { signs, definitions: &glossary.definitions };
    let clauses = Clauses::new(language, labels);
    let top = Place { is_about_agents: options.is_for_agents, ..Place::default() };
    let mut sections = Sections::new(&clauses, passages, &items, &glossary, top);
    let units = units::of(passages, labels);
    let mut statements: Vec<_> = units.iter().map(|unit| sections.read(unit)).collect();
    agents::settle(&mut statements, &units, &clauses.for_agents(true));
    let statements = settling::settled(statements, &units, &clauses);
    Document { statements, definitions: glossary.definitions, own_definitions }
}

impl Finding {
    fn lead_in() -> Self {
        Self::Definition("It leads into what is below it.".to_owned())
    }

    fn going_with_rule_on(line: usize) -> Self {
        Self::Definition(format!("It goes with the rule on line {line}."))
    }

    /// Declined in a way that only a change to the document can help.
    fn finally_declined(reason: String) -> Self {
        Self::Declined(Declined { is_final: true, ..Declined::because(reason) })
    }
}

fn may_except_from_rule_on(line: usize) -> String {
    format!(
        "it may make an exception to the rule on line {line}, which holds without one; put the exception in that sentence"
    )
}

impl Declined {
    pub fn because(reason: String) -> Self {
        Self { reason, is_checkable: true, ..Self::default() }
    }
}
