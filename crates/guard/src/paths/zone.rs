//! The kinds of place that a path can be.

use super::Machine;
use crate::knowledge::{self, Knowledge, Paths, Words};
use crate::wildcard;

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
        Some((start, _)) => wildcard::matches(&format!("{start}*"), name),
        None => wildcard::matches(glob, name),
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
        let disposable = |relative| has_part(relative, added, |paths| &paths.disposable);
        let in_home = inside(path, &self.home).filter(|_| self.home != "/");
        let is_vital = |path| knowledge::paths(added, |p| &p.vital).any(|own| is_entry(path, own));
        let has_project = !covers(&self.project, &self.home) && !is_vital(&self.project);
        let in_project = inside(path, &self.project).filter(|_| has_project);
        let temporary = listed(|paths| &paths.temporary);

        if listed(|paths| &paths.streams) {
            Zone::Stream
        } else if everything
            && temporary
            && !covers(path, &self.project)
            && !covers(path, &self.home)
            && in_project.is_none()
            && in_home.is_none()
        {
            Zone::Disposable
        } else if covers(path, &self.home) || is_vital(path) {
            Zone::Vital
        } else if listed(|paths| &paths.secret) && !path.ends_with(".pub") {
            Zone::Secret
        } else if listed(|paths| &paths.settings) {
            Zone::Settings
        } else if listed(|paths| &paths.protected) {
            Zone::Protected
        } else if has_project && covers(path, &self.project) {
            Zone::WholeProject
        } else if let Some(relative) = in_project {
            let is_history = |glob: &str| glob.starts_with('.') && could_match(glob, ".git");
            if parts(relative).any(is_history)
                && !path.ends_with(".lock")
                && !path.contains("/hooks/")
            {
                Zone::History
            } else if disposable(relative) {
                Zone::Disposable
            } else if has_part(relative, added, |paths| &paths.precious) {
                Zone::Precious
            } else {
                Zone::Project
            }
        } else if let Some(relative) = in_home {
            // `~/build` may be anything; `~/code/shop/build` is a build folder.
            let below_top = relative.split_once('/').filter(|_| !path.contains("**"));
            let mut caches = knowledge::paths(added, |paths| &paths.temporary);
            if caches.any(|entry| entry.starts_with('~') && self.is_under(path, entry))
                || below_top.is_some_and(|(_, rest)| disposable(rest))
            {
                Zone::Disposable
            } else {
                Zone::Outside
            }
        } else if temporary {
            Zone::Disposable
        } else if path.starts_with("/dev/") {
            Zone::Device
        } else if listed(|paths| &paths.system) {
            Zone::System
        } else if !self.local
            && parts(path).count() > 1
            && path.starts_with("/app/")
            && disposable(path)
        {
            Zone::Disposable
        } else {
            Zone::Outside
        }
    }

    /// Whether the path is a list's entry or lies inside it. An entry that starts with `~/` holds
    /// in every home folder, and one that starts with neither that nor `/` in the project.
    fn is_under(&self, path: &str, entry: &str) -> bool {
        let starts = |path: &str, entry: &str| {
            let mut names = parts(path);
            parts(entry).all(|own| names.next().is_some_and(|name| wildcard::matches(own, name)))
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

/// Whether the path, which may be a glob, is the entry itself.
fn is_entry(path: &str, entry: &str) -> bool {
    let same =
        |(glob, own)| glob != "**" && (could_match(glob, own) || wildcard::matches(own, glob));
    parts(path).count() == parts(entry).count() && parts(path).zip(parts(entry)).all(same)
}

/// Whether some run of the path's parts is an entry of the list, such as `dist` or `.yarn/cache`.
fn has_part(path: &str, added: &[Knowledge], list: fn(&Paths) -> &Words) -> bool {
    let names: Vec<&str> = parts(path).collect();
    knowledge::paths(added, list).any(|entry| {
        let same =
            |run: &[&str]| parts(entry).zip(run).all(|(own, name)| wildcard::matches(own, name));
        let length = parts(entry).count();
        length > 0 && names.windows(length).any(same)
    })
}
