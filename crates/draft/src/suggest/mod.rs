//! Proposes the policies that a project most needs, from its own files.

mod host_settings;
mod needs;
mod survey;

use gatewright_rules::World;
use gatewright_rules::format::Rule;
use gatewright_rules::options::OptionTable;
pub use host_settings::{Imported, Skipped, from_host_settings};
use serde::Serialize;
pub use survey::Evidence;

use crate::outline::{self, Passage};
use crate::phrasebook::Phrasebook;
use crate::{markdown, proposal};

/// How many suggestions are offered unless more are asked for.
pub const MOST_NEEDED: usize = 3;

#[derive(Debug, Serialize)]
pub struct Suggestion {
    /// It compiles with no model.
    pub sentence: String,
    pub why: &'static str,
    pub evidence: Vec<Evidence>,
    /// Whether a plain deploy of the project would meet the rule now.
    pub passes_today: bool,
    /// The rule's own line for that deploy. Empty for a rule about agents.
    pub today: String,
}

/// The most needed first, without what `policy` has a rule on already.
pub fn suggest(
    book: &Phrasebook,
    table: &OptionTable,
    world: &dyn World,
    policy: &str,
) -> Vec<Suggestion> {
    let sentences = markdown::sentences(policy).into_iter().filter(|sentence| !sentence.is_prose);
    let existing: Vec<Rule> = sentences
        .flat_map(|sentence| book.read(&sentence.text, table))
        .flatten()
        .map(|proposal| proposal.rule)
        .collect();
    let mut needs = needs::all(&survey::Survey::new(world));
    needs.sort_by_key(|need| std::cmp::Reverse(need.urgency));
    let tried = needs.into_iter().filter_map(|need| {
        let rule = book.read(&need.sentence, table).ok()?.pop()?.rule;
        if existing.iter().any(|known| known.id == rule.id && known.commands == rule.commands) {
            return None;
        }
        let argv = [vec!["deploy".to_owned()], need.flags].concat();
        let result = proposal::alone(&rule, table).ok()?.decide(&argv, world).ok()?.rules.pop()?;
        Some(Suggestion {
            sentence: need.sentence,
            why: need.why,
            evidence: need.evidence,
            passes_today: !result.status.objects(),
            today: result.message,
        })
    });
    tried.collect()
}

/// Like [`appended`], under a heading about coding agents.
pub fn appended_for_agents(policy: &str, suggestions: &[Suggestion]) -> String {
    appended_under("## Coding agents", policy, suggestions)
}

/// The policy with these sentences at its end, in its own line endings. They get a heading of their
/// own where its last heading or lead-in might narrow them.
pub fn appended(policy: &str, suggestions: &[Suggestion]) -> String {
    let longer = with_items(policy, suggestions);
    let passages = outline::read(&longer);
    let is_placed = |last: &Passage| {
        let above = last.parent.and_then(|at| passages.get(at));
        let is_title = |at: usize| at == 0 && policy.trim_start().starts_with("# ");
        above.is_some_and(|above| !above.sentence.text.ends_with('.'))
            || last.heading.is_some_and(|at| !is_title(at))
    };
    if !suggestions.is_empty() && passages.last().is_some_and(is_placed) {
        return appended_under("## Everywhere", policy, suggestions);
    }
    longer
}

fn appended_under(heading: &str, policy: &str, suggestions: &[Suggestion]) -> String {
    if policy.lines().rfind(|line| line.starts_with('#')) == Some(heading) {
        return with_items(policy, suggestions);
    }
    let end = if policy.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if policy.trim().is_empty() { "# Policy" } else { policy.trim_end() };
    with_items(&format!("{start}{end}{end}{heading}{end}{end}"), suggestions)
}

fn with_items(policy: &str, suggestions: &[Suggestion]) -> String {
    let last_line = policy.lines().last().unwrap_or_default();
    let opening = if policy.trim().is_empty() {
        "# Policy\n\n"
    } else if last_line.starts_with("- ") || last_line.is_empty() {
        ""
    } else {
        "\n"
    };
    let unfinished = if policy.is_empty() || policy.ends_with('\n') { "" } else { "\n" };
    let added: String = [unfinished, opening]
        .into_iter()
        .map(str::to_owned)
        .chain(suggestions.iter().map(|suggestion| format!("- {}\n", suggestion.sentence)))
        .collect();
    format!("{policy}{}", if policy.contains("\r\n") { added.replace('\n', "\r\n") } else { added })
}
