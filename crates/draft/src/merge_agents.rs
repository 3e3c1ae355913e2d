//! Brings new rules about agents into a rules file without losing what people put there.

use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::RulesFile;

use crate::fingerprint;
use crate::merge::{kept_note, removed_note};

/// `sentences` are those that the policy has now. Gives notes on what was removed or kept.
pub fn merge<'a>(
    file: &mut RulesFile,
    sentences: &[&str],
    new: impl Iterator<Item = (&'a str, &'a AgentRule)>,
) -> Vec<String> {
    let place = |rule: &AgentRule| {
        sentences.iter().position(|sentence| Some(*sentence) == rule.source.as_deref())
    };
    let (mut notes, mut removed) = (Vec::new(), Vec::new());
    file.agent_rules.retain(|rule| {
        let is_stale = rule.drafted.is_some() && rule.source.is_some() && place(rule).is_none();
        let is_edited = fingerprint::is_agent_rule_edited(rule);
        if is_stale && is_edited {
            notes.push(kept_note(&rule.id));
        } else if is_stale {
            removed.push(rule.id.clone());
        }
        !is_stale || is_edited
    });
    for (sentence, rule) in new {
        let mut rule = AgentRule {
            source: Some(sentence.to_owned()),
            id: file.free_id(&rule.id),
            ..rule.clone()
        };
        rule.drafted = Some(fingerprint::of_agent_rule(&rule));
        removed.retain(|id| *id != rule.id);
        let next = file.agent_rules.iter().position(|other| place(other) > place(&rule));
        file.agent_rules.insert(next.unwrap_or(file.agent_rules.len()), rule);
    }
    notes.extend(removed.iter().map(|id| removed_note(id)));
    notes
}
