//! Which rules are waived, and which warnings the project has accepted.

use gatewright_exec::files;
use gatewright_rules::format::{RULES_FILE, RulesFile};
use gatewright_rules::waiver::{self, Standing, Terms, Waiver, Waivers};
use jiff::Timestamp;

use super::copies::Gate;
use super::finding::{ACCEPTED, DEAD_WAIVER, Finding, WAIVED};
use super::folders::Tree;
use super::rules::policies;
use crate::project::Project;

/// Adds a finding for each waiver, and makes a note of each warning that is accepted.
pub fn review(tree: &Tree, gates: &[&Gate], now: Timestamp, findings: &mut Vec<Finding>) {
    if !tree.may_have(waiver::FILE) {
        return;
    }
    let text = files::read_text(&tree.root.join(waiver::FILE)).map_err(|error| error.to_string());
    let all = match text.and_then(|text| Waivers::parse(&text)) {
        Ok(all) => all,
        Err(cause) => {
            let finding = DEAD_WAIVER.found(format!("no waiver counts: {cause}"), "mend the file");
            return findings.push(finding.in_file(waiver::FILE));
        }
    };
    for finding in findings.iter_mut().filter(|finding| finding.can_be_accepted()) {
        if let Some(it) = all
            .accepted
            .iter()
            .find(|it| it.finding == finding.check.id && it.cause == finding.cause)
        {
            let cause = format!(
                "{} accepted the warning `{}` ({}): {}",
                it.by, it.finding, it.reason, it.cause
            );
            *finding =
                ACCEPTED.found(cause, "delete the entry to be warned again").in_file(waiver::FILE);
        }
    }
    let own = files::read_text(&tree.root.join(RULES_FILE)).unwrap_or_default();
    let own = RulesFile::parse(RULES_FILE, &own).unwrap_or_default();
    let world = Project { root: tree.root.clone(), now, ..Project::around(&tree.root) };
    let terms =
        Terms { files: policies(gates).map(|it| it.file()).chain([&own]).collect(), world: &world };
    let current = all.current(now).into_iter().rev();
    findings
        .extend(current.map(|waiver| describe(waiver, &own, gates, &terms).in_file(waiver::FILE)));
}

fn describe(waiver: &Waiver, own: &RulesFile, gates: &[&Gate], terms: &Terms) -> Finding {
    let Waiver { rule: id, by, reason, .. } = waiver;
    let dead = |why: String| DEAD_WAIVER.found(format!("the waiver for {id} {why}"), "delete it");
    match (is_waivable(id, own, gates), terms.standing(waiver, |limit| limit.only_in.is_none())) {
        (None, _) => dead("names no applied rule".to_owned()),
        (Some(false), _) => dead("is ignored, because the rule cannot be waived".to_owned()),
        (_, Standing::Void(why)) => dead(format!("{why}, so the rule holds")),
        (_, Standing::Unapproved(cause)) => Finding {
            fix: format!("have an approver run `gatewright approve --waiver {id} --key KEY`"),
            ..dead(format!("is not approved, so the rule holds: {cause}"))
        },
        (_, Standing::Counts) => {
            let only =
                waiver.when.as_ref().map(|when| format!(" when `{when}`")).unwrap_or_default();
            let cause = format!("{id} is waived{only} until {} by {by}: {reason}", waiver.last());
            WAIVED.found(cause, "delete the waiver to enforce the rule sooner")
        }
    }
}

/// `None` if there is no such rule.
fn is_waivable(name: &str, own: &RulesFile, gates: &[&Gate]) -> Option<bool> {
    let (layer, bare) = name.split_once('/').map_or((None, name), |(layer, id)| (Some(layer), id));
    let mut rules = Vec::from_iter(own.rules.iter().filter(|rule| rule.id == name));
    for gate in gates {
        let is_its_layer = match layer {
            Some(layer) if gate.is_global => layer == "user",
            Some(layer) => layer == gate.installed.extension,
            None => !gate.is_global,
        };
        let all = gate.rules.iter().flat_map(|rules| &rules.policy.file().rules);
        rules.extend(
            all.filter(|rule| {
                is_its_layer && rule.id == bare || layer.is_some() && rule.id == name
            }),
        );
    }
    // Rules that are in force without being applied here cannot be seen from here.
    let may_be_elsewhere = matches!(layer, Some("plugin" | "repository" | "machine"));
    rules.iter().map(|rule| rule.is_waivable()).max().or(may_be_elsewhere.then_some(true))
}
