//! Edits a rules file rule by rule, and keeps the text of whatever does not change.

use gatewright_rules::format::{RULES_FILE, RulesFile};
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::layout;

/// A rules file with the changes of two writers.
#[derive(Debug)]
pub struct Combined {
    pub text: String,
    /// The rules in which both changed the same thing. There `theirs` holds.
    pub clashes: Vec<String>,
}

/// Empty text stands for no file.
fn read(text: &str) -> Result<RulesFile, String> {
    match text.trim() {
        "" => Ok(RulesFile::default()),
        _ => RulesFile::parse(RULES_FILE, text).map_err(|error| error.to_string()),
    }
}

fn written(file: &RulesFile, earlier: (&str, &RulesFile)) -> Result<String, String> {
    layout::write(file, Some(earlier)).map_err(|error| error.to_string())
}

/// The rules file without the rules that have these ids.
pub fn without(rules: &str, ids: &[String]) -> Result<String, String> {
    let old = read(rules)?;
    let mut file = old.clone();
    file.rules.retain(|rule| !ids.contains(&rule.id));
    file.agent_rules.retain(|rule| !ids.contains(&rule.id));
    file.waiver_limits.retain(|limit| !ids.contains(&limit.id));
    written(&file, (rules, &old))
}

/// `theirs`, with what `mine` has changed since `base`.
pub fn combined(base: &str, mine: &str, theirs: &str) -> Result<Combined, String> {
    let their_file = read(theirs)?;
    let versions = [json!(read(base)?), json!(read(mine)?), json!(their_file)];
    let mut clashes = IndexSet::new();
    let merged = merged(versions.each_ref().map(Some), None, &mut clashes);
    let file = serde_json::from_value(merged.unwrap_or_default()).map_err(|it| it.to_string())?;
    Ok(Combined { text: written(&file, (theirs, &their_file))?, clashes: Vec::from_iter(clashes) })
}

/// `rule` is the id of the rule that the value is part of.
fn merged(
    versions: [Option<&Value>; 3],
    rule: Option<&str>,
    clashes: &mut IndexSet<String>,
) -> Option<Value> {
    let [base, mine, theirs] = versions;
    if mine == base || mine == theirs {
        return theirs.cloned();
    }
    if theirs == base {
        return mine.cloned();
    }
    let rule = rule.or_else(|| theirs.or(mine)?.get("id")?.as_str());
    let part = |key: &str| versions.map(|version| version?.get(key));
    // The parts of two different drafts of a rule make no rule together.
    let [first, my_draft, their_draft] = part("drafted");
    let is_drafted_twice = my_draft != first && their_draft != first && my_draft != their_draft;
    match (mine, theirs) {
        (Some(Value::Object(mine)), Some(Value::Object(theirs))) if !is_drafted_twice => {
            let keys: IndexSet<&String> = theirs.keys().chain(mine.keys()).collect();
            let entry = |key: &String| Some((key.clone(), merged(part(key), rule, clashes)?));
            Some(Value::Object(keys.into_iter().filter_map(entry).collect()))
        }
        (None | Some(Value::Array(_)), None | Some(Value::Array(_))) => {
            let lists =
                versions.map(|list| list.and_then(Value::as_array).map_or(&[][..], |it| it));
            Some(merged_lists(lists, rule, clashes))
        }
        // An edit outlasts a deletion.
        _ => {
            clashes.extend(rule.map(str::to_owned));
            theirs.or(mine).cloned()
        }
    }
}

fn merged_lists(lists: [&[Value]; 3], rule: Option<&str>, clashes: &mut IndexSet<String>) -> Value {
    fn identity(entry: &Value) -> &Value {
        ["id", "name", "layer"].iter().find_map(|key| entry.get(key)).unwrap_or(entry)
    }
    let [_, mine, theirs] = lists;
    let identities: IndexSet<&Value> = theirs.iter().chain(mine).map(identity).collect();
    let entry = |wanted: &Value| {
        let versions = lists.map(|list| list.iter().find(|entry| identity(entry) == wanted));
        merged(versions, rule, clashes)
    };
    identities.into_iter().filter_map(entry).collect()
}
