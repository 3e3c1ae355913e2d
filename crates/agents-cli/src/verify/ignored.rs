//! Finds the files of a gate that git would leave out of a clone.
//!
//! Only git knows for sure, since a pattern can be negated and a file added by force. But starting
//! it costs more than all other checks together, so it is asked only where some pattern comes near.

use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_rules::facts::manifest;
use gatewright_rules::words;

use super::copies::Gate;
use super::finding::{Finding, IGNORED, UNCHECKED};
use super::folders::Tree;
use super::machine::Machine;
use crate::extension::COPIES;
use crate::project::Project;

pub fn findings(tree: &Tree, gates: &[Gate], machine: &Machine) -> Option<Finding> {
    let needed: Vec<&str> = gates.iter().flat_map(|gate| &gate.files).map(String::as_str).collect();
    if needed.is_empty() || !some_pattern_is_near(tree, &needed, &machine.git_excludes) {
        return None;
    }
    let mut ignored = match ask_git(tree, &needed) {
        Ok(ignored) => ignored,
        Err(cause) => {
            let cause = format!("git may ignore the policy's files, and cannot be asked: {cause}");
            return Some(UNCHECKED.found(cause, "make `git status` work in the project"));
        }
    };
    // A project that an outer repository ignores whole is not cloned from that one.
    let is_inner = tree.repository.as_ref().is_some_and(|outer| *outer != tree.root);
    if is_inner && ignored.iter().any(|path| path == manifest::FILE) {
        return None;
    }
    ignored.retain(|path| path != manifest::FILE);
    let first = ignored.first()?;
    let cause =
        format!("git ignores {}, so a clone has no working gate", words::listing(&ignored, "and"));
    let fix = format!(
        "remove the .gitignore pattern that `git check-ignore -v {}` names, or run `git add --force {}`",
        words::shell_line(&[first]),
        words::shell_line(&ignored)
    );
    Some(IGNORED.found(cause, fix).in_file(first))
}

fn some_pattern_is_near(tree: &Tree, needed: &[&str], global: &str) -> bool {
    let top = tree.repository.as_ref().unwrap_or(&tree.root);
    let way_down = tree.root.strip_prefix(top).unwrap_or(&tree.root).to_string_lossy();
    let paths = needed.iter().copied().chain([&*way_down]);
    let mut names: Vec<&str> = paths.flat_map(|path| path.split(std::path::is_separator)).collect();
    names.sort_unstable();
    names.dedup();

    let folders = tree.root.ancestors().take_while(|folder| folder.starts_with(top));
    let mut sources: Vec<PathBuf> = folders.map(|folder| folder.join(".gitignore")).collect();
    sources.push(tree.root.join(COPIES).join(".gitignore"));
    sources.extend(tree.repository.as_ref().map(|top| top.join(".git/info/exclude")));
    let is_near = |text: &str| text.lines().any(|pattern| may_match(pattern, &names));
    let read = |path: &Path| files::read_optional(path);
    is_near(global)
        || sources
            .iter()
            .any(|path| read(path).map_or(true, |text| text.is_some_and(|text| is_near(&text))))
}

/// Never false for a pattern that matches a path made of these names.
fn may_match(pattern: &str, names: &[&str]) -> bool {
    let pattern = pattern.trim_ascii_end();
    let fits = |part: &str| {
        part.is_empty() || names.iter().any(|name| may_fit(part.as_bytes(), name.as_bytes()))
    };
    !pattern.is_empty() && !pattern.starts_with(['#', '!']) && pattern.split('/').all(fits)
}

/// Compares only the plain start, and the plain stretch that follows a first `*`.
fn may_fit(part: &[u8], name: &[u8]) -> bool {
    let is_wild = |byte: &u8| matches!(byte, b'*' | b'?' | b'[' | b'\\');
    let plain = |text: &[u8]| text.iter().position(is_wild).unwrap_or(text.len());
    let (start, rest) = part.split_at(plain(part));
    if rest.is_empty() {
        return name.eq_ignore_ascii_case(part);
    }
    let after_stars = rest.split_at(rest.iter().take_while(|byte| **byte == b'*').count()).1;
    let middle = after_stars.split_at(plain(after_stars)).0;
    name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
        && (middle.is_empty()
            || name.windows(middle.len()).any(|own| own.eq_ignore_ascii_case(middle)))
}

/// The paths, and the project's manifest, that are ignored and not tracked.
fn ask_git(tree: &Tree, needed: &[&str]) -> Result<Vec<String>, String> {
    let project = Project::around(&tree.root);
    let list = [
        "--literal-pathspecs",
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--",
    ];
    let list = [&list, needed, &[manifest::FILE]].concat();
    let listed = if tree.repository.is_some() {
        project.git(&list)?
    } else {
        // A new project has a .gitignore before it has a repository.
        let empty = tempfile::tempdir().map_err(|error| error.to_string())?;
        let empty = empty.path().to_string_lossy();
        project.git(&["init", "--bare", "--template=", &empty])?;
        project.git(&[&["--git-dir", &empty, "--work-tree", "."], list.as_slice()].concat())?
    };
    Ok(listed.split_terminator('\0').map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::may_match;

    const NAMES: [&str; 3] = ["extensions", "policy", "policy.rules.yaml"];

    #[test]
    fn every_pattern_that_matches_comes_near() {
        let patterns = [
            "extensions",
            "/extensions/ ",
            "Extensions/*",
            "**/policy",
            "*",
            "*.yaml",
            "*.y[a]ml",
            "ext*ns/",
            "p?licy",
            "[e]xtensions",
            "\\policy",
            "*.rules.*",
            "extensions/**/*.yaml",
        ];
        assert_eq!(patterns.iter().find(|pattern| !may_match(pattern, &NAMES)), None);
    }

    #[test]
    fn ordinary_patterns_do_not() {
        let patterns =
            ["", "# policy", "!policy", "*.py[cod]", ".vscode/*", "**/dist", "tmp*", "*.vscode*"];
        assert_eq!(patterns.iter().find(|pattern| may_match(pattern, &NAMES)), None);
    }
}
