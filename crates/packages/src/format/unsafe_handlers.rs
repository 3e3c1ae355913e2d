//! The texts that the format forbids in a handler. The list decides only whether a package is
//! valid; the guard judges each command that runs.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::text;

/// What the text reads as; words, one of which it must hold; and its pattern.
const FORBIDDEN: [(&str, &[&str], &str); 8] = [
    (
        "deleting the root folder",
        &["rm "],
        r"rm\s+(?:(?:-[rf]+\s+)*/(?:\W|$)|.*--no-preserve-root)",
    ),
    (
        "overwriting a disk",
        &["=/dev/", "mkfs.", "wipefs"],
        r"dd\s+.*[io]f=/dev/[hs]d|mkfs\.|wipefs",
    ),
    (
        "gaining or granting privileges",
        &["sudo ", "su ", "chown ", "chmod "],
        r"\bsu(?:do\s|\s+-?\s*\w)|chown\s+root|chmod\s+[0-6]*7[0-7]*",
    ),
    ("running a download", &["curl ", "wget "], r"(?:curl|wget)\s+.*\|\s*(?:bash|sh)"),
    ("evaluating an expansion", &["eval "], r"\beval\s+[$`]"),
    (
        "exhausting the machine",
        &[":()", "while "],
        r":\(\)\s*\{\s*:\s*\|\s*:\s*&\s*\}\s*;|while\s+true.*do.*done",
    ),
    (
        "a remote shell",
        &["/bin", "/dev/tcp"],
        r"nc(?:at)?\s+.*-e\s*/bin|bash\s+-i\s+>&?\s*/dev/tcp",
    ),
    (
        "dropping the firewall or encrypting the system",
        &["iptables ", "--encrypt"],
        r"iptables\s+-f|gpg\s+.*--encrypt.*-r\s+\S+\s+/",
    ),
];

/// Compiled on first need: most handlers hold none of the words.
static PATTERNS: [OnceLock<Option<Regex>>; FORBIDDEN.len()] = [const { OnceLock::new() }; _];

/// Each danger in the handler, with the text that shows it.
pub fn find(handler: &str) -> Vec<(&'static str, String)> {
    let plain = |character: char| match character {
        '\n' | '\r' | '\u{2028}' | '\u{2029}' => '\n',
        _ if text::is_space(character) => ' ',
        _ => character.to_ascii_lowercase(),
    };
    let handler: String = handler.chars().map(plain).collect();
    let one_line = handler.replace('\n', " ");
    let rows = FORBIDDEN.iter().zip(&PATTERNS);
    rows.filter(|((_, words, _), _)| words.iter().any(|word| one_line.contains(word)))
        .filter_map(|((danger, _, pattern), compiled)| {
            let compile = || RegexBuilder::new(pattern).unicode(false).build().ok();
            let found = compiled.get_or_init(compile).as_ref()?.find(handler.as_bytes())?;
            Some((*danger, String::from_utf8_lossy(found.as_bytes()).trim().to_owned()))
        })
        .collect()
}
