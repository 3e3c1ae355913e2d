//! Makes one file of the versions that several rules' examples have.

use gatewright_rules::facts::{dockerfile, dotenv};
use gatewright_rules::format::RulesFile;
use gatewright_rules::yaml;
use indexmap::IndexMap;
use serde_json::Value;

type Files = IndexMap<String, String>;

/// The files of each rule's first allowed example, with every rule's part in those that they share.
pub fn for_every_rule(file: &RulesFile) -> Files {
    let mut all = Files::new();
    for rule in &file.rules {
        let mut allowed = rule.examples.iter().filter(|example| !example.expect.objects());
        if let Some(example) = allowed.find(|example| !example.files.is_empty()) {
            all.extend(joined(&all, &example.files));
        }
    }
    all
}

/// The files of `over`, each with what `under` has in it too.
pub fn joined(under: &Files, over: &Files) -> Files {
    let both = |(path, text): (&String, &String)| {
        let text = match under.get(path) {
            Some(earlier) => {
                merged(path, earlier, text).unwrap_or_else(|| all_lines(path, earlier, text))
            }
            None => text.clone(),
        };
        (path.clone(), text)
    };
    over.iter().map(both).collect()
}

fn all_lines(path: &str, under: &str, over: &str) -> String {
    // A second FROM would start a stage that has none of the first one's settings.
    let starts_a_stage = |line: &str| path == dockerfile::FILE && line.starts_with("FROM ");
    let is_new = |line: &&str| !starts_a_stage(line) && under.lines().all(|old| old != *line);
    under.lines().chain(over.lines().filter(is_new)).flat_map(|line| [line, "\n"]).collect()
}

/// Two versions of a file as one, where its format says how.
pub fn merged(path: &str, under: &str, over: &str) -> Option<String> {
    if path == dotenv::FILE {
        return Some(format!("{under}\n{over}"));
    }
    let (_, ending) = path.rsplit_once('.')?;
    let merged = merged_data(yaml::read(under).ok()?, yaml::read(over).ok()?);
    match ending {
        "json" => Some(merged.to_string()),
        "yaml" | "yml" => yaml::write(&merged).ok(),
        _ => None,
    }
}

fn merged_data(under: Value, over: Value) -> Value {
    match (under, over) {
        (Value::Object(mut under), Value::Object(over)) => {
            for (key, value) in over {
                let slot = under.entry(key).or_insert(Value::Null);
                *slot = merged_data(slot.take(), value);
            }
            under.into()
        }
        (Value::Array(mut under), Value::Array(over)) if are_named(&under) && are_named(&over) => {
            for entry in over {
                match under.iter_mut().find(|old| name_of(old) == name_of(&entry)) {
                    Some(old) => *old = merged_data(old.take(), entry),
                    None => under.push(entry),
                }
            }
            under.into()
        }
        (_, over) => over,
    }
}

fn are_named(entries: &[Value]) -> bool {
    !entries.is_empty() && entries.iter().all(|entry| name_of(entry).is_some())
}

/// As `metric_name` names an entry of the eval results.
fn name_of(entry: &Value) -> Option<&Value> {
    entry.as_object()?.iter().find(|(key, _)| key.ends_with("name")).map(|(_, name)| name)
}
