//! A document and its rules as the page holds them, and how two writers' changes become one.

use gatewright_draft::rule_edits;
use gatewright_rules::{digest, words};
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

/// With Unix line ends. A file that does not exist is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub policy: String,
    pub rules: String,
}

pub struct Merged {
    pub text: Text,
    /// A sentence for each place that both writers changed.
    pub clashes: Vec<String>,
}

impl Text {
    pub fn digest(&self) -> String {
        digest(digest(&self.policy) + &self.rules)
    }

    /// The changes that `self` and `theirs` have each made to `base`.
    pub fn merged(&self, base: &Self, theirs: &Self) -> Merged {
        let mut clashes = Vec::new();
        let (policy, has_both) = merged_lines(&base.policy, &self.policy, &theirs.policy);
        if has_both {
            clashes.push("Some lines were reworded in both, so both wordings are here.".to_owned());
        }
        let rules = if self.rules == base.rules || self.rules == theirs.rules {
            theirs.rules.clone()
        } else if theirs.rules == base.rules {
            self.rules.clone()
        } else if let Ok(combined) = rule_edits::combined(&base.rules, &self.rules, &theirs.rules) {
            if !combined.clashes.is_empty() {
                let ids = words::listing(&combined.clashes, "and");
                clashes.push(format!("Both changed {ids}, and there the other change holds."));
            }
            combined.text
        } else {
            clashes
                .push("One version of the rules is not valid, so yours was set aside.".to_owned());
            theirs.rules.clone()
        };
        Merged { text: Self { policy, rules }, clashes }
    }
}

pub fn differences(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    capture_diff_slices(Algorithm::Myers, old, new)
}

/// What one writer did at one line of the base.
#[derive(Clone, Copy, Default)]
struct Edit<'a> {
    /// The lines put before it, or in its place.
    added: &'a [&'a str],
    /// If it was removed: all that took the place of its passage.
    replacement: Option<&'a [&'a str]>,
}

/// One for each line of `base`, and one for its end.
fn edits<'a>(base: &[&str], side: &'a [&'a str]) -> Vec<Edit<'a>> {
    let mut edits = vec![Edit::default(); base.len() + 1];
    for (tag, old, new) in differences(base, side).iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            continue;
        }
        let added = side.get(new).unwrap_or_default();
        if let Some(first) = edits.get_mut(old.start).filter(|_| !added.is_empty()) {
            first.added = added;
        }
        for edit in edits.get_mut(old).unwrap_or_default() {
            edit.replacement = Some(added);
        }
    }
    edits
}

/// Whatever either writer added is kept. Also tells whether both replaced one line.
fn merged_lines(base: &str, mine: &str, theirs: &str) -> (String, bool) {
    if mine == base || mine == theirs {
        return (theirs.to_owned(), false);
    }
    if theirs == base {
        return (mine.to_owned(), false);
    }
    let [base, mine, theirs] = [base, mine, theirs].map(|text| Vec::from_iter(text.split('\n')));
    let (mut lines, mut has_both) = (Vec::<&str>::new(), false);
    let both = edits(&base, &mine).into_iter().zip(edits(&base, &theirs));
    for (place, (mine, theirs)) in both.enumerate() {
        // What was put before a line stays before that line's new wording.
        let [first, second] = match (mine.replacement, theirs.replacement) {
            (Some(_), None) => [theirs.added, mine.added],
            _ => [mine.added, theirs.added],
        };
        lines.extend(first);
        if first != second {
            lines.extend(second.iter().filter(|line| line.is_empty() || !first.contains(line)));
        }
        match (mine.replacement, theirs.replacement) {
            (None, None) => lines.extend(base.get(place)),
            (Some(mine), Some(theirs)) => has_both |= mine != theirs,
            _ => {}
        }
    }
    (lines.join("\n"), has_both)
}
