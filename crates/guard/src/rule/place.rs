//! The files that a path in a rule stands for, and whether a command reaches any of them.

mod existing;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gatewright_rules::glob::Glob;
use walkdir::WalkDir;

use crate::effects::{Start, Touch, Usage};
use crate::languages::recipe;
use crate::sweep::Sweep;
use crate::unknown;

const MAX_ENTRIES: usize = 10_000;
/// A search of a whole project is everyday work, so it is followed much further.
const MAX_WALKED: usize = 200_000;
/// What tools leave lying in any folder. Sweeping it up changes nothing that a rule protects.
const LITTER: [&str; 5] = ["__pycache__", "*.pyc", "*.pyo", "*.py[co]", ".DS_Store"];
pub(super) const WILDCARDS: [char; 3] = ['*', '?', '['];
/// Folders that are too large to look through for a name, and that searching tools leave out.
const NOT_SEARCHED: [&str; 4] = [".git", ".venv", "node_modules", "target"];

/// A file or a folder with all below it. Letter case does not matter, as on macOS and Windows.
#[derive(Debug)]
pub struct Place {
    written: String,
    /// The folder that `parts` start from.
    base: String,
    parts: Vec<String>,
    /// The glob that its files fit, from `base`.
    pattern: String,
    /// A name without a slash counts at any depth.
    is_name: bool,
    /// Whether a formatter's walk through a folder counts as changing it.
    minds_formatting: bool,
    /// Where it really is, if its own path passes through a link.
    target: OnceLock<Option<Box<Place>>>,
}

/// From the weakest answer to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    No,
    GaveUp(&'static str),
    Maybe,
    Yes,
}

impl Place {
    /// `written` is relative to `root`, unless it starts with `/` or `~/`.
    pub fn new(written: &str, root: &Path, home: &str) -> Self {
        let (base, rest) = match (written.strip_prefix("~/"), written.strip_prefix('/')) {
            (Some(rest), _) => (home.to_owned(), rest),
            (_, Some(rest)) => (String::new(), rest),
            _ => (root.to_string_lossy().into_owned(), written),
        };
        let (parts, is_name) = (split(rest), !written.contains('/'));
        let lead: &[&str] = if is_name { &["**"] } else { &[] };
        Self {
            written: written.to_owned(),
            base: base.trim_end_matches('/').to_owned(),
            pattern: [lead, &parts, &["**"]].concat().join("/"),
            parts: parts.into_iter().map(str::to_owned).collect(),
            is_name,
            minds_formatting: true,
            target: OnceLock::new(),
        }
    }

    /// For a file whose meaning matters, and not its layout.
    pub fn free_to_format(self) -> Self {
        Self { minds_formatting: false, ..self }
    }

    /// Whether it is reached, or may be.
    pub fn is_reached_by(&self, touch: &Touch) -> bool {
        self.reach(touch) != Reach::No
    }

    pub(super) fn name(&self) -> &str {
        self.written.trim_start_matches("./")
    }

    pub(super) fn exists(&self) -> bool {
        Path::new(&format!("{}/{}", self.base, self.parts.join("/"))).exists()
    }

    /// Whether the file is in it, under its own path or that of a link's target.
    pub(super) fn covers(&self, path: &str) -> bool {
        self.holds(path) || self.target().is_some_and(|target| target.holds(path))
    }

    pub(super) fn reach(&self, touch: &Touch) -> Reach {
        self.reach_among(touch, &|_| true)
    }

    /// The same, where only the files count that pass a test.
    pub(super) fn reach_among(&self, touch: &Touch, counts: &dyn Fn(&str) -> bool) -> Reach {
        if touch.start != Start::Known {
            return match touch.start {
                _ if self.may_end_in(touch) => Reach::Maybe,
                Start::Lost => Reach::GaveUp("there are too many folders that it may run in"),
                _ => Reach::No,
            };
        }
        let by_target =
            self.target().map_or(Reach::No, |target| target.reach_directly(touch, counts));
        let reach = self.reach_directly(touch, counts).max(by_target);
        if touch.is_certain { reach } else { reach.min(Reach::Maybe) }
    }

