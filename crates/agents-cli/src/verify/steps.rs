//! The commands that a pipeline's file runs, whichever CI system it is for.
//!
//! Scripts are cut at operators and spaces, and not parsed as shell. They hold their CI system's
//! templates or sit inside Groovy, and a command in quotes, as after `ssh HOST`, must be found too.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use gatewright_rules::yaml::{self, ReadError, Shape, Tree};

/// The values of these keys only describe a step.
const LABELS: [&str; 6] = ["name", "id", "description", "displayName", "label", "if"];

/// A command, or a setting as `NAME=value`.
#[derive(Debug)]
pub struct Step {
    pub line: usize,
    /// Its number under `jobs:`, or 0 for what all share. Each job has a machine of its own.
    pub job: usize,
    pub words: Vec<String>,
}

/// The steps of a file, or the line at which it is not YAML.
type Read = Result<Arc<[Step]>, usize>;

/// Pipelines by their text. Many projects share theirs, and parsing costs more than all else.
#[derive(Default)]
pub struct Known(Mutex<HashMap<String, Read>>);

impl Known {
    pub fn steps(&self, text: &str) -> Read {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(read) = all().get(text) {
            return read.clone();
        }
        let line = |error: Box<ReadError>| error.location()?.line().try_into().ok();
        let read = of_yaml(text).map(Arc::from).map_err(|error| line(error).unwrap_or(1));
        all().insert(text.to_owned(), read.clone());
        read
    }
}

pub fn of_yaml(text: &str) -> Result<Vec<Step>, Box<ReadError>> {
    Ok(of_tree(&yaml::read(text)?, text))
}

/// For any part of a file. Its `text` serves only to find the lines.
pub fn of_tree(tree: &Tree, text: &str) -> Vec<Step> {
    let mut reader = Reader { lines: text.lines().collect(), job: 0, steps: Vec::new() };
    reader.walk(tree);
    reader.steps
}

/// For a file that is shell, or has shell in it, as a Jenkinsfile does.
pub fn of_script(text: &str) -> Vec<Step> {
    let mut reader = Reader { lines: text.lines().collect(), job: 0, steps: Vec::new() };
    reader.script(text, 1);
    reader.steps
}

struct Reader<'a> {
    lines: Vec<&'a str>,
    job: usize,
    steps: Vec<Step>,
}

impl Reader<'_> {
    fn walk(&mut self, tree: &Tree) {
        let entries = match &tree.shape {
            Shape::Text(text) => return self.script(text, tree.line),
            Shape::List(items) => return items.iter().for_each(|item| self.walk(item)),
            Shape::Map(entries) => entries,
        };
        for (key, value) in entries {
            match (key.as_str(), &value.shape) {
                (key, Shape::Text(_)) if LABELS.contains(&key) => {}
                ("jobs", Shape::Map(jobs)) if self.job == 0 => {
                    for (number, (_, job)) in (1..).zip(jobs) {
                        self.job = number;
                        self.walk(job);
                    }
                    self.job = 0;
                }
                ("args", Shape::List(arguments)) => self.container(tree, value.line, arguments),
                (key, Shape::Text(text))
                    if key.chars().all(|c| c.is_ascii_uppercase() || c == '_') =>
                {
                    self.add(value.line, vec![format!("{key}={text}")]);
                }
                _ => self.walk(value),
            }
        }
    }

    /// A step of Cloud Build, whose program is its entry point or is named like its image.
    fn container(&mut self, step: &Tree, line: usize, arguments: &[Tree]) {
        let texts = arguments.iter().filter_map(Tree::text);
        if texts
            .clone()
            .take(2)
            .any(|word| word.starts_with('-') && word.ends_with('c') && word.len() <= 5)
        {
            return arguments.iter().for_each(|script| self.walk(script));
        }
        let image = step.get("name").and_then(Tree::text).and_then(|name| name.rsplit('/').next());
        let of_image = image.and_then(|image| image.split([':', '@']).next());
        let program = step.get("entrypoint").and_then(Tree::text).or(of_image);
        self.add(line, program.into_iter().chain(texts).map(str::to_owned).collect());
    }

    /// Shell text that starts at or after a line of the file.
    fn script(&mut self, text: &str, mut line: usize) {
        let (mut joined, mut first_line) = (String::new(), None);
        for own in text.lines().filter(|own| !own.trim().is_empty()) {
            let mut below = self.lines.iter().skip(line.saturating_sub(1)).take(text.len());
            line += below.position(|whole| whole.contains(own.trim())).unwrap_or_default();
            let start = *first_line.get_or_insert(line);
            let code = without_comment(own).trim_end();
            joined.extend([code.trim_end_matches('\\'), " "]);
            if code.ends_with('\\') {
                continue;
            }
            self.commands(start, &std::mem::take(&mut joined));
            first_line = None;
        }
        if let Some(start) = first_line {
            self.commands(start, &joined);
        }
    }

    fn commands(&mut self, line: usize, code: &str) {
        for command in code.split(['&', '|', ';', '`', '(']) {
            let words = command.split(|c: char| c.is_whitespace() || "\"')".contains(c));
            let words = words.filter(|word| !matches!(*word, "" | "\\"));
            self.add(line, words.map(str::to_owned).collect());
        }
    }

    fn add(&mut self, line: usize, words: Vec<String>) {
        self.steps.push(Step { line, job: self.job, words });
    }
}

/// A `#` in quotes, as in `echo "build #7"`, starts no comment.
fn without_comment(line: &str) -> &str {
    let (mut quote, mut previous) = (None, ' ');
    for (place, character) in line.char_indices() {
        match (quote, character) {
            _ if previous == '\\' && quote != Some('\'') => {}
            (None, '#') if previous.is_whitespace() => return line.split_at(place).0,
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
        previous = character;
    }
    line
}
