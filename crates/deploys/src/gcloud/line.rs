//! Reads a command line as gcloud's parser does.

use gatewright_rules::{words, yaml};
use serde_json::Value as Json;

use super::table;
use crate::Invocation;

const FLAGS_FILE: &str = "--flags-file";
const MAX_FLAGS_FILES: usize = 64;

/// The command that the arguments name, without its release track, and whether it only prints help.
/// A command that does not deploy is named by its first words.
pub fn command(arguments: &[String]) -> (String, bool) {
    let known: Vec<&str> = table::commands().chain(table::UNREAD).collect();
    let starts_one = |path: &str| {
        known.iter().any(|own| {
            own.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        })
    };
    let (mut path, mut is_whole, mut wants_help) = (String::new(), false, false);
    let mut follows_unknown = false;
    let mut words = arguments.iter().take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        if word.starts_with('-') {
            wants_help |= matches!(word.as_str(), "-h" | "--help");
            let takes_value = table::takes_value(None, word);
            follows_unknown = takes_value.is_none() && !word.contains('=');
            if takes_value == Some(true) {
                words.next();
            }
            continue;
        }
        let longer = format!("{path} {}", word.replace('_', "-")).trim_start().to_owned();
        let may_be_a_value = std::mem::take(&mut follows_unknown) && !starts_one(&longer);
        if !is_whole && !may_be_a_value && !table::TRACKS.contains(&longer.as_str()) {
            is_whole = known.contains(&longer.as_str()) || !starts_one(&longer);
            path = longer;
        }
    }
    (path, wants_help)
}

/// An option that was given. A switch has null, and a flags file may give a list or a map.
#[derive(Clone)]
pub struct Given {
    pub name: String,
    pub value: Json,
    /// The `--container` that it follows.
    pub container: Option<String>,
}

#[derive(Clone, Default)]
pub struct Line {
    pub options: Vec<Given>,
    /// The words that follow the command.
    pub operands: Vec<String>,
}

impl Line {
    /// A command with no table of its own is read as far as the options of the others go.
    pub fn parse(command: &str, words: Vec<Json>) -> Result<Self, String> {
        let own = Some(command).filter(|command| !table::UNREAD.contains(command));

        let (mut line, mut container) = (Self::default(), None);
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let word = word.as_str().ok_or("a flags file gives a switch a list or a map")?;
            if word == "--" {
                line.operands.extend(words.by_ref().map(|word| text(&word)));
            } else if word.len() < 2 || !word.starts_with('-') {
                line.operands.push(word.to_owned());
            } else {
                let (name, attached) =
                    word.split_once('=').map_or((word, None), |(a, b)| (a, Some(Json::from(b))));
                let value = match (table::takes_value(own, name), attached) {
                    (Some(true), None) => words.next().ok_or(format!("{name} needs a value"))?,
                    (Some(false), Some(_)) if !table::is_global(name) => {
                        return Err(format!("{name} takes no value"));
                    }
                    (None, _) if own.is_some() => return Err(unknown(command, name)),
                    (_, attached) => attached.unwrap_or_default(),
                };
                if name == "--container" {
                    container = Some(text(&value));
                }
                line.options.push(Given {
                    name: name.to_owned(),
                    value,
                    container: container.clone(),
                });
            }
        }
        let has_track = line.operands.first().is_some_and(|word| table::TRACKS.contains(&&**word));
        let length = command.split(' ').count() + usize::from(has_track);
        line.operands.drain(..length.min(line.operands.len()));
        Ok(line)
    }

    pub fn has(&self, name: &str) -> bool {
        self.options.iter().any(|given| given.name == name)
    }

    /// The value that counts: a repeat replaces what came before.
    pub fn last(&self, name: &str) -> Option<String> {
        self.all(name).last().map(text)
    }

    /// Whether a switch that has a `--no-` form was last turned on or off.
    pub fn switch(&self, name: &str) -> Option<bool> {
        let off = name.replacen("--", "--no-", 1);
        let last = self.options.iter().rfind(|given| given.name == name || given.name == off);
        last.map(|given| given.name == name)
    }

    /// The items of every repeat of a list.
    pub fn list(&self, name: &str) -> Vec<String> {
        self.all(name).flat_map(items).collect()
    }

    /// The entries of every repeat of a map.
    pub fn pairs(&self, name: &str) -> Result<Vec<(String, String)>, String> {
        let pair = |item: String| match item.split_once('=') {
            Some((key, value)) => Ok((key.trim().to_owned(), value.to_owned())),
            None => Err(format!("{name} must be KEY=VALUE pairs, separated by commas")),
        };
        self.list(name).into_iter().map(pair).collect()
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &Json> {
        self.options.iter().filter(move |given| given.name == name).map(|given| &given.value)
    }
}

