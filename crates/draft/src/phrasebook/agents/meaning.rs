//! Turns one reading of a clause about agents into rules.

use gatewright_rules::agents::{AgentLevel, AgentRule, Message, SecretPlace};
use serde::de::DeserializeOwned;

use super::book::Vocabulary;
use super::slots::POINTED;
use super::{Context, Said};
use crate::definitions::Basis;
use crate::phrasebook::Unread;
use crate::phrasebook::formula::Item;
use crate::phrasebook::parser::{Reading, Slots};

pub struct Meaning<'a> {
    pub reading: &'a Reading,
    pub words: &'a Vocabulary,
    pub context: &'a Context<'a>,
}

/// What fills a slot, each thing once.
pub fn texts(slots: &Slots, name: &str) -> Vec<String> {
    let mut texts = Vec::new();
    for filler in
        slots.iter().filter(|(own, _)| own.trim_end_matches('+') == name).map(|(_, filler)| filler)
    {
        add(&mut texts, filler.items.iter().map(|item| item.text.clone()));
    }
    texts
}

pub fn add<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for entry in more {
        if !list.contains(&entry) {
            list.push(entry);
        }
    }
}

pub fn unfit<T>(reason: &str) -> Result<T, Unread> {
    Err(Unread::Unfit(reason.to_owned()))
}

impl Meaning<'_> {
    fn own(&self, name: &str) -> Vec<String> {
        texts(&self.reading.slots, name)
    }

    pub(super) fn says(&self, name: &str) -> bool {
        self.reading.slots.contains_key(name)
    }

    fn all_slots(&self) -> impl Iterator<Item = &Slots> {
        self.reading.deeds.iter().chain([&self.reading.slots])
    }

    fn items(&self) -> impl Iterator<Item = &Item> {
        self.all_slots().flat_map(|slots| slots.values()).flat_map(|filler| &filler.items)
    }

    /// The plainest reading is the one meant: "commit or push to main" is one deed, not two.
    pub fn rank(&self, said: &Said) -> (bool, usize, usize) {
        let leaves_antecedent = self.context.antecedent.is_near && !said.uses_antecedent;
        (leaves_antecedent, self.reading.deeds.len(), said.set_aside.concat().len())
    }

    pub fn said(&self) -> Result<Said, Unread> {
        let mut definitions = Vec::new();
        for basis in self.items().filter_map(|item| item.basis.clone()) {
            match basis {
                Basis::Defined(definition) => add(&mut definitions, [definition]),
                Basis::Missing(question) => return Err(Unread::Waiting(question)),
            }
        }
        let mut rules = Vec::new();
        for deed in &self.reading.deeds {
            rules.extend(self.rules_of(deed)?);
        }
        if self.says("needs+") {
            rules.push(self.need()?);
        } else if rules.is_empty() {
            rules.extend(self.message_rules());
        }
        self.add_exceptions(&mut rules)?;
        for rule in &mut rules {
            self.add_scope(rule)?;
            match self.own("level").pop().as_deref() {
                Some("warn") => rule.level = AgentLevel::Warn,
                Some(_) => rule.level = AgentLevel::Ask,
                None => {}
            }
        }
        let rules = merged(rules);
        check_dashes(&rules)?;
        let named = |rule: &AgentRule| AgentRule { id: rule.telling_id(), ..rule.clone() };
        if let Some(fault) = rules.iter().find_map(|rule| named(rule).fault()) {
            return Err(Unread::Unfit(fault));
        }
        if rules.is_empty() {
            return unfit("it names nothing to check");
        }
        Ok(Said {
            rules,
            set_aside: self.all_slots().flat_map(|slots| texts(slots, "aside")).collect(),
            definitions,
            uses_antecedent: self.items().any(|item| item.kind == POINTED),
        })
    }

    fn need(&self) -> Result<AgentRule, Unread> {
        let mut needs = Vec::new();
        for line in self.own("needs") {
            let mut folder = self.own("needs_in").pop();
            for command in line.split("&&").map(str::trim) {
                if let Some(entered) = command.strip_prefix("cd ") {
                    folder = Some(entered.to_owned());
                    continue;
                }
                let starts =
                    |start: &String| command == start || command.starts_with(&format!("{start} "));
                if self.words.no_checks.iter().any(starts) {
                    return unfit(&format!("that `{command}` ended well would show nothing"));
                }
                let entering =
                    folder.iter().map(|folder| format!("cd {} && ", folder.trim_end_matches('/')));
                add(&mut needs, [entering.collect::<String>() + command]);
            }
            if line.starts_with("cd ") && !line.contains("&&") {
                return unfit(
                    "a `cd` must be on one line with its command, as in `cd web && npm test`",
                );
            }
        }
        let mut after_changing = [self.own("after"), self.placed(self.own("path"))].concat();
        if after_changing.is_empty() && self.says("changes") {
            after_changing.push("./".to_owned());
        }
        let before = self.own("before");
        let prepares = |line: &String| {
            line.split(' ').skip(1).any(|word| self.words.preparing_words.contains(word))
                && !self.words.is_check(line)
        };
        let is_before_commands = before
            .iter()
            .all(|moment| !["commit", "push", "pr", "finish"].contains(&moment.as_str()));
        let once = after_changing.is_empty() && is_before_commands && needs.iter().all(prepares);
        Ok(AgentRule { needs, before, after_changing, once, ..AgentRule::default() })
    }

    fn message_rules(&self) -> Vec<AgentRule> {
        fn named<T: DeserializeOwned>(names: Vec<String>) -> Vec<T> {
            names.into_iter().filter_map(|name| serde_json::from_value(name.into()).ok()).collect()
        }
        let (mut of, without) = (self.own("of"), self.own("without"));
        if of.is_empty() && without.iter().any(|thing| thing == "agent_credit") {
            of = ["commit", "pr_body"].map(str::to_owned).into();
        }
        // "Pull requests" have a form only in their titles.
        if self.says("conventional") || self.says("starts_with+") || self.says("max_subject") {
            of.retain(|kind| kind != "pr_body");
        }
        let never_matches = self.own("never_matches").join("|");
        // A few types are examples. Five or more, with no "e.g." or "etc.", are the list.
        let mut types = self.own("types");
        if types.is_empty() && !self.says("open") && self.own("listed_types").len() >= 5 {
            types = self.own("listed_types");
        }
        let message = Message {
            of: if of == ["commit"] { Vec::new() } else { named(of) },
            conventional: self.says("conventional"),
            types,
            starts_with: self.own("starts_with"),
            max_subject: self.own("max_subject").pop().and_then(|number| number.parse().ok()),
            contains: self.own("contains"),
            never_contains: self.own("never_contains"),
            matches: self.own("matches").pop(),
            never_matches: (!never_matches.is_empty()).then_some(never_matches),
            trailers: self.own("trailers"),
            never_trailers: self.own("never_trailers"),
            without: named(without),
        };
        let mut rules = Vec::new();
        if message != (Message { of: message.of.clone(), ..Message::default() }) {
            rules.push(AgentRule { message: Some(message), ..AgentRule::default() });
        }
        if self.says("message_secrets") {
            rules.push(AgentRule { secrets: vec![SecretPlace::Message], ..AgentRule::default() });
        }
        rules
    }

    /// Each exception goes to the rules about its kind of thing, and there must be one.
    fn add_exceptions(&self, rules: &mut [AgentRule]) -> Result<(), Unread> {
        type Takes = fn(&AgentRule) -> bool;
        let kinds: [(&str, Takes); 5] = [
            ("except_path", |rule| {
                [&rule.edit, &rule.read, &rule.delete, &rule.commit, &rule.needs]
                    .iter()
                    .any(|list| !list.is_empty())
                    || !rule.secrets.is_empty()
            }),
            ("except_run", |rule| !rule.run.is_empty()),
            ("except_branch", |rule| !rule.push_to.is_empty() || !rule.force_push_to.is_empty()),
            ("except_host", |rule| !rule.fetch.is_empty()),
            ("except_tool", |rule| !rule.tool.is_empty()),
        ];
        for (slot, takes) in kinds {
            let exceptions = self.own(slot);
            if !exceptions.is_empty() && !rules.iter().any(takes) {
                return unfit("its exception is not of the kind of thing that it forbids");
            }
            for rule in rules.iter_mut().filter(|rule| takes(rule)) {
                add(&mut rule.except, exceptions.clone());
            }
        }
        Ok(())
    }

    fn add_scope(&self, rule: &mut AgentRule) -> Result<(), Unread> {
        let (folders, branches) = (self.own("in"), self.own("on"));
        let is_by_folder =
            !rule.run.is_empty() && !rule.run.iter().any(|line| line.starts_with("git "));
        if !folders.is_empty() && !is_by_folder {
            return unfit(
                "only a rule about a command can hold in one folder; name the paths in full",
            );
        }
        if !branches.is_empty() && rule.run.iter().any(|line| line.starts_with("git push")) {
            return unfit("say which branch may not be pushed to");
        }
        rule.in_folder = folders;
        add(&mut rule.on_branch, branches);
        Ok(())
    }
}

