//! Additions to the status line and the help line.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Line {
    #[serde(deserialize_with = "distinct")]
    pub segments: Vec<Segment>,
    pub separator: Option<String>,
    pub hidden_default_segment_ids: Vec<String>,
    pub replace_default: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Segment {
    #[serde(deserialize_with = "super::text::filled")]
    pub id: String,
    pub text: String,
    #[serde(default, rename = "color")]
    pub colour: Colour,
    pub visible: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    #[default]
    Text,
    Muted,
    Accent,
    Success,
    Warning,
    Error,
    Dim,
}

impl Line {
    /// The line to show. `defaults` are the host's own segments, as id and text.
    pub fn merge(defaults: Vec<(&str, String)>, additions: &[&Self]) -> Self {
        let is_hidden = |id: &str| {
            let hides = |line: &&Self| {
                line.replace_default || line.hidden_default_segment_ids.iter().any(|one| one == id)
            };
            additions.iter().any(hides)
        };
        let defaults = defaults.into_iter().filter(|(id, _)| !is_hidden(id));
        let mut segments: Vec<Segment> = defaults
            .map(|(id, text)| Segment {
                id: id.to_owned(),
                text,
                colour: Colour::Muted,
                visible: None,
            })
            .chain(additions.iter().flat_map(|line| line.segments.clone()))
            .collect();
        segments.retain(|one| one.visible != Some(false) && !one.text.trim().is_empty());
        let separator = additions.iter().rev().find_map(|line| line.separator.clone());
        Self { segments, separator, ..Self::default() }
    }
}

fn distinct<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Segment>, D::Error> {
    let segments = Vec::<Segment>::deserialize(from)?;
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) = segments.iter().find(|one| !seen.insert(&one.id)) {
        return Err(D::Error::custom(format!("the id {:?} is used twice", twice.id)));
    }
    Ok(segments)
}
