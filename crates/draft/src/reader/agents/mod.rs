//! Reads the sentences of a document that are about coding agents.
//!
//! They are taken apart differently from those about deploys: what follows a ban is usually what
//! to do instead, and its object often stands in an earlier part.

mod antecedents;
mod clauses;
mod looks;
mod neighbours;
mod openings;
mod remarks;
mod roles;

pub use neighbours::settle;
pub use openings::Surroundings;

use super::{Declined, Finding, Statement};
use crate::definitions::Definitions;
use crate::phrasebook::agents::{Antecedent, Context, Said, Vocabulary};
use crate::phrasebook::{Phrasebook, Unread};
use crate::proposal::Additions;
use crate::scope::Scope;
use crate::signs::has_any;
use crate::tokens::Token;

const AGENTS: &str = "agent agents assistant assistants ai llm llms claude copilot codex gemini";

/// With no backticks, the dot of "git add ." would be taken for a full stop.
fn with_dots_in_code(sentence: &str) -> String {
    let quoted = |(place, part): (usize, &str)| {
        let mut part = format!("{part} ");
        for verb in ["add", "checkout", "restore"].iter().filter(|_| place % 2 == 0) {
            for end in [" ", ","] {
                part = part.replace(&format!("git {verb} .{end}"), &format!("`git {verb} .`{end}"));
            }
        }
        part.pop();
        part
    };
    sentence.split('`').enumerate().map(quoted).collect::<Vec<_>>().join("`")
}

#[derive(Clone, Copy)]
pub struct AgentReader<'a> {
    pub book: &'a Phrasebook,
    pub definitions: &'a Definitions,
    /// Whether a sentence with no subject is about agents.
    pub is_about_agents: bool,
}

impl<'a> AgentReader<'a> {
    /// Gives a statement its finding, and says whether it is about agents. Its rules get their
    /// ids and examples in [`settle`]. `scope` describes the deploys that its heading is about.
    pub fn record(
        &self,
        statement: &mut Statement,
        around: &Surroundings,
        scope: Option<String>,
        with_values: Option<(Said, String)>,
    ) -> bool {
        let text = with_dots_in_code(&statement.sentence.text);
        let names_agents =
            |text: &&str| self.book.recall("names", text, || has_any(&self.words(text), AGENTS));
        if !self.is_about_agents && !around.lead_in.iter().chain([&text.as_str()]).any(names_agents)
        {
            return false;
        }
        let read = match with_values {
            Some((said, values)) => Ok((said, vec![format!("with {values}")])),
            None => self.read_in(&text, around),
        };
        let read = match (read, scope) {
            (Ok(_), Some(scope)) => {
                Err(Unread::Unfit(format!("a rule about agents cannot hold only {scope}")))
            }
            (read, _) => read,
        };
        let mut context = Vec::new();
        statement.finding = match read {
            Ok((said, placed_by)) => {
                context = [placed_by, said.definitions].concat();
                let additions = Additions { agent_rules: said.rules, ..Additions::default() };
                Finding::Rules { additions, set_aside: said.set_aside }
            }
            // In a handbook, "agents" are also what is deployed.
            Err(Unread::Stopped(..)) if !self.is_about_agents => return false,
            Err(unread) => {
                context.extend(around.lead_in.map(|lead_in| format!("after \"{lead_in}\"")));
                self.unread(&text, around, unread)
            }
        };
        statement.scope = Scope::default();
        statement.is_placed = !context.is_empty();
        statement.context = statement.is_placed.then(|| context.join("; "));
        true
    }

    fn unread(&self, text: &str, around: &Surroundings, unread: Unread) -> Finding {
        if around.leads_in {
            return if self.is_rule_like(text) { Finding::lead_in() } else { Finding::Background };
        }
        let heading = around.list_heading().and_then(|heading| self.as_opening(heading));
        let lead_in = around
            .lead_in
            .filter(|lead_in| self.is_rule_like(lead_in) || self.as_opening(lead_in).is_some());
        let opening = lead_in.map(str::to_owned).or(heading);
        let is_understood = !matches!(unread, Unread::Stopped(..));
        if !is_understood && opening.is_none() && !self.is_rule_like(text) {
            return Finding::Background;
        }
        let in_full = format!("{} {text}", opening.unwrap_or_default());
        let reason = unread.to_string();
        let question = if let Unread::Waiting(question) = unread { Some(question) } else { None };
        let is_checkable = is_understood || self.is_checkable(&in_full);
        Finding::Declined(Declined {
            reason,
            is_checkable,
            is_final: question.is_some(),
            question,
            hint: None,
        })
    }

    fn vocabulary(&self) -> &'a Vocabulary {
        &self.book.agents.words
    }

    fn words(&self, text: &str) -> Vec<Token> {
        self.book.agents.words_of(text)
    }

    fn context<'s>(&'s self, antecedent: &'s Antecedent) -> Context<'s> {
        Context { definitions: self.definitions, antecedent, is_about_agents: self.is_about_agents }
    }

    fn is_phrase(&self, phrase: &str, text: &str) -> bool {
        self.book.is_agent_phrase(phrase, text, &self.context(&Antecedent::default()))
    }
}
