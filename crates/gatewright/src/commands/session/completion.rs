//! Completes `/commands`, their first argument and `$skills`, and shows the lines under the prompt.

use rustyline::completion::Completer;
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

#[derive(Default)]
pub struct Offers {
    /// Whole starts of a line, such as `/help` and `/tool file_read`.
    pub commands: Vec<String>,
    /// With their `$`.
    pub skills: Vec<String>,
    /// The status and help lines.
    pub footer: String,
}

impl Completer for Offers {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line.get(..cursor).unwrap_or(line);
        let word = typed.rsplit(char::is_whitespace).next().unwrap_or(typed);
        let start = typed.len() - word.len();
        let mut found: Vec<&str> = if word.starts_with('$') {
            self.skills.iter().map(String::as_str).filter(|skill| skill.starts_with(word)).collect()
        } else {
            let begun = self.commands.iter().filter(|command| command.starts_with(typed));
            begun.filter_map(|command| command.get(start..)?.split(' ').next()).collect()
        };
        found.sort_unstable();
        found.dedup();
        let end = if found.len() == 1 { " " } else { "" };
        Ok((start, found.into_iter().map(|word| format!("{word}{end}")).collect()))
    }
}

/// Shown, and never inserted.
pub struct Footer(String);

impl Hint for Footer {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Offers {
    type Hint = Footer;

    fn hint(&self, line: &str, _: usize, _: &Context) -> Option<Footer> {
        (line.is_empty() && !self.footer.is_empty()).then(|| Footer(format!("\n{}", self.footer)))
    }
}

impl Highlighter for Offers {}

impl Validator for Offers {}

impl Helper for Offers {}
