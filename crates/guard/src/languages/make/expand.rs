//! Expands make's variables and functions.

use super::{MAX_WORK, Makefile, split_outside, stem};
use crate::languages::recipe::{self, Line};
use crate::unknown;

const MAX_DEPTH: usize = 32;
/// Each `$(eval)` starts expanding afresh, so [`MAX_DEPTH`] does not bound them.
const MAX_EVALS: usize = 4;

fn built_in(name: &str) -> Option<&'static str> {
    Some(match name {
        "MAKE" => "make",
        "RM" => "rm -f",
        "CC" => "cc",
        "CXX" => "g++",
        "AR" => "ar",
        "SHELL" => "/bin/sh",
        "MAKE_VERSION" | "MAKELEVEL" | "MAKE_HOST" => unknown::NAME,
        _ => return None,
    })
}

/// At most `count` arguments; the last takes any further commas.
fn arguments(mut text: &str, count: usize) -> Vec<&str> {
    let mut all = Vec::new();
    while all.len() + 1 < count
        && let Some((first, rest)) = split_outside(text, b',')
    {
        all.push(first);
        text = rest;
    }
    all.push(text);
    all
}

fn each(words: &str, change: impl FnMut(&str) -> Option<String>) -> String {
    words.split_whitespace().filter_map(change).collect::<Vec<_>>().join(" ")
}

fn replace_pattern(from: &str, to: &str, words: &str) -> String {
    each(words, |word| Some(stem(from, word).map_or(word.into(), |stem| to.replacen('%', stem, 1))))
}

/// Splits what follows a `$` into the reference and the rest.
fn reference(text: &str) -> (&str, &str) {
    let (open, close) = match text.chars().next() {
        Some('(') => (b'(', b')'),
        Some('{') => (b'{', b'}'),
        first => return text.split_at(first.map_or(0, char::len_utf8)),
    };
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    });
    end.and_then(|end| text.get(1..end).zip(text.get(end + 1..))).unwrap_or((unknown::ANY, ""))
}

