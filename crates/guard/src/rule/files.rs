//! The files that a policy's rule names, less its exceptions.

use std::path::{Path, PathBuf};

use gatewright_rules::agents::FileKind;

use super::call::{Call, within};
use super::generated::is_generated;
use super::place::{Reach, WILDCARDS};
use super::{Hit, Hits, Match, Place, Surroundings, commits, touch_hit};
use crate::effects::{Start, Touch, Usage};
use crate::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileUse {
    Read,
    Change,
    /// Deleting, or moving away.
    Removal,
    /// Adding to a commit.
    Commit,
}

#[derive(Debug)]
pub struct Files {
    /// The folder that the paths start from.
    pub(super) root: PathBuf,
    named: Vec<Place>,
    spared: Vec<Place>,
    kind: Option<FileKind>,
    /// Whether what the project's own scripts and formatters do is left alone.
    by_hand: bool,
}

impl Files {
    pub fn new(named: &[String], except: &[String], root: &Path, home: &str) -> Self {
        let places = |paths: &[String]| paths.iter().map(|it| Place::new(it, root, home)).collect();
        Self {
            root: root.to_owned(),
            named: places(named),
            spared: places(except),
            kind: None,
            by_hand: false,
        }
    }

    pub fn of_kind(self, kind: Option<FileKind>) -> Self {
        Self { kind, by_hand: self.by_hand || kind == Some(FileKind::Generated), ..self }
    }

    pub fn only_by_hand(self, by_hand: bool) -> Self {
        Self { by_hand: self.by_hand || by_hand, ..self }
    }

    /// Whether a file of a working tree is among them.
    pub(super) fn hold(&self, top: &Path, path: &str, around: &dyn Surroundings) -> bool {
        let whole = self.base(top).join(path);
        let whole = whole.to_string_lossy();
        self.named.iter().any(|place| place.covers(&whole))
            && !self.spare(&whole)
            && self.is_of_kind(&top.join(path).to_string_lossy(), around)
    }

    /// Another checkout, such as a worktree, is held to the paths as if it were the project.
    fn base<'a>(&'a self, top: &'a Path) -> &'a Path {
        if self.root.starts_with(top) { top } else { &self.root }
    }

    fn spare(&self, path: &str) -> bool {
        let covers = |path: &str| self.spared.iter().any(|place| place.covers(path));
        // The folders on the way to a spared file may be links.
        let by_real_folder = || {
            let folder = Path::new(path).ancestors().skip(1).find(|folder| folder.exists())?;
            let real = PathBuf::from(paths::real_path(folder.to_str()?));
            Some(covers(real.join(within(folder, path)?).to_str()?))
        };
        !self.spared.is_empty() && (covers(path) || by_real_folder() == Some(true))
    }

    fn is_of_kind(&self, path: &str, around: &dyn Surroundings) -> bool {
        let Some(kind) = self.kind else { return true };
        let top = Path::new(path).parent().and_then(|folder| around.top(folder));
        let tree = top.as_deref().and_then(|top| Some((top, within(top, path)?)));
        let is_old = || match &tree {
            Some((top, inside)) => around.is_committed(top, inside),
            None => Path::new(path).exists(),
        };
        match kind {
            _ if Path::new(path).is_dir() => false,
            FileKind::Existing => is_old(),
            FileKind::New => !path.contains(WILDCARDS) && !is_old(),
            FileKind::Generated => {
                let tree = tree.or_else(|| Some((&self.root, within(&self.root, path)?)));
                tree.is_some_and(|(top, inside)| is_generated(top, &inside, around))
            }
        }
    }

    pub(super) fn hits<'a>(&'a self, usage: FileUse, call: Call<'a>) -> Hits<'a> {
        let is_used: fn(&&Touch) -> bool = match usage {
            FileUse::Read => |touch| touch.usage == Usage::Read,
            FileUse::Change => |touch| touch.usage == Usage::Change,
            FileUse::Removal => |touch| touch.removes,
            FileUse::Commit => return Box::new(self.hits_in_commits(call).into_iter()),
        };
        let touches = call.effects.touches.iter().filter(is_used);
        Box::new(touches.flat_map(move |touch| {
            self.named.iter().filter_map(move |place| self.hit(touch, place, call.around))
        }))
    }

    fn hits_in_commits(&self, call: Call) -> Vec<Hit> {
        commits::hits(call, &|commit, file| {
            let is_hit = !file.is_removed && self.hold(&commit.top, &file.path, call.around);
            is_hit.then(|| (Match::Yes, format!("commits {}", file.path)))
        })
    }

    fn hit(&self, touch: &Touch, place: &Place, around: &dyn Surroundings) -> Option<Hit> {
        // A build that clears its own output is not the agent straying from its part of the project.
        let is_by_tool =
            touch.origin.is_some() || touch.sweep.is_some() && touch.usage == Usage::Change;
        if is_by_tool && (self.by_hand || place.is_whole_base()) {
            return None;
        }
        let is_known = touch.start == Start::Known;
        // Any word could name a file of the project, and a rule that asked about each would nag.
        let is_guess = !touch.is_certain && is_known && !touch.path.contains('*');
        if place.is_whole_base()
            && (touch.is_phantom() || is_guess && self.kind != Some(FileKind::Generated))
            || is_known && self.spare(&touch.path)
            || !is_known && self.kind.is_some() && place.is_whole_base()
        {
            return None;
        }
        let reach =
            place.reach_among(touch, &|path| !self.spare(path) && self.is_of_kind(path, around));
        let own = || within(&self.root, &touch.path).filter(|it| !it.is_empty());
        let name = match (place.is_whole_base() || !self.spared.is_empty()) && is_known {
            true => own().unwrap_or_else(|| touch.path.clone()),
            false if place.is_whole_base() => "a file that is only known at run time".to_owned(),
            false => place.name().to_owned(),
        };
        (reach != Reach::No).then(|| touch_hit(touch, reach, &name))
    }
}