fn unknown(command: &str, option: &str) -> String {
    let known = table::options(Some(command)).map(|own| own.trim_end_matches('='));
    match words::closest(option, known) {
        Some(near) => format!("there is no option {option}; did you mean {near}?"),
        None => format!("there is no option {option}; if gcloud has gained it, upgrade gatewright"),
    }
}

pub fn text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// `^;^a;b` chooses another separator than the comma.
fn items(value: &Json) -> Vec<String> {
    let written = match value {
        Json::Array(items) => return items.iter().map(text).collect(),
        Json::Object(map) => {
            return map.iter().map(|(key, value)| format!("{key}={}", text(value))).collect();
        }
        other => text(other),
    };
    let chosen = written.strip_prefix('^').and_then(|rest| rest.split_once('^'));
    let (separator, list) = chosen.filter(|(it, _)| !it.is_empty()).unwrap_or((",", &written));
    list.split_terminator(separator).map(str::to_owned).collect()
}

/// The arguments, with each flags file replaced by what it holds.
pub fn expanded(invocation: &Invocation) -> Result<Vec<Json>, String> {
    let typed = invocation.arguments.iter().map(|word| Json::from(word.as_str())).collect();
    let mut words = Vec::new();
    with_flags_files(typed, invocation, &mut words, &mut 0).map(|()| words)
}

fn with_flags_files(
    words: Vec<Json>,
    invocation: &Invocation,
    all: &mut Vec<Json>,
    opened: &mut usize,
) -> Result<(), String> {
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let paths = match word.as_str().and_then(|word| word.strip_prefix(FLAGS_FILE)) {
            Some("") => words.next().unwrap_or_default(),
            Some(rest) if let Some(path) = rest.strip_prefix('=') => Json::from(path),
            _ => {
                all.push(word);
                continue;
            }
        };
        for path in paths.as_array().map_or(std::slice::from_ref(&paths), Vec::as_slice) {
            *opened += 1;
            if *opened > MAX_FLAGS_FILES {
                return Err(format!(
                    "more than {MAX_FLAGS_FILES} flags files are named; does one name itself?"
                ));
            }
            with_flags_files(flags_in(&text(path), invocation)?, invocation, all, opened)?;
        }
    }
    Ok(())
}

fn flags_in(path: &str, invocation: &Invocation) -> Result<Vec<Json>, String> {
    let file = read_yaml(path, invocation)?;
    let mut words = Vec::new();
    for group in file.as_array().map_or(std::slice::from_ref(&file), Vec::as_slice) {
        let flags =
            group.as_object().ok_or(format!("{path} must be a map of flags, or a list of maps"))?;
        for (name, value) in flags {
            match value {
                // gcloud passes the bare flag even for `false`.
                Json::Null | Json::Bool(_) => words.push(name.as_str().into()),
                Json::Array(_) | Json::Object(_) => {
                    words.extend([name.as_str().into(), value.clone()])
                }
                _ => words.push(format!("{name}={}", text(value)).into()),
            }
        }
    }
    Ok(words)
}

/// Errors give the place without quoting the file, which may hold secrets.
pub fn read_yaml(path: &str, invocation: &Invocation) -> Result<Json, String> {
    if path == "-" {
        return Err("standard input cannot be checked; give a file in place of `-`".to_owned());
    }
    yaml::value(&invocation.read(path)?)
        .map_err(|error| format!("{path} is not valid YAML: {}", error.without_snippet()))
}
