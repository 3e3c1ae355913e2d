//! Links each line of the log to the one before it, and checks those links.
//!
//! A line ends with `,"previous":"…","hash":"…"}`. The hash is the SHA-256 of all the text before
//! `,"hash"`, and `previous` is the hash of the line before.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gatewright_rules::digest;
use serde::Serialize;

use super::reading;
use crate::files::FileError;

const PREVIOUS: &str = r#","previous":""#;
const HASH: &str = r#","hash":""#;
/// Past this many, breaks are only counted.
const MAX_LISTED: usize = 100;

/// A line without what an editor or git may have put around it.
pub(super) fn tidied(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// The line for a record's JSON. `last` is the line before, and is empty for the first of all.
pub(super) fn linked(record: &str, last: &[u8]) -> String {
    let previous = if last.is_empty() { String::new() } else { name_of(last) };
    let start = format!("{}{PREVIOUS}{previous}\"", record.strip_suffix('}').unwrap_or(record));
    format!("{start}{HASH}{}\"}}", digest(&start))
}

struct Link<'a> {
    hashed: &'a str,
    previous: &'a str,
    hash: &'a str,
}

fn link_of(line: &[u8]) -> Option<Link<'_>> {
    let (hashed, hash) = str::from_utf8(line).ok()?.strip_suffix("\"}")?.rsplit_once(HASH)?;
    let (_, previous) = hashed.strip_suffix('"')?.rsplit_once(PREVIOUS)?;
    Some(Link { hashed, previous, hash })
}

/// Whether a line that no longer ends in a link once did, as after `jq --sort-keys`.
fn was_linked(line: &[u8]) -> bool {
    serde_json::from_slice::<serde_json::Value>(line)
        .is_ok_and(|record| record.get("hash").is_some())
}

/// What the next line calls this one. One that has no hash of its own is known by its digest.
fn name_of(line: &[u8]) -> String {
    link_of(line).map_or_else(|| digest(line), |link| link.hash.to_owned())
}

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
    const REMOVED: &str = "the record before this one was removed or changed";
    let mut checked = Checked { missing: kept.to_vec(), ..Checked::default() };
    // Where a run of lines starts, with the hash that it must follow.
    let mut starts: Vec<(&Path, u64, String)> = Vec::new();
    let (mut last, mut is_in_a_chain) = (None::<String>, false);
    for file in files {
        let mut loose = None;
        if are_collected {
            checked.heads.extend(last.take());
            is_in_a_chain = false;
        }
        reading::lines(file, |number, line| {
            let Some(link) = link_of(line) else {
                if was_linked(line) {
                    checked.add_break(file, number, "this record was edited, or reformatted");
                }
                checked.unchained += 1;
                loose = loose.or(is_in_a_chain.then_some(number));
                last = Some(digest(line));
                return;
            };
            checked.chained += 1;
            checked.missing.retain(|hash| hash != link.hash);
            if digest(link.hashed) != link.hash {
                checked.add_break(file, number, "this record was edited");
            } else if last.as_deref().unwrap_or_default() == link.previous {
                loose = None;
            } else if are_collected {
                checked.heads.extend(last.take());
                starts.extend(
                    (!link.previous.is_empty())
                        .then(|| (file.as_path(), number, link.previous.to_owned())),
                );
            } else {
                checked.add_break(file, number, REMOVED);
            }
            (last, is_in_a_chain) = (Some(link.hash.to_owned()), true);
        })?;
        if let Some(number) = loose {
            checked.add_break(file, number, "this line is in no chain: it was edited, added by hand or by an older release, or cut short");
        }
    }
    checked.heads.extend(last);
    let ends: HashSet<String> = checked.heads.iter().cloned().collect();
    for (file, number, _) in starts.iter().filter(|(.., previous)| !ends.contains(previous)) {
        checked.add_break(file, *number, REMOVED);
    }
    let continued: HashSet<&String> = starts.iter().map(|(.., previous)| previous).collect();
    checked.heads.retain(|head| !continued.contains(head) && checked.chained > 0);
    Ok(checked)
}
