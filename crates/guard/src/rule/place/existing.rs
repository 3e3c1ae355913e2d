//! The files and folders of a place that are there now.

use std::path::{Path, PathBuf};

use gatewright_rules::glob::Glob;
use walkdir::WalkDir;

use super::{MAX_WALKED, NOT_SEARCHED, Place, fixed_start, split};
use crate::languages::recipe;

impl Place {
    /// The folder that it is written from.
    pub fn base(&self) -> &Path {
        Path::new(if self.base.is_empty() { "/" } else { &self.base })
    }

    /// Whether it is all of that folder: a whole project, or the whole machine.
    pub fn is_whole_base(&self) -> bool {
        self.parts.iter().all(|part| matches!(part.as_str(), "*" | "**"))
    }

    /// Whether it counts at any depth.
    pub fn is_name(&self) -> bool {
        self.is_name
    }

    /// Whether it stands for more than one path.
    pub fn is_pattern(&self) -> bool {
        self.is_name || self.written.contains(['*', '?', '{'])
    }

    /// Whether the path is this place, or lies in it.
    pub fn contains(&self, path: &Path) -> bool {
        self.holds(&path.to_string_lossy())
    }

    pub fn is_found_in(&self, folder: &Path) -> bool {
        WalkDir::new(folder)
            .into_iter()
            .flatten()
            .take(MAX_WALKED)
            .any(|entry| self.contains(entry.path()))
    }

    /// What is at its path as written, without a search at other depths.
    pub fn find_at_top(&self) -> Vec<PathBuf> {
        let base = self.base();
        let found = recipe::matching(&base.to_string_lossy(), &self.parts.join("/"));
        found.into_iter().flatten().map(|path| base.join(path)).collect()
    }

    /// For each place, its topmost files and folders, and whether the search was complete.
    /// Places that start in one folder share a walk.
    pub fn find_all(places: &[&Self]) -> Vec<(Vec<PathBuf>, bool)> {
        let mut results = vec![(Vec::new(), true); places.len()];
        let searches: Vec<_> = places.iter().map(|place| place.search()).collect();
        for (number, search) in searches.iter().enumerate() {
            if searches.iter().take(number).any(|earlier| earlier == search) {
                continue;
            }
            let all = places.iter().zip(&searches).zip(&mut results);
            let mut sharing: Vec<_> = all
                .filter(|((_, own), _)| *own == search)
                .map(|((place, _), result)| (place, result))
                .collect();
            let (start, depth) = search;
            let mut walk = WalkDir::new(start).min_depth(1).max_depth(*depth).into_iter();
            for count in 0.. {
                let Some(entry) = walk.next() else { break };
                if count == MAX_WALKED {
                    sharing.iter_mut().for_each(|(_, (_, is_complete))| *is_complete = false);
                    break;
                }
                let Ok(entry) = entry else { continue };
                let name = entry.file_name().to_string_lossy();
                for (place, (found, _)) in &mut sharing {
                    let is_new = || {
                        found.last().is_none_or(|last: &PathBuf| !entry.path().starts_with(last))
                    };
                    if place.may_be_called(&name) && is_new() && place.contains(entry.path()) {
                        found.push(entry.path().to_owned());
                    }
                }
                if entry.file_type().is_dir()
                    && entry.depth() < *depth
                    && NOT_SEARCHED.contains(&&*name)
                {
                    walk.skip_current_dir();
                }
            }
        }
        results
    }

    /// The folder to look through, and how deep. The last part is looked for, since its letters
    /// may have another case.
    fn search(&self) -> (String, usize) {
        let mut parts = self.parts();
        while parts.last() == Some(&"**") {
            parts.pop();
        }
        let above =
            [split(&self.base), parts.split_last().map_or(Vec::new(), |(_, above)| above.to_vec())]
                .concat();
        let start = fixed_start(&above, &['*', '?', '{']);
        let depth = match parts.len() {
            _ if self.is_whole_base() => 0,
            _ if self.is_name || parts.contains(&"**") => usize::MAX,
            _ => above.len() + 1 - split(&start).len(),
        };
        (start, depth)
    }

    /// A quick test, since a walk tries every name.
    fn may_be_called(&self, name: &str) -> bool {
        match self.parts.iter().rfind(|part| *part != "**") {
            Some(last) if last.contains(['[', '{', '}', '\\']) || !last.is_ascii() => true,
            Some(last) => Glob::text(last).ignoring_case().matches(name),
            None => false,
        }
    }
}
