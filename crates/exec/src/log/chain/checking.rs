//! Finds where a log is no longer as it was written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gatewright_rules::digest;
use serde::Serialize;

use super::{Link, link_of};
use crate::files::FileError;
use crate::log::reading;

/// Past this many, breaks are left out.
const MAX_LISTED: usize = 100;

const EDITED: &str = "this record was edited";
const REFORMATTED: &str = "this record was edited, or reformatted";
const REMOVED: &str = "the record before this one was removed or changed";
const LOOSE: &str =
    "this line is in no chain: it was edited, added by hand or by an older release, or cut short";

/// A place where the log is not as it was written.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Break {
    pub file: PathBuf,
    pub line: u64,
    pub cause: &'static str,
}

/// What checking some logs found.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// How many lines are in a chain.
    pub chained: u64,
    /// How many are not: those of a release before chains, and any that a crash cut short.
    pub unchained: u64,
    /// The hash of the last line of each chain.
    pub heads: Vec<String>,
    /// The first hundred.
    pub breaks: Vec<Break>,
    /// The hashes that were asked for, and that no line has.
    pub missing: Vec<String>,
}

impl Checked {
    pub fn is_whole(&self) -> bool {
        self.breaks.is_empty() && self.missing.is_empty()
    }

    fn add_break(&mut self, file: &Path, line: u64, cause: &'static str) {
        if self.breaks.len() < MAX_LISTED {
            self.breaks.push(Break { file: file.to_owned(), line, cause });
        }
    }
}

/// Checks the files of one log, or with `are_collected` those of any number, in any order.
/// `kept` are heads from earlier checks, each of which must still be there.
pub fn check(
    files: &[PathBuf],
    are_collected: bool,
    kept: &[String],
) -> Result<Checked, FileError> {
    let mut checked = Checked { missing: kept.to_vec(), ..Checked::default() };
    let heads = if are_collected {
        follow_collected(files, &mut checked)?
    } else {
        follow_own(files, &mut checked)?
    };
    if checked.chained > 0 {
        checked.heads = heads;
    }
    Ok(checked)
}

/// One chain runs through all the files, so every gap is a break. Gives its head.
fn follow_own(files: &[PathBuf], checked: &mut Checked) -> Result<Vec<String>, FileError> {
    let mut walk = Walk::new(checked);
    for file in files {
        walk.through(file, &mut |checked, gap| checked.add_break(file, gap.line, REMOVED))?;
    }
    Ok(walk.last.into_iter().collect())
}

/// The files hold pieces of many chains, so a gap is a break only if no piece ends with the line
/// that it lacks. Gives the ends that no piece continues.
fn follow_collected(files: &[PathBuf], checked: &mut Checked) -> Result<Vec<String>, FileError> {
    let (mut ends, mut starts) = (Vec::new(), Vec::new());
    for file in files {
        let mut walk = Walk::new(checked);
        walk.through(file, &mut |_, gap| {
            ends.extend(gap.found);
            if !gap.wanted.is_empty() {
                starts.push((file, gap.line, gap.wanted));
            }
        })?;
        ends.extend(walk.last);
    }
    let known: HashSet<&String> = ends.iter().collect();
    for (file, line, _) in starts.iter().filter(|(.., wanted)| !known.contains(wanted)) {
        checked.add_break(file, *line, REMOVED);
    }
    let continued: HashSet<&String> = starts.iter().map(|(.., wanted)| wanted).collect();
    ends.retain(|end| !continued.contains(end));
    Ok(ends)
}

/// A sound record that does not follow the line before it.
struct Gap {
    line: u64,
    /// The name of the line that it follows. Empty if it starts a chain.
    wanted: String,
    /// The name of the line that is there.
    found: Option<String>,
}

/// Reads lines in order, and notes what is wrong with each by itself.
struct Walk<'a> {
    checked: &'a mut Checked,
    /// The name of the line before.
    last: Option<String>,
    /// Lines without a link that come before the first link are from a release before chains.
    has_met_a_link: bool,
    /// The first later line without a link that no record has named since.
    loose: Option<u64>,
}

impl<'a> Walk<'a> {
    fn new(checked: &'a mut Checked) -> Self {
        Self { checked, last: None, has_met_a_link: false, loose: None }
    }

    fn through(
        &mut self,
        file: &Path,
        at_gap: &mut dyn FnMut(&mut Checked, Gap),
    ) -> Result<(), FileError> {
        reading::lines(file, |number, line| match link_of(line) {
            Some(link) => {
                if let Some(gap) = self.linked(file, number, &link) {
                    at_gap(self.checked, gap);
                }
            }
            None => self.unlinked(file, number, line),
        })?;
        if let Some(number) = self.loose.take() {
            self.checked.add_break(file, number, LOOSE);
        }
        Ok(())
    }

    fn linked(&mut self, file: &Path, number: u64, link: &Link) -> Option<Gap> {
        self.checked.chained += 1;
        self.checked.missing.retain(|hash| hash != link.hash);
        self.has_met_a_link = true;
        let found = self.last.replace(link.hash.to_owned());
        if digest(link.hashed) != link.hash {
            self.checked.add_break(file, number, EDITED);
            return None;
        }
        if found.as_deref().unwrap_or_default() != link.previous {
            return Some(Gap { line: number, wanted: link.previous.to_owned(), found });
        }
        self.loose = None;
        None
    }

    fn unlinked(&mut self, file: &Path, number: u64, line: &[u8]) {
        self.checked.unchained += 1;
        self.last = Some(digest(line));
        if was_linked(line) {
            self.checked.add_break(file, number, REFORMATTED);
        }
        if self.has_met_a_link {
            self.loose.get_or_insert(number);
        }
    }
}

/// Whether a line that no longer ends in a link once did, as after `jq --sort-keys`.
fn was_linked(line: &[u8]) -> bool {
    serde_json::from_slice::<serde_json::Value>(line)
        .is_ok_and(|record| record.get("hash").is_some())
}
