//! Says what a table's row says in sentences, each under the environment of its row or column.

use super::place::Labels;
use crate::definitions::is_usual_environment;
use crate::signs::{has_any, is_any};
use crate::tokens::{Token, tokenize};

const NAMES: &str = "environment environments env name stage tier";
const RULES: &str = "rule rules requirement requirements policy control guardrail statement";
const SCOPES: &str = "applies scope where environment environments env";
const LEVELS: &str = "level severity action enforcement mode";
const REMARKS: &str = "notes note comment comments description purpose why reason rationale use used for what usage details";
const RECORDS: &str = "id ref reference # no. owner owners team contact link since added";
const LIMITS: &str = "limit limits max maximum cap ceiling";
/// A cell with only one of these sets no rule.
const BLANK: [&str; 20] = [
    "",
    "-",
    "—",
    "–",
    "n/a",
    "any",
    "all",
    "no",
    "optional",
    "not required",
    "no limit",
    "unlimited",
    "anytime",
    "any time",
    "any region",
    "any branch",
    "anywhere",
    "unrestricted",
    "not needed",
    "always",
];

pub struct Cell {
    pub text: String,
    /// Each is read as a heading over it.
    pub labels: Vec<String>,
    /// Whether it is a note beside the rules, which need not be one itself.
    pub is_remark: bool,
}

/// `None` for a row that has no known shape, and is then read as one sentence.
pub fn cells(headers: &[String], row: &[String], labels: Labels) -> Option<Vec<Cell>> {
    let titles: Vec<Vec<Token>> = headers.iter().map(|header| tokenize(header)).collect();
    let column = |words: &str| {
        titles.iter().position(|title| title.first().is_some_and(|first| is_any(first, words)))
    };
    let is_scope = |name: &str| labels.pure_scope(name).is_some();
    let label_of = |name: &str| match labels.pure_scope(name) {
        Some(scope) if !scope.projects.is_empty() => name.to_owned(),
        _ => format!("{name} environment"),
    };
    let others = |taken: usize| {
        headers
            .iter()
            .zip(row)
            .enumerate()
            .filter(move |(place, _)| *place != taken)
            .map(|(_, pair)| pair)
    };
    let first = row.first()?;
    if let Some(place) = column(RULES)
        && !headers.iter().skip(1).any(|header| is_scope(header))
    {
        return rule_row(row.get(place)?, others(place));
    }
    let has_projects = titles.iter().any(|title| has_any(title, "project projects"));
    let named = if has_projects { column(NAMES) } else { None };
    if let Some(place) = named.or(is_scope(first).then_some(0)) {
        let name = row.get(place)?;
        // "Name | Project" may as well list services, and they give no scope.
        let is_environment = is_scope(name)
            || titles.get(place).is_some_and(|title| !has_any(title, "name"))
            || is_usual_environment(name)
            || name.eq_ignore_ascii_case("test");
        let label = label_of(name);
        return is_environment.then(|| {
            others(place).filter_map(|(key, value)| setting(&label, key, value)).collect()
        });
    }
    if headers.len() > 1 && headers.iter().skip(1).all(|header| is_scope(header)) {
        return Some(
            others(0).filter_map(|(name, value)| setting(&label_of(name), first, value)).collect(),
        );
    }
    if let ([metric, least], [name, score]) = (titles.as_slice(), row)
        && is_kind(metric, "metric eval evaluation")
        && is_kind(least, "min minimum required passing score")
        && !is_kind(least, "score")
    {
        return Some(Vec::from_iter(setting("", &format!("Minimum eval score for {name}"), score)));
    }
    let mut cells = Vec::new();
    for (header, value) in others(0) {
        cells.extend(setting("", &key_of(header, first, value)?, value));
    }
    Some(cells)
}

/// What a value is the value of, in a table with a row for each setting.
fn key_of(header: &str, name: &str, value: &str) -> Option<String> {
    let title = tokenize(header);
    let is_a_bare_limit = is_kind(&title, LIMITS)
        && value.starts_with(char::is_numeric)
        && !has_any(&tokenize(name), "max maximum min minimum");
    if is_kind(&title, REMARKS) || is_kind(&title, RECORDS) {
        Some(header.to_owned())
    } else if is_a_bare_limit {
        Some(format!("Max {name}"))
    } else if is_kind(&title, "min minimum allowed") {
        Some(format!("{header} {name}"))
    } else if is_kind(&title, LIMITS) || is_kind(&title, "value values setting command allowed") {
        Some(name.to_owned())
    } else {
        None
    }
}

fn is_kind(title: &[Token], words: &str) -> bool {
    !title.is_empty() && title.iter().all(|token| is_any(token, words))
}

fn setting(label: &str, key: &str, value: &str) -> Option<Cell> {
    let (title, lower) = (tokenize(key), value.to_lowercase());
    let is_none = lower == "none" && !has_any(&title, "allowed permitted");
    // "Public: no" and "Deploy on Fridays: no" forbid something.
    let forbids =
        lower == "no" && !has_any(&title, "approval sign-off required needed needs requires only");
    if (BLANK.contains(&lower.as_str())
        && !forbids
        && (lower != "always" || has_any(&title, "window hours")))
        || is_none
        || is_kind(&title, RECORDS)
    {
        return None;
    }
    let is_remark = is_kind(&title, REMARKS);
    let text = if is_remark || is_kind(&title, RULES) {
        value.to_owned()
    } else {
        format!("{}: {value}", key.trim_end_matches(['?', ':']))
    };
    Some(Cell {
        text,
        labels: Vec::from_iter((!label.is_empty()).then(|| label.to_owned())),
        is_remark,
    })
}

/// "| No deploys on Fridays | production | block |"
fn rule_row<'a>(
    rule: &str,
    others: impl Iterator<Item = (&'a String, &'a String)>,
) -> Option<Vec<Cell>> {
    let mut cells = vec![Cell { text: rule.to_owned(), labels: Vec::new(), is_remark: false }];
    for (header, value) in others {
        let title = tokenize(header);
        if title.first().is_some_and(|first| is_any(first, SCOPES)) || is_kind(&title, LEVELS) {
            cells.first_mut()?.labels.push(value.clone());
        } else if is_kind(&title, LIMITS) || is_kind(&title, "value values setting") {
            cells.first_mut()?.text = format!("{rule}: {value}");
        } else if is_kind(&title, REMARKS) || is_kind(&title, RECORDS) {
            cells.extend(setting("", header, value));
        } else {
            return None;
        }
    }
    Some(cells)
}
