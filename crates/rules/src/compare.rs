//! How two sets of rules differ, in plain words.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::agents::AgentRule;
use crate::format::{Level, Rule, RulesFile};
use crate::waiver::Limit;
use crate::{quantity, words};

/// One entry that was added, removed or altered.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    pub id: String,
    /// As in "8Gi to 2Gi".
    pub words: String,
    /// A script that is new or altered, in full.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
}

/// Any entry of a rules file, as far as comparing goes.
struct Entry {
    id: String,
    means: String,
    /// All that it does, without its wording and examples.
    logic: String,
    script: Option<String>,
}

impl Rule {
    /// A read-back made from the rule itself, which cannot differ from what is enforced.
    pub fn spelled_out(&self) -> String {
        let commands: Vec<String> =
            self.commands.iter().map(|command| words::typed(command)).collect();
        let commands = words::listing(&commands, "and");
        let scope =
            self.when.as_ref().map(|when| format!(" when `{}`,", when.trim())).unwrap_or_default();
        let demand = self
            .require
            .as_ref()
            .map_or("its script exits 0".to_owned(), |require| format!("`{}`", require.trim()));
        let escape = self
            .override_flag
            .as_ref()
            .map(|flag| format!(" {flag} overrides it."))
            .unwrap_or_default();
        format!("{} {commands}{scope} unless {demand}.{escape}", self.level.verb())
    }

    /// Whether it objects to all that `other` objects to, as far as their text shows.
    fn is_at_least(&self, other: &Self) -> bool {
        let rank =
            |level| [Level::Warn, Level::Ask, Level::Block].iter().position(|it| *it == level);
        other.commands.iter().all(|command| self.commands.contains(command))
            && rank(self.level) >= rank(other.level)
            && (self.when.is_none() || self.when == other.when)
            && (self.override_flag.is_none() || self.override_flag == other.override_flag)
            && (other.is_waivable() || !self.is_waivable())
            && self.script == other.script
            && (self.require == other.require || is_tighter(self, other) == Some(true))
    }
}

/// For two bounds on one setting, whether the first lies within the second.
fn is_tighter(one: &Rule, other: &Rule) -> Option<bool> {
    static BOUND: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"^(flags\.\w+ [<>]=?) (?:quantity\(')?'?([\d.]+\w*)'?\)?$").ok()
    });
    let bound = |rule: &Rule| {
        let (_, [side, amount]) =
            BOUND.as_ref()?.captures(rule.require.as_deref()?.trim())?.extract();
        Some((side.to_owned(), quantity(amount)?))
    };
    let ((side, own), (other_side, theirs)) = (bound(one)?, bound(other)?);
    Some(side == other_side && if side.contains('<') { own <= theirs } else { own >= theirs })
}

impl From<&Rule> for Entry {
    fn from(rule: &Rule) -> Self {
        let logic =
            rule.spelled_out() + if rule.is_waivable() { "" } else { " It cannot be waived." };
        let means = rule.means.clone().unwrap_or_else(|| logic.clone());
        Self {
            id: rule.id.clone(),
            means,
            logic,
            script: rule.script.as_ref().map(|it| it.bash.clone()),
        }
    }
}

impl From<&AgentRule> for Entry {
    fn from(rule: &AgentRule) -> Self {
        let (id, source, context, drafted, stops, allows, examples) = Default::default();
        let bare =
            AgentRule { id, source, context, drafted, stops, allows, examples, ..rule.clone() };
        Self {
            id: rule.id.clone(),
            means: rule.means(),
            logic: serde_json::json!(bare).to_string(),
            script: None,
        }
    }
}

impl From<&Limit> for Entry {
    fn from(limit: &Limit) -> Self {
        Self { id: limit.id.clone(), means: limit.means(), logic: limit.means(), script: None }
    }
}

/// Everything but the rules about commands.
fn other_entries(file: &RulesFile) -> Vec<Entry> {
    let plain =
        |id: String, means: String, script| Entry { id, logic: means.clone(), means, script };
    let mut entries: Vec<Entry> = file
        .agent_rules
        .iter()
        .map(Entry::from)
        .chain(file.waiver_limits.iter().map(Entry::from))
        .collect();
    for command in &file.added_commands {
        let means = format!("Adds `agents-cli {}`.", words::typed(&command.name));
        entries.push(plain(command.name.clone(), means, Some(command.bash.clone())));
    }
    for pin in &file.extends {
        let approver = |line: &String| {
            plain(format!("{}/approvers", pin.layer), format!("{line} may approve."), None)
        };
        entries.extend(pin.approvers.iter().map(approver));
    }
    let infra = "The plans of `agents-cli infra` must meet the rules on deploy.";
    entries
        .extend(file.gates_infra().then(|| plain("gate_infra".to_owned(), infra.to_owned(), None)));
    entries
}

