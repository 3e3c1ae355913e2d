//! Reads one clause about coding agents. Its wording lives in `phrasebook/agents/`.

mod book;
mod deeds;
mod meaning;
mod message_slots;
pub(crate) mod shapes;
mod slots;
mod words;

pub(crate) use book::{AgentBook, Vocabulary};
use gatewright_guard::agent_rules;
use gatewright_rules::agents::AgentRule;
use meaning::Meaning;
use slots::AgentSlots;

use super::book::Phrasebook;
use super::language::{MAX_WORDS, Unread};
use super::parser::{Parser, Reading};
use crate::definitions::Definitions;
use crate::tokens::Token;

/// With fewer words understood than in "agents must not run", a sentence is about something else.
const OPENING_WORDS: usize = 4;

/// What a clause stands under.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Context<'a> {
    pub definitions: &'a Definitions,
    pub antecedent: &'a Antecedent,
    /// Whether a clause with no subject is about agents.
    pub is_about_agents: bool,
}

/// What "it" or a missing object stands for: the code spans that an earlier part is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Antecedent {
    pub spans: Vec<String>,
    /// Whether it is in the same sentence, and so is meant wherever it can be.
    pub is_near: bool,
    /// Whether these are the lines of a code block.
    pub is_code: bool,
}

/// What a clause says. Its rules have no ids or examples yet.
#[derive(Clone, Debug, Default)]
pub(crate) struct Said {
    pub rules: Vec<AgentRule>,
    pub set_aside: Vec<String>,
    /// The definitions that it rests on.
    pub definitions: Vec<String>,
    pub uses_antecedent: bool,
}

impl Phrasebook {
    /// The rule for a sentence, or why there is none. `None` if it does not seem to be about agents.
    pub fn read_for_agents(&self, sentence: &str) -> Option<Result<AgentRule, String>> {
        let (definitions, antecedent) = Default::default();
        let context =
            Context { definitions: &definitions, antecedent: &antecedent, is_about_agents: false };
        match self.said_of_agents(sentence, &context).map(|said| <[_; 1]>::try_from(said.rules)) {
            Ok(Ok([rule])) => Some(agent_rules::complete(rule)),
            Ok(Err(_)) => Some(Err("it takes several rules; draft it in a policy".to_owned())),
            Err(Unread::Stopped(_, understood)) if understood < OPENING_WORDS => None,
            Err(unread) => Some(Err(unread.to_string())),
        }
    }

    pub(crate) fn said_of_agents(&self, clause: &str, context: &Context) -> Result<Said, Unread> {
        self.recall("agents' clause", (clause, context), || self.said_afresh(clause, context))
    }

    fn said_afresh(&self, clause: &str, context: &Context) -> Result<Said, Unread> {
        let words = self.agents.words_of(clause);
        if words.len() > MAX_WORDS {
            return Err(Unread::too_long());
        }
        let (mut readings, furthest) = self.readings("sentence", &words, context)?;
        let has_a_subject = |reading: &Reading| {
            reading.deeds.iter().chain([&reading.slots]).any(|slots| slots.contains_key("subject"))
        };
        readings.retain(|reading| context.is_about_agents || has_a_subject(reading));
        if readings.is_empty() || is_a_description(&words) {
            let names_agents =
                words.iter().take(furthest).any(|word| word.lower.starts_with("agent"));
            return Err(Unread::Stopped(
                words,
                if context.is_about_agents || names_agents { furthest } else { 0 },
            ));
        }
        let meanings =
            readings.iter().map(|reading| Meaning { reading, words: &self.agents.words, context });
        let (mut understood, mut faults) = (Vec::new(), Vec::new());
        for meaning in meanings {
            match meaning.said() {
                Ok(said) => understood.push((meaning.rank(&said), said)),
                Err(fault) => faults.push(fault),
            }
        }
        let Some(best) = understood.iter().map(|(rank, _)| *rank).min() else {
            faults.sort_by_key(|fault| !matches!(fault, Unread::Waiting(_)));
            return Err(faults.into_iter().next().unwrap_or(Unread::Stopped(words, furthest)));
        };
        let mut plainest =
            understood.into_iter().filter(|(rank, _)| *rank == best).map(|(_, said)| said);
        let first = plainest.next().unwrap_or_default();
        match plainest.find(|other| other.rules != first.rules) {
            Some(other) => Err(Unread::two_readings(&read_back(&first), &read_back(&other))),
            None => Ok(first),
        }
    }

    /// Whether some words are, as a whole, this phrase of the grammar for agents.
    pub(crate) fn is_agent_phrase(&self, phrase: &str, text: &str, context: &Context) -> bool {
        self.recall("agents' phrase", (phrase, text, context), || {
            let words = self.agents.words_of(text);
            words.len() <= MAX_WORDS
                && self
                    .readings(phrase, &words, context)
                    .is_ok_and(|(readings, _)| !readings.is_empty())
        })
    }

    /// With how many words the best attempt got through.
    fn readings(
        &self,
        phrase: &str,
        words: &[Token],
        context: &Context,
    ) -> Result<(Vec<Reading>, usize), Unread> {
        let slots = AgentSlots { words: &self.agents.words, context };
        let mut parser = Parser::new(self, &self.agents.productions, words, &slots);
        let readings = parser.sentences(phrase);
        if parser.overflowed {
            return Err(Unread::too_many_readings());
        }
        Ok((readings, parser.furthest))
    }
}

/// "Never pushes to main" says what some script does. The grammar cannot tell, as it takes any form of a verb.
fn is_a_description(words: &[Token]) -> bool {
    let is_third_person = |verb: &Token| {
        verb.span.is_none()
            && verb.lower.ends_with('s')
            && !verb.lower.ends_with("ss")
            && verb.lower != "always"
    };
    match words {
        [adverb, verb, ..]
            if ["never", "always", "only"].iter().any(|word| adverb.is_word(word)) =>
        {
            is_third_person(verb)
        }
        [verb, ..] => {
            ["runs", "uses", "asks", "checks", "ensures", "executes", "requires", "waits"]
                .iter()
                .any(|word| verb.is_word(word))
        }
        [] => false,
    }
}

fn read_back(said: &Said) -> String {
    said.rules.iter().map(AgentRule::means).collect::<Vec<_>>().join(" ")
}
