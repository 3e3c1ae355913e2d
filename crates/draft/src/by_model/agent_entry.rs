//! Spells a model's entry about agents as a rule.

use gatewright_guard::agent_rules;
use gatewright_rules::agents::{AgentLevel, AgentRule};
use serde_json::{Map, Value as Json, json};

use super::answers::{Entry, Slot};

/// Each is the key of a rule that takes the entry's `targets`.
pub const DEEDS: [&str; 14] = [
    "run",
    "edit",
    "read",
    "delete",
    "commit",
    "secrets",
    "push_to",
    "force_push_to",
    "new_branch",
    "pr_into",
    "tool",
    "fetch",
    "needs",
    "message",
];
const LISTS: [&str; 12] = [
    "except",
    "on_branch",
    "in",
    "before",
    "after_changing",
    "types",
    "starts_with",
    "contains",
    "never_contains",
    "trailers",
    "never_trailers",
    "without",
];
const OF_MESSAGES: [&str; 11] = [
    "conventional",
    "types",
    "starts_with",
    "max_subject",
    "contains",
    "never_contains",
    "matches",
    "never_matches",
    "trailers",
    "never_trailers",
    "without",
];

/// A rule that the checker accepts, and that the guard is seen to hold agents to.
pub fn rule(entry: &Entry) -> Result<AgentRule, String> {
    let deed = entry.deed.as_str();
    if !DEEDS.contains(&deed) {
        return Err(format!("an agent entry needs its `deed`, one of {}", DEEDS.join(", ")));
    }
    if entry.targets.is_empty() {
        return Err("it names no command or path".to_owned());
    }
    let (mut keys, mut message) = (Map::from_iter([("id".to_owned(), json!(""))]), Map::new());
    for given in &entry.values {
        let into =
            if OF_MESSAGES.contains(&given.slot.as_str()) { &mut message } else { &mut keys };
        into.insert(given.slot.clone(), value(given)?);
    }
    if deed == "message" {
        message.insert("of".to_owned(), json!(entry.targets));
        keys.insert(deed.to_owned(), message.into());
    } else if message.is_empty() {
        keys.insert(deed.to_owned(), json!(entry.targets));
    } else {
        return Err("what a message must be like goes with the deed `message`".to_owned());
    }
    let mut rule: AgentRule =
        serde_json::from_value(keys.into()).map_err(|error| error.to_string())?;
    if entry.ask {
        rule.level = AgentLevel::Ask;
    }
    agent_rules::complete(rule)
}

fn value(Slot { slot, values }: &Slot) -> Result<Json, String> {
    match (slot.as_str(), values.as_slice()) {
        (name, _) if LISTS.contains(&name) => Ok(json!(values)),
        ("directly" | "once" | "conventional" | "max_subject", [only]) => {
            serde_json::from_str(only).map_err(|_| format!("`{only}` is no value for `{slot}`"))
        }
        ("level" | "files" | "matches" | "never_matches" | "instead", [only]) => Ok(json!(only)),
        _ => Err(format!("an agent entry has no slot `{slot}` with {} values", values.len())),
    }
}
