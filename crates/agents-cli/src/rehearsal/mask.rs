//! Hides what a deploy sends as variables, in calls and in the CLI's own words.
//!
//! Any value is hidden beside its name. It is hidden everywhere else too, unless it is so short
//! that it would turn up by chance (`true`), or is the project or region being deployed to.

use std::cmp::Reverse;

use gatewright_rules::facts::dotenv::Variable;
use gatewright_rules::secrets::{self, MASK};
use regex::{Captures, Regex, RegexBuilder};
use serde_json::Value;

use super::facts::Needs;
use super::original::{Original, PROJECT_VARIABLE};
use super::report::Request;
use super::values_of;
use crate::error::Error;

const SHORTEST_SECRET: usize = 4;
const SHORTEST_SETTING: usize = 8;

pub struct Masker {
    names: Vec<String>,
    beside_name: Option<Regex>,
    anywhere: Option<Regex>,
}

impl Masker {
    /// `deployed` is `.env` as the CLI reads it.
    pub fn for_deploy(
        original: &Original,
        argv: &[String],
        needs: &Needs,
        deployed: Vec<(String, String)>,
    ) -> Result<Self, Error> {
        let typed = ["--env-vars", "--update-env-vars", "--build-args"]
            .into_iter()
            .flat_map(|flag| values_of(argv, flag))
            .flat_map(|list| list.split(','))
            .map(|pair| pair.split_once('=').unwrap_or(("", pair)))
            .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()));
        let read_by_rules = needs
            .variables
            .union(&needs.script_variables)
            .filter_map(|name| Some((name.clone(), original.variable(name)?)))
            .filter(|(name, value)| secrets::mask_value(name, value) != value);
        let hidden: Vec<_> = deployed
            .into_iter()
            .chain(original.dotenv())
            .chain(typed)
            .chain(read_by_rules)
            .collect();
        let public = ["--project", "--region", "--service-name"]
            .into_iter()
            .flat_map(|flag| values_of(argv, flag).map(str::to_owned))
            .chain(original.variable(PROJECT_VARIABLE))
            .chain(["name", "region"].into_iter().filter_map(|key| original.setting(key)));
        Self::new(&hidden, &public.collect::<Vec<_>>())
    }

    /// `public` are values that the user gave in the open.
    fn new(variables: &[(String, String)], public: &[String]) -> Result<Self, Error> {
        let (mut beside_name, mut anywhere) = (Vec::new(), Vec::new());
        for (name, value) in variables.iter().filter(|(_, value)| !value.is_empty()) {
            let variable = Variable { name: name.clone(), value: value.clone(), line: 0 };
            let shortest = match variable.is_secret() {
                true => SHORTEST_SECRET,
                false if public.contains(value) => usize::MAX,
                false => SHORTEST_SETTING,
            };
            let named = |value: String| {
                let (name, escaped) = (regex::escape(name), regex::escape(&value));
                (value.len(), format!(r#"({name}["']?[:=] ?["']?){escaped}"#))
            };
            beside_name.extend(spellings(value).chain(half_masked(value)).map(named));
            let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_SETTING);
            let pieces = spellings(value).chain(lines.map(str::to_owned));
            anywhere.extend(
                pieces
                    .filter(|_| value.len() >= shortest)
                    .map(|piece| (piece.len(), regex::escape(&piece))),
            );
        }
        let names = variables.iter().map(|(name, _)| name.clone()).collect();
        Ok(Self { names, beside_name: any_of(beside_name)?, anywhere: any_of(anywhere)? })
    }

    pub fn text(&self, text: &str) -> String {
        let keep_name = |found: &Captures| {
            [found.iter().skip(1).flatten().next().map_or("", |name| name.as_str()), MASK].concat()
        };
        let patterns = self.beside_name.iter().chain(&self.anywhere);
        patterns.fold(text.to_owned(), |text, pattern| pattern.replace_all(&text, keep_name).into())
    }

    pub fn argv(&self, argv: &[String]) -> Vec<String> {
        secrets::mask_argv(&argv.iter().map(|word| self.text(word)).collect::<Vec<_>>())
    }

    pub fn request(&self, request: Request) -> Request {
        let json = |body: Option<Value>| body.map(|body| self.json("", body));
        match request {
            Request::Command { argv } => Request::Command { argv: self.argv(&argv) },
            Request::Http { method, url, body } => {
                Request::Http { method, url: self.text(&url), body: json(body) }
            }
            Request::Grpc { url, body } => Request::Grpc { url, body: json(body) },
        }
    }

    /// `key` is what the value is called.
    fn json(&self, key: &str, value: Value) -> Value {
        match value {
            // The project's files, in base64, which may include .env itself.
            Value::String(archive) if matches!(key, "sourceArchive" | "source_archive") => {
                format!("({} bytes of source)", archive.len() / 4 * 3).into()
            }
            Value::String(_) if self.names.iter().any(|name| name == key) => MASK.into(),
            Value::String(text) if secrets::has_secret_shape(&text) => MASK.into(),
            Value::String(text) => self.text(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.json(key, item)).collect(),
            Value::Object(fields) => {
                let name = fields.get("name").and_then(Value::as_str).unwrap_or("").to_owned();
                let masked = fields.into_iter().map(|(key, value)| {
                    let value = self.json(if key == "value" { &name } else { &key }, value);
                    (key, value)
                });
                masked.collect()
            }
            other => other,
        }
    }
}

