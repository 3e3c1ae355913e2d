//! Sorts a Makefile's lines into assignments, conditions and rules.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Makefile, Rule, Variable, split_outside};
use crate::languages::recipe::{self, Line, Unread};
use crate::unknown;

const MAX_INCLUDE_DEPTH: usize = 8;

/// One open `ifeq` or the like. `None` stands for a test that cannot be decided.
struct Condition {
    holds: Option<bool>,
    /// Whether an earlier branch was taken.
    is_done: Option<bool>,
}

/// The lines, each with its number, and with continued ones kept together.
fn logical_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut next_number) = (text, 1);
    std::iter::from_fn(move || {
        let (number, mut length) = (next_number, 0);
        for piece in rest.split_inclusive('\n') {
            length += piece.len();
            next_number += 1;
            if !piece.ends_with("\\\n") {
                break;
            }
        }
        if length == 0 {
            return None;
        }
        let (line, after) = rest.split_at_checked(length)?;
        rest = after;
        Some((number, line.strip_suffix('\n').unwrap_or(line)))
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find([' ', '\t', '(']).unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn without_comment(line: &str) -> Cow<'_, str> {
    if !line.bytes().any(|byte| byte == b'#' || byte == b'\\') {
        return line.trim().into();
    }
    let mut marks = line.match_indices('#').filter_map(|(at, _)| line.get(..at));
    let is_comment = |before: &&str| {
        !before.ends_with('\\') && before.matches("$(").count() <= before.matches(')').count()
    };
    let kept = marks.find(is_comment).unwrap_or(line);
    kept.split("\\\n").map(str::trim).collect::<Vec<_>>().join(" ").replace("\\#", "#").into()
}

#[derive(Clone, Copy)]
struct Assignment<'t> {
    name: &'t str,
    /// The operator's first character, unless it is a plain `=`.
    operator: Option<char>,
    text: &'t str,
}

fn as_assignment(line: &str) -> Option<Assignment<'_>> {
    let (left, value) = split_outside(line, b'=')?;
    let name = left.trim_end_matches([':', '+', '?', '!']);
    let operator = left.get(name.len()..)?.chars().next();
    let is_rule = split_outside(name, b':').or_else(|| split_outside(name, b';')).is_some();
    (!is_rule).then(|| Assignment { name: name.trim(), operator, text: value.trim_start() })
}

