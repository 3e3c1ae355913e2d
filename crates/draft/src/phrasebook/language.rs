//! The phrasebook at work: reads a clause in its setting, for one CLI.

use std::collections::HashSet;
use std::fmt;

use gatewright_rules::options::OptionTable;
use indexmap::IndexMap;

use super::book::Phrasebook;
use super::build::Builder;
use super::fill::Unfit;
use super::meaning::Meaning;
use super::parser::Parser;
use super::slots::{OptionWords, Recogniser};
use super::{wording, zones};
use crate::definitions::{Definitions, Question};
use crate::proposal::{Additions, Proposal};
use crate::scope::Scope;
use crate::tokens::{self, Token};

pub(super) const MAX_WORDS: usize = 250;

pub struct Language<'a> {
    pub book: &'a Phrasebook,
    pub table: &'a OptionTable,
    words: OptionWords,
}

/// What a clause stands under.
#[derive(Clone, Debug)]
pub struct Setting<'a> {
    pub definitions: &'a Definitions,
    pub scope: Scope,
    pub entry: Entry,
    pub warns: bool,
    /// The command meant when the clause names none.
    pub command: &'static str,
}

/// How much of a sentence may go unsaid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    #[default]
    Sentence,
    /// With no sentence before it, "EU regions only" is a rule.
    Opening,
    /// In a list, "Deploys come from main" is a rule.
    Listed,
    /// In a checklist, so is "A clean working tree".
    Demanded,
}

#[derive(Clone, Debug, Default)]
pub struct Read {
    pub additions: Additions,
    /// Where its rules hold.
    pub scope: Scope,
    /// Whether some of that came from the setting.
    pub is_placed: bool,
    /// The definitions that it rests on.
    pub definitions: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Unread {
    /// The grammar got through this many of the words.
    Stopped(Vec<Token>, usize),
    /// It was understood, and cannot be a rule for this reason.
    Unfit(String),
    Waiting(Question),
}

impl<'a> Setting<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        let (scope, entry) = Default::default();
        Self { definitions, scope, entry, warns: false, command: "deploy" }
    }
}

impl<'a> Language<'a> {
    pub fn new(book: &'a Phrasebook, table: &'a OptionTable) -> Self {
        Self { book, table, words: OptionWords::new(&book.vocabulary, table) }
    }

