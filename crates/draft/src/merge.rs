//! Brings new drafts into a rules file without losing what people put there.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::take;

use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::{Rule, RulesFile};
use gatewright_rules::waiver::Limit;

use crate::draft::State;
use crate::owners::{Origin, Owners};
use crate::proposal::{Additions, Proposal};
use crate::reader::Statement;
use crate::rewordings::Rewordings;
use crate::{data_files, fingerprint, succession};

pub struct Merger<'a> {
    file: &'a mut RulesFile,
    owners: &'a Owners<'a>,
    rewordings: &'a Rewordings<'a>,
    /// The last number given to each id that is taken.
    ids: HashMap<String, usize>,
    pub notes: Vec<String>,
    /// Each rule that gave way to a new draft, with the id of that draft.
    pub replaced: Vec<(Rule, String)>,
    /// The ids of the rules that stay for the sake of an unread sentence, by its place.
    pub kept: HashMap<usize, Vec<String>>,
}

impl<'a> Merger<'a> {
    pub fn new(file: &'a mut RulesFile, owners: &'a Owners, rewordings: &'a Rewordings) -> Self {
        let ids = file
            .rules
            .iter()
            .map(|rule| &rule.id)
            .chain(file.agent_rules.iter().map(|rule| &rule.id));
        let ids = ids.map(|id| (id.clone(), 1)).collect();
        let (notes, replaced, kept) = Default::default();
        Self { file, owners, rewordings, ids, notes, replaced, kept }
    }

    pub fn merge(&mut self, sentences: &[(Statement, State)]) {
        let new: Vec<(&Statement, &Additions)> = sentences
            .iter()
            .filter_map(|(statement, state)| Some((statement, state.additions()?)))
            .collect();
        self.add_rules(&new);
        let removed = self.retire_rules();
        self.merge_agent_rules(&new);
        self.merge_limits(&new);
        self.retire_commands();
        for (statement, additions) in new {
            self.add_the_rest(&statement.sentence.text, additions);
        }
        self.retire_data(&removed);
    }

    /// Each goes in the place of the rule for its earlier wording, if there is one.
    fn add_rules(&mut self, new: &[(&Statement, &Additions)]) {
        let is_stale = |(_, rule): &(usize, &Rule)| self.owners.is_stale(*rule);
        let mut stale: BTreeSet<usize> =
            self.file.rules.iter().enumerate().filter(is_stale).map(|(place, _)| place).collect();
        let mut fresh = Vec::new();
        for (statement, additions) in new {
            for Proposal { rule, author, starters, longer_ids, .. } in &additions.rules {
                let (source, context) =
                    (Some(statement.sentence.text.clone()), statement.context.clone());
                let mut rule = Rule { source, context, ..rule.clone() };
                fingerprint::stamp(&mut rule, author);
                let candidates =
                    stale.iter().filter_map(|place| Some((*place, self.file.rules.get(*place)?)));
                let place = succession::predecessor(&rule, candidates);
                if let Some(old) =
                    place.and_then(|place| self.file.rules.get_mut(stale.take(&place)?))
                {
                    succession::carry_over(old, &mut rule, &mut self.notes);
                    let id = rule.id.clone();
                    self.replaced.push((std::mem::replace(old, rule), id));
                } else {
                    rule.id = self.free_id(&rule.id, longer_ids);
                    fresh.push(rule);
                }
                for (path, fields) in starters {
                    let text = match self.file.data.get(path) {
                        Some(text) => data_files::completed(path, text, fields),
                        None => data_files::write(path, fields, true),
                    };
                    self.file.data.insert(path.clone(), text);
                }
            }
        }
        self.file.rules = in_order(take(&mut self.file.rules), fresh, self.owners);
    }

    /// A number is the last resort, since it says nothing of the rule.
    fn free_id(&mut self, wanted: &str, longer: &[String]) -> String {
        let mut telling = std::iter::once(wanted).chain(longer.iter().map(String::as_str));
        let mut id = telling.find(|id| !self.ids.contains_key(*id)).unwrap_or(wanted).to_owned();
        while self.ids.contains_key(&id) {
            let number = self.ids.entry(wanted.to_owned()).or_default();
            *number += 1;
            id = format!("{wanted}-{number}");
        }
        self.ids.insert(id.clone(), 1);
        id
    }

    /// Removes what was drafted for sentences that are gone, and gives it.
    fn retire_rules(&mut self) -> Vec<Rule> {
        let mut removed = Vec::new();
        for mut rule in take(&mut self.file.rules) {
            if self.owners.is_stale(&rule)
                && !self.keeps(&rule.id, rule.source.as_deref(), fingerprint::edits(&rule).logic)
            {
                self.notes.push(removed_note(&rule.id));
                removed.push(rule);
                continue;
            }
            let is_gone =
                |source: &mut String| self.owners.of(Origin::anywhere(Some(source))).is_empty();
            if rule.override_source.take_if(is_gone).is_some() {
                let flag = rule.override_flag.take().unwrap_or_default();
                self.notes
                    .push(format!("{flag} no longer overrides {}: its sentence is gone.", rule.id));
            }
            self.file.rules.push(rule);
        }
        removed
    }

