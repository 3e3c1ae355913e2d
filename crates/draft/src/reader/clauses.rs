//! The third stage of reading: takes a sentence apart until each piece is a rule or a safe aside.

use std::cell::Cell;

use super::agents::AgentReader;
use super::asides::{self, Joint, Split};
use super::defining;
use super::explanations::DEPLOYING;
use super::place::{Labels, Place};
use crate::phrasebook::{Entry, Language, Read, Unread};
use crate::signs::{has_any, is_any};
use crate::tokens::tokenize;

/// Far more pieces than a sentence that reads needs.
const MAX_PIECES: usize = 40;
/// With these, a first clause sets a condition that may hold for the second too.
const CONDITIONS: &str = "if when whenever unless while until except once provided";

const HEDGES: &str = "sometimes probably maybe usually mostly hardly than";

#[derive(Clone, Default)]
pub struct Understood {
    pub read: Read,
    pub set_aside: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub unread: Unread,
    /// The part that does read, where the rest is the trouble.
    pub readable: Option<String>,
}

pub struct Clauses<'a> {
    pub language: &'a Language<'a>,
    pub labels: Labels<'a>,
    pieces_left: Cell<usize>,
}

type Outcome = Result<Understood, Failure>;

impl<'a> Clauses<'a> {
    pub fn new(language: &'a Language<'a>, labels: Labels<'a>) -> Self {
        Self { language, labels, pieces_left: Cell::new(0) }
    }