    fn reach_directly(&self, touch: &Touch, counts: &dyn Fn(&str) -> bool) -> Reach {
        if self.holds(&touch.path) && counts(&touch.path) {
            return Reach::Yes;
        }
        // By bytes, since every safeguarded place asks this of every path.
        let is_wide =
            touch.is_tree || touch.path.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'['));
        let named = if is_wide { self.reach_on_disk(touch, counts) } else { Reach::No };
        match &touch.sweep {
            Some(sweep) if touch.usage == Usage::Read => {
                named.max(self.reach_by_walk(&touch.path, sweep, counts))
            }
            // A formatter leaves alone what is already in order.
            Some(sweep) if self.minds_formatting => {
                named.max(self.reach_by_walk(&touch.path, sweep, counts).min(Reach::Maybe))
            }
            _ => named,
        }
    }

    /// Whether a walk through the folders that fit `path` meets a file of this place.
    fn reach_by_walk(&self, path: &str, sweep: &Sweep, counts: &dyn Fn(&str) -> bool) -> Reach {
        const MAX_FOUND: usize = 8;
        let is_held = |path: &Path| {
            let path = path.to_string_lossy();
            self.holds(&path) && counts(&path)
        };
        let toward = if self.is_name {
            self.base.clone()
        } else {
            fixed_start(&[split(&self.base), self.parts()].concat(), &['*'])
        };
        let mut roots = vec![path.to_owned()];
        if !Path::new(path).exists() {
            roots = recipe::matching("/", path).unwrap_or_default();
        }
        let mut reach = Reach::No;
        for root in roots.iter().filter(|root| Path::new(root).is_dir()) {
            for (count, file) in sweep.files(root, &toward).enumerate() {
                let mut found = sweep.found.borrow_mut();
                if count > MAX_WALKED || found.len() > MAX_FOUND {
                    return reach
                        .max(Reach::GaveUp("there are over 200,000 files to look through"));
                }
                let Some(file) = file.filter(|file| is_held(file)) else {
                    continue;
                };
                let held = file.ancestors().take_while(|up| is_held(up)).last();
                let inside = held.and_then(|held| held.strip_prefix(root).ok()).unwrap_or(&file);
                let entry =
                    format!("{}{}", inside.display(), if held == Some(&file) { "" } else { "/" });
                if !found.contains(&entry) {
                    found.push(entry);
                }
                reach = Reach::Yes;
            }
        }
        reach
    }

    fn target(&self) -> Option<&Self> {
        let find = || {
            let mut path = PathBuf::from(format!("{}/", self.base));
            let (mut followed, mut is_linked) = (0, false);
            for part in self.parts.iter().take_while(|part| !part.contains('*')) {
                let Ok(found) = fs::symlink_metadata(path.join(part)) else { break };
                path.push(part);
                followed += 1;
                if found.is_symlink() {
                    // Writing to a dangling link makes its target.
                    let dangling = || Some(path.parent()?.join(fs::read_link(&path).ok()?));
                    path = path.canonicalize().ok().or_else(dangling)?;
                    is_linked = true;
                }
            }
            let rest = self.parts.get(followed..)?.join("/");
            is_linked.then(|| Box::new(Self::new(&format!("./{rest}"), &path, "")))
        };
        self.target.get_or_init(find).as_deref()
    }

    fn parts(&self) -> Vec<&str> {
        self.parts.iter().map(String::as_str).collect()
    }

    fn holds(&self, path: &str) -> bool {
        let inside =
            path.strip_prefix(&self.base).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let glob = Glob::path(&self.pattern).ignoring_case();
        match inside {
            Some(rest) => glob.matches(&split(rest).join("/")),
            None => self.is_name && glob.matches(path.rsplit('/').next().unwrap_or_default()),
        }
    }

    /// Whether the known end of a path points here. Strictly any end could, but a rule that asked
    /// about every `$OUT/report.txt` would be turned off.
    fn may_end_in(&self, touch: &Touch) -> bool {
        let (parts, end) = (self.parts(), split(touch.known_end()));
        let starts = || (1..=parts.len()).filter_map(|length| parts.get(..length));
        let is_spelled = fits(&[&["**"], &parts[..], &["**"]].concat(), &end, true);
        let is_above =
            |start: &[&str]| !start.contains(&"**") && fits(&[&["**"], start].concat(), &end, true);
        let is_there = |start: &[&str]| {
            let path = format!("{}/{}/{}", self.base, start.join("/"), end.join("/"));
            self.holds(&path) && Path::new(&path).exists()
        };
        !end.is_empty()
            && (is_spelled || touch.is_tree && starts().any(is_above) || starts().any(is_there))
    }

    /// What a pattern or a whole folder comes to depends on the files that are there.
    fn reach_on_disk(&self, touch: &Touch, counts: &dyn Fn(&str) -> bool) -> Reach {
        if touch.removes && LITTER.iter().any(|name| touch.path.ends_with(&format!("/**/{name}"))) {
            return Reach::No;
        }
        let mut pattern = split(&touch.path);
        pattern.extend(touch.is_tree.then_some("**"));
        let is_deep = pattern.contains(&"**");
        let mut reach = Reach::No;
        for (start, depth) in self.searches(&pattern, touch) {
            let walk = WalkDir::new(start).max_depth(depth).into_iter().filter_entry(|entry| {
                let is_large = NOT_SEARCHED.iter().any(|name| entry.file_name() == *name);
                !(self.is_name && is_large && entry.depth() > 0 && depth > 1)
            });
            for (count, entry) in walk.flatten().enumerate() {
                if count > MAX_ENTRIES {
                    reach = Reach::GaveUp("there are over 10,000 files to look through");
                    break;
                }
                let path = entry.path().to_string_lossy();
                // A shell's `*` skips hidden files; `find` and a whole folder do not.
                let is_left_out = touch.path.ends_with(unknown::LISTED)
                    && entry.file_name().as_encoded_bytes().starts_with(b".");
                if !is_left_out
                    && self.holds(&path)
                    && fits(&pattern, &split(&path), is_deep)
                    && counts(&path)
                {
                    return Reach::Yes;
                }
            }
        }
        reach
    }

    /// The folders to look through for what the pattern and this place share, and how deep.
    fn searches(&self, pattern: &[&str], touch: &Touch) -> Vec<(String, usize)> {
        let is_deep = pattern.contains(&"**");
        let theirs = fixed_start(pattern, &WILDCARDS);
        if self.is_name {
            // Looking at every depth is slow, so it is done only for a pattern such as `**/*.yaml`.
            let mut searches = vec![(self.base.clone(), 1)];
            if !touch.is_tree {
                let reads_all =
                    |last: &str| touch.usage == Usage::Read && matches!(last, "*" | "?*");
                let is_aimed =
                    pattern.last().is_some_and(|last| self.is_aim_of(last) || reads_all(last));
                let depth = if is_deep {
                    usize::MAX
                } else {
                    pattern.len().saturating_sub(split(&theirs).len())
                };
                searches.push((theirs, if is_aimed { depth } else { 1 }));
            }
            return searches;
        }
        let own = fixed_start(&[split(&self.base), self.parts()].concat(), &['*']);
        let known = split(&own).len().max(split(&theirs).len());
        let depth = if is_deep { usize::MAX } else { pattern.len().saturating_sub(known) };
        if Path::new(&own).starts_with(&theirs) {
            vec![(own, depth)]
        } else if Path::new(&theirs).starts_with(&own) {
            vec![(theirs, depth)]
        } else {
            Vec::new()
        }
    }

    /// Whether a pattern for names is narrower than "all", and could pick this name.
    fn is_aim_of(&self, pattern: &str) -> bool {
        let is_narrow = !unknown::LISTED.ends_with(pattern) && pattern != "**";
        let example = self.written.replace('*', "");
        is_narrow
            && (fits(&[pattern], &[&example], true) || fits(&[&self.written], &[pattern], true))
    }
}

fn split(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !matches!(*part, "" | ".")).collect()
}

/// The folder up to the first wildcard.
fn fixed_start(parts: &[&str], wildcards: &[char]) -> String {
    let fixed: Vec<&str> =
        parts.iter().copied().take_while(|part| !part.contains(wildcards)).collect();
    format!("/{}", fixed.join("/"))
}

fn fits(parts: &[&str], names: &[&str], sees_hidden: bool) -> bool {
    let pattern = parts.join("/");
    let glob = Glob::path(&pattern).ignoring_case();
    if sees_hidden { glob } else { glob.skipping_hidden() }.matches(&names.join("/"))
}