impl Makefile<'_> {
    /// Tells whether the file is there.
    pub fn include(&mut self, name: &str, depth: usize) -> bool {
        let path = recipe::join(&self.directory, name);
        let is_known = depth < MAX_INCLUDE_DEPTH && !name.contains(unknown::is_mark);
        match if is_known { self.around.read(&path) } else { Err(Unread) } {
            Ok(None) => return false,
            Ok(Some(text)) => {
                let earlier = self.value("MAKEFILE_LIST", 0);
                self.set("MAKEFILE_LIST", format!("{earlier} {name}").trim_start());
                self.read(&path.into(), &text, None, depth);
            }
            Err(Unread) => self.is_partial = true,
        }
        true
    }

    /// Text from `$(eval)` is all `at` one line.
    pub(super) fn read(&mut self, file: &Rc<str>, text: &str, at: Option<usize>, depth: usize) {
        let mut conditions: Vec<Condition> = Vec::new();
        let mut open_rule: Option<usize> = None;
        let mut prefix = '\t';
        let mut lines = logical_lines(text);
        while let Some((number, raw)) = lines.next() {
            let number = at.unwrap_or(number);
            let is_skipped = conditions.iter().any(|open| open.holds == Some(false));
            let is_doubtful = conditions.iter().any(|open| open.holds.is_none());
            if let Some(text) = raw.strip_prefix(prefix)
                && let Some(rule) = open_rule.and_then(|rule| self.rules.get_mut(rule))
            {
                let line = Line { file: Rc::clone(file), number, text: text.to_owned() };
                rule.recipe.extend((!is_skipped).then_some(line));
                continue;
            }
            if raw.is_empty() || raw.starts_with('#') {
                continue;
            }
            self.at = Line { file: Rc::clone(file), number, text: String::new() };
            let line = without_comment(raw);
            let (word, rest) = first_word(line.strip_prefix("override ").unwrap_or(&line));
            match word {
                "" if rest.is_empty() => {}
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    let holds = if is_skipped { Some(false) } else { self.test(word, rest) };
                    conditions.push(Condition { holds, is_done: holds });
                }
                "else" => self.otherwise(conditions.last_mut(), rest),
                "endif" => drop(conditions.pop()),
                "define" => {
                    let inside = lines.by_ref().map(|(_, line)| line);
                    let body: Vec<&str> =
                        inside.take_while(|line| line.trim() != "endef").collect();
                    let head = if rest.ends_with('=') { rest.into() } else { format!("{rest}=") };
                    if !is_skipped {
                        self.assign(&(head + &body.join("\n")), is_doubtful);
                    }
                }
                _ if is_skipped => {}
                "include" | "-include" | "sinclude" => {
                    for name in self.expand(rest, 0).split_whitespace() {
                        self.is_partial |= !self.include(name, depth + 1) && word == "include";
                    }
                }
                "export" if !rest.starts_with(':') => self.export(rest, is_doubtful),
                _ if let Some(assignment) = as_assignment(&line) => {
                    open_rule = None;
                    self.apply(assignment, is_doubtful);
                    if line.starts_with(".RECIPEPREFIX") {
                        prefix = self.value(".RECIPEPREFIX", 0).chars().next().unwrap_or('\t');
                    }
                }
                _ => open_rule = self.add_rule(&line, depth),
            }
        }
    }

    fn test(&mut self, word: &str, rest: &str) -> Option<bool> {
        let (left, right) = if word.ends_with("def") {
            let name = self.expand(rest, 0);
            (self.value(name.trim(), 0), String::new())
        } else {
            let (left, right) = match rest.strip_prefix('(') {
                Some(inside) => split_outside(inside.strip_suffix(')')?, b',')?,
                None => {
                    let (left, right) = rest.get(1..)?.split_once(rest.chars().next()?)?;
                    (left, right.trim().trim_matches(['"', '\'']))
                }
            };
            (self.expand(left.trim(), 0), self.expand(right.trim(), 0))
        };
        let is_known = !left.contains(unknown::is_mark) && !right.contains(unknown::is_mark);
        is_known.then(|| (left == right) == matches!(word, "ifeq" | "ifndef"))
    }

    fn otherwise(&mut self, condition: Option<&mut Condition>, rest: &str) {
        let Some(condition) = condition else { return };
        let own = match first_word(rest) {
            _ if condition.is_done == Some(true) => Some(false),
            ("", _) => Some(true),
            (word, rest) => self.test(word, rest),
        };
        condition.holds = own.filter(|holds| !holds || condition.is_done.is_some());
        if own != Some(false) {
            condition.is_done = own;
        }
    }

    fn export(&mut self, rest: &str, is_doubtful: bool) {
        self.exports_all |= rest.is_empty();
        let names = self.expand(as_assignment(rest).map_or(rest, |own| own.name), 0);
        self.exported.extend(names.split_whitespace().map(str::to_owned));
        self.assign(rest, is_doubtful);
    }

    /// Gives the variable's name, and what it held before.
    pub(super) fn assign(
        &mut self,
        line: &str,
        is_doubtful: bool,
    ) -> Option<(String, Option<Variable>)> {
        self.apply(as_assignment(line)?, is_doubtful)
    }

    fn apply(
        &mut self,
        Assignment { name, operator, text }: Assignment,
        is_doubtful: bool,
    ) -> Option<(String, Option<Variable>)> {
        let overrides = name.starts_with("override ");
        let name = name.strip_prefix("override ").unwrap_or(name);
        let name = self.expand(name.strip_prefix("export ").unwrap_or(name), 0);
        let earlier = self.variables.get(&name).cloned();
        let is_set = || earlier.is_some() || self.around.variable(&name).is_some();
        if earlier.as_ref().is_some_and(|old| old.is_fixed && !overrides)
            || operator == Some('?') && is_set()
        {
            return None;
        }
        let (mut text, is_expanded) = match (operator, &earlier) {
            (Some(':'), _) => (self.expand(text, 0), true),
            (Some('!'), _) => (self.expand(&format!("$(shell {text})"), 0), true),
            (Some('+'), Some(old)) if old.is_expanded => {
                (format!("{} {}", old.text, self.expand(text, 0)), true)
            }
            (Some('+'), Some(old)) => (format!("{} {text}", old.text), false),
            _ => (text.to_owned(), false),
        };
        if is_doubtful
            && operator != Some('+')
            && earlier.as_ref().is_some_and(|old| *old.text != text)
        {
            unknown::ANY.clone_into(&mut text);
        }
        self.work += text.len();
        if self.work > super::MAX_WORK {
            unknown::ANY.clone_into(&mut text);
        }
        let variable = Variable { text: text.into(), is_expanded, is_fixed: false };
        self.variables.insert(name.clone(), variable);
        Some((name, earlier))
    }

    /// Gives the rule's number, if the line is one.
    fn add_rule(&mut self, line: &str, depth: usize) -> Option<usize> {
        let Some((targets, rest)) = split_outside(line, b':') else {
            // As for a line that is only `$(eval ...)`.
            self.expand(line, depth);
            return None;
        };
        let targets = self.expand(targets.trim_end_matches('&'), 0);
        let targets = targets.split_whitespace().map(|target| target.trim_start_matches("./"));
        let rest = rest.trim_start_matches(':');
        if as_assignment(rest).is_some() {
            self.for_targets.extend(targets.map(|name| (name.to_owned(), rest.trim().to_owned())));
            return None;
        }
        let mut rule = Rule::default();
        let (rest, inline) = split_outside(rest, b';').unwrap_or((rest, ""));
        rule.recipe
            .extend((!inline.is_empty()).then(|| Line { text: inline.into(), ..self.at.clone() }));
        let rest = self.expand(rest, 0);
        let (pattern, prerequisites) = rest.split_once(':').unwrap_or(("", &rest));
        rule.patterns.extend(pattern.split_whitespace().map(str::to_owned));
        let prerequisites = prerequisites.split_whitespace().filter(|word| *word != "|");
        rule.prerequisites =
            prerequisites.map(|name| name.trim_start_matches("./").into()).collect();

        let number = self.rules.len();
        for target in targets {
            let is_pattern = target.contains('%');
            rule.patterns.extend(is_pattern.then(|| target.to_owned()));
            self.by_target
                .entry(if is_pattern { "%" } else { target }.into())
                .or_default()
                .push(number);
            let is_special = is_pattern || target.starts_with('.') && !target.contains('/');
            if !is_special && !self.variables.contains_key(".DEFAULT_GOAL") {
                self.set(".DEFAULT_GOAL", target);
            }
        }
        self.rules.push(rule);
        Some(number)
    }
}
