//! Adds and removes the examples that a person gives a rule.

use gatewright_rules::format::{Example, Expect, Rule};
use gatewright_rules::inherit::layer_of;
use gatewright_rules::{Policy, ScriptRunner};

use crate::{fingerprint, layout};

/// Those that were not drafted with the rule. An inherited rule's are its layer's.
pub fn of(rule: &Rule) -> Vec<&Example> {
    if layer_of(&rule.id).is_some() { Vec::new() } else { fingerprint::edits(rule).examples }
}

/// The rules file with `case` as an example of the rule `id`, expecting what the rule says now.
pub fn with(
    policy: &Policy,
    id: &str,
    case: &Example,
    scripts: ScriptRunner,
) -> Result<String, String> {
    case.check()?;
    let result = policy.try_example(id, case, scripts);
    let expect = if result.objects() { Expect::Block } else { Expect::Allow };
    let mut example = Example { expect, ..case.clone() };
    if !policy.try_example(id, &example, scripts).ok {
        return Err(format!("this case shows nothing about {id}: {}", result.message));
    }
    edited(policy, id, |rule| {
        // What a script reads cannot be told from its answer.
        if rule.script.is_none() {
            example = trimmed(&example, |example| values_read(policy, id, example, scripts));
        }
        if !rule.examples.contains(&example) {
            rule.examples.push(example.clone());
        }
    })
}

/// The rules file without that example of the rule `id`.
pub fn without(policy: &Policy, id: &str, example: &Example) -> Result<String, String> {
    edited(policy, id, |rule| rule.examples.retain(|other| other != example))
}

fn edited(policy: &Policy, id: &str, edit: impl FnOnce(&mut Rule)) -> Result<String, String> {
    if let Some(layer) = layer_of(id) {
        return Err(format!("{id} is inherited, so its examples belong in the policy of {layer}"));
    }
    let mut file = policy.file().clone();
    let rule = file.rules.iter_mut().find(|rule| rule.id == id);
    edit(rule.ok_or_else(|| format!("there is no rule {id}"))?);
    layout::write(&file, Some((policy.text(), policy.file()))).map_err(|error| error.to_string())
}

/// The rule's answer with every fact behind it.
fn values_read(policy: &Policy, id: &str, example: &Example, scripts: ScriptRunner) -> String {
    serde_json::json!(policy.decide_example(Some(id), example, scripts).ok()).to_string()
}

/// The example without the parts that make no difference to `answer`.
fn trimmed(example: &Example, answer: impl Fn(&Example) -> String) -> Example {
    let (wanted, mut kept) = (answer(example), example.clone());
    let mut try_without = |remove: &dyn Fn(&mut Example)| {
        let mut smaller = kept.clone();
        remove(&mut smaller);
        if answer(&smaller) == wanted {
            kept = smaller;
        }
    };
    try_without(&|example| example.at = None);
    try_without(&|example| example.git = None);
    for name in example.env.keys() {
        try_without(&|example| drop(example.env.shift_remove(name)));
    }
    for path in example.files.keys() {
        try_without(&|example| drop(example.files.shift_remove(path)));
    }
    try_without(&|example| example.tools.clear());
    kept
}