/// A word processor makes a long dash of `-` or of `--`, and no command would ever match it.
fn check_dashes(rules: &[AgentRule]) -> Result<(), Unread> {
    let lines = rules.iter().flat_map(|rule| [&rule.run, &rule.needs, &rule.except]).flatten();
    match lines.flat_map(|line| line.split(' ')).find(|word| word.starts_with(['–', '—'])) {
        Some(word) => {
            unfit(&format!("`{word}` starts with a long dash; type `-` or `--` in its place"))
        }
        None => Ok(()),
    }
}

/// Rules that differ only in their commands or paths are one rule.
fn merged(rules: Vec<AgentRule>) -> Vec<AgentRule> {
    let rest = |rule: &AgentRule| {
        let (run, edit, read, delete, commit, secrets, tool) = Default::default();
        AgentRule { run, edit, read, delete, commit, secrets, tool, ..rule.clone() }
    };
    let mut merged: Vec<AgentRule> = Vec::new();
    for rule in rules {
        let is_alike = |known: &&mut AgentRule| {
            rest(known) == rest(&rule)
                && known.run.is_empty() == rule.run.is_empty()
                && known.tool.is_empty() == rule.tool.is_empty()
        };
        let Some(known) = merged.iter_mut().find(is_alike) else {
            merged.push(rule);
            continue;
        };
        add(&mut known.run, rule.run);
        add(&mut known.edit, rule.edit);
        add(&mut known.read, rule.read);
        add(&mut known.delete, rule.delete);
        add(&mut known.commit, rule.commit);
        add(&mut known.secrets, rule.secrets);
        add(&mut known.tool, rule.tool);
    }
    merged
}