impl Makefile<'_> {
    pub(super) fn expand(&mut self, text: &str, depth: usize) -> String {
        let (mut done, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            let (inside, after) = reference(after);
            let value = match inside {
                "$" => "$".to_owned(),
                _ if depth > MAX_DEPTH || self.work > MAX_WORK => unknown::ANY.to_owned(),
                _ => self.resolve(inside, depth + 1),
            };
            self.work += value.len() + inside.len() + 32;
            done.extend([before, &value]);
            rest = after;
        }
        done + rest
    }

    fn resolve(&mut self, inside: &str, depth: usize) -> String {
        if !inside.bytes().any(|byte| matches!(byte, b' ' | b'\t' | b'$' | b':')) {
            return self.value(inside, depth);
        }
        if let Some((name, rest)) = inside.split_once([' ', '\t'])
            && name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
        {
            return self.function(name, rest.trim_start(), depth);
        }
        let inside = self.expand(inside, depth);
        let Some((name, (from, to))) =
            inside.split_once(':').and_then(|(name, rest)| Some((name, rest.split_once('=')?)))
        else {
            return self.value(&inside, depth);
        };
        let any = if from.contains('%') { "" } else { "%" };
        replace_pattern(&format!("{any}{from}"), &format!("{any}{to}"), &self.value(name, depth))
    }

    pub(super) fn value(&mut self, name: &str, depth: usize) -> String {
        match self.variables.get(name).cloned() {
            Some(variable) if variable.is_expanded => String::from(&*variable.text),
            Some(variable) => self.expand(&variable.text, depth + 1),
            None if name == "MAKEFILE_LIST" => String::new(),
            None => {
                let given =
                    built_in(name).map(str::to_owned).or_else(|| self.around.variable(name));
                let is_unknown = self.is_partial || name.contains(unknown::is_mark);
                given.unwrap_or_else(|| if is_unknown { unknown::ANY } else { "" }.to_owned())
            }
        }
    }

    /// Those that choose which of their arguments to expand.
    fn function(&mut self, name: &str, text: &str, depth: usize) -> String {
        match (name, arguments(text, 3).as_slice()) {
            ("if", [test, branches @ ..]) => {
                let test = self.expand(test, depth);
                let mut branch =
                    |n| branches.get(n).map_or(String::new(), |b: &&str| self.expand(b, depth));
                match test.replace(unknown::is_open, "").trim() {
                    "" if test.trim().is_empty() => branch(1),
                    "" => Some(branch(0))
                        .filter(|one| *one == branch(1))
                        .unwrap_or(unknown::ANY.into()),
                    _ => branch(0),
                }
            }
            ("foreach", [name, list, body]) => {
                let (name, list) = (name.trim(), self.expand(list, depth));
                let earlier = self.set(name, "");
                let all = each(&list, |item| {
                    self.work += body.len();
                    self.set(name, item);
                    (self.work < MAX_WORK).then(|| self.expand(body, depth))
                });
                self.restore(name, earlier);
                all
            }
            ("call", _) => {
                let given = arguments(text, 10);
                let values: Vec<String> = given.iter().map(|one| self.expand(one, depth)).collect();
                let value = |number: usize| values.get(number).map_or("", String::as_str);
                let earlier: Vec<_> = (1..10).map(|n| self.set(&n.to_string(), value(n))).collect();
                let result = self.value(value(0).trim(), depth);
                (1..).zip(earlier).for_each(|(n, old)| self.restore(&n.to_string(), old));
                result
            }
            ("eval", _) if self.evals >= MAX_EVALS => {
                self.is_partial = true;
                String::new()
            }
            ("eval", _) => {
                let (code, at) = (self.expand(text, depth), self.at.clone());
                self.evals += 1;
                self.read(&at.file, &code, Some(at.number), depth);
                self.evals -= 1;
                String::new()
            }
            ("shell", _) => {
                let code = Line { text: self.expand(text, depth), ..self.at.clone() };
                self.around.output(&code).trim_end().replace('\n', " ")
            }
            _ => {
                let count = match name {
                    "subst" | "patsubst" | "wordlist" => 3,
                    "filter" | "filter-out" | "findstring" | "addprefix" | "addsuffix" | "word" => {
                        2
                    }
                    "or" | "and" => usize::MAX,
                    _ => 1,
                };
                let given = arguments(text, count);
                let values: Vec<String> = given.iter().map(|one| self.expand(one, depth)).collect();
                let values: Vec<&str> = values.iter().map(String::as_str).collect();
                self.text_function(name, &values).unwrap_or_else(|| unknown::ANY.to_owned())
            }
        }
    }

    fn text_function(&mut self, name: &str, values: &[&str]) -> Option<String> {
        let is_known = !values.iter().any(|value| value.contains(unknown::is_mark));
        // Each word of the last argument may meet, or gain, all of the others.
        let (last, others) = values.split_last()?;
        self.work += last.len().saturating_mul(others.concat().len()) / 16;
        if self.work > MAX_WORK {
            return None;
        }
        let file_name = |word: &str| word.rsplit('/').next().unwrap_or_default().to_owned();
        Some(match (name, values) {
            ("info" | "warning" | "error", _) => String::new(),
            ("subst", [from, to, text]) if !from.is_empty() => text.replace(from, to),
            ("patsubst", [from, to, words]) => replace_pattern(from.trim(), to.trim(), words),
            ("strip" | "sort", [words]) => each(words, |word| Some(word.into())),
            ("addprefix", [start, words]) => each(words, |word| Some(format!("{start}{word}"))),
            ("addsuffix", [end, words]) => each(words, |word| Some(format!("{word}{end}"))),
            ("abspath" | "realpath", [words]) => {
                each(words, |word| Some(recipe::join(&self.directory, word)))
            }
            _ if !is_known => return None,
            ("dir", [words]) => each(words, |word| Some(format!("{}/", recipe::folder_of(word)))),
            ("notdir", [words]) => each(words, |word| Some(file_name(word))),
            ("basename", [words]) => each(words, |word| {
                let cut = word.rsplit_once('.').filter(|(_, end)| !end.contains('/'));
                Some(cut.map_or(word, |(start, _)| start).into())
            }),
            ("filter" | "filter-out", [patterns, words]) => each(words, |word| {
                let fits = patterns.split_whitespace().any(|one| stem(one, word).is_some());
                (fits == (name == "filter")).then(|| word.into())
            }),
            ("findstring", [part, text]) => if text.contains(part) { part } else { "" }.into(),
            ("firstword", [words]) => words.split_whitespace().next().unwrap_or_default().into(),
            ("lastword", [words]) => words.split_whitespace().last().unwrap_or_default().into(),
            ("words", [words]) => words.split_whitespace().count().to_string(),
            ("word", [number, words]) => {
                let number = number.trim().parse::<usize>().ok()?.checked_sub(1)?;
                words.split_whitespace().nth(number).unwrap_or_default().into()
            }
            ("wordlist", [first, last, words]) => {
                let (first, last) =
                    (first.trim().parse::<usize>().ok()?, last.trim().parse().ok()?);
                let picked = words.split_whitespace().take(last).skip(first.checked_sub(1)?);
                picked.collect::<Vec<_>>().join(" ")
            }
            ("or", _) => {
                values.iter().map(|v| v.trim()).find(|v| !v.is_empty()).unwrap_or("").into()
            }
            ("and", _) if values.iter().any(|value| value.trim().is_empty()) => String::new(),
            ("and", _) => (*last).into(),
            ("wildcard", [patterns]) => {
                let found =
                    patterns.split_whitespace().map(|one| recipe::matching(&self.directory, one));
                found.collect::<Option<Vec<_>>>()?.concat().join(" ")
            }
            _ => return None,
        })
    }
}
