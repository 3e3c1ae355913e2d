//! Turns the policy's path rules into fences for the kernel, and says what those leave open.

use std::fmt;
use std::path::{Path, PathBuf};

use gatewright_exec::sandbox::Fences;
use gatewright_guard::rule::Place;
use gatewright_rules::Outcome;
use gatewright_rules::agents::AgentRule;
use serde::Serialize;

use crate::{Oversight, safeguards};

/// A rule with any other key holds only at times, or for some files, which a mount cannot tell.
const PLAIN_KEYS: [&str; 13] = [
    "id", "source", "context", "level", "run", "edit", "read", "except", "instead", "stops",
    "allows", "examples", "drafted",
];
/// Each fence is a mount, and every mount slows the start of a command.
const MAX_FENCES: usize = 1_000;

/// The fences for a folder, and the account of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fencing {
    pub fences: Fences,
    pub report: FenceReport,
    pub has_policy: bool,
    /// Whether a rule of the policy bans a path.
    pub has_bans: bool,
    /// Why a policy could not be read. Its bans have no fences.
    pub faults: Vec<String>,
}

/// Paths inside the project are given from its folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FenceReport {
    pub unreadable: Vec<String>,
    pub read_only: Vec<String>,
    /// What the policy says and the kernel does not hold, each with the reason.
    pub not_held: Vec<String>,
}

impl FenceReport {
    /// For a command that runs without its fences.
    pub fn none(reason: &str) -> Self {
        Self { not_held: vec![format!("every path rule: {reason}")], ..Self::default() }
    }
}

impl fmt::Display for FenceReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_SHOWN: usize = 6;
        let mut lines = Vec::new();
        for (title, paths) in [("unreadable", &self.unreadable), ("read-only", &self.read_only)] {
            let shown = paths.get(..MAX_SHOWN).unwrap_or(paths).join(", ");
            match paths.len().saturating_sub(MAX_SHOWN) {
                _ if paths.is_empty() => {}
                0 => lines.push(format!("{title}: {shown}")),
                more => lines.push(format!("{title}: {shown} and {more} more")),
            }
        }
        lines.extend(self.not_held.iter().map(|gap| format!("not held: {gap}")));
        formatter.write_str(&lines.join("\n"))
    }
}

fn has_only_plain_keys(rule: &AgentRule) -> bool {
    let fields = serde_json::to_value(rule).unwrap_or_default();
    fields.as_object().is_some_and(|all| all.keys().all(|key| PLAIN_KEYS.contains(&key.as_str())))
}

/// One path of one rule.
struct Ban<'a> {
    written: &'a str,
    place: Place,
    except: Vec<Place>,
    hides: bool,
}

impl Oversight {
    /// The fences for a command that starts in `folder`. They take in the files that govern
    /// agents if `guards_own_files` is set.
    pub fn fencing(&self, folder: &Path, guards_own_files: bool) -> Fencing {
        let home = std::env::home_dir()
            .and_then(|home| home.canonicalize().ok())
            .unwrap_or_else(|| "/".into());
        let home = home.to_string_lossy();
        let mut policies = self.policies();
        policies.search_from(folder);
        let faults: Vec<String> = policies.unreadable.iter().map(|fault| fault.briefly()).collect();
        let mut fencing =
            Fencing { faults, has_policy: !policies.found.is_empty(), ..Fencing::default() };
        fencing.report.not_held.clone_from(&fencing.faults);

        let mut bans = Vec::new();
        for found in &policies.found {
            for rule in &found.rules.agent_rules {
                bans.extend(fencing.bans(rule, &found.root, &home));
            }
        }
        fencing.has_bans = !bans.is_empty();
        let places: Vec<&Place> = bans.iter().map(|ban| &ban.place).collect();
        for (ban, found) in bans.iter().zip(Place::find_all(&places)) {
            fencing.add_ban(ban, found, &self.project);
        }
        if guards_own_files {
            for place in safeguards::fenced(self, &policies, &home) {
                for path in place.find_at_top() {
                    fencing.add(&path, &place, false, &self.project);
                }
            }
            if fencing.has_policy {
                fencing.leave_open("waivers and settings that are made later".to_owned());
            }
        }
        fencing
    }
}

