//! Builds a rule's examples from the scenes of its conditions.

use gatewright_rules::format::{Example, Expect};
use gatewright_rules::{Git, words};
use indexmap::IndexMap;
use jiff::civil::DateTime;
use jiff::tz::TimeZoneDatabase;
use serde_json::Value as Json;

use super::book::Scene;
use super::fill::Parts;
use crate::data_files;
use crate::proposal::{FAILING, PASSING};

impl Scene {
    pub(super) fn filled(&self, parts: &Parts) -> Self {
        let fill = |text: &String| parts.fill(text, true);
        let fill_map = |map: &IndexMap<String, String>| {
            map.iter().map(|(key, value)| (fill(key), fill(value))).collect()
        };
        let fill_all = |texts: &[String]| texts.iter().map(fill).collect();
        let git = |git: &Git| Git {
            branch: fill(&git.branch),
            tags: fill_all(&git.tags),
            untracked: fill_all(&git.untracked),
            deployed_to: fill_all(&git.deployed_to),
            ..git.clone()
        };
        let mut scene = Self {
            holds: fill(&self.holds),
            starter: self.starter,
            flags: fill_map(&self.flags),
            env: fill_map(&self.env),
            files: fill_map(&self.files),
            data: self
                .data
                .iter()
                .map(|(path, fields)| (fill(path), fill_json(fields, parts)))
                .collect(),
            git: self.git.as_ref().map(git),
            at: self.at.as_ref().map(fill),
            ..Self::default()
        };
        if let Some(command) = &self.command {
            scene.stand_in_for(&fill(command));
        }
        scene
    }

    /// Gives the scene whatever the command line runs, made to pass or to fail.
    fn stand_in_for(&mut self, line: &str) {
        let exit = if self.holds == "true" { PASSING } else { FAILING };
        let mut folder = String::new();
        for command in line.split(['&', '|']) {
            let words: Vec<&str> =
                command.split_whitespace().skip_while(|word| word.contains('=')).collect();
            let script = match words.as_slice() {
                [] => continue,
                ["cd", into, ..] => {
                    folder = format!("{folder}{}/", into.trim_end_matches('/'));
                    self.files.insert(format!("{folder}.keep"), String::new());
                    continue;
                }
                ["sh" | "bash", script, ..] => script,
                [script, ..] if script.contains('/') => script,
                [program, ..] => {
                    self.tools.insert((*program).to_owned(), exit.to_owned());
                    continue;
                }
            };
            let path = format!("{folder}{}", script.trim_start_matches("./"));
            self.files.insert(path, format!("#!/bin/sh\n{exit}\n"));
        }
    }

    /// A scene in which both are the case, as far as that can be. On a clash this one wins.
    pub(super) fn with(mut self, other: &Self) -> Self {
        for (flag, value) in &other.flags {
            let own = self.flags.entry(flag.clone()).or_insert_with(|| value.clone());
            if own != value && own.contains('=') {
                own.extend([",", value]);
            }
        }
        for (path, text) in &other.files {
            let own = self.files.entry(path.clone()).or_default();
            if own != text {
                own.push_str(text);
            }
        }
        self.tools.extend(other.tools.clone());
        for (name, value) in &other.env {
            self.env.entry(name.clone()).or_insert_with(|| value.clone());
        }
        for (path, fields) in &other.data {
            data_files::add_missing(
                self.data.entry(path.clone()).or_insert_with(|| fields.clone()),
                fields,
            );
        }
        self.git = match (self.git, other.git.clone()) {
            (Some(own), Some(other)) => Some(Git {
                branch: if own.branch == "main" { other.branch } else { own.branch },
                dirty: own.dirty || other.dirty,
                detached: own.detached || other.detached,
                tags: [own.tags, other.tags].concat(),
                pushed: own.pushed || other.pushed,
                untracked: [own.untracked, other.untracked].concat(),
                deployed_to: [own.deployed_to, other.deployed_to].concat(),
            }),
            (own, other) => own.or(other),
        };
        self.at = self.at.or_else(|| other.at.clone());
        self
    }

    /// `None` if the scene's time does not exist, as when every weekday is named.
    pub(super) fn example(&self, command: &str, expect: Expect) -> Option<Example> {
        let flags = self
            .flags
            .iter()
            .flat_map(|(flag, value)| [flag, value])
            .map(String::as_str)
            .filter(|word| !word.is_empty());
        let argv: Vec<&str> = command.split('.').chain(flags).collect();
        let at = match &self.at {
            Some(at) => {
                let (local, zone) = at.rsplit_once(' ')?;
                Some(
                    TimeZoneDatabase::bundled()
                        .get(zone)
                        .ok()?
                        .to_timestamp(local.parse::<DateTime>().ok()?)
                        .ok()?,
                )
            }
            None => None,
        };
        let mut files = self.files.clone();
        files.extend(
            self.data
                .iter()
                .map(|(path, fields)| (path.clone(), data_files::write(path, fields, false))),
        );
        Some(Example {
            expect,
            run: words::shell_line(&argv),
            at,
            env: self.env.clone(),
            git: self.git.clone(),
            files,
            tools: self.tools.clone(),
        })
    }
}

/// A key with dots becomes nested maps, and text that reads as a number or a boolean becomes one.
fn fill_json(template: &Json, parts: &Parts) -> Json {
    match template {
        Json::String(text) => {
            let filled = parts.fill(text, true);
            serde_json::from_str(&filled)
                .ok()
                .filter(|value: &Json| value.is_number() || value.is_boolean())
                .unwrap_or(filled.into())
        }
        Json::Array(items) => items.iter().map(|item| fill_json(item, parts)).collect(),
        Json::Object(fields) => {
            let mut filled = Json::Object(serde_json::Map::new());
            for (key, value) in fields {
                let nested = parts
                    .fill(key, true)
                    .rsplit('.')
                    .fold(fill_json(value, parts), |inner, name| Json::from_iter([(name, inner)]));
                data_files::add_missing(&mut filled, &nested);
            }
            filled
        }
        other => other.clone(),
    }
}
