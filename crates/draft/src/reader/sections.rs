//! Goes through a document in order, and reads each sentence under what stands above it.

use std::collections::{HashMap, HashSet};

use super::agents::Surroundings;
use super::asides::{self, Joint};
use super::clauses::{Clauses, Failure, Understood, without_pronoun};
use super::explanations::names_the_rest;
use super::glossary::Glossary;
use super::lead_ins::{
    is_each_a_rule, joined_lists, only_points_ahead, only_says_to_pass, with_pointer_as,
};
use super::place::Place;
use super::units::Unit;
use super::{Declined, Finding, Statement, waiver_limits};
use crate::outline::{Form, Passage, commands_in};
use crate::phrasebook::{Entry, Unread};
use crate::scope::Scope;
use crate::signs::{has_any, is_any, is_value};
use crate::tokens::tokenize;

/// Past this many, a document is not yet a policy, and finding rewordings would only slow the report.
const MAX_HINTS: usize = 200;

pub struct Sections<'a> {
    clauses: &'a Clauses<'a>,
    passages: &'a [Passage],
    items: &'a HashMap<usize, Vec<&'a str>>,
    glossary: &'a Glossary,
    top: Place,
    /// The place under each heading, and of each sentence that has a list below it.
    places: HashMap<usize, Place>,
    /// The place for the rest of this section, which a sentence such as "For staging:" may change.
    current: Place,
    /// The lead-ins whose items have been read as their values.
    lists: HashSet<usize>,
    /// The environment that the sentence before was about, and whether it was a rule.
    topic: Option<(Scope, bool)>,
    follows_a_rule: bool,
    hints_left: usize,
}

/// A reading, and the lead-in whose words are part of it.
type Outcome<'a> = Result<(Understood, Option<&'a str>), Failure>;

impl<'a> Sections<'a> {
    pub fn new(
        clauses: &'a Clauses,
        passages: &'a [Passage],
        items: &'a HashMap<usize, Vec<&str>>,
        glossary: &'a Glossary,
        top: Place,
    ) -> Self {
        // A file for agents means none of its lists as a definition.
        let lists = glossary.lists.iter().copied().filter(|_| !top.is_about_agents).collect();
        Self {
            clauses,
            passages,
            items,
            glossary,
            current: top.clone(),
            top,
            places: HashMap::new(),
            lists,
            topic: None,
            follows_a_rule: false,
            hints_left: MAX_HINTS,
        }
    }

    pub fn read(&mut self, unit: &Unit) -> Statement {
        let passage = unit.passage;
        if !passage.continues {
            self.topic = None;
        }
        let (outer, lead_in) = self.place_of(unit);
        let place = lead_in
            .map_or_else(|| outer.clone(), |lead_in| self.clauses.labels.under(&outer, lead_in));
        let is_cell = unit.sentence != passage.sentence;
        let mut statement = Statement {
            sentence: unit.sentence.clone(),
            row: is_cell.then(|| passage.sentence.text.clone()),
            scope: place.scope.clone(),
            context: place.scope.described(),
            is_placed: !place.scope.is_everywhere(),
            finding: Finding::Background,
        };
        let may_limit = !self.top.is_about_agents
            && place.narrowed_by.is_empty()
            && !place.warns
            && !place.forbids;
        let limit =
            || waiver_limits::read(&unit.sentence.text, &place.scope, &self.glossary.definitions);
        if let Some(finding) = self.without_reading(unit, &place) {
            statement.finding = finding;
        } else if let Some(read) = may_limit.then(limit).flatten() {
            (statement.finding, statement.context) = read;
        } else if !self.read_for_agents(&mut statement, unit, &place, lead_in) {
            let outcome = self.read_sentence(unit, &outer, lead_in, &place);
            self.record(&mut statement, outcome, unit, (&place, lead_in));
        }
        self.prepare_for_next(unit, &statement, place);
        statement
    }

