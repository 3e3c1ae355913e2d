//! Which of the files that a rule reads an agent must ask to change.
//!
//! A file that holds a threshold, an approval or evidence decides the rule, so whoever edits it
//! lifts the rule. A file under inspection is ordinary work: the rule judges it as it then is.
//! Paths are found in the conditions' text, so that a hook need not compile them.

use crate::facts::{check_data_path, dockerfile, dotenv, evals, manifest};
use crate::format::Rule;

/// Files in data formats that describe the project itself.
const PROJECT_FILES: [&str; 8] = [
    manifest::FILE,
    dotenv::FILE,
    dockerfile::FILE,
    "Cargo.toml",
    "Makefile",
    "package.json",
    "pyproject.toml",
    "requirements.txt",
];

/// A file whose name has one of these holds a decision, whatever its format.
const DECIDING_WORDS: [&str; 9] =
    ["allow", "approv", "budget", "freeze", "frozen", "limit", "sign-off", "sign_off", "signoff"];
const SOURCE_ENDINGS: [&str; 8] = ["go", "java", "js", "mjs", "py", "rs", "ts", "tsx"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// It holds a threshold, an approval or evidence. An agent must ask to change it.
    Deciding,
    /// Only whether it exists matters. An agent must ask to make or remove it.
    Marker,
    /// The rule looks it over. An agent may edit it.
    Inspected,
}

impl Rule {
    /// The files that the rule names, each once. Those of a script are known only from its examples.
    pub fn files(&self) -> Vec<(&str, FileRole)> {
        let mut files = Vec::new();
        for condition in self.when.iter().chain(&self.require) {
            files.extend(paths(condition, "data").map(|path| (path, role(path, true))));
            files.extend(paths(condition, "text").map(|path| (path, role(path, false))));
            files.extend(paths(condition, "exists").map(|path| (path, FileRole::Marker)));
            if ["evalScore", "evalErrors", "evals."].iter().any(|name| condition.contains(name)) {
                files.push((evals::FOLDER, FileRole::Deciding));
            }
        }
        if self.script.is_some() {
            let shown = self.examples.iter().flat_map(|example| example.files.keys());
            files.extend(
                shown.map(|path| (path.as_str(), role(path, check_data_path(path).is_ok()))),
            );
        }
        files.sort_unstable_by_key(|(path, role)| (*path, *role as u8));
        files.dedup();
        files
    }

    /// The files that an agent must ask to change.
    pub fn safeguarded_files(&self) -> Vec<&str> {
        self.files_that_are(FileRole::Deciding)
    }

    /// The files that the rule looks over, and an agent may edit.
    pub fn inspected_files(&self) -> Vec<&str> {
        let mut inspected = self.files_that_are(FileRole::Inspected);
        inspected.retain(|path| !self.safeguarded_files().contains(path));
        inspected
    }

    fn files_that_are(&self, wanted: FileRole) -> Vec<&str> {
        self.files().into_iter().filter(|(_, role)| *role == wanted).map(|(path, _)| path).collect()
    }
}

/// The quoted first argument of each call of a function.
fn paths<'a>(condition: &'a str, function: &'a str) -> impl Iterator<Item = &'a str> {
    condition.match_indices(function).filter_map(|(at, name)| {
        let after = condition.get(at + name.len()..)?.trim_start().strip_prefix('(')?;
        let quoted = after.trim_start().trim_start_matches(['r', 'R']);
        let quote = quoted.chars().next().filter(|first| matches!(first, '\'' | '"'))?;
        quoted.trim_start_matches(quote).split(quote).next()
    })
}

fn role(path: &str, is_read_as_data: bool) -> FileRole {
    let name = path.rsplit('/').next().unwrap_or(path);
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    if PROJECT_FILES.contains(&name) || ending.is_some_and(|end| SOURCE_ENDINGS.contains(&end)) {
        return FileRole::Inspected;
    }
    let is_named_so = DECIDING_WORDS.iter().any(|word| path.to_lowercase().contains(word));
    let is_a_plain_note = matches!(ending, None | Some("txt"));
    if is_read_as_data || is_named_so || is_a_plain_note {
        FileRole::Deciding
    } else {
        FileRole::Inspected
    }
}
