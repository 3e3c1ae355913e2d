//! Reads a policy from a folder, or through the user's own git and credentials.

use std::path::Path;
use std::process::{Command, Stdio};

use gatewright_exec::files;
use gatewright_rules::secrets;

use crate::source::Source;

/// A policy and its rules, as a source has them.
pub struct Fetched {
    pub commit: Option<String>,
    /// The name of the document.
    pub document: String,
    pub policy: Option<String>,
    pub rules: Option<String>,
}

/// `folder` is where a relative source starts. The document is `wanted` if the source has one of
/// that name, and otherwise policy.md.
pub fn fetch(source: &Source, folder: &Path, wanted: &str) -> Result<Fetched, String> {
    let local = folder.join(&source.place);
    let is_bare = local.join("HEAD").is_file() && local.join("objects").is_dir();
    if is_bare {
        return through_git(source, &local.to_string_lossy(), "", wanted);
    }
    if source.is_a_url() {
        return through_git(source, &source.place, "", wanted);
    }
    if !local.is_dir() {
        return Err(format!("there is no folder {}", local.display()));
    }
    if source.reference.is_none() {
        return find(source, wanted, None, &|path| {
            files::read_optional(&local.join(path)).map_err(|error| error.to_string())
        });
    }
    let repository = git(&local, &["rev-parse", "--show-toplevel"])?;
    let prefix = git(&local, &["rev-parse", "--show-prefix"])?;
    through_git(source, repository.trim(), prefix.trim(), wanted)
}

/// `prefix` is the source's folder in the repository, with a final slash.
fn through_git(source: &Source, url: &str, prefix: &str, wanted: &str) -> Result<Fetched, String> {
    let clone = files::private_folder()
        .map_err(|error| format!("cannot make a throwaway folder: {error}"))?;
    let commit = fetch_commit(clone.path(), url, source.reference.as_deref().unwrap_or("HEAD"))?;
    find(source, wanted, Some(commit.clone()), &|path| {
        Ok(git(clone.path(), &["cat-file", "blob", &format!("{commit}:{prefix}{path}")]).ok())
    })
}

/// Fetches into the empty folder `clone`, and gives the commit's whole hash.
fn fetch_commit(clone: &Path, url: &str, reference: &str) -> Result<String, String> {
    let run = |arguments: &[&str]| git(clone, arguments);
    run(&["init", "--quiet", "--bare", "--template="])?;
    let tip = match run(&["fetch", "--quiet", "--depth=1", "--no-tags", "--", url, reference]) {
        Ok(_) => "FETCH_HEAD",
        // A server may refuse a commit by its hash, and none takes a short one.
        Err(_) if reference.chars().all(|digit| digit.is_ascii_hexdigit()) => {
            run(&["fetch", "--quiet", "--", url, "+refs/*:refs/theirs/*"])?;
            reference
        }
        Err(cause) => return Err(cause),
    };
    let commit = run(&["rev-parse", "--verify", "--quiet", &format!("{tip}^{{commit}}")]);
    Ok(commit.map_err(|_| format!("it has no commit {reference}"))?.trim().to_owned())
}

type Read<'a> = &'a dyn Fn(&str) -> Result<Option<String>, String>;

fn find(
    source: &Source,
    wanted: &str,
    commit: Option<String>,
    read: Read,
) -> Result<Fetched, String> {
    let within = |name| format!("{}/{name}", source.inside).trim_start_matches('/').to_owned();
    let paths = match source.inside.to_lowercase().ends_with(".md") {
        true => vec![source.inside.clone()],
        false => vec![within(wanted), within("policy.md")],
    };
    for path in &paths {
        let (policy, rules) =
            (read(path)?, read(&Path::new(path).with_extension("rules.yaml").to_string_lossy())?);
        if policy.is_some() || rules.is_some() {
            let document = path.rsplit('/').next().unwrap_or(path).to_owned();
            return Ok(Fetched { commit, document, policy, rules });
        }
    }
    Err(format!(
        "it has no {}; name a folder or a document in it after `//`",
        paths.last().map_or("", String::as_str)
    ))
}

/// What git printed, without a byte order mark.
fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut git = Command::new("git");
    git.args(arguments).current_dir(folder).stdin(Stdio::null()).env_remove(secrets::KEY_VARIABLE);
    // Inside a git hook these name the user's own repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"] {
        git.env_remove(name);
    }
    let output = git.output().map_err(|error| format!("cannot run git: {error}"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "git said: {}",
            secrets::mask_text(complaint.lines().next().unwrap_or_default())
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_start_matches('\u{feff}').to_owned())
}