    /// Says whether the sentence is about agents.
    fn read_for_agents(
        &mut self,
        statement: &mut Statement,
        unit: &Unit,
        place: &Place,
        lead_in: Option<&'a str>,
    ) -> bool {
        let (text, passage) = (&unit.sentence.text, unit.passage);
        let text_at = |at: Option<usize>| Some(self.passages.get(at?)?.sentence.text.as_str());
        let headings = std::iter::successors(passage.heading, |at| self.passages.get(*at)?.heading);
        let earlier = if passage.continues {
            unit.at.checked_sub(1)
        } else {
            passage.parent.or(passage.heading)
        };
        let around = Surroundings {
            headings: headings.filter_map(|at| text_at(Some(at))).collect(),
            lead_in: if passage.continues { None } else { lead_in },
            earlier: text_at(earlier),
            code: &passage.code,
            is_item: matches!(passage.form, Form::Item | Form::Task) && !passage.continues,
            leads_in: self.has_children(unit) && self.is_lead_in(text),
            has_siblings: passage
                .parent
                .and_then(|at| self.items.get(&at))
                .is_some_and(|items| items.len() > 1),
        };
        let reader = self.clauses.for_agents(place.is_about_agents);
        let with_values = self.items.get(&unit.at).and_then(|items| {
            Some((reader.read_with_values(text, items, &around)?, items.join(", ")))
        });
        if with_values.is_some() {
            self.lists.insert(unit.at);
        }
        // A file for agents has headings such as "Development" that name no environment.
        let scope = if self.top.is_about_agents { None } else { place.scope.described() };
        reader.record(statement, &around, scope, with_values)
    }

    fn has_children(&self, unit: &Unit) -> bool {
        self.items.contains_key(&unit.at)
            || self.passages.get(unit.at + 1).is_some_and(|next| next.parent == Some(unit.at))
    }

    /// The place that a sentence is in, leaving out its lead-in, and that lead-in.
    fn place_of(&self, unit: &Unit) -> (Place, Option<&'a str>) {
        let passage = unit.passage;
        let parent =
            passage.parent.and_then(|at| Some((self.passages.get(at)?, self.places.get(&at)?)));
        let mut place = match (&passage.form, parent) {
            (Form::Heading, _) => {
                passage.heading.and_then(|at| self.places.get(&at)).unwrap_or(&self.top).clone()
            }
            (_, Some((_, place))) => place.clone(),
            _ => self.current.clone(),
        };
        for label in &unit.labels {
            place = self.clauses.labels.under(&place, label);
        }
        place.demands |= passage.form == Form::Task;
        place.entry = match passage.form {
            _ if passage.continues || unit.is_remark => Entry::Sentence,
            Form::Item | Form::Task | Form::Row { .. } => Entry::Listed,
            _ => Entry::Opening,
        };
        let lead_in = parent
            .map(|(parent, _)| parent.sentence.text.as_str())
            .filter(|text| self.is_lead_in(text));
        (place, lead_in)
    }

    /// A parent item of a few words, such as "Production", leads into its list even with no colon.
    fn is_lead_in(&self, text: &str) -> bool {
        text.ends_with(':')
            || (text.split(' ').count() <= 3
                && !text.ends_with('.')
                && !self.clauses.labels.signs.is_imperative(&tokenize(text)))
    }

    fn without_reading(&self, unit: &Unit, place: &Place) -> Option<Finding> {
        let text = &unit.sentence.text;
        if let Form::Hidden(cause) = unit.passage.form {
            return Some(Finding::finally_declined(cause.to_owned()));
        }
        if unit.sentence.is_prose {
            return Some(Finding::Prose);
        }
        match self.glossary.sentences.get(&(unit.at, text.clone())) {
            // Such a file lists several ways to run its tests, and means none as a definition.
            Some(Err(_)) if self.top.is_about_agents => return Some(Finding::Background),
            Some(defined) if !self.top.is_about_agents || unit.passage.parent.is_none() => {
                return Some(
                    defined.clone().map_or_else(Finding::finally_declined, Finding::Definition),
                );
            }
            _ => {}
        }
        if let Some(lead_in) =
            unit.passage.parent.filter(|at| self.lists.contains(at) && !unit.passage.continues)
        {
            let line = self.passages.get(lead_in)?.sentence.line;
            return Some(Finding::Definition(format!(
                "It is part of the sentence on line {line}."
            )));
        }
        if self.top.is_about_agents || !self.sets_the_scope(unit) {
            return None;
        }
        let inner = self.clauses.labels.under(place, text);
        if inner.narrowed_by.len() == place.narrowed_by.len() {
            let scope = if inner.scope == place.scope { None } else { inner.scope.described() };
            return Some(scope.map_or(Finding::Background, |scope| {
                Finding::Definition(format!("What follows holds {scope}."))
            }));
        }
        None
    }

