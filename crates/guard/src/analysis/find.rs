//! `find` and `fd`. What they would match is written as globs, such as `./**/*.pyc`.

use gatewright_rules::glob;

use super::Analysis;
use super::call::Invocation;
use crate::knowledge::Arguments;
use crate::paths::Access;

/// Stands for empty files and folders, whose loss costs nothing. It is listed as disposable.
const EMPTY: &str = ".empty";
const MAX_GLOBS: usize = 256;

/// The names that the tests so far let through. `None` is any name.
type Names = Option<Vec<String>>;

/// One level of brackets in an expression.
struct Level {
    /// The names that hold where it opens.
    outer: Names,
    /// The names of the finished alternatives.
    finished: Names,
    negated: bool,
}

fn either(left: Names, right: Names) -> Names {
    left.zip(right).map(|(left, right)| [left, right].concat()).filter(|all| all.len() < MAX_GLOBS)
}

/// Any name, for a search that keeps out of git's own folder.
const OUTSIDE_GIT: &str = "?*";

fn globs(roots: &[&str], names: &Names) -> Vec<String> {
    let any = ["*".to_owned()];
    let names =
        names.as_deref().filter(|names| names.len() * roots.len() < MAX_GLOBS).unwrap_or(&any);
    let below = |root| names.iter().map(move |name| format!("{root}/**/{name}"));
    roots.iter().flat_map(below).collect()
}

impl Analysis<'_> {
    pub(super) fn find(&mut self, Invocation { arguments, state, .. }: Invocation) -> String {
        let mut words = arguments.iter().map(String::as_str).peekable();
        while words.next_if(|word| glob::matches_any("-H|-L|-P|-E|-x|-O*|--", word)).is_some() {}
        let is_root = |word: &&str| !word.starts_with('-') && !matches!(*word, "(" | "!");
        let mut roots: Vec<&str> = std::iter::from_fn(|| words.next_if(is_root)).collect();
        if roots.is_empty() {
            roots.push(".");
        }

        let level = |outer, negated| Level { outer, finished: Some(Vec::new()), negated };
        let spares_git =
            arguments.iter().any(|word| {
                glob::matches_any("*.git|*.git/*", word)
                    || word.ends_with("/.*")
                    || word.ends_with(".git*")
            }) && arguments.iter().any(|word| matches!(word.as_str(), "!" | "-not" | "-prune"));
        let any: Names = spares_git.then(|| vec![OUTSIDE_GIT.to_owned()]);
        let (mut current, mut enclosing) = (level(any.clone(), false), Vec::new());
        let (mut names, mut negated) = (any, false);
        let mut printed = Vec::new();
        let root_bytes: usize = roots.iter().map(|root| root.len() + 8).sum();
        // Each word may copy the names, or join each of them to each root.
        let cost = |names: &Names| {
            let each = |name: &String| root_bytes + name.len() * roots.len();
            root_bytes + names.iter().flatten().map(each).sum::<usize>()
        };
        while self.spend(cost(&names) + cost(&current.finished) + cost(&current.outer))
            && let Some(word) = words.next()
        {
            match word {
                "(" => {
                    enclosing.push(std::mem::replace(&mut current, level(names.clone(), negated)))
                }
                ")" => {
                    let outer = enclosing.pop().unwrap_or_else(|| level(None, false));
                    let closed = std::mem::replace(&mut current, outer);
                    names =
                        if closed.negated { closed.outer } else { either(closed.finished, names) };
                }
                "-o" | "-or" | "," => {
                    current.finished = either(current.finished, names);
                    names = current.outer.clone();
                }
                "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                    let name = words.next().unwrap_or_default().trim_start_matches("./");
                    if !negated && name != "*" {
                        names = Some(vec![name.to_owned()]);
                    }
                }
                "-empty" | "-xtype"
                    if !negated && (word == "-empty" || words.peek() == Some(&"l")) =>
                {
                    names = Some(vec![EMPTY.to_owned()]);
                }
                "-delete" => {
                    for glob in globs(&roots, &names) {
                        self.touch(Access::Delete, &glob, state);
                    }
                }
                "-print" | "-print0" => printed.extend(globs(&roots, &names)),
                "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                    self.touch(Access::Write, words.next().unwrap_or_default(), state);
                }
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let command = words.by_ref().take_while(|word| !matches!(*word, ";" | "+"));
                    let command: Vec<String> = command.map(String::from).collect();
                    self.run_for_each(&command, "{}", &globs(&roots, &names), state);
                }
                _ => {}
            }
            negated = matches!(word, "!" | "-not") && !negated;
        }
        if printed.is_empty() && self.fuel > 0 {
            printed = globs(&roots, &either(current.finished, names));
        }
        printed.join("\n") + "\n"
    }

    pub(super) fn fd(&mut self, Invocation { name, arguments, state, .. }: Invocation) -> String {
        let mut halves = arguments.splitn(2, |word| glob::matches_any("-x|-X|--exec*", word));
        let own = Arguments::of_program(name, halves.next().unwrap_or_default());
        let mut names: Vec<_> =
            own.values("-e|--extension").iter().map(|extension| format!("*.{extension}")).collect();
        if names.is_empty() {
            let regex = own.rest(0).next().unwrap_or_default();
            let pattern = regex.replace(['^', '$', '\\'], "");
            // Unless it is anchored, a pattern also matches longer names.
            names.push(if regex.starts_with('^') { pattern } else { format!("*{pattern}") });
        }
        let mut roots: Vec<&str> = own.rest(1).collect();
        if roots.is_empty() {
            roots.push(".");
        }
        if !self.spend(roots.len().saturating_mul(names.concat().len())) {
            return String::new();
        }
        let found = globs(&roots, &Some(names));
        if let Some(command) = halves.next() {
            let mut command = command.to_vec();
            if !command.iter().any(|word| word.contains('{')) {
                command.push("{}".to_owned());
            }
            self.run_for_each(&command, "{}", &found, state);
        }
        found.join("\n") + "\n"
    }
}
