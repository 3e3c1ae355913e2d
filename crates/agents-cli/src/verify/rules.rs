//! Whether the rules in force are the reviewed ones, and which of them are waived.

use gatewright_exec::files;
use gatewright_rules::Policy;
use gatewright_rules::format::{RULES_FILE, RulesFile};
use gatewright_rules::waiver::{self, Waiver, Waivers};
use jiff::Timestamp;

use super::copies::Gate;
use super::finding::{DEAD_WAIVER, Finding, STALE, WAIVED};
use super::folders::Tree;

/// Comments, layout and line ends make no difference.
pub fn says_the_same(text: &str, policy: &Policy) -> bool {
    text == policy.text()
        || RulesFile::parse(RULES_FILE, &text.replace("\r\n", "\n"))
            .is_ok_and(|file| file == *policy.file())
}

fn policies<'a>(gates: &'a [&Gate]) -> impl Iterator<Item = &'a Policy> {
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
    let is_applied = |text: String| policies(gates).any(|policy| says_the_same(&text, policy));
    if tree.may_have(RULES_FILE)
        && !files::read_text(&tree.root.join(RULES_FILE)).is_ok_and(is_applied)
    {
        let apply = gates.first().map_or("", |gate| &gate.reapply);
        let cause = format!(
            "the project's {RULES_FILE} differs from the applied copy's, which is what the gate enforces"
        );
        findings.push(
            STALE
                .found(cause, format!("run `gatewright compile`, then {apply}"))
                .in_file(RULES_FILE),
        );
    }
    findings
}

pub fn waivers(tree: &Tree, gates: &[&Gate], now: Timestamp) -> Vec<Finding> {
    if !tree.may_have(waiver::FILE) {
        return Vec::new();
    }
    let text = files::read_text(&tree.root.join(waiver::FILE)).map_err(|error| error.to_string());
    let findings = match text.and_then(|text| Waivers::parse(&text)) {
        Ok(all) => {
            let latest =
                all.waivers.iter().filter(|waiver| all.latest(&waiver.rule) == Some(waiver));
            latest.map(|waiver| describe(waiver, gates, now)).collect()
        }
        Err(cause) => {
            vec![DEAD_WAIVER.found(format!("no waiver counts: {cause}"), "mend the file")]
        }
    };
    findings.into_iter().map(|finding| finding.in_file(waiver::FILE)).collect()
}

fn describe(waiver: &Waiver, gates: &[&Gate], now: Timestamp) -> Finding {
    let Waiver { rule: id, by, until, reason, .. } = waiver;
    let rules = policies(gates).flat_map(|policy| &policy.file().rules);
    let is_waivable = rules.filter(|rule| rule.id == *id).map(|rule| rule.is_waivable()).max();
    let dead = |why: String| DEAD_WAIVER.found(format!("the waiver for {id} {why}"), "delete it");
    match is_waivable {
        None => dead("names no applied rule".to_owned()),
        Some(false) => dead("is ignored, because the rule cannot be waived".to_owned()),
        Some(true) if waiver.has_expired(now) => {
            dead(format!("expired after {until}, so the rule holds again"))
        }
        Some(true) => WAIVED.found(
            format!("{id} is waived until {until} by {by}: {reason}"),
            "delete the waiver to enforce the rule sooner",
        ),
    }
}