    /// "These rules apply to production.", or "For staging:" with no list below it.
    fn sets_the_scope(&self, unit: &Unit) -> bool {
        if unit.passage.form != Form::Paragraph {
            return false;
        }
        let (text, signs) = (&unit.sentence.text, self.clauses.labels.signs);
        let words = tokenize(text);
        let has_own = self.has_children(unit) || !unit.passage.code.is_empty();
        let points_ahead = words
            .first()
            .is_some_and(|first| is_any(first, "these this the everything all what rules"))
            && has_any(&words, "apply applies cover covers govern governs")
            && (has_any(
                &words,
                "these following below section page document policy handbook guide standard here",
            ))
            && !has_any(&words, "above not doesn't don't also too")
            && !signs.obliging.is_in(&words);
        let is_title = text.ends_with(':')
            && words.len() <= 6
            && !has_own
            && !signs.obliging.is_in(&words)
            && !words.iter().any(is_value);
        (points_ahead && !text.ends_with(':')) || is_title
    }

    fn read_sentence(
        &mut self,
        unit: &Unit,
        outer: &Place,
        lead_in: Option<&'a str>,
        place: &Place,
    ) -> Outcome<'a> {
        let (text, passage) = (&unit.sentence.text, unit.passage);
        let items = self.items.get(&unit.at).map(Vec::as_slice).unwrap_or_default();
        if text.ends_with(':') && (self.has_children(unit) || !passage.code.is_empty()) {
            return self.read_lead_in(unit, items, place).map(|understood| (understood, None));
        }
        if let Some(lead_in) = lead_in
            && !passage.continues
            && unit.sentence == passage.sentence
        {
            let siblings = passage
                .parent
                .and_then(|at| self.items.get(&at))
                .map(Vec::as_slice)
                .unwrap_or_default();
            let (understood, is_joined) = self.clauses.read_item(
                lead_in,
                text,
                siblings.get(..50).unwrap_or(siblings),
                outer,
            )?;
            return Ok((understood, is_joined.then_some(lead_in)));
        }
        let Some((topic, was_a_rule)) = &self.topic else {
            return Ok((self.clauses.read(text, place)?, None));
        };
        let plain = without_pronoun(text);
        if plain != *text {
            return Ok((
                self.clauses.read(
                    &plain,
                    &Place { scope: topic.clone().within(&place.scope), ..place.clone() },
                )?,
                None,
            ));
        }
        let understood = self.clauses.read(text, place)?;
        let says_all = has_any(&tokenize(text), "all every everywhere any");
        let may_go_on =
            *was_a_rule && understood.read.scope == place.scope && *topic != place.scope;
        if may_go_on
            && !says_all
            && let Some(scope) = topic.described()
        {
            let reason = format!(
                "the sentence before it holds only {scope}, and this one may too; \
                 say where it holds, or give it a paragraph of its own"
            );
            return Err(Unread::Unfit(reason).into());
        }
        Ok((understood, None))
    }

    /// A lead-in is a rule itself if its items, or the lines of its code block, are its values.
    fn read_lead_in(
        &mut self,
        unit: &Unit,
        items: &[&str],
        place: &Place,
    ) -> Result<Understood, Failure> {
        let text = &unit.sentence.text;
        let commands: Vec<String> =
            commands_in(&unit.passage.code).iter().map(|line| format!("`{line}`")).collect();
        let values: Vec<&str> =
            items.iter().copied().chain(commands.iter().map(String::as_str)).collect();
        let mut candidates = joined_lists(text, &values);
        let explained = asides::splits(text.trim_end_matches(':')).into_iter().find(|split| {
            split.joint == Joint::Reason
                && self.clauses.labels.is_safe(split.tail, split.joint, split.head)
        });
        candidates.extend(explained.iter().flat_map(|split| joined_lists(split.head, &values)));
        if !values.is_empty() && values.iter().all(|value| value.starts_with('`')) {
            let listed = values.join(" and ");
            candidates.extend(with_pointer_as(text, &listed));
            if place.demands && only_says_to_pass(text) {
                candidates.push(format!("{listed} must pass"));
            }
        }
        // Items that are clauses get a rule and a status each.
        let are_values = values.iter().all(|value| {
            value.starts_with('`') && value.ends_with('`') || value.split(' ').count() <= 3
        }) || !is_each_a_rule(text, items);
        let mut failure: Failure = Unread::Stopped(Vec::new(), 0).into();
        let candidates = if are_values { candidates.as_slice() } else { &[] };
        for candidate in candidates {
            match self.clauses.read_whole(candidate, place) {
                Ok(mut read) => {
                    self.lists.insert(unit.at);
                    read.definitions.insert(0, format!("with {}", values.join(", ")));
                    read.is_placed = true;
                    let set_aside = Vec::from_iter(explained.map(|split| split.tail.to_owned()));
                    return Ok(Understood { read, set_aside });
                }
                Err(waiting @ Unread::Waiting(_))
                    if !is_each_a_rule(text, items) || items.is_empty() =>
                {
                    failure = waiting.into()
                }
                Err(_) => {}
            }
        }
        Err(failure)
    }

    fn record(
        &mut self,
        statement: &mut Statement,
        outcome: Outcome,
        unit: &Unit,
        (place, lead_in): (&Place, Option<&str>),
    ) {
        let after = |lead_in: &str| format!("after \"{lead_in}\"");
        let mut context = Vec::new();
        match outcome {
            Ok((Understood { read, set_aside }, joined)) => {
                statement.is_placed =
                    read.is_placed || joined.is_some() || place.warns || place.forbids;
                if read.is_placed {
                    context.extend(read.scope.described());
                }
                context.extend(joined.map(after));
                context.extend(place.warns.then(|| "as a warning".to_owned()));
                context
                    .extend((place.forbids && joined.is_none()).then(|| "as forbidden".to_owned()));
                context.extend(read.definitions);
                statement.scope = read.scope;
                statement.finding = Finding::Rules { additions: read.additions, set_aside };
            }
            Err(failure) => {
                context.extend(place.scope.described());
                context.extend(lead_in.map(after));
                context.extend(
                    self.glossary.definitions.bearing_on(&unit.sentence.text, &place.scope),
                );
                statement.finding = self.unread(unit, &failure, place, lead_in);
            }
        }
        statement.context = (!context.is_empty()).then(|| context.join("; "));
    }

    /// A sentence with no rule is background only if nothing about it suggests one.
    fn unread(
        &mut self,
        unit: &Unit,
        failure: &Failure,
        place: &Place,
        lead_in: Option<&str>,
    ) -> Finding {
        let (text, signs) = (&unit.sentence.text, self.clauses.labels.signs);
        let words = tokenize(text);
        let question = match &failure.unread {
            Unread::Waiting(question) => Some(question.clone()),
            _ => None,
        };
        if self.has_children(unit) && self.is_lead_in(text) && question.is_none() {
            let leads = signs.is_rule_like(text)
                || self.clauses.labels.under(place, text).scope != place.scope;
            return if leads { Finding::lead_in() } else { Finding::Background };
        }
        if unit.passage.continues && self.clauses.is_emphasis(text) || names_the_rest(&words) {
            return Finding::Background;
        }
        let is_above_a_table = self
            .passages
            .get(unit.at + 1)
            .is_some_and(|next| matches!(next.form, Form::Row { .. }));
        if is_above_a_table && only_points_ahead(&words) {
            return Finding::lead_in();
        }
        let is_demanded =
            place.entry == Entry::Listed && !place.is_story && (place.demands || place.forbids);
        let with_headers = match &unit.passage.form {
            Form::Row { headers, .. } if unit.sentence == unit.passage.sentence => {
                format!("{} {text}", headers.join(" "))
            }
            _ => text.clone(),
        };
        let is_led_by_a_rule = !unit.passage.continues
            && lead_in.is_some_and(|lead_in| {
                signs.obliging.is_in(&tokenize(lead_in)) || signs.limiting.is_in(&tokenize(lead_in))
            });
        let is_understood = !matches!(failure.unread, Unread::Stopped(..))
            && place.narrowed_by.is_empty()
            && lead_in.is_none();
        let adds_to_a_rule = self.follows_a_rule && unit.passage.continues && signs.goes_on(&words);
        if !(is_demanded
            || adds_to_a_rule
            || is_led_by_a_rule
            || is_understood
            || question.is_some()
            || self
                .clauses
                .language
                .recall("signs", &with_headers, || signs.is_rule_like(&with_headers)))
        {
            return Finding::Background;
        }
        self.hints_left = self.hints_left.saturating_sub(1);
        let is_hinted = question.is_none() && self.hints_left > 0 && lead_in.is_none();
        Finding::Declined(Declined {
            reason: failure.unread.to_string(),
            hint: is_hinted.then(|| self.clauses.hint(text, failure, place)).flatten(),
            is_checkable: question.is_some()
                || !signs.topics(&words).is_empty()
                || words.iter().any(is_value),
            is_final: question.is_some(),
            question,
        })
    }

    fn is_the_title(&self, unit: &Unit) -> bool {
        unit.at == 0 && self.passages.iter().skip(1).all(|passage| passage.heading.is_some())
    }

    fn prepare_for_next(&mut self, unit: &Unit, statement: &Statement, mut place: Place) {
        let (text, labels) = (&unit.sentence.text, self.clauses.labels);
        let words = tokenize(text);
        let is_rule = matches!(statement.finding, Finding::Rules { .. });
        self.follows_a_rule = is_rule;
        if unit.passage.form == Form::Heading {
            self.current = labels.under(&place, text);
            if self.is_the_title(unit) {
                // "Payments services" there says whose document it is, and narrows nothing in it.
                self.current
                    .narrowed_by
                    .retain(|(word, _)| labels.signs.narrowing.has(word) || is_value(word));
            }
            self.places.insert(unit.at, self.current.clone());
            return;
        }
        if !is_rule && !unit.sentence.is_prose && self.sets_the_scope(unit) {
            // One such title ends the reach of the one before it.
            let section =
                unit.passage.heading.and_then(|at| self.places.get(&at)).unwrap_or(&self.top);
            self.current = labels.under(section, text);
            place = self.current.clone();
            // "This standard applies to production" reaches past its own section.
            if words
                .get(1)
                .is_some_and(|noun| is_any(noun, "page document policy handbook guide standard"))
            {
                for outer in self.places.values_mut().chain([&mut self.top]) {
                    outer.scope = labels.under(outer, text).scope;
                }
            }
        }
        let (subject, _) = labels.scope_in(words.get(..3).unwrap_or(&words));
        let is_definition = matches!(statement.finding, Finding::Definition(_));
        self.topic = if is_rule {
            let has_its_own = statement.scope.environments != place.scope.environments;
            has_its_own.then(|| (statement.scope.clone(), true))
        } else {
            let names_one = !subject.environments.is_empty() && !labels.signs.is_past(&words);
            names_one.then_some((subject, !is_definition))
        };
        // What is nested in an item about production is about production.
        if let Some((topic, _)) = &self.topic
            && unit.passage.form != Form::Paragraph
            && !self.is_lead_in(text)
        {
            place.scope = topic.clone().within(&place.scope);
        }
        self.places.insert(unit.at, place);
    }
}
