//! Finds every way in which the grammar can read a whole sentence.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;

use super::book::{Form, Many, Phrasebook, Production};
use super::formula::{Atom, Filler, Formula, Item};
use super::pattern::{Element, Mark, Mood, Pattern, Role};
use super::slots::Recogniser;
use super::tokens::Token;

/// Far more than any sentence that reads in one way needs.
const MAX_READINGS: usize = 2_000;

/// What some words have said so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    end: usize,
    pub commands: Vec<String>,
    pub scope: Vec<Formula>,
    pub conditions: Vec<Formula>,
    pub warns: bool,
    mood: Option<Mood>,
    /// Slots and a negation wait here until a kind's phrasing takes them.
    slots: IndexMap<String, Filler>,
    negated: bool,
    marks: Vec<Mark>,
}

/// A phrase's name, where it starts, and the kind whose slots it fills.
type Attempt<'a> = (&'a str, usize, Option<usize>);

pub struct Parser<'a> {
    book: &'a Phrasebook,
    tokens: &'a [Token],
    recogniser: &'a Recogniser<'a>,
    known: HashMap<Attempt<'a>, Rc<[Reading]>>,
    /// How many tokens the best attempt got through.
    pub furthest: usize,
    /// The slot types that would have fitted next.
    pub wanted: Vec<String>,
    /// Set when readings had to be dropped, so that those left prove nothing.
    pub overflowed: bool,
}

impl<'a> Parser<'a> {
    pub fn new(book: &'a Phrasebook, tokens: &'a [Token], recogniser: &'a Recogniser<'a>) -> Self {
        Self {
            book,
            tokens,
            recogniser,
            known: HashMap::new(),
            furthest: 0,
            wanted: Vec::new(),
            overflowed: false,
        }
    }

    pub fn sentences(&mut self, phrase: &'a str) -> Vec<Reading> {
        self.phrase(phrase, 0, None)
            .iter()
            .filter(|reading| reading.end == self.tokens.len())
            .cloned()
            .collect()
    }

    /// `kind` is the kind whose slots a fragment fills.
    fn phrase(&mut self, name: &'a str, start: usize, kind: Option<usize>) -> Rc<[Reading]> {
        if let Some(known) = self.known.get(&(name, start, kind)) {
            return known.clone();
        }
        // A phrase that starts with itself finds nothing, rather than going round for ever.
        self.known.insert((name, start, kind), Rc::new([]));
        let mut readings: Vec<Reading> = Vec::new();
        for production in self.book.productions.get(name).into_iter().flatten() {
            let opening = Reading { end: start, ..Reading::default() };
            for reading in self.pattern(&production.pattern, opening, production.kind.or(kind)) {
                readings.extend(
                    self.close(production, reading).filter(|reading| !readings.contains(reading)),
                );
            }
        }
        let readings: Rc<[Reading]> = readings.into();
        self.known.insert((name, start, kind), readings.clone());
        readings
    }

    fn pattern(
        &mut self,
        pattern: &'a Pattern,
        start: Reading,
        kind: Option<usize>,
    ) -> Vec<Reading> {
        let mut readings = vec![start];
        for element in &pattern.0 {
            readings = readings
                .into_iter()
                .flat_map(|reading| self.element(element, reading, kind))
                .collect();
            self.overflowed |= readings.len() > MAX_READINGS;
            if readings.is_empty() || self.overflowed {
                return Vec::new();
            }
        }
        readings
    }

