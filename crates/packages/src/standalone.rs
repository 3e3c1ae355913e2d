//! Tools, agents and skills that stand beside the packages, in `tools/`, `agents/` and `skills/`.
//! They come before any package.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::contribution::Kind;
use crate::format::{self, Findings};
use crate::{Contents, Diagnostic, Origin, Provenance, Store};

/// Of two with one name, the project's is kept, and within a folder the first.
pub fn read(store: &Store, diagnostics: &mut Vec<Diagnostic>) -> Contents {
    let (mut all, mut taken) = (Contents::default(), HashSet::new());
    for scope in store.scopes().rev() {
        for kind in [Kind::Tool, Kind::Agent, Kind::Skill] {
            let package_root = store.folder(scope).join(kind.key());
            let files = files(kind, &package_root);
            let origin = Arc::new(Origin {
                extension_id: None,
                extension_version: None,
                scope,
                package_root,
            });
            for file in files {
                let (mut one, mut findings) = (Contents::default(), Findings::default());
                let provenance = Provenance { origin: Arc::clone(&origin), file };
                format::read_contribution(kind, provenance, 0, &mut one, &mut findings);
                format::check_names(&one, &mut findings);
                if findings.problems.is_empty()
                    && one.names().all(|(kind, name, _)| taken.insert((kind, name.to_owned())))
                {
                    all.tools.append(&mut one.tools);
                    all.agents.append(&mut one.agents);
                    all.skills.append(&mut one.skills);
                }
                let diagnose = |problem| Diagnostic { problem, scope, extension_id: None };
                diagnostics.extend(findings.problems.into_iter().map(diagnose));
            }
        }
    }
    all
}

fn files(kind: Kind, folder: &Path) -> Vec<PathBuf> {
    let suffixes: &[&str] =
        if kind == Kind::Tool { &["json"] } else { &["json", "md", "markdown"] };
    let has_suffix = |file: &Path| {
        file.extension()
            .is_some_and(|suffix| suffixes.iter().any(|one| suffix.eq_ignore_ascii_case(one)))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = entries
        .map(|entry| if kind == Kind::Skill { entry.join("SKILL.md") } else { entry })
        .filter(|file| has_suffix(file) && file.is_file())
        .collect();
    files.sort();
    files
}
