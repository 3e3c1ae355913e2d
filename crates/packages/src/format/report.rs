//! Collects the problems of one file, and takes checked fields out of its JSON.

use std::path::Path;

use serde_json::{Map, Value};

use super::{files, json, text};
use crate::{Code, Problem};

pub type Object = Map<String, Value>;

/// What was found in a package.
#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Problem>,
    /// `None` when nobody will read them, which saves looking for them.
    pub warnings: Option<Vec<Problem>>,
}

impl Findings {
    pub fn read(&mut self, code: Code, file: &Path, size: u64, limit: u64) -> Option<String> {
        let note = |(fault, fix)| {
            self.problems.push(Problem::new(code, file, format!("the file {fault}"), fix));
        };
        files::read_text(file, size, limit).map_err(note).ok()
    }
}

/// One file being checked.
pub struct Report<'a> {
    findings: &'a mut Findings,
    code: Code,
    file: &'a Path,
    pub text: &'a str,
}

impl<'a> Report<'a> {
    pub fn new(findings: &'a mut Findings, code: Code, file: &'a Path, text: &'a str) -> Self {
        Self { findings, code, file, text }
    }

    pub fn error(
        &mut self,
        line: Option<usize>,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        let problem = Problem::new(self.code, self.file, message, fix);
        self.findings.problems.push(Problem { line, ..problem });
    }

    pub fn warn(
        &mut self,
        line: Option<usize>,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        if let Some(warnings) = &mut self.findings.warnings {
            warnings
                .push(Problem { line, ..Problem::new(Code::Doubtful, self.file, message, fix) });
        }
    }

    pub fn wants_warnings(&self) -> bool {
        self.findings.warnings.is_some()
    }

    pub fn line_of(&self, path: &[&str]) -> Option<usize> {
        json::line_of(self.text, path)
    }

    /// An error in the value of a top-level key.
    pub fn bad(&mut self, key: &str, fault: &str, fix: impl Into<String>) {
        self.error(self.line_of(&[key]), format!("`{key}` {fault}"), fix);
    }

    /// The file as a JSON object.
    pub fn object(&mut self) -> Option<Object> {
        match json::parse(self.text) {
            Ok(Value::Object(object)) => return Some(object),
            Ok(_) => self.error(Some(1), "the file is not a JSON object", "write it as { ... }"),
            Err(error) => {
                let fix = if error.is_data() {
                    "keep one of the two"
                } else {
                    "write standard JSON, with no comments or trailing commas"
                };
                self.error(Some(error.line()), format!("invalid JSON: {error}"), fix);
            }
        }
        None
    }

    /// Takes the value of a key that must be there.
    pub fn required(&mut self, object: &mut Object, key: &str) -> Option<Value> {
        let value = object.swap_remove(key);
        if value.is_none() {
            self.error(Some(1), format!("`{key}` is missing"), "add it");
        }
        value
    }

    pub fn string(&mut self, object: &mut Object, key: &str) -> Option<String> {
        match self.required(object, key)? {
            Value::String(string) => return Some(string),
            Value::Null => self.bad(key, "is null", "give it text, or leave an optional key out"),
            _ => self.bad(key, "is not a string", "write it as text in double quotes"),
        }
        None
    }

    /// Takes a string that, once trimmed, has from one to `max` characters.
    pub fn trimmed(&mut self, object: &mut Object, key: &str, max: usize) -> Option<String> {
        let string = self.string(object, key)?;
        let trimmed = text::trim(&string);
        match text::length(trimmed) {
            0 => self.bad(key, "is blank", "fill it in"),
            length if length > max => {
                self.bad(key, &format!("is {length} characters long"), format!("keep it to {max}"));
            }
            _ if trimmed.len() == string.len() => return Some(string),
            _ => return Some(trimmed.to_owned()),
        }
        None
    }
}

/// The fix for a key that is none of `known`.
pub fn advice_on_unknown(key: &str, known: &[&str]) -> String {
    let key = key.to_lowercase();
    let is_close = |one: &&&str| strsim::damerau_levenshtein(&key, &one.to_lowercase()) <= 2;
    match known.iter().find(is_close) {
        Some(close) => format!("did you mean `{close}`?"),
        None => format!("remove it, or use one of {}", known.join(", ")),
    }
}
