//! Checksums of an extension as it was judged, by which a later edit is noticed.
//!
//! The CLI's own stamp will not do: it names no file, and for a git source it is only the commit.

use std::fs;
use std::path::Path;

use gatewright_rules::digest;
use gatewright_rules::format::RULES_FILE;

use super::reading::read_exactly;
use super::{Contents, MANIFEST, STAMP};

pub const FILE: &str = "checksums.txt";
const HEADER: &str = "# gatewright checksums, version 1";

/// The file's text, which `sha256sum --check` also reads.
pub fn of(contents: &Contents) -> String {
    let files = contents.0.iter().filter(|(path, _)| *path != FILE);
    let lines: String = files.map(|(path, bytes)| format!("{}  {path}\n", digest(bytes))).collect();
    format!("{HEADER}\n{lines}")
}

/// How a copy compares with what was judged.
pub enum State {
    /// With the paths of its files.
    Intact(Vec<String>),
    Missing(String),
    Edited(String),
    /// Something changed, and the checksums that would say what are gone or damaged.
    Broken,
}

pub fn check(copy: &Path) -> State {
    let Ok(Some(text)) = read_exactly(&copy.join(FILE)) else { return check_stamp(copy) };
    let mut lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty());
    let has_header = lines.next() == Some(HEADER);
    let sums: Vec<(&str, &str)> =
        lines.map(|line| line.split_once("  ")).collect::<Option<_>>().unwrap_or_default();
    let covers = |wanted: &str| sums.iter().any(|(_, path)| *path == wanted);
    if !(has_header && covers(MANIFEST) && covers(RULES_FILE)) {
        return State::Broken;
    }
    for (sum, path) in &sums {
        let file = copy.join(path);
        match file.is_file().then(|| fs::read(&file)) {
            Some(Ok(bytes)) if has_digest(&bytes, sum) => {}
            Some(_) => return State::Edited((*path).to_owned()),
            None => return State::Missing((*path).to_owned()),
        }
    }
    State::Intact(sums.iter().map(|(_, path)| *path).chain([FILE]).map(str::to_owned).collect())
}

/// Git and editors change line ends and byte order marks, which is no edit.
fn has_digest(bytes: &[u8], sum: &str) -> bool {
    let plain = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    digest(bytes) == sum || str::from_utf8(bytes).is_ok_and(|text| digest(plain(text)) == sum)
}

/// For a copy without checksums: the CLI stamps one from a folder with a digest of its files.
fn check_stamp(copy: &Path) -> State {
    let (Ok(Some(stamp)), Ok(contents)) = (read_exactly(&copy.join(STAMP)), Contents::read(copy))
    else {
        return State::Broken;
    };
    if contents.stamp() == stamp.trim() {
        State::Intact(contents.0.into_keys().collect())
    } else {
        State::Broken
    }
}
