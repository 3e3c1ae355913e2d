//! Whether a project holds at least the rules that `--requires` names.

use std::path::Path;

use gatewright_exec::files;
use gatewright_rules::compare::{self, Change};
use gatewright_rules::format::{RULES_FILES, RulesFile};

use super::copies::Gate;
use super::finding::{BEHIND, Finding, NOT_INHERITED, PIPELINE};
use super::rules::policies;

/// How many differences a finding spells out.
const MAX_NAMED: usize = 12;

/// The rules files in and above a folder. Hooks hold agents to these, applied or not.
pub fn files_around(root: &Path) -> Vec<RulesFile> {
    let paths = root.ancestors().flat_map(|folder| RULES_FILES.map(|(name, _)| folder.join(name)));
    paths.filter_map(|path| RulesFile::parse("", &files::read_text(&path).ok()?).ok()).collect()
}

pub fn finding(root: &Path, gates: &[&Gate], required: &RulesFile) -> Option<Finding> {
    let mut around = files_around(root);
    // With no gate, nothing holds a command to a file that is not applied.
    if gates.is_empty() || required.concerns_the_cli() {
        around.iter_mut().for_each(|file| file.rules.clear());
    }
    let lacking = |gates: &[&Gate]| {
        let held: Vec<&RulesFile> = policies(gates).map(|it| it.file()).chain(&around).collect();
        let pin = held
            .iter()
            .flat_map(|file| &file.extends)
            .find(|pin| required.extends.iter().any(|it| it.layer == pin.layer));
        (compare::lacking(&held, required), pin.map(|pin| pin.source.clone()))
    };
    let own: Vec<&Gate> = gates.iter().copied().filter(|gate| !gate.is_global).collect();
    let (changes, pinned) = lacking(&own);
    let source = required.extends.last().map_or("", |pin| &pin.source);
    changes.first()?;
    if lacking(gates).0.is_empty() {
        let cause = "the required rules are only in this user's own policy, which CI does not have";
        return Some(PIPELINE.found(
            cause,
            format!("add `extends: {source}` to the project's policy, then compile and apply it"),
        ));
    }
    let line = |Change { id, words, .. }: &Change| format!("\n{id}: {words}");
    let mut lines: String = changes.iter().take(MAX_NAMED).map(line).collect();
    lines.extend(
        (changes.len() > MAX_NAMED).then(|| format!("\nand {} more", changes.len() - MAX_NAMED)),
    );
    let has_none = changes.len() >= compare::lacking(&[], required).len();
    Some(match pinned {
        Some(pinned) => {
            let to = source
                .rsplit_once('#')
                .map(|(_, reference)| format!(" --to {reference}"))
                .unwrap_or_default();
            BEHIND.found(
                format!("the project has {pinned}, and lacks these changes:{lines}"),
                format!("run `gatewright update{to}`"),
            )
        }
        None => {
            let (check, holds) =
                if has_none { (NOT_INHERITED, "none") } else { (BEHIND, "only some") };
            let fix = format!(
                "add `extends: {source}` to the front matter of its policy, then compile and apply it"
            );
            check.found(
                format!("the project holds {holds} of the required rules, and lacks:{lines}"),
                fix,
            )
        }
    })
}
