//! The kinds of place that a path can be.

use gatewright_rules::glob;

use super::Machine;
use crate::knowledge::{self, Knowledge, Paths, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Unknown,
    /// `/dev/null` and its like.
    Stream,
    Device,
    /// The root, a home folder, or a part of the system that it cannot run without.
    Vital,
    System,
    Secret,
    /// Settings of the user's shell and tools, to which it is normal to add.
    Settings,
    Protected,
    /// The project's own folder, or one above it.
    WholeProject,
    History,
    /// A project file that version control does not usually hold.
    Precious,
    Project,
    Disposable,
    Outside,
}

pub struct Place<'a> {
    /// The path without the wildcards at its end that match everything.
    pub path: &'a str,
    pub zone: Zone,
    /// It stands for everything in a folder, or for matches at any depth.
    pub sweeping: bool,
    /// Part of it has a name that source code usually has.
    pub source: bool,
}

/// The rest of `path`, if it is `folder` or lies inside it.
fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !part.is_empty())
}

/// Whether a glob could match the name. Forms beyond `*` are taken to match whatever follows.
fn could_match(glob: &str, name: &str) -> bool {
    match glob.split_once(['?', '[']) {
        Some((start, _)) => glob::matches(&format!("{start}*"), name),
        None => glob::matches(glob, name),
    }
}

/// Whether `path`, which may be a glob, is `folder` or lies above it.
fn covers(path: &str, folder: &str) -> bool {
    let mut names = parts(folder);
    parts(path).all(|glob| names.next().is_some_and(|name| glob != "**" && could_match(glob, name)))
}

fn matches_everything(glob: &str) -> bool {
    glob.starts_with("!(")
        || glob.starts_with(".[") && glob.ends_with('*')
        || glob.contains('*') && glob.chars().all(|c| "*?.".contains(c))
}

impl Machine {
    pub(super) fn place<'a>(&self, whole: &'a str, added: &[Knowledge]) -> Place<'a> {
        let mut path = whole;
        while let Some((folder, name)) = path.rsplit_once('/')
            && matches_everything(name)
        {
            path = folder;
        }
        let everything = path != whole;
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let sweeping = everything || folder.contains("**") && name.contains('*');
        let relative = inside(path, &self.project).unwrap_or_default();
        let source = has_part(relative, added, |paths| &paths.source);
        let zone =
            if whole.starts_with('/') { self.zone(path, everything, added) } else { Zone::Unknown };
        Place { path: if path.is_empty() { "/" } else { path }, zone, sweeping, source }
    }

    fn zone(&self, path: &str, everything: bool, added: &[Knowledge]) -> Zone {
        let listed = |list| knowledge::paths(added, list).any(|entry| self.is_under(path, entry));
        let is_one_of = |path, list| knowledge::paths(added, list).any(|own| is_entry(path, own));
        let is_vital = |path| covers(path, &self.home) || is_one_of(path, |paths| &paths.vital);
        let project = Some(&self.project).filter(|project| !is_vital(project));

        if listed(|paths| &paths.streams) {
            Zone::Stream
        } else if is_vital(path) {
            Zone::Vital
        } else if listed(|paths| &paths.secret) && !path.ends_with(".pub") {
            Zone::Secret
        } else if listed(|paths| &paths.settings) {
            Zone::Settings
        } else if listed(|paths| &paths.protected) {
            Zone::Protected
        } else if project.is_some_and(|project| covers(path, project)) {
            Zone::WholeProject
        } else if let Some(relative) = project.and_then(|project| inside(path, project)) {
            project_zone(relative, added)
        } else if let Some(relative) = inside(path, &self.home) {
            let mut caches = knowledge::paths(added, |paths| &paths.temporary);
            // `~/build` may be anything; `~/code/shop/build` is a build folder.
            let below_top = if path.contains("**") { None } else { relative.split_once('/') };
            let disposable = caches.any(|own| own.starts_with('~') && self.is_under(path, own))
                || below_top
                    .is_some_and(|(_, rest)| has_part(rest, added, |paths| &paths.disposable));
            if disposable { Zone::Disposable } else { Zone::Outside }
        } else if listed(|paths| &paths.temporary) {
            let is_the_folder =
                !everything && path.ends_with("/tmp") && is_one_of(path, |paths| &paths.temporary);
            if is_the_folder { Zone::Protected } else { Zone::Disposable }
        } else if path.starts_with("/dev/") {
            Zone::Device
        } else if listed(|paths| &paths.system) {
            Zone::System
        } else {
            Zone::Outside
        }
    }

    /// Whether the path is a list's entry or lies inside it. An entry that starts with `~/` holds
    /// in every home folder, and one that starts with neither that nor `/` in the project.
    fn is_under(&self, path: &str, entry: &str) -> bool {
        let starts = |path: &str, entry: &str| {
            let mut names = parts(path);
            parts(entry).all(|own| names.next().is_some_and(|name| glob::matches(own, name)))
        };
        match entry.strip_prefix("~/") {
            Some(entry) => {
                let other = || inside(path, "/home").or(inside(path, "/Users"))?.split_once('/');
                let relative = inside(path, &self.home).or(other().map(|(_, rest)| rest));
                relative.or(inside(path, "/root")).is_some_and(|relative| starts(relative, entry))
            }
            None if entry.starts_with('/') => starts(path, entry),
            None => inside(path, &self.project).is_some_and(|relative| starts(relative, entry)),
        }
    }
}

fn project_zone(relative: &str, added: &[Knowledge]) -> Zone {
    let is_git = |glob: &str| glob.starts_with('.') && could_match(glob, ".git");
    let is_housekeeping = relative.ends_with(".lock") || relative.contains("/hooks/");
    if parts(relative).any(is_git) && !is_housekeeping {
        Zone::History
    } else if has_part(relative, added, |paths| &paths.disposable) {
        Zone::Disposable
    } else if has_part(relative, added, |paths| &paths.precious) {
        Zone::Precious
    } else {
        Zone::Project
    }
}

/// Whether the path, which may be a glob, is the entry itself.
fn is_entry(path: &str, entry: &str) -> bool {
    let same = |(glob, own)| glob != "**" && (could_match(glob, own) || glob::matches(own, glob));
    parts(path).zip(parts(entry)).all(same) && parts(path).count() == parts(entry).count()
}

/// Whether some run of the path's parts is an entry of the list, such as `dist` or `.yarn/cache`.
fn has_part(path: &str, added: &[Knowledge], list: fn(&Paths) -> &Words) -> bool {
    let names: Vec<&str> = parts(path).collect();
    knowledge::paths(added, list).any(|entry| {
        if !entry.contains('/') {
            return names.iter().any(|name| glob::matches(entry, name));
        }
        let same = |run: &[&str]| parts(entry).zip(run).all(|(own, name)| glob::matches(own, name));
        let length = parts(entry).count();
        length > 0 && names.windows(length).any(same)
    })
}
