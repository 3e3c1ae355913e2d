//! Reads a package. Every file is only read, and every problem is collected.

mod agent;
mod files;
mod json;
mod manifest;
mod report;
mod reserved;
mod skill;
mod text;
mod tool;
mod unsafe_handlers;
mod url;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use files::MAX_FILE_BYTES;
use manifest::Declared;
pub use manifest::{MANIFEST, Manifest, is_id};
pub use report::Findings;
use report::Report;

use crate::contribution::Kind;
use crate::{Code, Contents, Origin, Problem, Provenance, Scope};

/// A valid package.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    pub manifest: Manifest,
    /// With links resolved.
    pub root: PathBuf,
    pub contents: Contents,
}

/// The verdict on a folder.
#[derive(Debug)]
#[non_exhaustive]
pub struct Validation {
    /// The package, or all that is wrong with it.
    pub package: Result<Package, Vec<Problem>>,
    pub warnings: Vec<Problem>,
}

/// A manifest and the files that it declares, which have been found but not read.
pub struct Outline {
    pub manifest: Manifest,
    pub root: PathBuf,
    declared: Vec<Declared>,
}

impl Outline {
    /// `root` has its links resolved. What can be read of a faulty manifest is returned too, so
    /// that its files are still checked.
    pub fn read(root: PathBuf, findings: &mut Findings) -> Self {
        let (manifest, declared) = manifest::read(&root, findings).unwrap_or_default();
        Self { manifest, root, declared }
    }

    pub fn has_runtime(&self) -> bool {
        self.declared.iter().any(|declared| declared.kind == Kind::Runtime)
    }

    /// The package without its contents.
    pub fn unread(self) -> Package {
        Package { manifest: self.manifest, root: self.root, contents: Contents::default() }
    }

    /// Reads the declared files.
    pub fn fill(mut self, scope: Scope, findings: &mut Findings) -> Package {
        let origin = Arc::new(Origin {
            extension_id: Some(self.manifest.id.clone()),
            extension_version: Some(self.manifest.version.clone()),
            scope,
            package_root: self.root.clone(),
        });
        let mut contents = Contents::default();
        for Declared { kind, file, size } in self.declared.drain(..) {
            let provenance = Provenance { origin: Arc::clone(&origin), file };
            read_contribution(kind, provenance, size, &mut contents, findings);
        }
        check_names(&contents, findings);
        Package { contents, ..self.unread() }
    }
}

/// Reads a folder whose links are not yet resolved.
pub fn read_package(path: &Path, scope: Scope, findings: &mut Findings) -> Option<Package> {
    let root = resolve(path).map_err(|problem| findings.problems.push(problem)).ok()?;
    Some(Outline::read(root, findings).fill(scope, findings))
}

fn resolve(path: &Path) -> Result<PathBuf, Problem> {
    let message = match path.canonicalize() {
        Ok(root) if root.is_dir() => return Ok(root),
        Ok(_) => "this is not a folder".to_owned(),
        Err(cause) => format!("cannot open the folder: {cause}"),
    };
    let fix = format!("name a local folder that holds {MANIFEST}");
    Err(Problem::new(Code::InvalidManifest, path, message, fix))
}

/// Adds one file to `contents`. A faulty one is added too if its name could be read.
pub fn read_contribution(
    kind: Kind,
    provenance: Provenance,
    size: u64,
    contents: &mut Contents,
    findings: &mut Findings,
) {
    let Some(text) = findings.read(code_of(kind), &provenance.file, size, MAX_FILE_BYTES) else {
        return;
    };
    let report = &mut Report::new(findings, code_of(kind), &provenance.file, &text);
    match kind {
        Kind::Tool => contents.tools.extend(tool::read(report, &provenance)),
        Kind::Agent => contents.agents.extend(agent::read(report, &provenance)),
        Kind::Skill => contents.skills.extend(skill::read(report, &provenance)),
        Kind::Runtime => {
            if !matches!(&*files::suffix(&provenance.file), "js" | "mjs" | "cjs") {
                let fix = "compile it, and declare the .js, .mjs or .cjs file";
                report.error(None, "a runtime entrypoint must be JavaScript", fix);
            }
            contents.runtime.push(provenance);
        }
    }
}

fn code_of(kind: Kind) -> Code {
    match kind {
        Kind::Tool => Code::InvalidTool,
        Kind::Agent => Code::InvalidAgent,
        Kind::Skill => Code::InvalidSkill,
        Kind::Runtime => Code::InvalidRuntime,
    }
}

/// No name may be reserved, or used twice.
pub fn check_names(contents: &Contents, findings: &mut Findings) {
    let mut seen = HashMap::new();
    for (kind, name, Provenance { file, .. }) in contents.names() {
        let noun = kind.noun();
        let (code, message) = if reserved::contains(kind, name) {
            (Code::ContributionConflict, format!("the {noun} name {name:?} is reserved"))
        } else if let Some(first) = seen.insert((kind, name), file) {
            (code_of(kind), format!("{} also defines the {noun} {name:?}", first.display()))
        } else {
            continue;
        };
        findings.problems.push(Problem::new(code, file, message, format!("rename the {noun}")));
    }
}
