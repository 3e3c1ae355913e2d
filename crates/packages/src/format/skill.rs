//! A skill's file: YAML frontmatter, then the instructions.

use serde_json::Value;

use super::report::{Object, Report};
use super::text;
use crate::{Provenance, Skill};

const MAX_NAME_LENGTH: usize = 64;

pub fn read(report: &mut Report, provenance: &Provenance) -> Option<Skill> {
    let Some((yaml, body)) = split(report.text) else {
        let fix = "start the file with `name:` and `description:` between two lines of ---";
        report.error(Some(1), "the skill has no frontmatter", fix);
        return None;
    };
    let mut frontmatter = parse(report, yaml)?;
    let line_of = |key: &str| {
        let is_it = |line: &str| line.split(':').next().is_some_and(|start| start.trim() == key);
        Some(yaml.lines().position(is_it).map_or(1, |index| index + 2))
    };
    for (key, max) in [("description", 1024), ("compatibility", 500)] {
        let length = frontmatter.get(key).and_then(Value::as_str).map_or(0, text::length);
        if length > max {
            let message = format!("`{key}` is {length} characters long");
            report.error(line_of(key), message, format!("keep it to {max}"));
        }
    }
    let description = match frontmatter.shift_remove("description").filter(is_given) {
        Some(Value::String(description)) => description,
        Some(other) => {
            report.warn(line_of("description"), "`description` is not text", "put it in quotes");
            other.to_string()
        }
        None => {
            let fix = "say what the skill does and when to use it";
            report.error(line_of("description"), "`description` is missing or empty", fix);
            String::new()
        }
    };
    if body.is_empty() {
        report.warn(None, "the skill has no instructions", "write them below the frontmatter");
    }
    match frontmatter.shift_remove("name") {
        Some(Value::String(name))
            if name.len() <= MAX_NAME_LENGTH && text::is_lowercase_word(&name, "-") =>
        {
            let (body, provenance) = (body.to_owned(), provenance.clone());
            Some(Skill { name, description, body, frontmatter, provenance })
        }
        name => {
            let fault = if name.is_some() { "is not a skill's name" } else { "is missing" };
            let fix = format!("use 1 to {MAX_NAME_LENGTH} of a-z, 0-9 and -, like release-notes");
            report.error(line_of("name"), format!("`name` {fault}"), fix);
            None
        }
    }
}

/// The frontmatter, and the trimmed body.
fn split(file: &str) -> Option<(&str, &str)> {
    let (_, rest) = file.strip_prefix("---")?.split_once('\n')?;
    let lines = rest.split_inclusive('\n').take_while(|line| text::trim(line) != "---");
    let (yaml, closed) = rest.split_at_checked(lines.map(str::len).sum())?;
    Some((yaml, text::trim(text::trim(closed).strip_prefix("---")?)))
}

fn parse(report: &mut Report, yaml: &str) -> Option<Object> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        merge_keys: serde_saphyr::MergeKeyPolicy::AsOrdinary,
    };
    match serde_saphyr::from_str_with_options(yaml, options) {
        Ok(Value::Object(frontmatter)) => return Some(frontmatter),
        Ok(_) => {
            report.error(Some(2), "the frontmatter has no keys", "add `name:` and `description:`")
        }
        Err(error) => {
            let line = error.location().map(|place| place.line() as usize + 1);
            let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            // The parser's own line number leaves out the opening line.
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let fix = "write each key once, and put a value that holds `: ` in quotes";
            report.error(line, format!("the frontmatter is not valid YAML: {cause}"), fix);
        }
    }
    None
}

fn is_given(value: &Value) -> bool {
    !(value.is_null() || value == false || value == "" || value.as_f64() == Some(0.0))
}