    pub(super) fn recogniser<'s>(
        &'s self,
        definitions: &'s Definitions,
        tokens: &[Token],
    ) -> Recogniser<'s> {
        let zone = <[String; 1]>::try_from(zones::named_in(tokens)).ok().map(|[only]| only);
        let in_force = zone.as_ref().or(definitions.zone.as_ref());
        let is_vague = |token: &&Token| {
            zones::is_ambiguous(&token.lower)
                && !in_force.is_some_and(|zone| zones::is_abbreviation_of(zone, &token.lower))
        };
        let vague_zone = tokens.iter().find(is_vague).map(|token| token.text.clone());
        let (vocabulary, table, words) = (&self.book.vocabulary, self.table, &self.words);
        Recogniser { vocabulary, table, words, definitions, zone, vague_zone }
    }

    pub fn tokens(&self, clause: &str) -> Result<Vec<Token>, Unread> {
        let tokens = tokens::tokenize(clause);
        if tokens.len() > MAX_WORDS {
            return Err(Unread::too_long());
        }
        Ok(wording::without_fillers(tokens, &self.book.vocabulary))
    }

    /// Whether some words can be the meaning of a named window or list.
    pub fn is_term_meaning(&self, words: &str, definitions: &Definitions) -> bool {
        self.tokens(words).is_ok_and(|tokens| {
            let recogniser = self.recogniser(definitions, &tokens);
            !Parser::new(self.book, &self.book.productions, &tokens, &recogniser)
                .sentences("term_meaning")
                .is_empty()
        })
    }

    /// Whether a word, as it stands or in backticks, is of a type that the vocabulary lists.
    pub fn is_a(&self, word_type: &str, token: &Token) -> bool {
        let no_definitions = Definitions::default();
        let is_quoted = token.quoting != tokens::Quoting::Bare;
        self.recogniser(&no_definitions, &[]).fits(word_type, &token.text, is_quoted)
    }

    /// [`Phrasebook::recall`], for work that also depends on the CLI.
    pub fn recall<T: Clone + Send + 'static>(
        &self,
        step: &str,
        inputs: impl fmt::Debug,
        work: impl FnOnce() -> T,
    ) -> T {
        self.book.recall(step, (inputs, &self.table.version), work)
    }

    pub fn read(&self, clause: &str, setting: &Setting) -> Result<Read, Unread> {
        self.recall("clause", (clause, setting), || self.read_afresh(clause, setting))
    }

    fn read_afresh(&self, clause: &str, setting: &Setting) -> Result<Read, Unread> {
        let tokens = self.tokens(clause)?;
        if self.table.is_empty() {
            return Err(Unread::Stopped(tokens, 0));
        }
        let terms = &setting.definitions.terms;
        let (spelled, names) = wording::spelled_out(&tokens, terms);
        if !names.is_empty() {
            match self.read_tokens(&spelled, setting) {
                Err(Unread::Stopped(..)) => {}
                read => return read.map(|read| with_terms(read, &names, terms)),
            }
        }
        let read = self.read_tokens(&tokens, setting);
        if matches!(read, Err(Unread::Stopped(..))) {
            self.undefined_term(&spelled, setting)?;
        }
        read
    }

    /// Asks for a term such as "business hours", if defining it would make the clause a rule.
    fn undefined_term(&self, tokens: &[Token], setting: &Setting) -> Result<(), Unread> {
        let usual = &self.book.vocabulary.usual_terms;
        let (supposed, names) = wording::spelled_out(tokens, usual);
        let Some((name, example)) = names.first().and_then(|name| usual.get_key_value(*name))
        else {
            return Ok(());
        };
        match self.read_tokens(&supposed, setting) {
            Ok(_) | Err(Unread::Waiting(_)) => Err(Unread::Waiting(Question::term(name, example))),
            Err(_) => Ok(()),
        }
    }

    fn read_tokens(&self, tokens: &[Token], setting: &Setting) -> Result<Read, Unread> {
        let recogniser = self.recogniser(setting.definitions, tokens);
        let mut parser = Parser::new(self.book, &self.book.productions, tokens, &recogniser);
        let mut readings = parser.sentences("sentence");
        for (entry, phrase) in
            [(Entry::Opening, "opening"), (Entry::Listed, "listed"), (Entry::Demanded, "demanded")]
        {
            if readings.is_empty() && setting.entry >= entry {
                readings = parser.sentences(phrase);
            }
        }
        if parser.overflowed {
            return Err(Unread::too_many_readings());
        }
        let builder = Builder { book: self.book, recogniser: &recogniser, table: self.table };
        let (mut tried, mut reads): (Vec<Meaning>, Vec<Read>) = Default::default();
        let (mut question, mut reason) = (None, None);
        for reading in &readings {
            let built = Meaning::of(reading, tokens, self, setting).and_then(|meaning| {
                if tried.contains(&meaning) {
                    return Err(Unfit::Mismatch);
                }
                tried.push(meaning.clone());
                Ok((meaning.question(), meaning.read(&builder)?))
            });
            match built {
                Ok((Some(open), _)) => question = question.or(Some(open)),
                Ok((None, read))
                    if reads.iter().any(|known| forbidden(known) == forbidden(&read)) => {}
                Ok((None, read)) => reads.push(read),
                Err(Unfit::Reason(cause)) => reason = reason.or(Some(cause)),
                Err(Unfit::Mismatch) => {}
            }
        }
        let mut reads = reads.into_iter();
        match (reads.next(), reads.next()) {
            (Some(only), None) => self.with_sound_examples(only).map_err(Unread::Unfit),
            (Some(first), Some(second)) => {
                Err(Unread::two_readings(&read_back(&first), &read_back(&second)))
            }
            (None, _) => Err(question
                .map(Unread::Waiting)
                .or(reason.map(Unread::Unfit))
                .unwrap_or_else(|| Unread::Stopped(tokens.to_vec(), parser.furthest))),
        }
    }

    fn with_sound_examples(&self, mut read: Read) -> Result<Read, String> {
        let rules = read.additions.rules.into_iter();
        read.additions.rules =
            rules.map(|rule| rule.with_sound_examples(self.table)).collect::<Result<_, _>>()?;
        Ok(read)
    }
}

