//! `.env`, all of which `agents-cli deploy` ships as plain variables.
//!
//! The CLI reads it with python-dotenv, which takes unquoted spaces and skips bad lines. Rust's
//! readers refuse both and consult the process environment, so this follows the Python one.

use crate::secrets;

pub const FILE: &str = ".env";

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub line: usize,
}

impl Variable {
    /// A secret's name with a value that could be one, or a secret's shape under any name.
    pub fn is_secret(&self) -> bool {
        let value = self.value.to_ascii_lowercase();
        let is_setting =
            matches!(value.as_str(), "" | "0" | "1" | "true" | "false" | "none" | "null");
        let names_a_managed_secret = value.starts_with("projects/") && value.contains("/secrets/");
        secrets::has_secret_shape(&self.value)
            || (secrets::is_secret_name(&self.name) && !is_setting && !names_a_managed_secret)
    }
}

/// The variables in order. A later line replaces an earlier one of the same name.
pub fn parse(text: &str) -> Vec<Variable> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut variables = indexmap::IndexMap::new();
    let (mut rest, mut line) = (text.as_str(), 1);
    while !rest.is_empty() {
        let (entry, after) = assignment(rest);
        if let Some((name, value)) = entry {
            variables
                .insert(name, Variable { name: name.to_owned(), value: value.to_owned(), line });
        }
        line += rest.strip_suffix(after).unwrap_or_default().matches('\n').count();
        rest = after;
    }
    variables.into_values().collect()
}

/// The assignment on the first line, if it has one, and the text that follows it.
fn assignment(text: &str) -> (Option<(&str, &str)>, &str) {
    let (line, next_line) = text.split_once('\n').unwrap_or((text, ""));
    let Some((before, unquoted)) = line.split_once('=') else { return (None, next_line) };
    let name = before.trim();
    let name =
        name.strip_prefix("export").filter(|rest| rest.starts_with([' ', '\t'])).unwrap_or(name);
    let name = name.trim().trim_matches('\'');
    if name.is_empty() || name.contains(['#', ' ', '\t']) {
        return (None, next_line);
    }
    let from_value =
        text.get(before.len() + 1..).unwrap_or_default().trim_start_matches([' ', '\t']);
    if let Some((value, after)) = quoted(from_value) {
        return (Some((name, value)), after.split_once('\n').map_or("", |(_, next)| next));
    }
    let comment = unquoted.find(" #").into_iter().chain(unquoted.find("\t#")).min();
    (
        Some((name, unquoted.get(..comment.unwrap_or(unquoted.len())).unwrap_or_default().trim())),
        next_line,
    )
}

/// A quoted value may run over several lines.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let inside = text.strip_prefix(quote)?;
    let unescaped =
        |(end, _): &(usize, &str)| inside.get(..*end).is_some_and(|value| !value.ends_with('\\'));
    let (end, _) = inside.match_indices(quote).find(unescaped)?;
    inside.split_at_checked(end)
}
