//! Brings new drafts into a rules file without losing what people put there.

use gatewright_rules::format::{Rule, RulesFile};

use crate::proposal::{Additions, Proposal};
use crate::{data_files, fingerprint};

/// How alike two sentences must be for one to count as a rewording of the other.
const REWORDING: f64 = 0.6;

pub struct Merger<'a> {
    file: &'a mut RulesFile,
    /// The sentences that the policy has now.
    sentences: &'a [&'a str],
    pub notes: Vec<String>,
    /// Each rule that gave way to a new draft, with the id of that draft.
    pub replaced: Vec<(Rule, String)>,
}

impl<'a> Merger<'a> {
    pub fn new(file: &'a mut RulesFile, sentences: &'a [&'a str]) -> Self {
        Self { file, sentences, notes: Vec::new(), replaced: Vec::new() }
    }

    fn is_stale(&self, source: Option<&str>, drafted: Option<&str>) -> bool {
        drafted.is_some() && source.is_some_and(|source| !self.sentences.contains(&source))
    }

    pub fn add(&mut self, sentence: &str, additions: Additions) {
        additions.rules.into_iter().for_each(|proposal| self.add_rule(sentence, proposal));
        for mut command in additions.commands {
            (command.source, command.drafted) =
                (Some(sentence.to_owned()), Some(fingerprint::of_command(&command)));
            self.file.added_commands.push(command);
        }
        for (path, content) in additions.files {
            if !self.file.data.contains_key(&path) {
                self.notes.push(format!("REVIEW the starter file {path}: a model wrote it, and projects that lack it will get it."));
                self.file.data.insert(path, content);
            }
        }
    }

    /// Lets flags override rules. Call it last, since a sentence may name a rule that follows it.
    pub fn grant(&mut self, sentence: &str, overrides: &[(String, String)]) {
        for (id, flag) in overrides {
            if let Some(rule) = self.file.rules.iter_mut().find(|rule| rule.id == *id) {
                (rule.override_flag, rule.override_source) =
                    (Some(flag.clone()), Some(sentence.to_owned()));
            }
        }
    }

    /// Adds a sentence's rule, in the place of the rule for its earlier wording if there is one.
    fn add_rule(&mut self, sentence: &str, proposal: Proposal) {
        let Proposal { mut rule, author, starters, .. } = proposal;
        rule.source = Some(sentence.to_owned());
        fingerprint::stamp(&mut rule, author);
        match self.predecessor(&rule).and_then(|place| self.file.rules.get_mut(place)) {
            Some(old) => {
                carry_over(old, &mut rule, &mut self.notes);
                let id = rule.id.clone();
                self.replaced.push((std::mem::replace(old, rule), id));
            }
            None => {
                rule.id = self.file.free_id(&rule.id);
                let position = |source: Option<&str>| {
                    self.sentences.iter().position(|sentence| Some(*sentence) == source)
                };
                let own = position(Some(sentence));
                let next = self
                    .file
                    .rules
                    .iter()
                    .position(|other| position(other.source.as_deref()) > own);
                self.file.rules.insert(next.unwrap_or(self.file.rules.len()), rule);
            }
        }
        for (path, fields) in starters {
            let text = self.file.data.get(&path).map_or_else(
                || data_files::write(&path, &fields, true),
                |text| data_files::completed(&path, text, &fields),
            );
            self.file.data.insert(path, text);
        }
    }

    /// The stale rule that this one most plausibly continues. One with edited logic is never replaced.
    fn predecessor(&self, rule: &Rule) -> Option<usize> {
        let likeness = |old: &Rule| {
            let wording = strsim::sorensen_dice(
                old.source.as_deref().unwrap_or_default(),
                rule.source.as_deref().unwrap_or_default(),
            );
            let same_subject =
                old.id.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-')
                    == rule.id;
            // Ids from the phrasebook name the subject, so a different one is a different rule.
            let comparable = same_subject
                || [old, rule]
                    .iter()
                    .any(|rule| fingerprint::author(rule.drafted.as_deref()) == "model");
            if same_subject {
                1.0 + wording
            } else if comparable {
                wording
            } else {
                0.0
            }
        };
        let candidates = self.file.rules.iter().enumerate().filter(|(_, old)| {
            self.is_stale(old.source.as_deref(), old.drafted.as_deref())
                && old.commands == rule.commands
                && !fingerprint::edits(old).logic
        });
        let scored =
            candidates.map(|(place, old)| (place, likeness(old).max(renamed_likeness(old, rule))));
        scored
            .filter(|(_, score)| *score >= REWORDING)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(place, _)| place)
    }

