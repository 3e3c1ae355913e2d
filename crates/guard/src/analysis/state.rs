//! What is known about a shell at one point of one way through a script.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::paths::{self, Machine};
use crate::{Context, unknown};

/// With more ways through a script than this, they are merged and their differences forgotten.
const MAX_STATES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub machine: Rc<Machine>,
    pub directory: String,
    /// The positional parameters are the array `@`.
    variables: BTreeMap<Rc<str>, Variable>,
    /// Each function's number among the definitions seen.
    pub functions: BTreeMap<Rc<str>, usize>,
    /// How the last command ended, if that is known.
    pub succeeded: Option<bool>,
    /// `set -e`.
    pub exits_on_failure: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Variable {
    values: Rc<[String]>,
    exported: bool,
}

impl State {
    pub fn new(context: &Context) -> Self {
        let directory = paths::real_path(&context.directory.to_string_lossy());
        let workplace =
            context.workplace.as_ref().map(|place| paths::real_path(&place.to_string_lossy()));
        let elsewhere =
            workplace.filter(|place| !std::path::Path::new(&directory).starts_with(place));
        let machine = Machine::local(elsewhere.as_ref().unwrap_or(&directory), &context.home);
        let mut state = Self::on(machine, directory);
        for (name, value) in &context.variables {
            state.export(name, value);
        }
        state
    }

    /// A new shell on another machine, or in a container.
    pub fn remote() -> Self {
        let machine = Machine::remote();
        let directory = machine.project.clone();
        Self::on(machine, directory)
    }

    fn on(machine: Machine, directory: String) -> Self {
        let home = machine.home.clone();
        let mut state = Self {
            machine: Rc::new(machine),
            directory,
            variables: BTreeMap::new(),
            functions: BTreeMap::new(),
            succeeded: None,
            exits_on_failure: false,
        };
        state.export("HOME", &home);
        state.export("TMPDIR", "/tmp");
        state
    }

    /// The state that a program started from here begins with.
    pub fn child(&self) -> Self {
        let mut child = Self { succeeded: None, exits_on_failure: false, ..self.clone() };
        child.variables.retain(|_, variable| variable.exported);
        child
    }

    /// The cost of copying and comparing it.
    pub fn weight(&self) -> usize {
        let values = self.variables.values().flat_map(|variable| variable.values.iter());
        let bytes: usize = values.map(|value| 4 + value.len() / 16).sum();
        bytes + 16 * (self.variables.len() + self.functions.len()) + self.directory.len()
    }

    /// A variable's elements, if they are known.
    pub fn get(&self, name: &str) -> Option<Vec<String>> {
        if let Some(variable) = self.variables.get(name) {
            return Some(variable.values.to_vec());
        }
        if let Ok(position @ 1..) = name.parse::<usize>() {
            let all = &self.variables.get("@")?.values;
            // An unknown word may be any number of words.
            if all.iter().take(position).any(|word| word == unknown::ANY) && position > all.len() {
                return None;
            }
            return Some(vec![all.get(position - 1).cloned().unwrap_or_default()]);
        }
        let value = match name {
            "PWD" => &self.directory,
            "IFS" => " \t\n",
            "USER" | "LOGNAME" => self.machine.home.rsplit('/').next()?,
            "SHELL" | "BASH" => "/bin/bash",
            "#" if let Some(all) = self.variables.get("@")
                && !all.values.iter().any(|word| unknown::is_vague(word)) =>
            {
                &all.values.len().to_string()
            }
            "$" | "!" | "?" | "#" | "RANDOM" | "UID" | "PPID" | "HOSTNAME" => unknown::NAME,
            _ => return None,
        };
        Some(vec![value.to_owned()])
    }

    /// Each variable that has been set, with its value and whether it is exported.
    pub fn variables(&self) -> Vec<(Rc<str>, String, bool)> {
        let each = self.variables.iter();
        each.map(|(name, own)| (Rc::clone(name), own.values.join(" "), own.exported)).collect()
    }

    pub fn text(&self, name: &str) -> String {
        self.get(name).map_or_else(|| unknown::ANY.to_owned(), |values| values.join(" "))
    }

    pub fn set_all(&mut self, name: &str, values: Vec<String>) {
        let exported = self.variables.get(name).is_some_and(|variable| variable.exported);
        self.variables.insert(name.into(), Variable { values: values.into(), exported });
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.set_all(name, vec![value.to_owned()]);
    }

    /// Gives the variable what it has in another state.
    pub fn copy_variable(&mut self, name: &str, other: &Self) {
        match other.variables.get(name) {
            Some(variable) => self.variables.insert(name.into(), variable.clone()),
            None => self.variables.remove(name),
        };
    }

    pub fn export(&mut self, name: &str, value: &str) {
        self.set(name, value);
        self.mark_exported(name);
    }

    pub fn mark_exported(&mut self, name: &str) {
        if let Some(variable) = self.variables.get_mut(name) {
            variable.exported = true;
        }
    }

    pub fn resolve(&self, path: &str) -> String {
        self.machine.resolve(&self.directory, path, true)
    }

    pub fn ending(mut self, succeeded: Option<bool>) -> Self {
        self.succeeded = succeeded;
        self
    }

    /// Keeps only what also holds in the other state.
    fn merge(mut self, other: Self) -> Self {
        if self.directory != other.directory {
            unknown::ANY.clone_into(&mut self.directory);
        }
        for name in other.variables.keys().chain(self.variables.clone().keys()) {
            if self.variables.get(name) != other.variables.get(name) {
                self.set(name, &unknown::derived_from(&(self.text(name) + &other.text(name))));
            }
        }
        self.functions.retain(|name, number| other.functions.get(name) == Some(number));
        self.exits_on_failure &= other.exits_on_failure;
        self.ending(None)
    }
}

/// The distinct states, or one that covers them all if they are too many.
pub fn distinct(states: impl IntoIterator<Item = State>) -> Vec<State> {
    let mut kept: Vec<State> = Vec::new();
    for state in states {
        if !kept.contains(&state) {
            kept.push(state);
        }
        if kept.len() > MAX_STATES {
            kept = kept.into_iter().reduce(State::merge).into_iter().collect();
        }
    }
    kept
}
