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
    let settings = match yaml::value(inside).ok()? {
        Value::Object(settings) => settings,
        Value::Null => Map::new(),
        _ => return None,
    };
    let are_keys = settings.keys().all(|key| !key.contains(char::is_whitespace));
    are_keys.then(|| (settings, opening.len() + 1 + inside.len() + "\n---".len()))
}

impl FrontMatter {
    /// A setting that cannot be read is an error, since passing over it would drop a whole layer.
    pub fn read(markdown: &str) -> Result<Self, String> {
        let text =
            markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let Some((settings, _)) = settings(&text) else {
            return refuse_stray_keys(&text).map(|()| Self::default());
        };
        if value(&settings, "extends").is_none()
            && let Some(key) = settings.keys().find(|key| is_a_slip_for_extends(key))
        {
            return Err(format!("the front matter has `{key}`; did you mean `extends`?"));
        }
        // Wikis list a page's approvers under the same key, by name alone.
        let mut approvers = texts(&settings, "approvers").unwrap_or_default();
        approvers.retain(|line| line.contains("ssh-") || line.contains("AAAA"));
        for line in &approvers {
            Approver::parse(line).map_err(|cause| {
                format!("`{line:.30}…` in the front matter cannot be read; {cause}")
            })?;
        }
        Ok(Self {
            name: value(&settings, "name").and_then(Value::as_str).map(str::to_owned),
            extends: texts(&settings, "extends")?,
            approvers,
        })
    }
}

/// For a text with no front matter: fails if its first lines look like an attempt at one.
fn refuse_stray_keys(text: &str) -> Result<(), String> {
    let top = text.lines().take_while(|line| !line.starts_with(['#', '`', '~'])).take(50);
    let key_of = |line: &str| {
        KEYS.into_iter().find(|key| line.trim().to_lowercase().starts_with(&format!("{key}:")))
    };
    match top.zip(1..).find_map(|(line, number)| Some((number, key_of(line)?))) {
        Some((line, key)) if key == "extends" || text.starts_with("---") => Err(format!(
            "`{key}` on line {line} is not in front matter that can be read; start the file with `---`, then plain YAML, then `---`"
        )),
        _ => Ok(()),
    }
}

fn is_a_slip_for_extends(key: &str) -> bool {
    let key = key.to_lowercase();
    key.starts_with("ext") && key.len() <= 8 && words::closest(&key, ["extends"]).is_some()
}

/// Keys are read in any letter case.
fn value<'a>(settings: &'a Map<String, Value>, wanted: &str) -> Option<&'a Value> {
    settings.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
}

/// A setting that is one text, or a list of them.
fn texts(settings: &Map<String, Value>, key: &str) -> Result<Vec<String>, String> {
    let items = match value(settings, key) {
        Some(Value::Array(items)) => items.as_slice(),
        Some(only) => std::slice::from_ref(only),
        None => &[],
    };
    let text = |item: &Value| Some(item.as_str()?.trim().to_owned()).filter(|it| !it.is_empty());
    items.iter().map(text).collect::<Option<_>>().ok_or_else(|| {
        format!("`{key}` in the front matter must be a line of text, or a list of them")
    })
}