impl Fencing {
    fn bans<'a>(&mut self, rule: &'a AgentRule, root: &Path, home: &str) -> Vec<Ban<'a>> {
        let paths = || {
            rule.read
                .iter()
                .map(|path| (path, true))
                .chain(rule.edit.iter().map(|path| (path, false)))
        };
        let gap = match rule.level.outcome() {
            _ if paths().next().is_none() && rule.delete.is_empty() => return Vec::new(),
            Outcome::Deny if has_only_plain_keys(rule) => None,
            Outcome::Deny => Some("it depends on more than the path"),
            _ => Some("the kernel cannot ask or warn"),
        };
        if let Some(gap) = gap {
            self.leave_open(format!("the rule {}: {gap}", rule.id));
            return Vec::new();
        }
        let ban = |(written, hides): (&'a String, bool)| Ban {
            written,
            place: Place::new(written, root, home),
            except: rule.except.iter().map(|path| Place::new(path, root, home)).collect(),
            hides,
        };
        paths().map(ban).collect()
    }

    fn leave_open(&mut self, gap: String) {
        if !self.report.not_held.contains(&gap) {
            self.report.not_held.push(gap);
        }
    }

    /// `found` is what is there, and whether that is all.
    fn add_ban(&mut self, ban: &Ban, found: (Vec<PathBuf>, bool), project: &Path) {
        let Ban { written, place, except, hides } = ban;
        if place.is_whole_base() {
            return self
                .leave_open(format!("{written}: no work could be done behind such a fence"));
        }
        let (mut waiting, mut is_complete) = found;
        let mut takes_new_files = place.is_pattern() || waiting.is_empty();
        while let Some(path) = waiting.pop() {
            if except.iter().any(|spared| spared.contains(&path)) {
                continue;
            }
            if self.fences.unreadable.len() + self.fences.read_only.len() >= MAX_FENCES {
                is_complete = false;
                break;
            }
            // A folder with an exception in it is fenced file by file.
            if path.is_dir() && except.iter().any(|spared| spared.is_found_in(&path)) {
                waiting.extend(
                    path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()),
                );
                takes_new_files = true;
            } else {
                self.add(&path, place, *hides, project);
            }
        }
        if !is_complete {
            self.leave_open(format!("{written}: there are too many files to fence them all"));
        } else if takes_new_files {
            self.leave_open(format!("{written}, if it is made later"));
        }
    }

    fn add(&mut self, path: &Path, place: &Place, hides: bool, project: &Path) {
        // A mount lands on a link's target.
        let Ok(real) = path.canonicalize() else { return };
        let end = if real.is_dir() { "/" } else { "" };
        let shown = format!("{}{end}", path.strip_prefix(project).unwrap_or(path).display());
        if path.is_symlink() {
            self.leave_open(format!(
                "{shown} is a link: its target is fenced, but it can be replaced"
            ));
        }
        #[cfg(unix)]
        if real
            .metadata()
            .is_ok_and(|file| file.is_file() && std::os::unix::fs::MetadataExt::nlink(&file) > 1)
        {
            self.leave_open(format!("{shown} under its other hard links"));
        }
        // A name is found again wherever its folder goes.
        if !(hides && place.is_name()) {
            let above = real
                .ancestors()
                .skip(1)
                .take_while(|up| up.starts_with(place.base()) && *up != place.base());
            self.fences.pinned.extend(above.map(Path::to_owned));
        }
        let (paths, names) = if hides {
            (&mut self.fences.unreadable, &mut self.report.unreadable)
        } else {
            (&mut self.fences.read_only, &mut self.report.read_only)
        };
        if !paths.iter().any(|earlier| real.starts_with(earlier)) {
            paths.push(real);
            names.push(shown);
        }
    }
}
