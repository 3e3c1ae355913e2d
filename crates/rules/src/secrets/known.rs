//! Masks secrets whose values are known, wherever a program repeats them.

use std::ops::Range;

use super::{MASK, is_secret_name};

/// Values to hide.
#[derive(Clone, Default)]
pub struct KnownSecrets {
    /// Each value, and the name that must come before it, if any.
    values: Vec<(Option<String>, String)>,
}

impl KnownSecrets {
    /// A shorter value would turn up by chance.
    pub const SHORTEST: usize = 4;

    /// The values of those variables whose names say that they are secrets.
    pub fn among(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut known = Self::default();
        for (name, value) in variables {
            if value.len() >= Self::SHORTEST && is_secret_name(&name) {
                known.add(&value);
            }
        }
        known
    }

    /// Hides the value everywhere.
    pub fn add(&mut self, value: &str) {
        self.values.push((None, value.to_owned()));
    }

    /// Hides the value after `name=` or `name: `, with or without quotes.
    pub fn add_beside(&mut self, name: &str, value: &str) {
        self.values.push((Some(name.to_owned()), value.to_owned()));
    }

    /// Whether the text shows one of the values.
    pub fn are_in(&self, text: &str) -> bool {
        !self.places(text).is_empty()
    }

    /// The text with `***` for each value. Values that overlap leave no tail showing.
    pub fn mask(&self, text: &str) -> String {
        let mut masked = String::new();
        let mut done = 0;
        for place in self.places(text) {
            if let Some(before) = text.get(done..place.start) {
                masked.extend([before, MASK]);
            }
            done = done.max(place.end);
        }
        masked + text.get(done..).unwrap_or_default()
    }

    fn places(&self, text: &str) -> Vec<Range<usize>> {
        let mut places = Vec::new();
        for (name, value) in self.values.iter().filter(|(_, value)| !value.is_empty()) {
            for (start, _) in text.match_indices(value) {
                let before = text.get(..start).unwrap_or_default();
                if name.as_ref().is_none_or(|name| assigns(before, name)) {
                    places.push(start..start + value.len());
                }
            }
        }
        places.sort_unstable_by_key(|place| place.start);
        places
    }
}

/// Whether the text ends with something like `name=` or `"name": "`.
fn assigns(text: &str, name: &str) -> bool {
    let text = text.strip_suffix(['"', '\'']).unwrap_or(text);
    let text = text.strip_suffix(' ').unwrap_or(text);
    text.strip_suffix([':', '='])
        .is_some_and(|text| text.strip_suffix(['"', '\'']).unwrap_or(text).ends_with(name))
}
