//! Tells what the words beside a rule about agents do to it, if that can be told.

use gatewright_rules::agents::AgentLevel;

use super::AgentReader;
use super::roles::{Part, Role, is_a_ban};
use crate::phrasebook::agents::{Said, shapes};
use crate::reader::asides::{self, Joint};
use crate::signs::is_any;
use crate::tokens::{Quoting, Token};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    /// Before the rule, and about the thing that the rule is about.
    Describing,
    After,
    /// A sentence of its own, in the same paragraph.
    Beside,
}

#[derive(Clone, Copy)]
pub struct Remark<'a> {
    pub text: &'a str,
    pub joint: Joint,
    pub side: Side,
}

impl AgentReader<'_> {
    /// "Never commit; wait for approval" is one rule that asks.
    pub(super) fn as_a_question(&self, remark: &Remark, said: &Said) -> Option<Said> {
        let text = asides::undecorated(remark.text).trim_start_matches("but ");
        if !said.rules.iter().all(is_a_ban) || !self.is_phrase("asking_instead", text) {
            return None;
        }
        // "…; ask before pushing" is a rule of its own, unless it repeats the first.
        let own = Self { is_about_agents: true, ..*self }
            .read(text, &Default::default())
            .map(|own| own.rules)
            .unwrap_or_default();
        let mut said = said.clone();
        for rule in &mut said.rules {
            rule.level = AgentLevel::Ask;
        }
        own.iter().all(|rule| said.rules.contains(rule)).then_some(said)
    }

    /// The rules with what the remark adds to them. `None` if it may change them in some other way.
    pub(super) fn with_remark(&self, remark: &Remark, core: &str, mut said: Said) -> Option<Said> {
        let core = self.words(core);
        let may_be_the_object = remark.side == Side::After
            && core.last().is_some_and(|last| is_any(last, "commit committing push pushing in"));
        for text in parts(asides::undecorated(remark.text)) {
            let words = self.words(text);
            let is_new = |word: &&Token| {
                self.is_value(word) && !core.iter().any(|own| own.lower == word.lower)
            };
            let new_values = words.iter().filter(is_new).cloned().collect();
            let part = Part {
                reader: self,
                remark: Remark { text, ..*remark },
                words,
                new_values,
                may_be_the_object,
                rules: &said.rules,
            };
            let role = part.role()?;
            let spared: Vec<Vec<String>> =
                said.rules.iter().map(|rule| part.spared(rule, &role)).collect();
            for (rule, spared) in said.rules.iter_mut().zip(spared) {
                rule.except.extend(spared);
                if role == Role::Advice && remark.side == Side::Beside {
                    rule.instead = Some(text.to_owned());
                }
            }
        }
        said.set_aside.push(asides::undecorated(remark.text).to_owned());
        Some(said)
    }

    pub(super) fn is_value(&self, word: &Token) -> bool {
        let vocabulary = self.vocabulary();
        let is_path = word.text.contains(['/', '.'])
            && word.text.len() > 2
            && vocabulary.path(&word.text).is_some();
        word.quoting != Quoting::Bare
            || shapes::is_option(&word.text)
            || is_path
            || vocabulary.branches.has(word) && is_any(word, "main master trunk")
    }
}

/// A remark's own remarks are judged one by one.
fn parts(text: &str) -> Vec<&str> {
    match asides::splits(text).into_iter().find(|split| split.joint == Joint::Break) {
        Some(split) if !split.head.starts_with("If ") => {
            [parts(split.head), vec![split.tail]].concat()
        }
        _ => vec![text],
    }
}