fn entries(file: &RulesFile) -> Vec<Entry> {
    file.rules.iter().map(Entry::from).chain(other_entries(file)).collect()
}

impl Entry {
    fn does_the_same(&self, other: &Self) -> bool {
        (&self.logic, &self.script) == (&other.logic, &other.script)
    }

    fn change_from(&self, old: Option<&Self>) -> Change {
        let words = match old {
            None => format!("new. {}", self.means),
            Some(old) if old.logic == self.logic => "its script changes".to_owned(),
            Some(old) if old.means == self.means => difference(&old.logic, &self.logic),
            Some(old) => difference(&old.means, &self.means),
        };
        let script = self
            .script
            .clone()
            .filter(|script| old.is_none_or(|old| old.script.as_ref() != Some(script)));
        Change { id: self.id.clone(), words, script }
    }
}

/// The words in which two sentences differ.
fn difference(old: &str, new: &str) -> String {
    let split = |text| -> Vec<&str> { str::split_inclusive(text, ' ').collect() };
    let (before, after) = (split(old), split(new));
    let is_same = |(one, other): &(&&str, &&str)| {
        one.trim_end_matches([' ', ',', '.']) == other.trim_end_matches([' ', ',', '.'])
    };
    let start = before.iter().zip(&after).take_while(is_same).count();
    let (before, after) = (before.split_at(start).1, after.split_at(start).1);
    let end = before.iter().rev().zip(after.iter().rev()).take_while(is_same).count();
    let middle = |words: &[&str]| {
        words.split_at(words.len() - end).0.concat().trim_end_matches([' ', ',', '.']).to_owned()
    };
    match (middle(before), middle(after)) {
        (from, to) if from.is_empty() || to.is_empty() => format!("\"{old}\" to \"{new}\""),
        (from, to) if from.contains(' ') || to.contains(' ') => format!("\"{from}\" to \"{to}\""),
        (from, to) => format!("{from} to {to}"),
    }
}

/// What `new` does differently from `old`.
pub fn changes(old: &RulesFile, new: &RulesFile) -> Vec<Change> {
    let (mut before, mut after) = (entries(old), entries(new));
    after.retain(|entry| {
        let same = before.iter().position(|old| old.id == entry.id && old.does_the_same(entry));
        same.map(|place| before.remove(place)).is_none()
    });
    let mut changes = Vec::new();
    for entry in &after {
        let old =
            before.iter().position(|old| old.id == entry.id).map(|place| before.remove(place));
        changes.push(entry.change_from(old.as_ref()));
    }
    let removed = |old: Entry| Change {
        id: old.id,
        words: format!("removed. It was: {}", old.means),
        script: None,
    };
    changes.extend(before.into_iter().map(removed));
    changes
}

/// The changes that the files in `held` lack, for them to hold at least all of `required`.
pub fn lacking(held: &[&RulesFile], required: &RulesFile) -> Vec<Change> {
    let own: Vec<Entry> = held.iter().flat_map(|file| entries(file)).collect();
    // A rule means what its file's table makes of the command line.
    let reads_alike = |file: &RulesFile, rule: &Rule| {
        file.cli.version != required.cli.version
            || rule.commands.iter().all(|it| file.cli.command(it) == required.cli.command(it))
    };
    let is_held = |rule: &&Rule| {
        held.iter().any(|file| {
            reads_alike(file, rule) && file.rules.iter().any(|own| own.is_at_least(rule))
        })
    };
    let others = other_entries(required)
        .into_iter()
        .filter(|entry| !own.iter().any(|own| own.does_the_same(entry)));
    let missing =
        required.rules.iter().filter(|rule| !is_held(rule)).map(Entry::from).chain(others);
    let lack = |entry: Entry| match own.iter().find(|own| own.id == entry.id) {
        Some(own) if own.does_the_same(&entry) => Change {
            id: entry.id,
            words: "the table of options under it was edited".to_owned(),
            script: None,
        },
        own => entry.change_from(own),
    };
    let mut lacking: Vec<Change> = missing.map(lack).collect();
    for pin in &required.extends {
        let mut copies =
            held.iter().flat_map(|file| &file.extends).filter(|own| own.layer == pin.layer);
        if let Some(line) =
            copies.find_map(|own| own.approvers.iter().find(|line| !pin.approvers.contains(line)))
        {
            lacking.push(Change {
                id: format!("{}/approvers", pin.layer),
                words: format!("{line} may no longer approve"),
                script: None,
            });
        }
    }
    lacking
}
