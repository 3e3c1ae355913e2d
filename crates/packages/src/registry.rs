//! What is installed, and which of it is active once precedence has been applied.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use crate::contribution::Kind;
use crate::format::{Findings, MANIFEST, Outline};
use crate::store::trust::Trust;
use crate::store::{failure, state};
use crate::{
    Agent, Code, Contents, Diagnostic, Failure, Package, Problem, Provenance, Scope, Skill, Store,
    Tool, standalone,
};

/// A snapshot of a [`Store`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Registry {
    /// The packages that loaded, by ascending id.
    pub packages: Vec<Installed>,
    pub diagnostics: Vec<Diagnostic>,
    standalone: Contents,
}

/// A package in the store. The contents of a disabled one are not read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Installed {
    pub package: Package,
    pub scope: Scope,
    pub disabled: bool,
    pub linked: bool,
    /// Whether the manifest declares runtime code.
    pub needs_trust: bool,
    pub trusted: bool,
    /// What last went wrong in its runtime code.
    pub failure: Option<Failure>,
    pub(crate) failure_file: PathBuf,
}

impl Installed {
    /// Whether it contributes. A package is active whole or not at all.
    pub fn is_active(&self) -> bool {
        self.may_run() && !self.failure.as_ref().is_some_and(Failure::is_fatal)
    }

    /// Whether it is enabled, and trusted if it has to be.
    pub fn may_run(&self) -> bool {
        !self.disabled && (self.trusted || !self.needs_trust)
    }
}

/// An entry of a root whose manifest and paths have passed.
struct Candidate {
    outline: Outline,
    root: Arc<PathBuf>,
    scope: Scope,
    linked: bool,
}

impl Registry {
    /// The packages that contribute.
    pub fn active(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|one| one.is_active()).map(|one| &one.package)
    }

    /// The tools on offer: standalone ones, then those of each active package.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.contents().flat_map(|contents| &contents.tools).filter(|tool| !tool.disabled)
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.contents().flat_map(|contents| &contents.agents)
    }

    pub fn skills(&self) -> impl Iterator<Item = &Skill> {
        self.contents().flat_map(|contents| &contents.skills)
    }

    fn contents(&self) -> impl Iterator<Item = &Contents> {
        std::iter::once(&self.standalone).chain(self.active().map(|package| &package.contents))
    }

    /// Takes no lock.
    pub(crate) fn read(store: &Store) -> Self {
        let mut registry = Self::default();
        registry.standalone = standalone::read(store, &mut registry.diagnostics);
        let mut candidates = BTreeMap::new();
        for scope in store.scopes() {
            if let Err(cause) = registry.discover(store, scope, &mut candidates)
                && cause.kind() != io::ErrorKind::NotFound
            {
                let (message, fix) =
                    (format!("cannot list it: {cause}"), "make it a readable folder");
                let problem = Problem::new(Code::UnreadableRoot, &store.root(scope), message, fix);
                registry.diagnostics.push(Diagnostic { problem, scope, extension_id: None });
            }
        }
        let mut holders = Holders::of([&registry.standalone]);
        for (id, candidate) in candidates {
            let (scope, mut findings) = (candidate.scope, Findings::default());
            let admitted = candidate.admit(store, &mut holders, &mut findings);
            registry.packages.extend(admitted);
            registry.report(&id, scope, findings.problems);
        }
        registry
    }

    /// A later scope's candidate replaces an earlier one's.
    fn discover(
        &mut self,
        store: &Store,
        scope: Scope,
        candidates: &mut BTreeMap<String, Candidate>,
    ) -> io::Result<()> {
        let root = Arc::new(store.root(scope).canonicalize()?);
        let mut entries = fs::read_dir(&*root)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_package = |kind: &fs::FileType| kind.is_dir() || kind.is_symlink();
            let Some(kind) = entry.file_type().ok().filter(is_package) else { continue };
            if name.starts_with('.') {
                continue;
            }
            let linked = kind.is_symlink();
            match outline(entry.path(), &name, linked) {
                Ok(outline) => {
                    candidates.insert(
                        name,
                        Candidate { outline, root: Arc::clone(&root), scope, linked },
                    );
                }
                Err(problems) => self.report(&name, scope, problems),
            }
        }
        Ok(())
    }

    fn report(&mut self, id: &str, scope: Scope, problems: Vec<Problem>) {
        let diagnose = |problem| Diagnostic { problem, scope, extension_id: Some(id.to_owned()) };
        self.diagnostics.extend(problems.into_iter().map(diagnose));
    }
}