    fn element(
        &mut self,
        element: &'a Element,
        mut reading: Reading,
        kind: Option<usize>,
    ) -> Vec<Reading> {
        match element {
            Element::Word(word) => {
                return Vec::from_iter(self.word(reading, |token| token.is_word(word)));
            }
            Element::Choice(choices) => {
                return choices
                    .iter()
                    .flat_map(|choice| self.pattern(choice, reading.clone(), kind))
                    .collect();
            }
            Element::Verb(verb) => return self.verb(verb, &reading),
            Element::Slot { name, kind: narrowed } => {
                return self.slot(name, narrowed.as_deref(), &reading, kind);
            }
            Element::Phrase { name, moods, role } => {
                let inner = self.phrase(name, reading.end, kind);
                let in_mood = inner.iter().filter(|inner| {
                    moods.is_empty() || inner.mood.is_some_and(|mood| moods.contains(&mood))
                });
                return in_mood
                    .filter_map(|inner| reading.clone().followed_by(inner.clone(), *role))
                    .collect();
            }
            Element::Constant { name, value } => {
                let item = Item { text: value.clone(), quoted: false, kind: String::new() };
                return Vec::from_iter(
                    reading.filled(name, Filler { items: vec![item], any: false }),
                );
            }
            Element::Negate => reading.negated ^= true,
            Element::Mark(Mark::Warn) => reading.warns = true,
            Element::Mark(Mark::Mood(mood)) => reading.mood = Some(*mood),
            Element::Mark(mark) => reading.marks.push(*mark),
        }
        vec![reading]
    }

    fn word(&mut self, reading: Reading, fits: impl Fn(&Token) -> bool) -> Option<Reading> {
        self.tokens.get(reading.end).filter(|token| fits(token))?;
        self.reach(reading.end + 1);
        Some(Reading { end: reading.end + 1, ..reading })
    }

    fn reach(&mut self, end: usize) {
        if end > self.furthest {
            self.furthest = end;
            self.wanted.clear();
        }
    }

    fn verb(&mut self, verb: &str, start: &Reading) -> Vec<Reading> {
        let mut readings = Vec::new();
        for auxiliary in &self.book.auxiliaries {
            for reading in self.pattern(&auxiliary.words, start.clone(), None) {
                let reading = Reading { mood: Some(auxiliary.mood), ..reading };
                match self.book.irregular_verbs.get(&(verb.to_owned(), auxiliary.form)) {
                    Some(forms) => readings.extend(self.pattern(forms, reading, None)),
                    None => readings
                        .extend(self.word(reading, |token| is_form(token, verb, auxiliary.form))),
                }
            }
        }
        readings
    }

    fn slot(
        &mut self,
        name: &str,
        narrowed: Option<&str>,
        reading: &Reading,
        kind: Option<usize>,
    ) -> Vec<Reading> {
        let spec = kind.and_then(|kind| self.book.kinds.get(kind)?.slots.get(name));
        let slot_type = narrowed.or(spec.map(|spec| spec.kind.as_str())).unwrap_or(name);
        let fillers = self.recogniser.fillers(
            slot_type,
            spec.is_some_and(|spec| spec.many != Many::One),
            self.tokens,
            reading.end,
        );
        if reading.end == self.furthest {
            self.wanted.push(slot_type.to_owned());
        }
        // Any word might be an option's value, so taking one is no progress worth reporting.
        let is_progress = |filler: &Filler| filler.items.iter().all(|item| item.kind != "any");
        fillers
            .iter()
            .filter(|(_, filler)| is_progress(filler))
            .for_each(|(end, _)| self.reach(*end));
        fillers
            .into_iter()
            .filter_map(|(end, filler)| Reading { end, ..reading.clone() }.filled(name, filler))
            .collect()
    }

    /// "Region a" or "b" is one condition, on the set of both.
    fn joined_set(&self, parts: &[Formula]) -> Option<Atom> {
        let [Formula::Atom(first), Formula::Atom(second)] = parts else { return None };
        let specs = &self.book.kinds.get(first.kind).filter(|_| first.kind == second.kind)?.slots;
        let mut joined = first.clone();
        for (name, spec) in specs {
            let (own, other) = (joined.slots.get_mut(name)?, second.slots.get(name)?);
            if spec.many == Many::Set {
                own.items.extend(other.items.iter().cloned());
            } else if !own
                .items
                .iter()
                .map(|item| &item.text)
                .eq(other.items.iter().map(|item| &item.text))
            {
                return None;
            }
        }
        Some(joined)
    }

