//! Masks secrets in shell text.
//!
//! It does not use the parser: a log must be clean even where the text is not valid shell, and
//! secrets also sit in here-documents, JSON and quoted commands.

use gatewright_rules::secrets::{MASK, has_secret_shape, is_secret_name};

use crate::wildcard;

/// Programs and their options that take a secret under a name that does not say so.
const SECRET_OPTIONS: &[(&str, &str)] = &[
    ("curl", "-u|--user|-U|--proxy-user|-b"),
    ("http|https|redis-cli|valkey-cli", "-a|--auth"),
    ("sshpass|login|mongo*", "-p"),
    ("*agents-cli*", "--env-vars|--update-env-vars|--build-args|-H|--header"),
    ("gcloud", "--set-env-vars|--update-env-vars"),
    ("sqlcmd|zip|unzip", "-P"),
];
const ATTACHED_PASSWORD: &str = "mysql*|mariadb*|sshpass|7z";
const MAX_QUOTE_DEPTH: usize = 4;

/// The text as it may be shown or logged: the same, but for `***` in place of each secret.
pub fn mask_secrets(text: &str) -> String {
    let mut masked = String::new();
    let mut rest = text;
    while let Some((before, key)) = rest.split_once("PRIVATE KEY-----") {
        masked.push_str(before.rsplit_once("-----BEGIN").map_or(before, |(before, _)| before));
        masked.push_str(MASK);
        rest = key.split_once("PRIVATE KEY-----").map_or("", |(_, after)| after);
    }
    masked.push_str(rest);
    mask(&masked, 0)
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ";|&()<>{},=:`".contains(character)
}

/// The length of the word at the start of the text. A quote with no partner is plain text.
fn word_length(text: &str, ends: impl Fn(char) -> bool) -> usize {
    let mut rest = text;
    while let Some(next) = rest.chars().next().filter(|next| !ends(*next)) {
        rest = rest.get(next.len_utf8()..).unwrap_or_default();
        if next == '\\' {
            rest = rest.strip_prefix(['\'', '"', '\\', ' ']).unwrap_or(rest);
        } else if matches!(next, '\'' | '"') {
            let mut escaped = false;
            let closes = |character| {
                let closes = character == next && !escaped;
                escaped = next == '"' && character == '\\' && !escaped;
                closes
            };
            rest = rest.split_once(closes).map_or(rest, |(_, after)| after);
        }
    }
    text.len() - rest.len()
}

fn mask(text: &str, depth: usize) -> String {
    let mut masked = String::new();
    let mut programs: Vec<&(&str, &str)> = Vec::new();
    let mut attaches_password = false;
    let mut previous = "";
    let mut rest = text;
    while !rest.is_empty() {
        let start = rest.trim_start_matches(is_separator);
        let gap = rest.strip_suffix(start).unwrap_or_default();
        masked.push_str(gap);
        if gap.contains([';', '|', '&', '\n']) && !previous.ends_with('\\') {
            programs.clear();
            attaches_password = false;
        }

        let is_option = |(_, options): &&(&str, &str)| wildcard::matches_any(options, previous);
        let follows_name = introduces_secret(previous, gap, start)
            || matches!(gap.trim(), "" | "=") && programs.iter().any(is_option);
        let attached = attaches_password && start.starts_with("-p");
        let is_url = start
            .split_once(|c| is_separator(c) || c == '?')
            .is_some_and(|(scheme, next)| !scheme.is_empty() && next.starts_with("//"));
        let length = if depth > 0 && gap.starts_with(':') && previous.eq_ignore_ascii_case("cookie")
        {
            start.find(['\n', '"', '\'']).filter(|end| *end > 0).unwrap_or(start.len())
        } else if follows_name && !start.starts_with(['"', '\'']) || attached || is_url {
            word_length(start, |c| c.is_whitespace() || ";|&()<>".contains(c) || is_url && c == '?')
        } else {
            word_length(start, is_separator)
        };
        let (word, after) = start.split_at_checked(length).unwrap_or((start, ""));
        rest = after;

        let bare = word.trim_matches(['\'', '"', '\\']);
        let is_scheme = wildcard::matches_any("Bearer|bearer|Basic|token|Token", word);
        let is_reference = word.trim_start_matches('"').starts_with('$');
        if follows_name && !bare.is_empty() && !is_scheme && !is_reference {
            masked.push_str(MASK);
        } else if attached && word.len() > 2 {
            masked.extend(["-p", MASK]);
        } else if depth < MAX_QUOTE_DEPTH
            && let Some((before, quote, inside, after)) = quotation(word)
        {
            let [before, inside, after] = [before, inside, after].map(|part| mask(part, depth + 1));
            masked.extend([&before, quote, &inside, quote, &after]);
        } else {
            masked.push_str(if has_secret_shape(word) { MASK } else { word });
        }

        for entry in SECRET_OPTIONS.iter().filter(|(names, _)| wildcard::matches_any(names, word)) {
            programs.retain(|known| *known != entry);
            programs.push(entry);
        }
        attaches_password |= wildcard::matches_any(ATTACHED_PASSWORD, word);
        previous = if follows_name && is_scheme { "Bearer" } else { bare };
    }
    masked
}

/// Splits a word at its outermost quotes.
fn quotation(word: &str) -> Option<(&str, &str, &str, &str)> {
    let quote = word.matches(['\'', '"']).next()?;
    let (before, rest) = word.split_once(quote)?;
    let (inside, after) = rest.rsplit_once(quote)?;
    Some((before, quote, inside, after))
}

/// Whether `name`, and the `gap` after it, say that what comes `next` is a secret.
fn introduces_secret(name: &str, gap: &str, next: &str) -> bool {
    if name.contains(char::is_whitespace) {
        return false;
    }
    match gap.trim_matches([' ', '\t']) {
        "=" | ":" => is_secret_name(name),
        "" if next.starts_with('-') => false,
        "" if name.starts_with("--") => is_secret_name(name) && !name.ends_with("-stdin"),
        // SQL's `PASSWORD 'x'` and `IDENTIFIED BY 'x'`.
        "" if next.starts_with('\'') => ["password", "by"].contains(&name.to_lowercase().as_str()),
        "" => name == "Bearer" || name.contains("_secret_") || name.ends_with("_authToken"),
        _ => false,
    }
}