    pub fn for_agents(&self, is_about_agents: bool) -> AgentReader<'a> {
        AgentReader {
            book: self.language.book,
            definitions: self.labels.definitions,
            is_about_agents,
        }
    }

    pub fn read(&self, sentence: &str, place: &Place) -> Outcome {
        let inputs = (sentence, place, self.labels.definitions);
        self.language.recall("sentence", inputs, || self.read_afresh(sentence, place))
    }

    fn read_afresh(&self, sentence: &str, place: &Place) -> Outcome {
        self.language.tokens(sentence)?;
        self.pieces_left.set(MAX_PIECES);
        let understood = self.read_apart(sentence, place)?;
        if understood.read.additions.is_empty() {
            return Err(unfit(
                "it defines a term, and also says something that was not understood".to_owned(),
            ));
        }
        Ok(understood)
    }

    /// Without taking it apart.
    pub fn read_whole(&self, clause: &str, place: &Place) -> Result<Read, Unread> {
        if let Some(heading) = place.narrowing(&tokenize(clause)) {
            return Err(Unread::narrowed_by(heading));
        }
        let setting = place.setting(self.labels.definitions);
        let says_never = has_any(&tokenize(clause), "no never not don't cannot avoid forbidden");
        let clause = if place.forbids && !says_never { &format!("never {clause}") } else { clause };
        self.language.read(clause, &setting)
    }

    fn read_apart(&self, text: &str, place: &Place) -> Outcome {
        let text = asides::undecorated(text);
        let Some(left) = self.pieces_left.get().checked_sub(1) else {
            return Err(unfit("it has too many parts; split it".to_owned()));
        };
        self.pieces_left.set(left);
        let mut failure = match self.read_whole(text, place) {
            Ok(read) => return Ok(Understood { read, set_aside: Vec::new() }),
            Err(unread @ Unread::Stopped(..)) => Failure { unread, readable: None },
            Err(unread) if place.narrowed_by.is_empty() && asides::label(text).is_some() => {
                Failure { unread, readable: None }
            }
            Err(unread) => return Err(Failure { unread, readable: None }),
        };
        if let Some(scope) = defining::restated(text, self.language, self.labels) {
            return Ok(Understood {
                read: Read { scope, ..Read::default() },
                set_aside: Vec::new(),
            });
        }
        let (brackets, splits) = (asides::brackets(text), asides::splits(text));
        let attempts = std::iter::once_with(|| self.as_a_field(text, place))
            .chain(std::iter::once_with(|| self.after_label(text, place)))
            .chain(brackets.iter().map(|(inside, rest)| self.without_brackets(inside, rest, place)))
            .chain(splits.iter().map(|split| self.in_two(split, place)));
        for attempt in
            attempts.take(MAX_PIECES).take_while(|_| self.pieces_left.get() > 0).flatten()
        {
            match attempt {
                Ok(understood) => return Ok(understood),
                Err(other) if other.unread.weight() > failure.unread.weight() => failure = other,
                Err(_) => {}
            }
        }
        Err(failure)
    }

    /// "Region: must be europe-west1", "Approval: required".
    fn as_a_field(&self, text: &str, place: &Place) -> Option<Outcome> {
        let (label, value) = asides::label(text)?;
        let verb = match value.split([' ', ',']).next()?.to_lowercase().as_str() {
            "must" | "should" | "shall" | "has" | "may" => "",
            "required" | "mandatory" | "forbidden" | "prohibited" | "banned" | "not" => "is",
            "clean" | "between" | "one" | "either" => "must be",
            _ => return None,
        };
        let read = self.read_whole(&format!("{label} {verb} {value}"), place).ok()?;
        Some(Ok(Understood { read, set_aside: Vec::new() }))
    }

    fn after_label(&self, text: &str, place: &Place) -> Option<Outcome> {
        let (label, rest) = asides::label(text)?;
        let (signs, words) = (self.labels.signs, tokenize(label));
        let mut inner = self.labels.under(place, label);
        inner.is_story = place.is_story;
        // "Warning:" is said of the reader, not of the gate.
        inner.warns &= place.warns || !label.eq_ignore_ascii_case("warning");
        // In "Deploys - never for demos - must …" the dashes are brackets, and there is no label.
        let is_dashed = |text: &str| {
            asides::label(text)
                .is_some_and(|(label, _)| !text.replacen(label, "", 1).starts_with([':', '[']))
        };
        if (is_dashed(text) && is_dashed(rest)) || has_any(&words, HEDGES) {
            return None;
        }
        let is_clause = words.len() > 1
            && (signs.obliging.is_in(&words)
                || has_any(&words, "never only always no not don't can may is are"))
            && !inner.forbids;
        let (_, others) = self.labels.scope_in(&words);
        let names_a_value = others
            .iter()
            .any(|word| crate::signs::is_value(word) && !word.lower.starts_with(char::is_numeric));
        if is_clause || names_a_value || has_any(&words, "default defaults typical current usual") {
            return None;
        }
        let is_neutral = inner.scope == place.scope
            && inner.forbids == place.forbids
            && inner.warns == place.warns;
        Some(
            self.read_apart(rest, &inner)
                .map(|understood| understood.setting_aside(is_neutral.then_some(label))),
        )
    }

    fn without_brackets(&self, inside: &str, rest: &str, place: &Place) -> Option<Outcome> {
        if let Some(inner) = self.qualified(inside, place) {
            return Some(self.read_apart(rest, &inner));
        }
        let is_defining = defining::restated(inside, self.language, self.labels).is_some();
        if is_defining
            || self.is_emphasis(inside)
            || self.labels.is_safe(inside, Joint::Break, rest)
        {
            return Some(
                self.read_apart(rest, place)
                    .map(|understood| understood.setting_aside(Some(inside))),
            );
        }
        self.blame(inside, rest, place)
    }

    /// The place that "(production only)" or "(warning only)" makes for the rest of its sentence.
    fn qualified(&self, words: &str, place: &Place) -> Option<Place> {
        let tokens = tokenize(words);
        let is_warning = self.labels.signs.warning.is_in(&tokens)
            && tokens.iter().all(|token| {
                self.labels.signs.warning.has(token) || is_any(token, "a only just this is limit")
            });
        if is_warning {
            return Some(Place { warns: true, ..place.clone() });
        }
        // A bare name in brackets may as well be an example.
        if !has_any(&tokens, "only applies in for on except") {
            return None;
        }
        let scope = self.labels.pure_scope(words)?;
        Some(Place { scope: scope.within(&place.scope), ..place.clone() })
    }

    /// "No exceptions", "nothing else": they repeat what the rule has said.
    pub fn is_emphasis(&self, words: &str) -> bool {
        const CLOSING: &str = "no not any all other others anything everything anywhere else nothing nowhere region regions branch branches \
            project projects service account accounts deployment target targets registry registries value values aren't isn't accepted supported \
            is are be will allowed permitted forbidden blocked rejected refused prohibited off limits off-limits exceptions exception ever never period full stop \
            this that 's it a hard rule negotiable non-negotiable optional there we make , excuses seriously really";
        let tokens = tokenize(words);
        let denies = has_any(&tokens, "no not nothing nowhere never aren't isn't");
        let is_closing = if has_any(
            &tokens,
            "allowed permitted accepted supported optional negotiable exceptions exception",
        ) {
            denies
        } else {
            !has_any(&tokens, "not aren't isn't")
        };
        let says_enough = has_any(
            &tokens,
            "other others else exceptions exception ever period stop hard negotiable non-negotiable optional excuses seriously",
        );
        is_closing && says_enough && tokens.iter().all(|token| is_any(token, CLOSING))
    }

    fn in_two(&self, split: &Split, place: &Place) -> Option<Outcome> {
        let Split { head, joint, tail } = *split;
        let tail = asides::undecorated(tail);
        let may_qualify = matches!(joint, Joint::Break | Joint::Comma);
        if may_qualify && let Some(inner) = self.qualified(tail, place) {
            return Some(self.read_apart(head, &inner));
        }
        let is_emphasis = self.is_emphasis(tail);
        if joint != Joint::Condition
            && (is_emphasis || self.labels.is_safe(tail, joint, head))
            && !self.is_a_rule(tail, joint, place)
        {
            // "Deploys come from main, and nowhere else" describes nothing.
            let is_closed = is_emphasis && has_any(&tokenize(tail), "other others else");
            let entry = if is_closed { place.entry.max(Entry::Listed) } else { place.entry };
            let read = self.read_apart(head, &Place { entry, ..place.clone() });
            return Some(read.map(|understood| understood.setting_aside(Some(tail))));
        }
        if let Some(rule) = self.labels.after_an_explanation(split)
            && let Ok(understood) = self.read_apart(&rule, place)
            && self.read_whole(head, place).is_err()
        {
            return Some(Ok(understood.setting_aside(Some(head))));
        }
        if self.is_leading_aside(split) {
            return Some(
                self.read_apart(tail, place).map(|understood| understood.setting_aside(Some(head))),
            );
        }
        match joint {
            Joint::Break | Joint::And | Joint::Comma | Joint::So => {
                self.as_two_rules(split, place).or_else(|| self.blame(tail, head, place))
            }
            _ => self.blame(tail, head, place),
        }
    }

    fn is_a_rule(&self, tail: &str, joint: Joint, place: &Place) -> bool {
        let following = Place { entry: Entry::Sentence, ..place.clone() };
        joint == Joint::Break && self.read_whole(tail, &following).is_ok()
    }

    /// "To keep costs down, …", "Nobody is on call, so …".
    fn is_leading_aside(&self, split: &Split) -> bool {
        let words = tokenize(split.head);
        let (scope, _) = self.labels.scope_in(&words);
        let joint = match (split.joint, words.as_slice()) {
            (Joint::So, _) => Joint::Reason,
            (Joint::Comma, [first, ..]) if is_any(first, "because since") => Joint::Reason,
            (Joint::Comma, [to, verb, ..])
                if to.is_word("to")
                    && is_any(
                        verb,
                        "avoid keep prevent save reduce protect control ensure limit stay meet comply",
                    ) =>
            {
                Joint::Purpose
            }
            (Joint::Comma, [first, ..])
                if is_any(first, "for per") && self.labels.signs.referring.is_in(&words) =>
            {
                Joint::Purpose
            }
            (Joint::Comma, [only]) => {
                return is_any(
                    only,
                    "also finally importantly additionally note remember likewise first second third",
                );
            }
            _ => return false,
        };
        scope.is_everywhere()
            && !self.labels.signs.narrowing.is_in(&words)
            && self.labels.is_safe(split.head, joint, split.tail)
    }

    fn as_two_rules(&self, split: &Split, place: &Place) -> Option<Outcome> {
        let (head, tail) = (tokenize(split.head), tokenize(split.tail));
        let opens_with_a_condition =
            head.first().is_some_and(|first| is_any(first, "on during after between outside with"));
        let is_negative = has_any(&head, "never not no don't");
        let has_own_force = self.labels.signs.obliging.is_in(&tail)
            || self.labels.signs.limiting.is_in(&tail)
            || tail.first().is_some_and(|first| first.is_word("stick"));
        // "No tag, no deploy" is one rule.
        let is_a_proverb = [&head, &tail]
            .iter()
            .all(|words| words.first().is_some_and(|first| first.is_word("no")))
            && !has_any(&head, DEPLOYING)
            && tail.last().is_some_and(|last| {
                is_any(last, DEPLOYING)
                    || self.labels.definitions.environment(&last.lower).is_some()
            });
        let is_loose = split.joint != Joint::Break;
        // "Never do A and do B", and "A and B unless C", each have two meanings.
        if has_any(&head, CONDITIONS)
            || opens_with_a_condition
            || is_a_proverb
            || (is_loose && (has_any(&tail, CONDITIONS) || (is_negative && !has_own_force)))
        {
            return None;
        }
        let first = match self.read_apart(split.head, place) {
            Ok(first) => first,
            Err(failure) => return failure.is_waiting().then_some(Err(failure)),
        };
        let is_about_all = tail.first().is_some_and(|first| is_any(first, "all every"));
        let scope = if is_about_all { place.scope.clone() } else { first.read.scope.clone() };
        let entry = match split.joint {
            Joint::And if tail.first().is_some_and(|first| first.is_word("never")) => {
                Entry::Opening
            }
            _ if has_own_force => place.entry.min(Entry::Opening),
            _ => Entry::Sentence,
        };
        let following = Place { scope: scope.clone(), entry, ..place.clone() };
        let second = match self.read_apart(&without_pronoun(split.tail), &following) {
            Ok(second) => second,
            Err(failure) => return failure.is_waiting().then_some(Err(failure)),
        };
        // In "A and B in production", production may go for both.
        let ends_with_a_scope =
            self.labels.scope_in(tail.get(2..).unwrap_or_default()).0.narrows_projects();
        if is_loose
            && first.read.scope == place.scope
            && second.read.scope != scope
            && ends_with_a_scope
        {
            return None;
        }
        Some(Ok(first.and(second)))
    }

    /// Names the words that keep a sentence from being read, if the rest of it reads.
    fn blame(&self, words: &str, rest: &str, place: &Place) -> Option<Outcome> {
        if let Err(Unread::Stopped(..) | Unread::Unfit(_)) = self.read_whole(rest, place) {
            return None;
        }
        let tokens = tokenize(words);
        let unread = if self.labels.signs.topics(&tokens).contains("approval") {
            Unread::Unfit(format!(
                "a gate can ask the person at its terminal, but cannot check \"{words}\""
            ))
        } else {
            Unread::changed_by(words)
        };
        Some(Err(Failure { unread, readable: Some(rest.to_owned()) }))
    }
}

impl Understood {
    fn setting_aside(mut self, words: Option<&str>) -> Self {
        self.set_aside.extend(words.map(str::to_owned));
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.read.additions.extend(other.read.additions);
        self.read.is_placed |= other.read.is_placed;
        for definition in other.read.definitions {
            if !self.read.definitions.contains(&definition) {
                self.read.definitions.push(definition);
            }
        }
        self.set_aside.extend(other.set_aside);
        self
    }
}

impl Failure {
    /// Whether only a definition is missing.
    pub fn is_waiting(&self) -> bool {
        matches!(self.unread, Unread::Waiting(_))
    }
}

impl From<Unread> for Failure {
    fn from(unread: Unread) -> Self {
        Self { unread, readable: None }
    }
}

fn unfit(reason: String) -> Failure {
    Unread::Unfit(reason).into()
}

/// "They must come from main", after a clause about deploys.
pub fn without_pronoun(clause: &str) -> String {
    let (first, rest) = clause.split_once(' ').unwrap_or_default();
    let is_pronoun = ["they", "it"].contains(&first.to_lowercase().as_str());
    if is_pronoun {
        format!("deploys {rest}")
    } else {
        clause.replacen("eploys there ", "eploys ", 1)
    }
}
