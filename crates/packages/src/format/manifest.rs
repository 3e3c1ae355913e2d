//! `autohand.extension.json`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::{Finder, MAX_FILE_BYTES, MAX_MANIFEST_BYTES};
use super::report::{Findings, Object, Report, advice_on_unknown};
use super::{text, url};
use crate::contribution::Kind;
use crate::{Code, Problem};

pub const MANIFEST: &str = "autohand.extension.json";
const MAX_ID_LENGTH: usize = 100;
const MAX_URL_LENGTH: usize = 500;
const MAX_PATHS: usize = 100;
const KEYS: [&str; 10] = [
    "schemaVersion",
    "extensionApi",
    "id",
    "name",
    "version",
    "description",
    "license",
    "repository",
    "$schema",
    "contributes",
];

/// A package's identity.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Manifest {
    pub id: String,
    pub name: String,
    pub version: String,
    pub description: String,
    /// The declared paths, as written.
    pub files: Vec<String>,
}

pub struct Declared {
    pub kind: Kind,
    pub file: PathBuf,
    pub size: u64,
}

pub fn is_id(id: &str) -> bool {
    id.len() <= MAX_ID_LENGTH
        && text::starts_with_letter(id)
        && id.contains(['.', '-'])
        && id.split(['.', '-']).all(|run| text::is_lowercase_word(run, ""))
}

fn is_version(version: &str) -> bool {
    let is_number = |part: &str| {
        part == "0" || (!part.starts_with('0') && part.bytes().all(|byte| byte.is_ascii_digit()))
    };
    version.split('.').count() == 3
        && version.split('.').all(|part| !part.is_empty() && is_number(part))
}

/// `None` if there is no JSON object to read.
pub fn read(root: &Path, findings: &mut Findings) -> Option<(Manifest, Vec<Declared>)> {
    let code = Code::InvalidManifest;
    let note = |(fault, fix)| {
        let message = format!("the manifest {fault}");
        findings.problems.push(Problem::new(code, &root.join(MANIFEST), message, fix));
    };
    let (file, size) = Finder::new(root).find(MANIFEST, MAX_MANIFEST_BYTES).map_err(note).ok()?;
    let text = findings.read(code, &file, size, MAX_MANIFEST_BYTES)?;
    let report = &mut Report::new(findings, code, &file, &text);
    let mut object = report.object()?;

    for key in object.keys().filter(|key| !KEYS.contains(&key.as_str())) {
        report.bad(key, "is not a key of the manifest", advice_on_unknown(key, &KEYS));
    }
    let mut manifest = identity(report, &mut object);
    check_optional(report, &mut object);
    let lists = report.required(&mut object, "contributes");
    let declared = lists.map(|lists| contributes(report, root, &lists, &mut manifest.files));
    Some((manifest, declared.unwrap_or_default()))
}

fn identity(report: &mut Report, object: &mut Object) -> Manifest {
    for key in ["schemaVersion", "extensionApi"] {
        if report.required(object, key).is_some_and(|value| value.as_f64() != Some(1.0)) {
            report.bad(key, "is not the number 1", "write 1; no other version is supported");
        }
    }
    let id = report.trimmed(object, "id", MAX_ID_LENGTH);
    if id.as_ref().is_some_and(|id| !is_id(id)) {
        let fix = "join two or more lowercase words with . or -, like acme.notes";
        report.bad("id", "is not a package id", fix);
    }
    let name = report.trimmed(object, "name", 100);
    let version = report.string(object, "version");
    if version.as_ref().is_some_and(|version| !is_version(version)) {
        report.bad("version", "is not three plain numbers", "write it like 1.0.0, with no suffix");
    }
    Manifest {
        id: id.unwrap_or_default(),
        name: name.unwrap_or_default(),
        version: version.unwrap_or_default(),
        description: report.trimmed(object, "description", 500).unwrap_or_default(),
        files: Vec::new(),
    }
}

fn check_optional(report: &mut Report, object: &mut Object) {
    if object.contains_key("license") {
        report.trimmed(object, "license", 100);
    }
    for key in ["repository", "$schema"] {
        if object.contains_key(key)
            && let Some(address) = report.trimmed(object, key, MAX_URL_LENGTH)
            && !url::is_absolute(&address)
        {
            report.bad(key, "is not an absolute URL", "write it like https://example.com/notes");
        }
    }
}

fn contributes(
    report: &mut Report,
    root: &Path,
    lists: &Value,
    files: &mut Vec<String>,
) -> Vec<Declared> {
    let keys = Kind::ALL.map(Kind::key);
    let Some(lists) = lists.as_object().filter(|lists| !lists.is_empty()) else {
        let fix = format!("make it an object with at least one of {}", keys.join(", "));
        report.bad("contributes", "lists nothing", fix);
        return Vec::new();
    };
    let mut bad = |path: &[&str], message: String, fix: &str| {
        report.error(report.line_of(&[&["contributes"], path].concat()), message, fix);
    };
    for key in lists.keys().filter(|key| !keys.contains(&key.as_str())) {
        bad(
            &[key],
            format!("`contributes.{key}` is not a kind of contribution"),
            &advice_on_unknown(key, &keys),
        );
    }
    let (mut finder, mut declared) = (Finder::new(root), Vec::new());
    for (kind, list) in Kind::ALL.iter().filter_map(|&kind| Some((kind, lists.get(kind.key())?))) {
        let (key, paths) = (kind.key(), list.as_array().map_or(&[][..], Vec::as_slice));
        if paths.is_empty() || paths.len() > MAX_PATHS {
            let message = format!("`contributes.{key}` is not a list of 1 to {MAX_PATHS} paths");
            bad(&[key], message, "list the files, or leave the key out");
            continue;
        }
        for (position, path) in paths.iter().enumerate() {
            let found = match path.as_str() {
                None => Err(("is not a path".into(), "write it as text in double quotes")),
                Some(_) if paths.iter().take(position).any(|earlier| earlier == path) => {
                    Err(("is listed twice".into(), "list it once"))
                }
                Some(path) => finder.find(path, MAX_FILE_BYTES),
            };
            match found {
                Ok((file, size)) => {
                    files.extend(path.as_str().map(str::to_owned));
                    declared.push(Declared { kind, file, size });
                }
                Err((fault, fix)) => {
                    let message = format!("{path} in `contributes.{key}` {fault}");
                    bad(&[key, &position.to_string()], message, fix);
                }
            }
        }
    }
    declared
}
