//! Reads a list together with the words that lead into it.

use super::asides::{label, undecorated};
use super::clauses::{Clauses, Failure, Understood};
use super::place::Place;
use crate::phrasebook::{Entry, Unread};
use crate::signs::{has_any, is_any};
use crate::tokens::{Token, tokenize};

/// After one of these, the items complete the lead-in rather than stand on their own.
const OPEN_ENDS: &str = "must should shall may can cannot not never don't only always to from on in at with without via by of where \
    is are be have has need needs require requires include carry use set run pass when if unless until and or either that";
const POINTERS: [&str; 7] = [
    " all of the following",
    " any of the following",
    " one of the following",
    " the following",
    " all of these",
    " one of these",
    " these",
];
const MAX_VALUES: usize = 40;

/// The lead-in and its items as one sentence, if they are its values: "Allowed regions:" and so on.
pub fn joined_lists(lead_in: &str, items: &[&str]) -> Vec<String> {
    let items: Vec<&str> = items.iter().map(|item| bare_item(item)).collect();
    if items.len() > MAX_VALUES {
        return Vec::new();
    }
    let Some((last, others)) = items.split_last() else {
        return Vec::new();
    };
    let listed = |conjunction: &str| {
        if others.is_empty() {
            (*last).to_owned()
        } else {
            format!("{} {conjunction} {last}", others.join(", "))
        }
    };
    let opening = lead_in.trim_end_matches(':');
    let words = tokenize(opening);
    let is_choice = has_any(&words, "one either any only allowed permitted approved never no not")
        || words.last().is_some_and(|last| is_any(last, "from to in on"));
    let list = listed(if is_choice { "or" } else { "and" });
    vec![format!("{opening}: {list}"), format!("{} {list}", without_pointer(opening))]
}

/// "These commands must pass:" with the commands in the place of the words that point at them.
pub fn with_pointer_as(lead_in: &str, listed: &str) -> Option<String> {
    let (lead_in, lower) = (lead_in.trim_end_matches(':'), lead_in.to_ascii_lowercase());
    let pointers = [
        "all of the following",
        "both of the following",
        "the following",
        "all of these",
        "both of these",
        "these",
        "this",
    ];
    let (start, pointer) =
        pointers.iter().find_map(|pointer| Some((lower.find(pointer)?, pointer)))?;
    let after = lead_in.get(start + pointer.len()..)?;
    let nouns = [" commands", " command", " checks", " steps", " scripts"];
    let after = nouns.iter().find_map(|noun| after.strip_prefix(noun)).unwrap_or(after);
    Some(format!("{}{listed}{after}", lead_in.get(..start)?))
}

/// "Run the contract tests, they have to pass:", whose commands stand below it.
pub fn only_says_to_pass(lead_in: &str) -> bool {
    const GLUE: &str = "run the all our full , ; : - and make sure ensure check that it they everything has have to must should \
        need needs pass passes be is are green test tests suite lint linter checks unit integration contract smoke e2e end-to-end";
    let words = tokenize(lead_in);
    has_any(&words, "pass passes green") && words.iter().all(|word| is_any(word, GLUE))
}

/// "The following limits must be met before deployment.", above a table.
pub fn only_points_ahead(words: &[Token]) -> bool {
    const GLUE: &str = "the following these below table in of all every each minimum maximum eval evaluation scores limits thresholds \
        rules controls requirements settings values must shall should be are is met respected followed apply applies required enforced \
        before to for a deployment deployments deploy deploys deploying release releases per environment lists shows : ,";
    has_any(words, "following these below") && words.iter().all(|word| is_any(word, GLUE))
}

fn is_only_a_verdict(lead_in: &[Token]) -> bool {
    let glue =
        "the following these all of are is not prohibited forbidden banned allowed permitted never";
    has_any(lead_in, "prohibited forbidden banned not never")
        && lead_in.iter().all(|word| is_any(word, glue))
}

fn bare_item(item: &str) -> &str {
    undecorated(undecorated(item).trim_end_matches(" or").trim_end_matches(" and"))
}

