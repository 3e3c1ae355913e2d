//! Checks that a compiled policy is in force in a project, by reading files as the CLI would.

mod copies;
mod finding;
mod folders;
mod ignored;
mod live;
mod machine;
pub(crate) mod pipelines;
mod required;
mod routes;
pub(crate) mod rules;
pub(crate) mod steps;
mod waivers;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use copies::{Gate, Inspected, Parsed};
use finding::{BEHIND, IGNORED, NESTED, NO_PROJECT, NOT_APPLIED, PIPELINE, UNGATED};
pub use finding::{CHECKS, Check, Finding, Severity};
pub use folders::projects_beneath;
use gatewright_rules::Policy;
use gatewright_rules::facts::manifest;
use gatewright_rules::format::RulesFile;
use jiff::Timestamp;
pub use live::ask_cli;
use machine::Machine;
use serde::Serialize;

use crate::extension::LIST;
use crate::extension::scope::Scope;
use crate::project;

#[derive(Debug, Serialize)]
pub struct Verified {
    pub project: PathBuf,
    /// Whether there is a policy, and no finding is an error.
    pub live: bool,
    pub state: State,
    pub policies: Vec<Installed>,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

/// Why a policy is not live, in a word. The gravest is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Live,
    /// The gate holds here, and a pipeline or a clone would go without it.
    MissingFromCi,
    /// The gate holds, with less than the required rules.
    Behind,
    Off,
}

/// A compiled policy that applies to a project.
#[derive(Clone, Debug, Serialize)]
pub struct Installed {
    pub extension: String,
    /// `project` or `user`.
    pub scope: &'static str,
    /// The commands that it gates.
    pub commands: Vec<String>,
    /// As in the decision log. Absent if the rules cannot be read.
    pub rules_digest: Option<String>,
}

impl Verified {
    fn new(project: &Path, policies: Vec<Installed>, findings: Vec<Finding>) -> Self {
        let mut verified = Self {
            project: project.to_owned(),
            live: false,
            state: State::Off,
            policies,
            findings: Vec::new(),
        };
        verified.add(findings);
        verified
    }

    fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for mut finding in findings {
            let inside =
                finding.file.as_ref().and_then(|file| file.strip_prefix(&self.project).ok());
            finding.file = inside.map(Path::to_owned).or(finding.file);
            if !self.findings.contains(&finding) {
                self.findings.push(finding);
            }
        }
        self.findings.sort_by_key(|finding| finding.check.severity);
        let state_of = |finding: &Finding| match finding.check {
            _ if !finding.is_error() => State::Live,
            check if [PIPELINE, UNGATED, IGNORED].contains(&check) => State::MissingFromCi,
            check if check == BEHIND => State::Behind,
            _ => State::Off,
        };
        let least = if self.policies.is_empty() { State::Off } else { State::Live };
        self.state = self.findings.iter().map(state_of).fold(least, State::max);
        self.live = self.state == State::Live;
    }
}

/// Holds what is the same for every project, so that it is read once.
pub struct Verifier {
    machine: Machine,
    user: Scope,
    of_user: Inspected,
    parsed: Parsed,
    pipelines: steps::Known,
    expected: Option<Policy>,
    required: Option<RulesFile>,
    now: Timestamp,
}

impl Verifier {
    /// `home` is Gatewright's own. If `expected` is given, those very rules must be in force.
    pub fn new(home: &Path, expected: Option<Policy>, now: Timestamp) -> Self {
        let user = project::user_scope().map(|root| Scope::load(&root));
        let parsed = Parsed::default();
        let of_user = user.as_ref().map(|user| copies::inspect(user, true, &parsed));
        let (user, of_user) = (user.unwrap_or_default(), of_user.unwrap_or_default());
        Self {
            machine: Machine::look(home),
            user,
            of_user,
            parsed,
            pipelines: steps::Known::default(),
            expected,
            required: None,
            now,
        }
    }

    /// Each project must then hold at least these layers.
    pub fn requiring(self, required: Option<RulesFile>) -> Self {
        Self { required, ..self }
    }

