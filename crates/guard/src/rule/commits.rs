//! What a commit would hold: the index, as the line's own `add` and `reset` leave it.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use gatewright_rules::glob::Glob;

use super::call::{Call, resolve, within};
use super::git::Git;
use super::place::WILDCARDS;
use super::{Change, Delta, Hit, Match};

/// Each file that the line itself writes costs a question to git.
const MAX_ASKED: usize = 32;

pub struct Commit {
    pub top: PathBuf,
    pub files: Vec<Held>,
}

#[derive(Clone)]
pub struct Held {
    pub path: String,
    pub is_removed: bool,
    /// Whether it goes in as it is on disk, and not as the index has it.
    pub is_from_disk: bool,
    /// `Maybe` where it is staged by a word that is only known at run time, or may be ignored.
    pub certainty: Match,
}

/// How sure an objection to a file is, and what the command does, as in "commits .env".
type Objection = Option<(Match, String)>;

/// A hit for each file of each commit that there is an objection to.
pub fn hits(call: Call, objection: &dyn Fn(&Commit, &Held) -> Objection) -> Vec<Hit> {
    let mut hits = Vec::new();
    for git in Git::all(call).filter(|git| git.is("commit")) {
        let subject = git.run.subject();
        match Commit::of(&git, call) {
            Ok(commit) => hits.extend(commit.files.iter().filter_map(|file| {
                let (certainty, does) = objection(&commit, file)?;
                let perhaps = if file.certainty == Match::Yes { "" } else { "perhaps " };
                let hit =
                    Hit::new(certainty.min(file.certainty), format!("{subject} {perhaps}{does}"));
                Some(hit.by(git.run).with("path", commit.top.join(&file.path).to_string_lossy()))
            })),
            Err(cause) => hits.push(Hit::unknown(&subject, &cause).by(git.run)),
        }
    }
    hits
}

impl Commit {
    pub fn of(commit: &Git, call: Call) -> Result<Self, String> {
        let top = commit.top(call)?;
        let mut index = Index::new(&top, call, commit)?;
        let earlier = Git::all(call).take_while(|git| git.run.place() < commit.run.place());
        for git in earlier.filter(|git| git.top(call).is_ok_and(|own| own == top)) {
            let paths = Pathspec::of(&git, &top);
            match git.subcommand.as_str() {
                "add" if paths.is_given() || git.has("-A|--all|-u|--update") => {
                    index.add(&paths, !git.has("-u|--update"));
                    if git.has("-f|--force") {
                        index.add_ignored(&paths, call)?;
                    }
                }
                "reset" if !git.has("--soft") => index.unstage(&paths),
                "restore" if git.has("-S|--staged") => index.unstage(&paths),
                "rm" => index.remove(&paths),
                "mv" => index.add(&paths, true),
                _ => {}
            }
        }
        let paths = Pathspec::of(commit, &top);
        if paths.is_given() && !commit.has("-i|--include") {
            index.staged.retain(|path, _| paths.holds(path) != Match::No);
        }
        if paths.is_given() || commit.has("-a|--all") {
            index.add(&paths, false);
        }
        let files = index.staged.into_values().collect();
        Ok(Self { top, files })
    }
}

struct Index<'a> {
    top: &'a Path,
    staged: BTreeMap<String, Held>,
    unstaged: BTreeMap<String, Delta>,
    /// The written files that git was not asked about, and may ignore.
    doubtful: HashSet<String>,
}

impl<'a> Index<'a> {
    fn new(top: &'a Path, call: Call, commit: &Git) -> Result<Self, String> {
        let mut index = Self {
            top,
            staged: BTreeMap::new(),
            unstaged: BTreeMap::new(),
            doubtful: HashSet::new(),
        };
        for Change { path, staged, unstaged } in call.around.changes(top)?.iter() {
            if *staged != Delta::Same {
                index.stage(path, *staged, *unstaged == Delta::Same, Match::Yes);
            }
            if *unstaged != Delta::Same {
                index.unstaged.insert(path.clone(), *unstaged);
            }
        }
        let earlier = call.effects.touches.iter().take(commit.run.touches.start);
        let written = earlier.filter(|it| it.is_sure_change() && !it.path.contains(WILDCARDS));
        let mut asked = 0;
        for touch in written {
            let Some(path) = within(top, &touch.path) else { continue };
            let is_listed = index.unstaged.get(&path).is_some_and(|old| *old != Delta::Removed);
            let delta = if touch.removes {
                Delta::Removed
            } else if is_listed || Path::new(&touch.path).is_dir() {
                continue;
            } else if asked == MAX_ASKED {
                index.doubtful.insert(path.clone());
                Delta::Written
            } else {
                asked += 1;
                if call.around.is_committed(top, &path) {
                    Delta::Written
                } else if call.around.is_ignored(top, &path) {
                    continue;
                } else {
                    Delta::Untracked
                }
            };
            index.unstaged.insert(path, delta);
        }
        Ok(index)
    }