/// "Deploys need the following" as "Deploys need".
fn without_pointer(lead_in: &str) -> &str {
    let lead_in = [
        " conditions are met",
        " are met",
        " is met",
        " is true",
        " are true",
        " hold",
        " holds",
        " applies",
    ]
    .iter()
    .find_map(|end| lead_in.strip_suffix(end))
    .unwrap_or(lead_in);
    POINTERS.iter().find_map(|pointer| lead_in.strip_suffix(pointer)).unwrap_or(lead_in)
}

/// Whether each item can be a rule of its own, rather than one of several ways to meet a single rule.
pub fn is_each_a_rule(lead_in: &str, items: &[&str]) -> bool {
    let words = tokenize(lead_in);
    let forbids = has_any(
        &words,
        "never no not don't block blocked refuse refused reject rejected forbidden prohibited fail fails warn frozen",
    ) && !has_any(&words, "unless until without except");
    let ends_with =
        |conjunction: &str| items.iter().any(|item| undecorated(item).ends_with(conjunction));
    if forbids {
        return !has_any(&words, "all both") && !ends_with(" and") || !has_any(&words, "when if");
    }
    let takes_values = words.last().is_some_and(|last| {
        is_any(last, "from to in on at via be is are allowed permitted happen only")
    }) && !lead_in.ends_with("need to:")
        && !lead_in.ends_with("have to:")
        && !lead_in.ends_with("has to:");
    !has_any(&words, "one either")
        && !lead_in.contains("any of")
        && !ends_with(" or")
        && !takes_values
}

impl Clauses<'_> {
    /// Gives the reading, and whether the lead-in's own words are part of it.
    pub fn read_item(
        &self,
        lead_in: &str,
        item: &str,
        siblings: &[&str],
        outer: &Place,
    ) -> Result<(Understood, bool), Failure> {
        if !is_each_a_rule(lead_in, siblings) {
            return Err(Unread::choice_under(lead_in).into());
        }
        // "Summer sale: 13 to 16 July".
        let is_an_occasion = |(name, dates): &(&str, &str)| {
            let name = tokenize(name);
            self.labels.scope_in(&name).0.is_everywhere()
                && self.labels.names_an_occasion(&name, &tokenize(dates))
        };
        let item = label(item).filter(is_an_occasion).map_or(item, |(_, dates)| dates);
        let opening = without_pointer(undecorated(lead_in).trim_end_matches(':'));
        let words = tokenize(opening);
        // "The following are prohibited:" has each item for its subject.
        if let Some(verdict) =
            with_pointer_as(opening, bare_item(item)).filter(|_| is_only_a_verdict(&words))
            && let Ok(understood) = self.read(&verdict, &Place { forbids: false, ..outer.clone() })
        {
            return Ok((understood, true));
        }
        let is_open = words.last().is_some_and(|last| is_any(last, OPEN_ENDS));
        let joined = || {
            self.read(
                &format!("{opening} {}", bare_item(item)),
                &Place { entry: Entry::Sentence, ..outer.clone() },
            )
        };
        let failure = match is_open.then(joined) {
            Some(Ok(understood)) => return Ok((understood, true)),
            Some(Err(failure)) => Some(failure),
            None => None,
        };
        let mut place = self.labels.under(outer, lead_in);
        // "Blocked when:" turns its items round, so they must not be read as they stand.
        let turns_items = has_any(
            &words,
            "block blocked refuse refused reject rejected fail fails may can allowed fine",
        ) || (has_any(&words, "when if")
            && !has_any(&words, "only sure deploying"));
        place.forbids |=
            self.labels.signs.forbidding.is_in(&words) && !has_any(&words, "unless until without");
        let alone = if turns_items {
            Err(Unread::apart_from(lead_in).into())
        } else {
            self.read(bare_item(item), &place)
        };
        match (alone, failure) {
            (Ok(understood), _) => Ok((understood, place.forbids)),
            (Err(waiting), Some(_)) if waiting.is_waiting() => Err(waiting),
            (Err(_), Some(joined)) => Err(joined),
            // "On Fridays:" is a condition that the grammar may know.
            (Err(alone), None) => match self
                .read(&format!("{opening}, {}", bare_item(item)), outer)
                .or_else(|_| joined())
            {
                Ok(understood) => Ok((understood, true)),
                Err(other) if other.is_waiting() && !alone.is_waiting() => Err(other),
                Err(_) => Err(alone),
            },
        }
    }
}