/// The value as it is, inside a shell's single quotes, and inside a JSON string.
fn spellings(value: &str) -> impl Iterator<Item = String> {
    let json = Value::from(value).to_string();
    let inside = json.get(1..json.len() - 1).unwrap_or_default().to_owned();
    [value.to_owned(), in_shell(value), inside].into_iter()
}

fn in_shell(text: &str) -> String {
    text.replace('\'', r#"'"'"'"#)
}

/// The CLI's own masking stops at a comma, so it shows `A=x,y` as `A=***,y`.
fn half_masked(value: &str) -> Option<String> {
    let parts = value.split_once(',')?.1.split(',').map(|part| match part.split_once('=') {
        Some((name, _)) => format!("{name}={MASK}"),
        None => part.to_owned(),
    });
    Some(in_shell(&format!("{MASK},{}", parts.collect::<Vec<_>>().join(","))))
}

/// The longest first, so that a value that starts another leaves no tail showing.
fn any_of(mut patterns: Vec<(usize, String)>) -> Result<Option<Regex>, Error> {
    patterns.sort_by_key(|(length, _)| Reverse(*length));
    patterns.dedup();
    let patterns: Vec<String> = patterns.into_iter().map(|(_, pattern)| pattern).collect();
    let build = || RegexBuilder::new(&patterns.join("|")).size_limit(256 << 20).build();
    // The error would quote the pattern, and with it every value.
    (!patterns.is_empty()).then(build).transpose().map_err(|_| {
        Error::Refused(".env is too large to mask; move long values to files".to_owned())
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn masker() -> Masker {
        let variables = [
            ("DEBUG", "true"),
            ("DB_PASSWORD", "hunter2"),
            ("HOSTS", "a,it's,b=c"),
            ("GREETING", "first line\nsecond line"),
            ("SHORT", "internal"),
            ("LONG", "internal-name"),
            ("GOOGLE_CLOUD_PROJECT", "acme-prod"),
        ];
        let variables = variables.map(|(name, value)| (name.to_owned(), value.to_owned()));
        Masker::new(&variables, &["acme-prod".to_owned(), "hunter2".to_owned()]).unwrap()
    }

    #[test]
    fn values_are_hidden_however_the_cli_spells_them() {
        let cases = [
            ("  DEBUG: true, which is true", "  DEBUG: ***, which is true"),
            ("could not parse hunter2", "could not parse ***"),
            (r#"'HOSTS=***,it'"'"'s,b=***,DEBUG=***'"#, "'HOSTS=***,DEBUG=***'"),
            ("  GREETING: first line\nsecond line", "  GREETING: ***"),
            (r#"{"x": "first line\nsecond line"} second line"#, r#"{"x": "***"} ***"#),
            ("to internal-name", "to ***"),
            (
                "--project acme-prod GOOGLE_CLOUD_PROJECT=acme-prod",
                "--project acme-prod GOOGLE_CLOUD_PROJECT=***",
            ),
        ];
        for (said, shown) in cases {
            assert_eq!(masker().text(said), shown);
        }
    }

    #[test]
    fn a_body_keeps_its_settings_and_loses_its_values() {
        let body = json!({
            "env": [{"name": "DEBUG", "value": "true"}, {"name": "ADDED", "value": "true"}],
            "buildArgs": {"DEBUG": "true"},
            "sourceArchive": "aHVudGVyMg==",
        });
        let shown = json!({
            "env": [{"name": "DEBUG", "value": "***"}, {"name": "ADDED", "value": "true"}],
            "buildArgs": {"DEBUG": "***"},
            "sourceArchive": "(9 bytes of source)",
        });
        assert_eq!(masker().json("", body), shown);
    }
}