    fn stage(&mut self, path: &str, delta: Delta, is_from_disk: bool, certainty: Match) {
        let certainty = self.staged.get(path).map_or(certainty, |old| old.certainty.max(certainty));
        let is_removed = delta == Delta::Removed;
        let file = Held { path: path.to_owned(), is_removed, is_from_disk, certainty };
        self.staged.insert(path.to_owned(), file);
    }

    fn add(&mut self, paths: &Pathspec, takes_untracked: bool) {
        for (path, delta) in self.unstaged.clone() {
            let most = if self.doubtful.contains(&path) { Match::Maybe } else { Match::Yes };
            let certainty = paths.holds(&path).min(most);
            if certainty != Match::No && (takes_untracked || delta != Delta::Untracked) {
                self.stage(&path, delta, true, certainty);
            }
        }
        // A file that is added by name may be made by an earlier command, in a way that is not seen.
        for path in &paths.wanted {
            let is_file =
                !path.is_empty() && !path.contains(WILDCARDS) && !self.top.join(path).is_dir();
            if takes_untracked && is_file && !self.staged.contains_key(path) {
                self.stage(path, Delta::Written, true, Match::Yes);
            }
        }
    }

    fn add_ignored(&mut self, paths: &Pathspec, call: Call) -> Result<(), String> {
        for path in call.around.ignored(self.top, &paths.wanted)? {
            if paths.holds(&path) == Match::Yes {
                self.stage(&path, Delta::Written, true, Match::Yes);
            }
        }
        Ok(())
    }

    fn unstage(&mut self, paths: &Pathspec) {
        for (path, file) in self.staged.extract_if(.., |path, _| paths.holds(path) == Match::Yes) {
            let delta = if file.is_removed { Delta::Removed } else { Delta::Written };
            self.unstaged.entry(path).or_insert(delta);
        }
    }

    fn remove(&mut self, paths: &Pathspec) {
        let held = self.staged.keys().filter(|path| paths.holds(path) == Match::Yes);
        for path in held.chain(&paths.wanted).cloned().collect::<Vec<_>>() {
            self.stage(&path, Delta::Removed, false, Match::Yes);
        }
    }
}

/// The paths that a command names, from the top of the working tree. None stands for all.
#[derive(Default)]
struct Pathspec {
    wanted: Vec<String>,
    excluded: Vec<String>,
    has_unknown: bool,
}

impl Pathspec {
    fn of(git: &Git, top: &Path) -> Self {
        let mut paths = Self { has_unknown: git.has("--pathspec-from-file"), ..Self::default() };
        for word in git.operands().into_iter().filter(|word| *word != "HEAD") {
            let exclusion = [":!", ":^", ":(exclude)"].iter().find_map(|it| word.strip_prefix(it));
            let word = exclusion.unwrap_or(word);
            let (folder, word) = match word.strip_prefix(":/") {
                Some(rest) => (top, rest),
                None => (git.folder.as_deref().unwrap_or(top), word),
            };
            let path = resolve(folder, word).and_then(|path| within(top, path));
            match (path, exclusion) {
                _ if word.starts_with(':') => paths.has_unknown = true,
                (Some(path), Some(_)) => paths.excluded.push(path),
                (Some(path), None) => paths.wanted.push(path),
                (None, _) => paths.has_unknown = true,
            }
        }
        paths
    }

    fn is_given(&self) -> bool {
        !self.wanted.is_empty() || !self.excluded.is_empty() || self.has_unknown
    }

    fn holds(&self, path: &str) -> Match {
        let fits = |own: &String| {
            Path::new(path).starts_with(own)
                || own.contains(WILDCARDS)
                    && [own.clone(), format!("{own}/*")]
                        .iter()
                        .any(|it| Glob::text(it).matches(path))
        };
        if self.excluded.iter().any(fits) {
            Match::No
        } else if self.wanted.iter().any(fits) {
            Match::Yes
        } else if self.has_unknown {
            Match::Maybe
        } else if self.wanted.is_empty() {
            Match::Yes
        } else {
            Match::No
        }
    }
}
