//! Shows what is wrong with a rules file, on the line where it is.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use crate::cel::Mistake;
use crate::format::Rule;
use crate::yaml;

const MAX_SHOWN: usize = 20;

/// One thing wrong with a rules file.
#[derive(Debug)]
pub struct Problem {
    /// The rule's place in the file, and its id.
    rule: Option<(usize, String)>,
    key: &'static str,
    mistake: Box<Mistake>,
}

impl Problem {
    pub(crate) fn in_rule(
        place: usize,
        rule: &Rule,
        (key, mistake): (&'static str, Mistake),
    ) -> Self {
        Self { rule: Some((place, rule.id.clone())), key, mistake: Box::new(mistake) }
    }

    pub(crate) fn in_file((key, mistake): (&'static str, Mistake)) -> Self {
        Self { rule: None, key, mistake: Box::new(mistake) }
    }

    /// The bytes to underline: the culprit within the key's value, else the value's first line.
    fn span(&self, text: &str, places: &Places) -> Range<usize> {
        let start_of = |value: &Spanned<IgnoredAny>| {
            value.referenced.span().byte_offset().and_then(|start| start.try_into().ok())
        };
        let start = match &self.rule {
            Some((place, _)) => {
                places.rules.get(*place).and_then(|keys| keys.get(self.key)).and_then(start_of)
            }
            None => text.find(&format!("\n{}:", self.key)).map(|line_end| line_end + 1),
        };
        let start = start.filter(|start| text.is_char_boundary(*start)).unwrap_or_default();
        let rest = text.get(start..).unwrap_or_default();
        let culprit = self.mistake.culprit.as_str();
        let own_text = match rest.split_once(" id: ") {
            Some((own, _)) if self.rule.is_some() => own,
            _ => rest,
        };
        match own_text.find(culprit) {
            Some(offset) if !culprit.is_empty() => start + offset..start + offset + culprit.len(),
            _ => start..start + rest.lines().next().map_or(0, str::len),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "in `{}`, {}", self.key, self.mistake)
    }
}

/// Where each key of each rule starts. Read only after a problem is found.
#[derive(Default, Deserialize)]
struct Places {
    rules: Vec<IndexMap<String, Spanned<IgnoredAny>>>,
}

/// A rules file that cannot be used. Its text names the file and shows each faulty line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct InvalidRules(pub(crate) String);

impl InvalidRules {
    pub(crate) fn from_problems(name: &str, text: &str, problems: &[Problem]) -> Self {
        let places: Places = yaml::read(text).unwrap_or_default();
        let groups = problems.iter().take(MAX_SHOWN).map(|problem| {
            let title = match &problem.rule {
                Some((_, id)) => format!("rule {id}: {}", problem.mistake.message),
                None => problem.mistake.message.clone(),
            };
            let underline = AnnotationKind::Primary
                .span(problem.span(text, &places))
                .label(problem.mistake.help.as_deref());
            let group = Level::ERROR
                .no_name()
                .primary_title(title)
                .element(Snippet::source(text).path(name).annotation(underline));
            Renderer::plain().render(&[group])
        });
        let mut shown: Vec<String> = groups.collect();
        if problems.len() > MAX_SHOWN {
            shown.push(format!("and {} more", problems.len() - MAX_SHOWN));
        }
        Self(shown.join("\n\n"))
    }

    pub(crate) fn from_yaml(name: &str, error: &yaml::ReadError) -> Self {
        let shown = error.to_string().replace("<input>", name);
        Self(format!("{name} is not a valid rules file: {}", shown.trim_start_matches("error: ")))
    }
}