    /// Whether a rule outlives its sentence, which a note then says.
    fn keeps(&mut self, id: &str, source: Option<&str>, is_edited: bool) -> bool {
        if is_edited {
            self.notes.push(format!(
                "Kept {id}: its sentence is gone, but you edited the rule. Delete it if it should go too."
            ));
            return true;
        }
        let Some(place) = self.rewordings.of(id, source.unwrap_or_default()) else { return false };
        self.notes.push(format!(
            "Kept {id}: what may be its new wording is not enforced, so the earlier rule still holds. Delete it if it should go."
        ));
        self.kept.entry(place).or_default().push(id.to_owned());
        true
    }

    fn merge_agent_rules(&mut self, new: &[(&Statement, &Additions)]) {
        let drafts = || {
            new.iter().flat_map(|(statement, additions)| {
                additions.agent_rules.iter().map(move |rule| (statement, rule))
            })
        };
        let wanted: HashSet<&String> = drafts().map(|(_, rule)| &rule.id).collect();
        for rule in take(&mut self.file.agent_rules) {
            let is_edited = fingerprint::is_agent_rule_edited(&rule);
            if !self.owners.is_stale(&rule) {
                self.file.agent_rules.push(rule);
            } else if wanted.contains(&rule.id) && !is_edited {
                self.ids.remove(&rule.id);
            } else if self.keeps(&rule.id, rule.source.as_deref(), is_edited) {
                self.file.agent_rules.push(rule);
            } else {
                self.notes.push(removed_note(&rule.id));
            }
        }
        let mut fresh = Vec::new();
        for (statement, rule) in drafts() {
            let (source, context) =
                (Some(statement.sentence.text.clone()), statement.context.clone());
            let mut rule =
                AgentRule { id: self.free_id(&rule.id, &[]), source, context, ..rule.clone() };
            rule.drafted = Some(fingerprint::of_agent_rule(&rule));
            fresh.push(rule);
        }
        self.file.agent_rules = in_order(take(&mut self.file.agent_rules), fresh, self.owners);
    }

    fn merge_limits(&mut self, new: &[(&Statement, &Additions)]) {
        let drafts = || {
            new.iter().flat_map(|(statement, additions)| {
                additions.limits.iter().map(move |limit| (statement, limit))
            })
        };
        for limit in take(&mut self.file.waiver_limits) {
            let is_redrafted = drafts().any(|(_, draft)| draft.id == limit.id);
            if !self.owners.is_stale(&limit)
                || !is_redrafted && self.keeps(&limit.id, limit.source.as_deref(), false)
            {
                self.file.waiver_limits.push(limit);
            } else if !is_redrafted {
                self.notes.push(removed_note(&limit.id));
            }
        }
        for (statement, limit) in drafts() {
            let (source, context) =
                (Some(statement.sentence.text.clone()), statement.context.clone());
            let (id, drafted) = (self.file.free_id(&limit.id), Some("phrasebook".to_owned()));
            self.file.waiver_limits.push(Limit { id, source, context, drafted, ..limit.clone() });
        }
    }

    fn retire_commands(&mut self) {
        for command in take(&mut self.file.added_commands) {
            let is_edited = command.drafted != Some(fingerprint::of_command(&command));
            if is_edited || command.source.is_none() || !self.owners.of(&command).is_empty() {
                self.file.added_commands.push(command);
            } else {
                self.notes
                    .push(format!("Removed the command {}: its sentence is gone.", command.name));
            }
        }
    }

    /// Flags come after the rules, since a sentence may name a rule that follows it.
    fn add_the_rest(&mut self, sentence: &str, additions: &Additions) {
        for mut command in additions.commands.iter().cloned() {
            command.source = Some(sentence.to_owned());
            command.drafted = Some(fingerprint::of_command(&command));
            self.file.added_commands.push(command);
        }
        for (path, content) in &additions.files {
            if !self.file.data.contains_key(path) {
                self.notes.push(format!("REVIEW the starter file {path}: a model wrote it, and projects that lack it will get it."));
                self.file.data.insert(path.clone(), content.clone());
            }
        }
        for (id, flag) in &additions.overrides {
            if let Some(rule) = self.file.rules.iter_mut().find(|rule| rule.id == *id) {
                rule.override_flag = Some(flag.clone());
                rule.override_source = Some(sentence.to_owned());
            }
        }
    }

    /// Removes the starter files that only departed rules read.
    fn retire_data(&mut self, removed: &[Rule]) {
        let reads = |rule: &Rule, path: &str| {
            let script = rule.script.iter().map(|script| &script.bash);
            rule.when.iter().chain(&rule.require).chain(script).any(|code| code.contains(path))
        };
        let RulesFile { rules, added_commands, data, .. } = &mut *self.file;
        data.retain(|path, _| {
            let mut departed = removed.iter().chain(self.replaced.iter().map(|(old, _)| old));
            !departed.any(|rule| reads(rule, path))
                || rules.iter().any(|rule| reads(rule, path))
                || added_commands.iter().any(|command| command.bash.contains(path))
        });
    }
}

/// Puts each fresh rule before the first standing one whose sentence comes later.
fn in_order<R>(standing: Vec<R>, fresh: Vec<R>, owners: &Owners) -> Vec<R>
where
    for<'r> &'r R: Into<Origin<'r>>,
{
    let position = |rule: &R| owners.of(rule).first().copied();
    let (mut all, mut fresh) = (Vec::new(), fresh.into_iter().peekable());
    for rule in standing {
        all.extend(std::iter::from_fn(|| fresh.next_if(|new| position(new) < position(&rule))));
        all.push(rule);
    }
    all.extend(fresh);
    all
}

fn removed_note(id: &str) -> String {
    format!("Removed {id}: its sentence is gone.")
}
