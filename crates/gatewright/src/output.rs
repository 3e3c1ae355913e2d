//! Writes to the terminal. A closed pipe is ignored, so it can never change an exit code.

use anstyle::{AnsiColor, Style};
use serde::Serialize;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// Prints a line of the result on standard output.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(anstream::stdout(), $($format)*);
    }};
}

/// Prints a line of progress or advice on standard error.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(anstream::stderr(), $($format)*);
    }};
}

/// Prints a warning on standard error. It may hold outside text.
pub fn warn(text: &str) {
    note!("{CAUTION}warning:{CAUTION:#} {}", one_line(text));
}

/// Prints one JSON document.
pub fn json(value: &impl Serialize) {
    say!("{}", serde_json::to_string_pretty(value).unwrap_or_default());
}

/// Prints one line of NDJSON.
pub fn json_line(value: &impl Serialize) {
    say!("{}", serde_json::to_string(value).unwrap_or_default());
}

/// Text from a file or a program, with control characters spelled out so that it cannot drive
/// the terminal. Line breaks and tabs stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Like [`printable`], for text that must stay on one line.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// "1 rule", "2 rules".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
