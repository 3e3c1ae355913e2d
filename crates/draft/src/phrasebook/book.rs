//! Loads the phrasebook's data files.

use std::collections::{HashMap, HashSet};

use gatewright_rules::{Git, yaml};
use indexmap::IndexMap;
use regex::Regex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::agents::AgentBook;
use super::pattern::{Element, Mood, Pattern};
use crate::signs::Signs;

const GRAMMAR: &str = include_str!("../../phrasebook/grammar.yaml");
const SYNONYMS: &str = include_str!("../../phrasebook/synonyms.yaml");
const VOCABULARY: &str = include_str!("../../phrasebook/vocabulary.yaml");
const KINDS: [&str; 8] = [
    include_str!("../../phrasebook/flags.yaml"),
    include_str!("../../phrasebook/service.yaml"),
    include_str!("../../phrasebook/labels.yaml"),
    include_str!("../../phrasebook/variables.yaml"),
    include_str!("../../phrasebook/process.yaml"),
    include_str!("../../phrasebook/files.yaml"),
    include_str!("../../phrasebook/surroundings.yaml"),
    include_str!("../../phrasebook/time.yaml"),
];

/// One kind of rule: a condition, the ways to say it, and how to check it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub kind: String,
    pub about: String,
    /// Whole sentences, offered to users whose own was not understood.
    pub samples: Vec<String>,
    #[serde(default)]
    pub(super) restricts: bool,
    /// The command meant when the sentence names none.
    pub(super) command: Option<String>,
    #[serde(default)]
    pub(super) check: Check,
    /// The kind that says the same of the variables that the service gets.
    pub(super) of_service: Option<String>,
    #[serde(default)]
    pub(super) slots: IndexMap<String, SlotSpec>,
    #[serde(default)]
    phrasings: IndexMap<String, String>,
    #[serde(default)]
    fragments: IndexMap<String, String>,
    pub(super) id: String,
    pub(super) holds: String,
    pub(super) fails: Option<String>,
    pub(super) says: String,
    pub(super) message: String,
    pub(super) fix: String,
    pub(super) examples: Vec<Scene>,
}

/// How a kind's condition is found out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    /// `holds` is CEL.
    #[default]
    Cel,
    /// `holds` is a command that must end well.
    Script,
    /// A person is asked.
    Person,
}

/// What users are told of one kind of sentence.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub kind: String,
    pub about: String,
    pub samples: Vec<String>,
}

/// An example before its slots are filled.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// `true`, `false`, or `unknown` where a fact is missing.
    pub holds: String,
    /// Whether the data may serve as a starter file, if the rule objects to it.
    pub starter: bool,
    pub flags: IndexMap<String, String>,
    pub env: IndexMap<String, String>,
    pub files: IndexMap<String, String>,
    /// Files by their fields; the file's ending decides how they are written.
    pub data: IndexMap<String, serde_json::Value>,
    pub git: Option<Git>,
    /// Bash that stands in for each program.
    #[serde(skip)]
    pub tools: IndexMap<String, String>,
    /// A command that is to pass where the scene holds, and to fail where it does not.
    pub command: Option<String>,
    /// Date, time and zone, separated by spaces.
    pub at: Option<String>,
}

/// A slot's declaration: `[set of|patterns of|each] TYPE [for|after|unlike SLOT]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct SlotSpec {
    pub written: String,
    pub many: Many,
    pub kind: String,
    /// How it depends on another slot, and on which.
    pub relation: Option<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Many {
    One,
    /// A list of alternatives, however it is joined.
    Set,
    /// A set with a `*` in it.
    Patterns,
    /// A list to whose every item, or to some item, the condition applies.
    Each,
}

