//! Links each line of the log to the one before it, and checks those links.
//!
//! A line ends with `,"previous":"…","hash":"…"}`. The hash is the SHA-256 of all the text before
//! `,"hash"`, and `previous` is the hash of the line before.

mod checking;

use gatewright_rules::digest;

pub use self::checking::{Break, Checked, check};

const PREVIOUS: &str = r#","previous":""#;
const HASH: &str = r#","hash":""#;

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

/// What the next line calls this one. One that has no hash of its own is known by its digest.
fn name_of(line: &[u8]) -> String {
    link_of(line).map_or_else(|| digest(line), |link| link.hash.to_owned())
}
