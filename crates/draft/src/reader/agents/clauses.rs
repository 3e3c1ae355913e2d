//! Takes a sentence about agents apart until each piece is a rule or a remark that changes none.

use std::collections::HashMap;

use super::AgentReader;
use super::remarks::{Remark, Side};
use crate::phrasebook::Unread;
use crate::phrasebook::agents::{Antecedent, Said};
use crate::reader::asides::{self, Joint, Split};
use crate::signs::{has_any, is_any};

/// Far more pieces than a sentence that reads needs.
const MAX_PIECES: usize = 60;

type Outcome = Result<Said, Unread>;

/// The pieces of one sentence that have been tried.
struct Pieces<'a> {
    reader: AgentReader<'a>,
    known: HashMap<(String, Antecedent), Outcome>,
    left: usize,
}

impl AgentReader<'_> {
    pub fn read(&self, sentence: &str, antecedent: &Antecedent) -> Outcome {
        Pieces { reader: *self, known: HashMap::new(), left: MAX_PIECES }.read(sentence, antecedent)
    }
}

impl Pieces<'_> {
    fn read(&mut self, text: &str, antecedent: &Antecedent) -> Outcome {
        let key = (asides::undecorated(text).to_owned(), antecedent.clone());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let Some(left) = self.left.checked_sub(1) else {
            return Err(Unread::Stopped(Vec::new(), 0));
        };
        self.left = left;
        let outcome = self.read_anew(&key.0, antecedent);
        self.known.insert(key, outcome.clone());
        outcome
    }

    fn whole(&self, text: &str, antecedent: &Antecedent) -> Outcome {
        self.reader.book.said_of_agents(text, &self.reader.context(antecedent))
    }

    fn read_anew(&mut self, text: &str, antecedent: &Antecedent) -> Outcome {
        let mut failure = match self.whole(text, antecedent) {
            Ok(said) => return Ok(said),
            Err(stopped @ Unread::Stopped(..)) => stopped,
            // A command in a later part may be the one that a name waits for.
            Err(waiting @ Unread::Waiting(_)) => waiting,
            Err(unfit) => return Err(unfit),
        };
        let brackets = asides::brackets(text);
        for (inside, _) in &brackets {
            // "(unless asked)" and "(not npm)" are parts of the rule.
            let is_part = self.reader.words(inside).first().is_some_and(|first| {
                is_any(
                    first,
                    "not never unless except only without instead rather but before after or and",
                )
            });
            let inline = text.replacen(&format!("({inside})"), &format!(", {inside}"), 1);
            if is_part && let Ok(said) = self.read(&inline.replace(" ,", ","), antecedent) {
                return Ok(said);
            }
        }
        let bracketed = brackets.iter().map(|(inside, rest)| Split {
            head: rest,
            joint: Joint::Break,
            tail: inside,
        });
        let splits: Vec<Split> = bracketed.chain(asides::splits(text)).collect();
        for split in &splits {
            match self.in_two(split, antecedent) {
                Some(Ok(said)) => return Ok(said),
                Some(Err(other)) if other.weight() > failure.weight() => failure = other,
                _ => {}
            }
        }
        Err(failure)
    }

    fn in_two(&mut self, split: &Split, antecedent: &Antecedent) -> Option<Outcome> {
        let (reader, Split { head, joint, tail }) = (self.reader, *split);
        let first = match self.read(head, antecedent) {
            Ok(first) => first,
            Err(Unread::Stopped(..)) => return self.after_a_remark(split, antecedent),
            Err(fault) => return self.after_a_remark(split, antecedent).or(Some(Err(fault))),
        };
        let remark = Remark { text: tail, joint, side: Side::After };
        if let Some(asking) = reader.as_a_question(&remark, &first) {
            return Some(Ok(asking));
        }
        let mut fault = None;
        if self.may_be_two_rules(split) {
            let object = Antecedent { spans: reader.object_of(head), ..Antecedent::default() };
            let following = if object.spans.is_empty() { antecedent } else { &object };
            // The second part has the subject of the first.
            let is_about_agents = std::mem::replace(&mut self.reader.is_about_agents, true);
            let second = self.read(tail, following);
            self.reader.is_about_agents = is_about_agents;
            match second {
                Ok(second) => {
                    return Some(Ok(first.and(Said {
                        uses_antecedent: second.uses_antecedent && object.spans.is_empty(),
                        ..second
                    })));
                }
                Err(Unread::Stopped(..)) => {}
                Err(other) => fault = Some(other),
            }
        }
        let blame = || Unread::changed_by(tail);
        Some(reader.with_remark(&remark, head, first).ok_or_else(|| fault.unwrap_or_else(blame)))
    }

    /// "Never do A and do B" may forbid B or ask for it.
    fn may_be_two_rules(&self, split: &Split) -> bool {
        let (head, tail) = (self.reader.words(split.head), self.reader.words(split.tail));
        let opens_with_a_condition =
            head.first().is_some_and(|first| is_any(first, "if when whenever before after in on"));
        let has_own_force = has_any(
            tail.get(..3).unwrap_or(&tail),
            "never not don't always must should no avoid only",
        ) || has_any(&tail, "must should");
        match split.joint {
            Joint::Break | Joint::So => true,
            Joint::And | Joint::Comma if opens_with_a_condition => false,
            Joint::And | Joint::Comma => {
                has_own_force || !has_any(&head, "never not don't no avoid ask without")
            }
            Joint::Condition => {
                tail.first().is_some_and(|first| first.is_word("but"))
                    && has_any(&tail, "never not don't")
            }
            Joint::Reason | Joint::Purpose | Joint::Concession => false,
        }
    }

    fn after_a_remark(&mut self, split: &Split, antecedent: &Antecedent) -> Option<Outcome> {
        let (reader, Split { head, joint, tail }) = (self.reader, *split);
        let is_but = joint == Joint::Condition && tail.to_lowercase().starts_with("but ");
        if !is_but && !matches!(joint, Joint::Break | Joint::So | Joint::And | Joint::Comma) {
            return None;
        }
        let subject = Antecedent { spans: reader.subject_of(head), is_near: true, is_code: false };
        let is_own = !subject.spans.is_empty();
        let said = match self.read(tail, if is_own { &subject } else { antecedent }) {
            Ok(said) => said,
            Err(Unread::Stopped(..)) => return None,
            Err(fault) => return Some(Err(fault)),
        };
        let side = if is_own && said.uses_antecedent { Side::Describing } else { Side::Before };
        let said = Said { uses_antecedent: said.uses_antecedent && !is_own, ..said };
        let remark = Remark { text: head, joint: if is_but { Joint::And } else { joint }, side };
        Some(reader.with_remark(&remark, tail, said).ok_or_else(|| Unread::changed_by(head)))
    }
}

impl Said {
    fn and(mut self, other: Self) -> Self {
        // In "Never use npm; always use pnpm" the second part repeats the first.
        let new: Vec<_> =
            other.rules.into_iter().filter(|rule| !self.rules.contains(rule)).collect();
        self.rules.extend(new);
        self.set_aside.extend(other.set_aside);
        self.definitions.extend(other.definitions);
        self.uses_antecedent |= other.uses_antecedent;
        self
    }
}
