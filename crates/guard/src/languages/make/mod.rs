//! Reads a Makefile as GNU make does, and lists the recipes that some goals lead to.

mod expand;
mod plan;
mod read;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::recipe::{Line, Surroundings};

/// The bytes that expansion may handle. What is left after that is unknown.
const MAX_WORK: usize = 4 << 20;

pub struct Makefile<'a> {
    around: &'a mut dyn Surroundings,
    directory: String,
    variables: HashMap<String, Variable>,
    exports_all: bool,
    exported: HashSet<String>,
    rules: Vec<Rule>,
    /// The numbers of each target's rules.
    by_target: HashMap<String, Vec<usize>>,
    /// Assignments that hold for a target, which may be a pattern.
    for_targets: Vec<(String, String)>,
    /// Whether a part was not read, so that a variable without a value may have one.
    is_partial: bool,
    /// The line whose text is being expanded.
    at: Line,
    work: usize,
    /// How many calls of `$(eval)` enclose the text being read.
    evals: usize,
}

#[derive(Clone)]
struct Variable {
    text: Rc<str>,
    /// Whether its text was expanded when it was assigned.
    is_expanded: bool,
    /// Given on the command line, which beats the file.
    is_fixed: bool,
}

#[derive(Default)]
struct Rule {
    /// The target's pattern, if it has one.
    patterns: Vec<String>,
    prerequisites: Vec<String>,
    recipe: Vec<Line>,
}

impl<'a> Makefile<'a> {
    /// `assignments` and `goals` are those of the command line.
    pub fn new(
        around: &'a mut dyn Surroundings,
        directory: &str,
        assignments: &[String],
        goals: &[String],
    ) -> Self {
        let mut makefile = Self {
            around,
            directory: directory.to_owned(),
            variables: HashMap::new(),
            exports_all: false,
            exported: HashSet::new(),
            rules: Vec::new(),
            by_target: HashMap::new(),
            for_targets: Vec::new(),
            is_partial: false,
            at: Line::default(),
            work: 0,
            evals: 0,
        };
        makefile.set("CURDIR", directory);
        makefile.set("MAKECMDGOALS", &goals.join(" "));
        for assignment in assignments {
            makefile.assign(assignment, false);
        }
        for (name, variable) in &mut makefile.variables {
            variable.is_fixed = !matches!(name.as_str(), "CURDIR" | "MAKECMDGOALS");
            makefile.exported.extend(variable.is_fixed.then(|| name.clone()));
        }
        makefile
    }

    fn set(&mut self, name: &str, value: &str) -> Option<Variable> {
        let variable = Variable { text: value.into(), is_expanded: true, is_fixed: false };
        self.variables.insert(name.to_owned(), variable)
    }

    fn restore(&mut self, name: &str, earlier: Option<Variable>) {
        match earlier {
            Some(variable) => self.variables.insert(name.to_owned(), variable),
            None => self.variables.remove(name),
        };
    }
}

/// What `%` stands for, if the word fits the pattern.
fn stem<'w>(pattern: &str, word: &'w str) -> Option<&'w str> {
    match pattern.split_once('%') {
        Some((start, end)) => word.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == word).then_some(""),
    }
}

/// Splits at the first such character that is outside any `$(...)`.
fn split_outside(text: &str, mark: u8) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        match byte {
            _ if depth == 0 && byte == mark => return text.get(..at).zip(text.get(at + 1..)),
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}