fn outline(entry: PathBuf, name: &str, linked: bool) -> Result<Outline, Vec<Problem>> {
    let dangling = |cause| {
        let message = format!("the link's source is gone: {cause}");
        let fix = "put the source back, or remove the package";
        vec![Problem::new(Code::InvalidManifest, &entry, message, fix)]
    };
    let root = if linked { entry.canonicalize().map_err(dangling)? } else { entry };
    let mut findings = Findings::default();
    let outline = Outline::read(root, &mut findings);
    if findings.problems.is_empty() && outline.manifest.id != name {
        let message = format!("the id is {}, but it is installed as {name}", outline.manifest.id);
        let (file, fix) = (outline.root.join(MANIFEST), "remove it and install it again");
        findings.problems.push(Problem::new(Code::InvalidManifest, &file, message, fix));
    }
    if findings.problems.is_empty() { Ok(outline) } else { Err(findings.problems) }
}

impl Candidate {
    fn admit(
        self,
        store: &Store,
        holders: &mut Holders,
        findings: &mut Findings,
    ) -> Option<Installed> {
        let Self { outline, root, scope, linked } = self;
        let id = &outline.manifest.id;
        let disabled = state::is_disabled(&root, id)
            .map_err(|problem| findings.problems.push(problem))
            .ok()?;
        let needs_trust = outline.has_runtime();
        let trusted = needs_trust && Trust::of(store, &root, id).holds();
        let failure_file = failure::file(store, &root, id);
        let package = if disabled { outline.unread() } else { outline.fill(scope, findings) };
        findings.problems.extend(holders.conflicts(&package.contents));
        if !findings.problems.is_empty() {
            return None;
        }
        let mut installed = Installed {
            package,
            scope,
            disabled,
            linked,
            needs_trust,
            trusted,
            failure: None,
            failure_file,
        };
        installed.failure = trusted.then(|| failure::read(&installed)).flatten();
        // A failed package keeps its names, or it could never be tried again.
        if installed.may_run() {
            holders.add(&installed.package.contents);
        } else if !disabled {
            findings.problems.push(untrusted(&installed));
        }
        Some(installed)
    }
}

fn untrusted(Installed { package, scope, linked, .. }: &Installed) -> Problem {
    let message =
        "its runtime code was never trusted here or has changed since, so the package is inactive";
    let (root, link) = (package.root.display(), if *linked { " --link" } else { "" });
    let fix = format!(
        "read it, then run `gatewright extensions install {root} --scope {scope}{link} --trust`"
    );
    Problem::new(Code::RuntimeUntrusted, &package.root.join(MANIFEST), message, fix)
}

/// Who has each name.
#[derive(Default)]
pub struct Holders(HashMap<(Kind, String), Provenance>);

impl Holders {
    pub fn of<'a>(all: impl IntoIterator<Item = &'a Contents>) -> Self {
        let mut holders = Self::default();
        all.into_iter().for_each(|contents| holders.add(contents));
        holders
    }

    pub fn add(&mut self, contents: &Contents) {
        self.0
            .extend(contents.names().map(|(kind, name, by)| ((kind, name.to_owned()), by.clone())));
    }

    pub fn conflicts(&self, contents: &Contents) -> Vec<Problem> {
        let conflict = |(kind, name, provenance): (Kind, &str, &Provenance)| {
            let (holder, noun) = (self.0.get(&(kind, name.to_owned()))?, kind.noun());
            let (holder, way_out) = match &holder.origin.extension_id {
                Some(id) => (id.clone(), "disable that package"),
                None => (holder.file.display().to_string(), "remove that file"),
            };
            let message = format!("the {noun} {name:?} conflicts with the one in {holder}");
            let fix = format!("rename the {noun}, or {way_out}");
            Some(Problem::new(Code::ContributionConflict, &provenance.file, message, fix))
        };
        contents.names().filter_map(conflict).collect()
    }
}