fn with_terms(mut read: Read, names: &[&str], terms: &IndexMap<String, String>) -> Read {
    let used = terms.iter().filter(|(name, _)| names.contains(&name.as_str()));
    read.definitions.extend(used.map(|(name, meaning)| format!("{name} means {meaning}")));
    read
}

/// Which condition is the scope, and which the requirement, does not change what is forbidden.
fn forbidden(read: &Read) -> HashSet<String> {
    let keys = |Proposal { rule, forbids, .. }: &Proposal| -> Vec<String> {
        forbids
            .iter()
            .map(|situation| format!("{:?}", (&rule.commands, rule.level, situation)))
            .collect()
    };
    read.additions.rules.iter().flat_map(keys).collect()
}

fn read_back(read: &Read) -> String {
    let each = read.additions.rules.iter().filter_map(|proposal| proposal.rule.means.as_deref());
    each.collect::<Vec<_>>().join(" ")
}

impl Unread {
    pub(super) fn too_long() -> Self {
        Self::Unfit(format!("it has more than {MAX_WORDS} words; split it"))
    }

    pub(super) fn too_many_readings() -> Self {
        Self::Unfit("it can be read in too many ways; split it".to_owned())
    }

    pub(super) fn two_readings(one: &str, other: &str) -> Self {
        Self::Unfit(format!("it can be read in two ways: \"{one}\" or \"{other}\""))
    }

    pub fn narrowed_by(heading: &str) -> Self {
        Self::Unfit(format!(
            "it stands under \"{heading}\", which may narrow it in a way that cannot be checked"
        ))
    }

    pub fn changed_by(words: &str) -> Self {
        Self::Unfit(format!("\"{words}\" may change the rule, and cannot be checked"))
    }

    pub fn apart_from(lead_in: &str) -> Self {
        Self::Unfit(format!("it could not be read together with \"{lead_in}\""))
    }

    pub fn choice_under(lead_in: &str) -> Self {
        Self::Unfit(format!(
            "it is one of the choices under \"{lead_in}\", and they could not be read together"
        ))
    }

    /// How much it tells the writer.
    pub fn weight(&self) -> usize {
        match self {
            Self::Waiting(_) => usize::MAX,
            Self::Unfit(_) => usize::MAX - 1,
            Self::Stopped(_, understood) => *understood,
        }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (tokens, understood) = match self {
            Self::Unfit(reason) => return out.write_str(reason),
            Self::Waiting(Question { about, line, .. }) => {
                return write!(out, "it waits for {about}; add a line such as: {line}");
            }
            Self::Stopped(tokens, understood) => (tokens, *understood),
        };
        let rest = tokens.iter().skip(understood).map(|token| token.text.as_str());
        let rest: Vec<&str> = rest.skip_while(|text| *text == ",").collect();
        if understood < 2 {
            return out.write_str("the phrasebook has no sentence like it");
        }
        if rest.is_empty() {
            return out.write_str("the phrasebook knows its words, but not as a whole rule");
        }
        let shown = rest.iter().take(6).copied().collect::<Vec<_>>().join(" ").replace(" ,", ",");
        let more = if rest.len() > 6 { " …" } else { "" };
        write!(out, "the phrasebook does not understand it from \"{shown}{more}\"")
    }
}