    /// Verifies the project around each folder or, where there is none, the projects beneath it.
    pub fn verify(&self, folders: &[PathBuf]) -> Vec<Verified> {
        let mut places: Vec<_> = in_parallel(folders, |folder| folders::places(folder)).concat();
        let mut seen = std::collections::HashSet::new();
        places.retain(|place| seen.insert(place.root.clone()));
        in_parallel(&places, |place| match &place.fault {
            Some(cause) => {
                let finding = NO_PROJECT.found(cause, "name the folder of an agents-cli project");
                Verified::new(&place.root, Vec::new(), vec![finding])
            }
            None => self.project(&place.root, place.is_project),
        })
    }

    fn project(&self, root: &Path, is_project: bool) -> Verified {
        // Rules that are only about agents need no gate, and so no agents-cli project.
        if let Some(required) =
            self.required.as_ref().filter(|it| !it.concerns_the_cli() && !is_project)
        {
            let own = Installed {
                extension: "rules".to_owned(),
                scope: "project",
                commands: Vec::new(),
                rules_digest: None,
            };
            return Verified::new(
                root,
                vec![own],
                Vec::from_iter(required::finding(root, &[], required)),
            );
        }
        let scope = if is_project { Scope::load(root) } else { Scope::default() };
        let own = is_project.then(|| copies::inspect(&scope, false, &self.parsed));
        let Inspected { gates: own, mut findings } = own.unwrap_or_default();
        findings.extend(self.of_user.findings.iter().cloned());
        let gates: Vec<&Gate> = own.iter().chain(&self.of_user.gates).collect();

        findings.extend(self.machine.findings(&gates));
        findings.extend(routes::stranded(&scope, &gates));
        if !is_project && (gates.is_empty() || root.join(LIST).exists()) {
            let cause = format!(
                "there is no {} in or above the folder, so no project's gate applies",
                manifest::FILE
            );
            let fix =
                "restore that file, or gate every folder with `gatewright apply --global DIR`";
            findings.push(NO_PROJECT.found(cause, fix));
        } else if gates.is_empty() && !findings.iter().any(Finding::is_error) {
            findings.push(unapplied(root));
        }
        if !gates.is_empty() {
            let tree = folders::Tree::read(root);
            findings.extend(routes::shadowed(&[&scope, &self.user], &gates));
            findings.extend(routes::open(&[&scope, &self.user], &gates));
            findings.extend(rules::stale(&tree, &gates, self.expected.as_ref()));
            findings
                .extend(self.required.as_ref().and_then(|it| required::finding(root, &gates, it)));
            findings.extend(ignored::findings(&tree, &own, &self.machine));
            findings.extend(pipelines::findings(&tree, &gates, &self.pipelines));
            findings.extend(tree.nested.iter().filter_map(|inner| self.nested(root, inner)));
            waivers::review(&tree, &gates, self.now, &mut findings);
        }
        Verified::new(root, gates.iter().map(|gate| gate.installed.clone()).collect(), findings)
    }

    fn nested(&self, root: &Path, inner: &Path) -> Option<Finding> {
        let shown = inner.strip_prefix(root).unwrap_or(inner).display();
        let cause = format!(
            "{shown} is a nested project: the extensions of this one do not apply there, and it has no live policy of its own"
        );
        let fix =
            format!("run `gatewright apply DIR` in {shown}; `gatewright verify` there says more");
        (!self.project(inner, true).live)
            .then(|| NESTED.found(cause, fix).in_file(inner.join(manifest::FILE)))
    }
}

fn unapplied(root: &Path) -> Finding {
    let fix = "run `gatewright apply DIR` in this project, DIR being the compiled extension";
    let has_policy =
        |outer: &PathBuf| Scope::load(outer).extensions.iter().any(|copy| copy.is_policy());
    match root.parent().and_then(project::find_root).filter(has_policy) {
        Some(outer) => NESTED.found(
            format!(
                "the project is nested in {}, whose policy does not apply here",
                outer.display()
            ),
            fix,
        ),
        None => {
            NOT_APPLIED.found("no compiled policy is applied, in the project or for the user", fix)
        }
    }
}

/// Maps on every core, keeping the order.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        items.get(index).map(|item| (index, work(item)))
    };
    let drain = || std::iter::from_fn(take).collect::<Vec<_>>();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut done = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..cores.min(items.len())).map(|_| scope.spawn(drain)).collect();
        let mut done = drain();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
