//! Reads a sentence about coding agents.

use gatewright_rules::agents::{AgentLevel, AgentRule};
use gatewright_rules::options::OptionTable;

use super::book::Phrasebook;
use super::formula::Item;
use super::parser::{Parser, Reading};
use super::slots::Recogniser;
use super::{MAX_WORDS, tokens, where_it_stopped};
use crate::agent_rule::{self, Deed};

/// With fewer words understood than in "agents must not run", a sentence is about something else.
const OPENING_WORDS: usize = 4;

impl Phrasebook {
    /// The rule for a sentence, or why there is none. `None` if it does not seem to be about agents.
    pub fn read_for_agents(&self, sentence: &str) -> Option<Result<AgentRule, String>> {
        let tokens = Some(tokens::tokenize(sentence)).filter(|tokens| tokens.len() <= MAX_WORDS)?;
        let no_options = OptionTable::default();
        let recogniser = Recogniser::new(&self.vocabulary, &no_options);
        let mut parser = Parser::new(self, &tokens, &recogniser);
        let mut rules: Vec<_> =
            parser.sentences("agent_sentence").iter().filter_map(rule_of).collect();
        rules.dedup();
        Some(match rules.as_slice() {
            [only] if !parser.overflowed => only.clone(),
            [] if parser.furthest < OPENING_WORDS => return None,
            [] => Err(format!(
                "{}; a command or a path can go in backticks",
                where_it_stopped(&parser, &tokens)
            )),
            _ => Err("it can be read in more than one way; put each command or path in backticks"
                .to_owned()),
        })
    }
}

fn rule_of(reading: &Reading) -> Option<Result<AgentRule, String>> {
    let word = |slot| Some(reading.slot(slot)?.first()?.text.as_str());
    let level = if word("level")? == "ask" { AgentLevel::Ask } else { AgentLevel::Block };
    let deeds: &[Deed] = match word("deed")? {
        "run" => &[Deed::Run],
        "edit" => &[Deed::Edit],
        "read" => &[Deed::Read],
        _ => &[Deed::Edit, Deed::Read],
    };
    let is_ending = |text: &str| text.starts_with('.') && !text.contains(['/', '*']);
    let target = |item: &Item| match item.kind.as_str() {
        "folder_name" => format!("{}/", item.text.trim_end_matches('/')),
        _ if word("sort").is_some() && is_ending(&item.text) => format!("*{}", item.text),
        _ => item.text.clone(),
    };
    Some(agent_rule::new(
        level,
        deeds,
        &reading.slot("targets")?.iter().map(target).collect::<Vec<_>>(),
    ))
}
