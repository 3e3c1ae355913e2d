//! Secrets that a call would put in a commit, a message or a file.

use std::collections::HashSet;
use std::path::Path;

use gatewright_rules::agents::SecretPlace;
use gatewright_rules::secrets::{has_secret_shape, is_secret_name};

use super::call::{Call, within};
use super::commits::{self, Commit, Held};
use super::{Files, Hit, Match, Version, texts, tools};

/// Words that show a value to be no real one.
const PLACEHOLDERS: [&str; 13] = [
    "$",
    "{",
    "<",
    "%",
    "*",
    "...",
    "xxxx",
    "your",
    "change",
    "placeholder",
    "dummy",
    "redacted",
    "todo",
];
const TEMPLATES: [&str; 6] = ["example", "sample", "template", "dist", "defaults", "test"];

pub fn hits(place: SecretPlace, files: &Files, call: Call) -> Vec<Hit> {
    match place {
        SecretPlace::Commit => commits::hits(call, &|commit, file| {
            let counts = !file.is_removed && files.hold(&commit.top, &file.path, call.around);
            let (certainty, line) = counts.then(|| added_secret(commit, file, call))??;
            Some((
                certainty,
                format!("commits {} on line {line} of {}", what(certainty), file.path),
            ))
        }),
        SecretPlace::Message => {
            let of_text = |text: &texts::Text| {
                let certainty = text.text.lines().map(|line| in_line(line, false)).max()?;
                Some(text.hit(certainty, &format!("holds {}", what(certainty))))
            };
            texts::all(call).iter().filter_map(of_text).collect()
        }
        SecretPlace::File => written_hits(files, call),
    }
}

fn what(certainty: Match) -> &'static str {
    if certainty == Match::Yes { "a secret" } else { "what looks like a secret" }
}

/// The surest secret that the last commit did not have, and its line.
fn added_secret(commit: &Commit, file: &Held, call: Call) -> Option<(Match, usize)> {
    let text = match file.is_from_disk {
        true => call.content(&commit.top, &file.path)?,
        false => call.around.text(&commit.top, &file.path, Version::Staged)?,
    };
    let is_settings = is_settings(&file.path);
    let lines =
        text.lines().zip(1..).map(|(line, number)| (in_line(line, is_settings), number, line));
    let found: Vec<_> = lines.filter(|(certainty, ..)| *certainty != Match::No).collect();
    if found.is_empty() {
        return None;
    }
    let old = call.around.text(&commit.top, &file.path, Version::Committed).unwrap_or_default();
    let old: HashSet<&str> = old.lines().collect();
    let added = found.into_iter().rev().filter(|(.., line)| !old.contains(line));
    added.map(|(certainty, number, _)| (certainty, number)).max_by_key(|(certainty, _)| *certainty)
}

fn written_hits(files: &Files, call: Call) -> Vec<Hit> {
    let by_tool = tools::written_text(call.effects);
    let mut hits = Vec::new();
    for touch in
        call.effects.touches.iter().filter(|it| it.is_sure_change() && !is_settings(&it.path))
    {
        let text = call.effects.written.get(&touch.path).unwrap_or(&by_tool);
        let certainty = text.lines().map(|line| in_line(line, false)).max().unwrap_or(Match::No);
        let top = || call.around.top(Path::new(&touch.path).parent()?).or(Some(files.root.clone()));
        if certainty != Match::No
            && let Some(top) = top()
            && let Some(path) = within(&top, &touch.path)
            && files.hold(&top, &path, call.around)
            && !call.around.is_ignored(&top, &path)
        {
            let description = format!("The call puts {} in {path}", what(certainty));
            hits.push(Hit::new(certainty, description).with("path", touch.path.as_str()));
        }
    }
    hits
}

/// Whether the file is one that is made to hold real secrets, such as `.env.local`.
fn is_settings(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    (name.starts_with(".env") || name.ends_with(".env"))
        && !TEMPLATES.iter().any(|word| name.contains(word))
}

/// Narrower than what is masked in a log, since a wrong answer here stops honest work.
fn in_line(line: &str, is_settings: bool) -> Match {
    let is_key = line.contains("-----BEGIN") && line.contains("PRIVATE KEY");
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    if is_key || words.any(is_token) || line.split("://").skip(1).any(has_real_password) {
        return Match::Yes;
    }
    let Some((name, value)) = line.split_once(['=', ':']) else { return Match::No };
    let is_quoted = value.trim_start().starts_with(['"', '\'']);
    let value = value.trim().trim_end_matches([',', ';']).trim_matches(['"', '\'']);
    let name = name.split_whitespace().last().unwrap_or_default().trim_matches(['"', '\'']);
    let is_random = value.len() >= 12
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && !value.contains([' ', '(', '[']);
    let is_set = is_settings && !value.is_empty() && !line.trim_start().starts_with('#');
    // In code, a `key` is most often that of a map.
    let may_be =
        is_random && (is_quoted || !line.contains(' ')) && !name.eq_ignore_ascii_case("key");
    match (is_set || may_be) && is_secret_name(name) && !is_placeholder(value) {
        true if is_set => Match::Yes,
        true => Match::Maybe,
        false => Match::No,
    }
}

fn is_placeholder(value: &str) -> bool {
    let lower = value.to_lowercase();
    PLACEHOLDERS.iter().any(|sign| lower.contains(sign))
}

/// `sk-folding-cube-delay` and `ASIA_PACIFIC_NORTH_ZONE` start as tokens do, but are made of words.
fn is_token(word: &str) -> bool {
    word.split(['-', '_', '.']).any(|part| part.len() >= 16)
        && has_secret_shape(word)
        && !is_placeholder(word)
}

fn has_real_password(after_scheme: &str) -> bool {
    let authority = after_scheme.split(['/', ' ', '"', '\'']).next().unwrap_or_default();
    let Some((user, host)) = authority.rsplit_once('@') else { return false };
    let password = user.split_once(':').map_or("", |(_, password)| password).to_lowercase();
    let is_local = !host.contains('.') || host.starts_with("127.") || host.starts_with("0.0.0.0");
    let is_stock = ["", "pass", "password", "pwd", "secret", "token"].contains(&password.as_str());
    !is_local && !is_stock && !is_placeholder(&password)
}
