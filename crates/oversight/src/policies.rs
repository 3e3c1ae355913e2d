//! Finds the policies that a call is subject to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gatewright_agents_cli::{extension, project};
use gatewright_exec::files;
use gatewright_guard::effects::{Effects, Run};
use gatewright_rules::Policy;
use gatewright_rules::format::RULES_FILE;

use crate::Oversight;

pub struct InForce {
    pub policy: Policy,
    pub file: PathBuf,
    /// The folder that its paths start from.
    pub root: PathBuf,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A project's own rules file.
    Project,
    /// An extension that agents-cli has in the project, so its gate runs too.
    Applied,
    /// The same, for all of the user's projects.
    AppliedEverywhere,
    Extra,
}

impl InForce {
    /// Whether its rules for agents-cli hold in a folder.
    pub fn covers(&self, folder: &Path) -> bool {
        matches!(self.origin, Origin::AppliedEverywhere | Origin::Extra)
            || folder.starts_with(&self.root)
    }

    pub fn has_gate(&self) -> bool {
        matches!(self.origin, Origin::Applied | Origin::AppliedEverywhere)
    }
}

/// The policies at or above the project and each place that the call reaches, so that no `cd`
/// sheds one. Also gives what could not be read.
pub fn in_force(oversight: &Oversight, effects: &Effects) -> (Vec<InForce>, Vec<String>) {
    let project = oversight.project.as_path();
    let touched = effects.touches.iter().filter_map(|touch| Path::new(&touch.path).parent());
    let reached = effects.runs.iter().filter_map(Run::directory).chain(touched).chain([project]);
    let folders: BTreeSet<&Path> = reached.flat_map(Path::ancestors).collect();

    let mut search = Search::default();
    for folder in folders {
        search.applied_in(folder, folder, Origin::Applied);
        search.optional(folder.join(RULES_FILE), folder, Origin::Project);
    }
    if let Some(scope) = project::user_scope() {
        search.applied_in(&scope, project, Origin::AppliedEverywhere);
    }
    for file in &oversight.extra_rules {
        search.add(file.clone(), project, Origin::Extra);
    }
    (search.found, search.faults)
}

#[derive(Default)]
struct Search {
    found: Vec<InForce>,
    faults: Vec<String>,
}

impl Search {
    fn applied_in(&mut self, scope: &Path, root: &Path, origin: Origin) {
        if !scope.join(extension::LIST).is_file() {
            return;
        }
        match extension::recorded(scope) {
            Ok(copies) => {
                copies.iter().for_each(|copy| self.optional(copy.join(RULES_FILE), root, origin))
            }
            Err(error) => self.faults.push(error.to_string()),
        }
    }

    fn optional(&mut self, file: PathBuf, root: &Path, origin: Origin) {
        if file.symlink_metadata().is_ok() {
            self.add(file, root, origin);
        }
    }

    fn add(&mut self, file: PathBuf, root: &Path, origin: Origin) {
        let parse = |text: String| {
            // The parser's own message spans many lines, and may quote the file.
            let fault = |_| {
                format!("{} is not valid; `gatewright test --rules` on it says why", file.display())
            };
            Policy::parse(RULES_FILE, &text).map_err(fault)
        };
        match files::read_text(&file).map_err(|error| error.to_string()).and_then(parse) {
            Ok(policy) => self.found.push(InForce { policy, file, root: root.to_owned(), origin }),
            Err(fault) => self.faults.push(fault),
        }
    }
}