    /// Removes what was drafted for sentences that are gone. `unsettled` says that some sentence
    /// has no rule; it may be a botched rewording, whose rule must not take a person's work with it.
    pub fn retire(&mut self, unsettled: bool) {
        let (mut removed, mut kept) = (Vec::new(), Vec::new());
        for rule in std::mem::take(&mut self.file.rules) {
            let edits = fingerprint::edits(&rule);
            let is_touched = edits.level
                || edits.wording
                || !edits.examples.is_empty()
                || rule.waivable.is_some();
            if !self.is_stale(rule.source.as_deref(), rule.drafted.as_deref()) {
                kept.push(rule);
            } else if edits.logic || (unsettled && is_touched) {
                self.notes.push(kept_note(&rule.id));
                kept.push(rule);
            } else {
                self.notes.push(removed_note(&rule.id));
                removed.push(rule);
            }
        }
        for rule in &mut kept {
            if rule
                .override_source
                .take_if(|source| !self.sentences.contains(&source.as_str()))
                .is_some()
            {
                let flag = rule.override_flag.take().unwrap_or_default();
                self.notes
                    .push(format!("{flag} no longer overrides {}: its sentence is gone.", rule.id));
            }
        }
        self.file.rules = kept;
        for command in std::mem::take(&mut self.file.added_commands) {
            let is_edited = command.drafted != Some(fingerprint::of_command(&command));
            if is_edited || !self.is_stale(command.source.as_deref(), command.drafted.as_deref()) {
                self.file.added_commands.push(command);
            } else {
                self.notes
                    .push(format!("Removed the command {}: its sentence is gone.", command.name));
            }
        }

        let reads = |rule: &Rule, path: &str| {
            serde_json::json!([rule.when, rule.require, rule.script]).to_string().contains(path)
        };
        let RulesFile { rules, added_commands, data, .. } = &mut *self.file;
        data.retain(|path, _| {
            let was_read = removed
                .iter()
                .chain(self.replaced.iter().map(|(old, _)| old))
                .any(|rule| reads(rule, path));
            !was_read
                || rules.iter().any(|rule| reads(rule, path))
                || added_commands.iter().any(|command| command.bash.contains(path))
        });
    }
}

/// A rule that a person renamed is still known by what it reads.
fn renamed_likeness(old: &Rule, new: &Rule) -> f64 {
    let subject = |rule: &Rule| {
        rule.require
            .as_deref()
            .and_then(|cel| cel.split(' ').next())
            .map(|start| start.trim_start_matches(['!', '(']).to_owned())
    };
    if subject(old).is_some() && subject(old) == subject(new) { 1.0 } else { 0.0 }
}

/// Gives the new draft everything that a person set on the old rule.
fn carry_over(old: &Rule, new: &mut Rule, notes: &mut Vec<String>) {
    let edits = fingerprint::edits(old);
    new.id.clone_from(&old.id);
    new.waivable = old.waivable;
    // A flag that a model read in the old sentence must be read again in the new one.
    if old.override_source.is_some() || fingerprint::author(old.drafted.as_deref()) != "model" {
        new.override_flag = new.override_flag.take().or_else(|| old.override_flag.clone());
        new.override_source.clone_from(&old.override_source);
    }
    if edits.level {
        new.level = old.level;
    }
    if edits.wording {
        (new.message, new.fix) = (old.message.clone(), old.fix.clone());
        notes.push(format!(
            "Kept your message and fix for {}; check that they still suit the new sentence.",
            old.id
        ));
    }
    let own: Vec<_> = edits
        .examples
        .into_iter()
        .filter(|example| !new.examples.contains(example))
        .cloned()
        .collect();
    new.examples.extend(own);
}

pub fn kept_note(id: &str) -> String {
    format!(
        "Kept {id}: its sentence is gone, but you edited the rule. Delete it if it should go too."
    )
}

pub fn removed_note(id: &str) -> String {
    format!("Removed {id}: its sentence is gone.")
}
