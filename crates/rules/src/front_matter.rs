//! The settings between two `---` lines at the top of a policy.

use serde_json::{Map, Value};

use crate::approval::Approver;
use crate::{words, yaml};

const KEYS: [&str; 2] = ["extends", "approvers"];

/// The settings that Gatewright reads. Any others are left to whatever they are for.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrontMatter {
    /// What a policy that inherits this one calls its layer.
    pub name: Option<String>,
    /// The policies that it inherits, each as `SOURCE#REF`.
    pub extends: Vec<String>,
    pub approvers: Vec<String>,
}

/// The settings of a text with Unix line ends, and how many bytes they take. Only settings count
/// as front matter, so rules between two `---` lines are still read.
pub fn settings(markdown: &str) -> Option<(Map<String, Value>, usize)> {
    let (opening, rest) = markdown.split_once('\n').filter(|(line, _)| line.trim_end() == "---")?;
    let (inside, _) = rest.split_once("\n---")?;
    let settings: Map<_, _> = yaml::read(inside).ok()?;
    let are_keys = settings.keys().all(|key| !key.contains(char::is_whitespace));
    are_keys.then(|| (settings, opening.len() + 1 + inside.len() + "\n---".len()))
}

impl FrontMatter {
    /// A setting that cannot be read is an error, since passing over it would drop a whole layer.
    pub fn read(markdown: &str) -> Result<Self, String> {
        let text =
            markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let Some((settings, _)) = settings(&text) else {
            let top = text.lines().take_while(|line| !line.starts_with(['#', '`', '~'])).take(50);
            let key_of = |line: &str| {
                KEYS.into_iter()
                    .find(|key| line.trim().to_lowercase().starts_with(&format!("{key}:")))
            };
            return match top.enumerate().find_map(|(place, line)| Some((place + 1, key_of(line)?)))
            {
                Some((line, key)) if key == "extends" || text.starts_with("---") => Err(format!(
                    "`{key}` on line {line} is not in front matter that can be read; start the file with `---`, then plain YAML, then `---`"
                )),
                _ => Ok(Self::default()),
            };
        };
        let value = |wanted: &str| {
            settings
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(wanted))
                .map(|(_, value)| value)
        };
        if let Some(key) = settings.keys().find(|key| {
            value("extends").is_none()
                && words::closest(&key.to_lowercase(), ["extends"]).is_some()
                && key.to_lowercase().starts_with("ext")
                && key.len() <= 8
        }) {
            return Err(format!("the front matter has `{key}`; did you mean `extends`?"));
        }
        let texts = |key| -> Result<Vec<String>, String> {
            let items = value(key)
                .map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
            let text = |item: &Value| {
                item.as_str().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
            };
            let texts: Option<Vec<String>> = items.unwrap_or_default().iter().map(text).collect();
            texts.ok_or_else(|| {
                format!("`{key}` in the front matter must be a line of text, or a list of them")
            })
        };
        // Wikis list a page's approvers under the same key, by name alone.
        let mut approvers = texts("approvers").unwrap_or_default();
        approvers.retain(|line| line.contains("ssh-") || line.contains("AAAA"));
        if let Some((line, cause)) =
            approvers.iter().find_map(|line| Some((line, Approver::parse(line).err()?)))
        {
            return Err(format!("`{line:.30}…` in the front matter cannot be read; {cause}"));
        }
        Ok(Self {
            name: value("name").and_then(Value::as_str).map(str::to_owned),
            extends: texts("extends")?,
            approvers,
        })
    }
}
