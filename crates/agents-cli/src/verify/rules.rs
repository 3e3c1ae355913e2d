//! Whether the rules in force are the reviewed ones.

use gatewright_exec::files;
use gatewright_rules::format::{RULES_FILE, RulesFile};
use gatewright_rules::{Policy, words};

use super::copies::Gate;
use super::finding::{Finding, STALE};
use super::folders::Tree;
use crate::render;

/// Comments, layout and line ends make no difference.
pub fn says_the_same(text: &str, policy: &Policy) -> bool {
    text == policy.text()
        || RulesFile::parse(RULES_FILE, &text.replace("\r\n", "\n"))
            .is_ok_and(|file| file == *policy.file())
}

pub fn policies<'a>(gates: &'a [&Gate]) -> impl Iterator<Item = &'a Policy> {
    gates.iter().filter_map(|gate| Some(&gate.rules.as_ref()?.policy))
}

pub fn stale(tree: &Tree, gates: &[&Gate], expected: Option<&Policy>) -> Vec<Finding> {
    let mut findings = Vec::new();
    // A damaged copy has been reported, and would differ too.
    if gates.iter().any(|gate| gate.files.is_empty()) {
        return findings;
    }
    if expected.is_some_and(|expected| policies(gates).all(|own| own.file() != expected.file())) {
        findings.push(STALE.found(
            "no applied policy has the rules that --rules names",
            "compile those rules, and run `gatewright apply DIR` in the project",
        ));
    }
    if tree.may_have(RULES_FILE) {
        findings.extend(unapplied_rules(tree, gates).map(|finding| finding.in_file(RULES_FILE)));
    }
    findings
}

/// Any gate also holds a command to the project's own rules, so beside another's policy they need
/// no copy of their own, as long as that policy gates their commands.
fn unapplied_rules(tree: &Tree, gates: &[&Gate]) -> Option<Finding> {
    let text = files::read_text(&tree.root.join(RULES_FILE)).unwrap_or_default();
    if policies(gates).any(|policy| says_the_same(&text, policy)) {
        return None;
    }
    let Ok(own) = Policy::parse(RULES_FILE, &text) else {
        let cause = format!("the project's {RULES_FILE} cannot be read, so every gate blocks");
        return Some(STALE.found(cause, "mend it; `gatewright test` says what is wrong"));
    };
    let is_copy = |gate: &&&Gate| {
        let recorded = gate.recorded.as_ref().zip(gate.rules.as_ref());
        !gate.is_global
            && recorded
                .is_some_and(|(copy, rules)| copy.is_copy_of(rules.policy.file(), own.file()))
    };
    if let Some(copy) = gates.iter().find(is_copy) {
        let cause = format!(
            "the project's {RULES_FILE} differs from its applied copy, and the gate enforces both"
        );
        return Some(STALE.found(cause, format!("run {}", copy.recompile)));
    }
    let ungated = render::claims(&own)
        .into_iter()
        .find(|claim| gates.iter().all(|gate| !gate.gates(claim)))?;
    let cause = format!(
        "the project's {RULES_FILE} covers `{}`, which no applied policy gates",
        words::typed(&ungated)
    );
    let fix = match gates.iter().find(|gate| !gate.is_global) {
        Some(other) if render::claims(&own).iter().any(|claim| other.gates(claim)) => format!(
            "the CLI takes one gate for a command, so add a rule on `{}` to the policy that `{}` comes from, and run {}",
            words::typed(&ungated),
            other.installed.extension,
            other.reapply
        ),
        _ => "run `gatewright compile --name project`, then `gatewright apply out/project`"
            .to_owned(),
    };
    Some(STALE.found(cause, fix))
}
