//! Finds the policies that extend another.

use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_rules::format::RULES_FILES;
use gatewright_rules::front_matter::FrontMatter;

const MAX_DEPTH: usize = 6;
const SKIPPED: [&str; 6] = ["node_modules", "site-packages", "venv", "target", "extensions", "out"];

/// Those in and beneath a folder, else the nearest above it.
pub fn around(folder: &Path) -> Vec<PathBuf> {
    let mut found = beneath(folder, MAX_DEPTH);
    if found.is_empty() {
        let real = folder.canonicalize().unwrap_or_default();
        found = real
            .ancestors()
            .map(|above| beneath(above, 0))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
    }
    let tidied = |path: PathBuf| path.strip_prefix(".").map(Path::to_owned).unwrap_or(path);
    found.into_iter().map(tidied).collect()
}

fn beneath(folder: &Path, depth: usize) -> Vec<PathBuf> {
    // One whose front matter cannot be read counts, so that its fault is reported.
    let extends = |path: &PathBuf| {
        files::read_text(path)
            .is_ok_and(|text| FrontMatter::read(&text).map_or(true, |it| !it.extends.is_empty()))
    };
    let mut found: Vec<PathBuf> =
        RULES_FILES.iter().map(|(_, document)| folder.join(document)).filter(extends).collect();
    let is_wanted = |entry: &std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        depth > 0
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !name.starts_with('.')
            && !SKIPPED.contains(&name.as_str())
    };
    let mut inner: Vec<PathBuf> = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_wanted)
        .map(|it| it.path())
        .collect();
    inner.sort();
    found.extend(inner.iter().flat_map(|folder| beneath(folder, depth - 1)));
    found
}
