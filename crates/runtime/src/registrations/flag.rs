//! Command-line flags in Commander's syntax, such as `-e, --env-name <name>`.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::text::matching;

#[derive(Debug, Deserialize)]
#[serde(try_from = "Written")]
#[non_exhaustive]
pub struct Flag {
    /// As it was registered.
    pub usage: String,
    pub description: String,
    default: Option<Value>,
    long: String,
    other_names: Vec<String>,
    /// Such as `<name>`, `[name]` or `<names...>`.
    placeholder: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    flags: String,
    #[serde(deserialize_with = "super::text::filled")]
    description: String,
    default_value: Option<Value>,
}

impl TryFrom<Written> for Flag {
    type Error = String;

    fn try_from(Written { flags, description, default_value }: Written) -> Result<Self, String> {
        let (names, placeholder) = flags.split_at(flags.find(['<', '[']).unwrap_or(flags.len()));
        let mut names: Vec<String> = names
            .split([',', '|', ' '])
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect();
        names.sort_by_key(String::len);
        let long = names.pop().unwrap_or_default();
        if !matching("^--[a-z][a-z0-9-]*$")(&long)
            || !names.iter().all(|name| matching("^-([^-]|-[a-z0-9-]+)$")(name))
        {
            return Err(format!(
                "{flags:?} is not a flag with a long lowercase name, such as \"-e, --env-name <name>\""
            ));
        }
        if default_value.as_ref().is_some_and(|value| !value.is_string() && !value.is_boolean()) {
            return Err(format!("the default of {long} must be a string or a boolean"));
        }
        let placeholder = (!placeholder.is_empty()).then(|| placeholder.to_owned());
        Ok(Self {
            usage: flags,
            description,
            default: default_value,
            long,
            other_names: names,
            placeholder,
        })
    }
}

impl Flag {
    /// With their dashes.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.long).chain(&self.other_names).map(String::as_str)
    }

    /// What `getOption` takes: `envName` for `--env-name`, and `color` for `--no-color`.
    pub fn key(&self) -> String {
        let name = self.long.strip_prefix("--no-").unwrap_or(&self.long).trim_start_matches('-');
        let mut words = name.split('-');
        let mut key = words.next().unwrap_or_default().to_owned();
        for word in words {
            let mut letters = word.chars();
            key.extend(letters.next().map(|first| first.to_ascii_uppercase()));
            key.push_str(letters.as_str());
        }
        key
    }

    /// Its value when it is not given.
    pub fn default_value(&self) -> Option<Value> {
        self.default.clone().or(self.is_negation().then_some(true.into()))
    }

    fn is_negation(&self) -> bool {
        self.long.starts_with("--no-")
    }

    fn take_value(
        &self,
        attached: Option<&str>,
        words: &mut VecDeque<String>,
    ) -> Result<Value, String> {
        let Some(placeholder) = &self.placeholder else {
            return match attached {
                None => Ok((!self.is_negation()).into()),
                Some(_) => Err(format!("{} takes no value", self.long)),
            };
        };
        let is_required = placeholder.starts_with('<');
        let mut next = |any: bool| words.pop_front_if(|word| any || !word.starts_with('-'));
        match attached.map(String::from).or_else(|| next(is_required)) {
            None if is_required => Err(format!("{} needs a value: {}", self.long, self.usage)),
            None => Ok(true.into()),
            Some(first) if placeholder.contains("...") => {
                Ok(std::iter::once(first).chain(std::iter::from_fn(|| next(false))).collect())
            }
            Some(only) => Ok(only.into()),
        }
    }
}

/// The values that these words give, by key. Defaults are left out.
pub fn parse_flags(flags: &[&Flag], words: Vec<String>) -> Result<Map<String, Value>, String> {
    let (mut words, mut values) = (VecDeque::from(words), Map::new());
    while let Some(word) = words.pop_front() {
        let is_long = word.starts_with("--");
        let (name, mut attached) = split_off_value(&word);
        let flag = flags.iter().find(|flag| flag.names().any(|known| known == name));
        let flag = flag.ok_or_else(|| {
            format!("unexpected argument '{}'", if is_long { name } else { &word })
        })?;
        // `-ab` is `-a -b`.
        if let Some(more) = attached.take_if(|_| !is_long && flag.placeholder.is_none()) {
            words.push_front(format!("-{more}"));
        }
        let value = flag.take_value(attached, &mut words)?;
        match (value, values.entry(flag.key()).or_insert(Value::Null)) {
            (Value::Array(more), Value::Array(earlier)) => earlier.extend(more),
            (value, place) => *place = value,
        }
    }
    Ok(values)
}

/// The name in `--name=value` or `-nvalue`, and what is attached to it.
fn split_off_value(word: &str) -> (&str, Option<&str>) {
    let parts = if word.starts_with("--") {
        word.split_once('=')
    } else {
        word.split_at_checked(2).filter(|(_, rest)| !rest.is_empty())
    };
    parts.map_or((word, None), |(name, value)| (name, Some(value)))
}