impl From<String> for SlotSpec {
    fn from(written: String) -> Self {
        let prefixes =
            [("set of ", Many::Set), ("patterns of ", Many::Patterns), ("each ", Many::Each)];
        let listed = prefixes
            .into_iter()
            .find_map(|(prefix, many)| Some((many, written.strip_prefix(prefix)?)));
        let (many, rest) = listed.unwrap_or((Many::One, &written));
        let mut words = rest.split(' ').map(str::to_owned);
        let (kind, relation) = (words.next().unwrap_or_default(), words.next().zip(words.next()));
        Self { written, many, kind, relation }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    pub word_types: HashMap<String, WordType>,
    pub never_a_name: Expression,
    pub option_values: HashMap<String, String>,
    pub option_words: IndexMap<String, Vec<String>>,
    pub options_by_presence: Vec<String>,
    pub choice_words: IndexMap<String, Vec<String>>,
    pub region_groups: IndexMap<String, RegionGroup>,
    pub region_places: String,
    pub fillers: Vec<String>,
    /// Terms that a handbook has to define, each with an example of a definition.
    pub usual_terms: IndexMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RegionGroup {
    pub names: Vec<String>,
    /// `*` is anything.
    pub regions: Vec<String>,
    pub example: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WordType {
    pub bare: Option<Expression>,
    pub quoted: Option<Expression>,
    /// What the word must also contain.
    pub having: Option<Expression>,
    /// What it must not contain.
    pub lacking: Option<Expression>,
    #[serde(default)]
    pub other: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Expression(pub Regex);

impl TryFrom<String> for Expression {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Regex::new(&pattern).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Grammar {
    phrases: IndexMap<String, String>,
    auxiliaries: Vec<Auxiliary<String>>,
    irregular_verbs: HashMap<String, HashMap<Form, String>>,
    comparisons: IndexMap<String, IndexMap<String, String>>,
}

#[derive(Debug, Deserialize)]
pub struct Auxiliary<Words> {
    pub mood: Mood,
    pub form: Form,
    pub words: Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Base,
    Present,
    Ing,
}

#[derive(Debug)]
pub struct Production {
    pub pattern: Pattern,
    /// The kind whose condition these words state, if they are one of its phrasings.
    pub kind: Option<usize>,
}

/// The ways to say each phrase, by its name.
pub type Productions = HashMap<String, Vec<Production>>;

#[derive(Debug)]
pub struct Phrasebook {
    pub kinds: Vec<Kind>,
    pub(crate) agents: AgentBook,
    pub(super) productions: Productions,
    pub(super) auxiliaries: Vec<Auxiliary<Pattern>>,
    /// The phrases whose slots depend on the kind that uses them.
    pub(super) slotted_phrases: HashSet<String>,
    pub(super) irregular_verbs: HashMap<String, HashMap<Form, Pattern>>,
    pub(super) comparisons: IndexMap<String, IndexMap<String, String>>,
    pub(super) vocabulary: Vocabulary,
    pub(crate) signs: Signs,
    pub(super) memory: Option<std::sync::Mutex<super::memory::Memory>>,
}

impl Phrasebook {
    /// The phrasebook that ships with Gatewright. An error is a mistake in its data files.
    pub fn built_in() -> Result<Self, String> {
        let grammar: Grammar = read(GRAMMAR)?;
        let mut kinds = Vec::new();
        for text in KINDS {
            kinds.extend(read::<Vec<Kind>>(text)?);
        }
        let mut productions = Productions::new();
        add(&mut productions, &grammar.phrases, None)?;
        add(&mut productions, &read(SYNONYMS)?, None)?;
        for (place, kind) in kinds.iter().enumerate() {
            add(&mut productions, &kind.phrasings, Some(place))?;
            add(&mut productions, &kind.fragments, None)?;
        }
        let auxiliaries = grammar.auxiliaries.into_iter().map(|Auxiliary { mood, form, words }| {
            Ok(Auxiliary { mood, form, words: Pattern::parse(&words)? })
        });
        let mut irregular_verbs: HashMap<String, HashMap<Form, Pattern>> = HashMap::new();
        for (verb, forms) in grammar.irregular_verbs {
            for (form, words) in forms {
                irregular_verbs
                    .entry(verb.clone())
                    .or_default()
                    .insert(form, Pattern::parse(&words)?);
            }
        }
        Ok(Self {
            kinds,
            agents: AgentBook::built_in()?,
            slotted_phrases: slotted(&productions),
            productions,
            auxiliaries: auxiliaries.collect::<Result<_, String>>()?,
            irregular_verbs,
            comparisons: grammar.comparisons,
            vocabulary: read(VOCABULARY)?,
            signs: Signs::built_in()?,
            memory: None,
        })
    }

    pub(super) fn place_of(&self, kind: &str) -> Option<usize> {
        self.kinds.iter().position(|own| own.kind == kind)
    }

    /// Every kind of sentence that it reads, those about agents too.
    pub fn topics(&self) -> Vec<Topic> {
        let topic = |Kind { kind, about, samples, .. }: &Kind| Topic {
            kind: kind.clone(),
            about: about.clone(),
            samples: samples.clone(),
        };
        self.kinds.iter().map(topic).chain(self.agents.topics.clone()).collect()
    }
}

/// Each line of a phrase is one way to say it.
pub(super) fn add(
    productions: &mut Productions,
    phrases: &IndexMap<String, String>,
    kind: Option<usize>,
) -> Result<(), String> {
    for (name, lines) in phrases {
        for line in lines.lines() {
            let production = Production { pattern: Pattern::parse(line)?, kind };
            productions.entry(name.clone()).or_default().push(production);
        }
    }
    Ok(())
}

/// The phrases that read a slot on behalf of whichever kind uses them, or use one that does.
fn slotted(productions: &Productions) -> HashSet<String> {
    let mut found = HashSet::new();
    loop {
        let is_slotted = |element: &&Element| match element {
            Element::Slot { name, .. } => name != "command",
            Element::Phrase { name, .. } => found.contains(name),
            _ => false,
        };
        let more: Vec<String> = productions
            .iter()
            .filter(|(name, _)| !found.contains(*name))
            .filter(|(_, own)| {
                let mut shared = own.iter().filter(|production| production.kind.is_none());
                shared.any(|production| production.pattern.elements().iter().any(is_slotted))
            })
            .map(|(name, _)| name.clone())
            .collect();
        if more.is_empty() {
            return found;
        }
        found.extend(more);
    }
}

impl Kind {
    /// Each slot's name and declaration.
    pub fn slot_types(&self) -> impl Iterator<Item = (&str, &str)> {
        self.slots.iter().map(|(name, spec)| (name.as_str(), spec.written.as_str()))
    }
}

pub(super) fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    yaml::read(text).map_err(|error| format!("the phrasebook is damaged: {error}"))
}