    /// Turns what a production's parts said into one condition.
    fn close(&self, production: &Production, mut reading: Reading) -> Option<Reading> {
        let marks = std::mem::take(&mut reading.marks);
        if marks.contains(&Mark::Whole) && reading.negated != is_inverted(production) {
            return None;
        }
        if let Some(place) = production.kind {
            let slots = std::mem::take(&mut reading.slots);
            let specs = &self.book.kinds.get(place)?.slots;
            let is_list = |(name, filler): &(&String, &Filler)| {
                filler.items.len() > 1
                    && specs.get(*name).is_some_and(|spec| spec.many == Many::Each)
            };
            let any = slots.iter().find(is_list).map(|(_, filler)| filler.any);
            reading.conditions.push(Formula::Atom(Atom { kind: place, slots, any }));
        }
        let mut parts = std::mem::take(&mut reading.conditions);
        let any = marks.contains(&Mark::Or);
        if let Some(joined) = self.joined_set(&parts).filter(|_| any) {
            parts = vec![Formula::Atom(joined)];
        }
        let formula = match parts.len() {
            0 => return Some(reading),
            1 => parts.pop()?,
            // One part's scope would narrow the others too.
            _ if !reading.scope.is_empty() && (any || reading.mood != Some(Mood::Plain)) => {
                return None;
            }
            _ if any || marks.contains(&Mark::And) => Formula::List { any, parts },
            _ => Formula::All(parts),
        };
        let restricts =
            |atom: &Atom| self.book.kinds.get(atom.kind).is_some_and(|kind| kind.restricts);
        if (marks.contains(&Mark::Only) || reading.mood == Some(Mood::Only))
            && !formula.all_atoms(&restricts)
        {
            return None;
        }
        reading.conditions.push(if std::mem::take(&mut reading.negated) {
            formula.negated(true)
        } else {
            formula
        });
        Some(reading)
    }
}

/// Whether the phrasing itself, before any auxiliary, states the opposite of its kind.
fn is_inverted(production: &Production) -> bool {
    production.pattern.0.iter().any(|element| matches!(element, Element::Negate))
}

impl Reading {
    /// What fills a slot that no kind has taken.
    pub fn slot(&self, name: &str) -> Option<&[Item]> {
        Some(&self.slots.get(name)?.items)
    }

    fn filled(mut self, name: &str, filler: Filler) -> Option<Self> {
        if name == "command" {
            return self.naming(filler.items.into_iter().map(|item| item.text).collect());
        }
        // A slot that is filled twice must get the same words.
        let texts =
            |filler: &Filler| filler.items.iter().map(|item| item.text.clone()).collect::<Vec<_>>();
        let wanted = texts(&filler);
        self.slots
            .insert(name.to_owned(), filler)
            .is_none_or(|earlier| texts(&earlier) == wanted)
            .then_some(self)
    }

    fn naming(mut self, commands: Vec<String>) -> Option<Self> {
        if self.commands.is_empty() || self.marks.contains(&Mark::Union) {
            self.commands.extend(commands);
            self.commands.dedup();
        } else if !commands.is_empty() && commands != self.commands {
            return None;
        }
        Some(self)
    }

    fn followed_by(mut self, inner: Self, role: Role) -> Option<Self> {
        match (self.mood, inner.mood.filter(|_| role != Role::Scope)) {
            // "Must use A and uses B" is no sentence.
            (Some(own), Some(next))
                if own != next && !self.conditions.is_empty() && role == Role::Plain =>
            {
                return None;
            }
            (None, next) => self.mood = next,
            _ => {}
        }
        self.end = inner.end;
        self.warns |= inner.warns;
        self.negated ^= inner.negated;
        self.scope.extend(inner.scope);
        for condition in inner.conditions {
            match role {
                Role::Plain => self.conditions.push(condition),
                Role::Denied | Role::Required => {
                    self.conditions.push(condition.negated(role == Role::Denied))
                }
                Role::Scope => self.scope.push(condition),
            }
        }
        inner.slots.into_iter().try_fold(self.naming(inner.commands)?, |reading, (name, filler)| {
            reading.filled(&name, filler)
        })
    }
}

fn is_form(token: &Token, verb: &str, form: Form) -> bool {
    match form {
        Form::Base => token.is_word(verb),
        Form::Present => {
            let singular = [
                format!("{verb}s"),
                format!("{verb}es"),
                format!("{}ies", verb.trim_end_matches('y')),
            ];
            token.is_word(verb) || singular.iter().any(|form| token.is_word(form))
        }
        Form::Ing => token.is_word(&format!("{}ing", verb.trim_end_matches('e'))),
    }
}
