//! Git, as the copy sees it: each question is put to the original project, read-only.
//!
//! A copy of `.git` would answer otherwise in a worktree, in a monorepo or under a global ignore
//! file, and would bring along the tokens that CI systems keep there.

use std::path::{Path, PathBuf};

use gatewright_exec::files::MAX_TEXT_BYTES;
use gatewright_exec::process::{self, Limits};
use gatewright_exec::sandbox::{Network, Reads, Sandbox};

use super::tools::Printed;
use crate::git::without_credentials;

/// Given to every question, and so accepted from the caller.
const SETTINGS: [&str; 4] = ["--no-optional-locks", "--no-pager", "-c", "core.fsmonitor=false"];

pub struct Repository {
    pub original: PathBuf,
    pub copy: PathBuf,
}

impl Repository {
    /// `None` unless the command only reads history or the state of files.
    pub fn ask(&self, arguments: &[&str], folder: &Path) -> Option<Printed> {
        let start = arguments.iter().position(|word| !SETTINGS.contains(word))?;
        let question = arguments.get(start..).filter(|question| only_reads(question))?;
        let mut git = crate::command("git");
        git.args(SETTINGS).args(question).env("LC_ALL", "C");
        git.current_dir(self.original.join(folder.strip_prefix(&self.copy).ok()?));
        let read_only =
            Sandbox { read: Reads::Everything, write: Vec::new(), network: Network::Off };
        let limits = Limits {
            sandbox: Some(read_only),
            max_output: MAX_TEXT_BYTES as usize,
            ..Limits::default()
        };
        Some(match process::run(&mut git, &limits) {
            Ok(finished) => Printed {
                files: Vec::new(),
                stdout: match question {
                    ["rev-parse", "--show-toplevel"] => finished
                        .stdout
                        .text
                        .replace(&*self.original.to_string_lossy(), &self.copy.to_string_lossy()),
                    ["config", ..] => without_credentials(&finished.stdout.text),
                    _ => finished.stdout.text,
                },
                stderr: finished.stderr.text,
                code: finished.code,
            },
            Err(error) => Printed {
                stderr: format!("cannot run git: {error}\n"),
                code: 127,
                ..Printed::default()
            },
        })
    }
}

fn only_reads(question: &[&str]) -> bool {
    let reaches_out = |word: &&str| *word == "--no-index" || word.starts_with("--output");
    !question.iter().any(reaches_out)
        && matches!(
            question,
            ["branch" | "tag"]
                | ["config", "remote.origin.url"]
                | [
                    "branch" | "tag",
                    "--show-current" | "--list" | "-l" | "--contains" | "--points-at",
                    ..
                ]
                | [
                    "cat-file"
                        | "check-ignore"
                        | "describe"
                        | "diff"
                        | "diff-index"
                        | "grep"
                        | "log",
                    ..
                ]
                | ["ls-files" | "merge-base" | "rev-list" | "rev-parse" | "show" | "status", ..]
        )
}
