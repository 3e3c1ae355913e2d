//! Runs the gatewright binary as a user would, in a throwaway home with a scrubbed environment.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a failure here should fail the test")]

pub mod model_server;
pub mod real_cli;
pub mod real_hosts;
pub mod real_tools;
#[cfg(target_os = "linux")]
mod terminal;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A home folder and a working folder that are deleted afterwards.
pub struct Scratch {
    root: tempfile::TempDir,
    binary: PathBuf,
    variables: Vec<(String, OsString)>,
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    /// `binary` is `env!("CARGO_BIN_EXE_gatewright")`.
    pub fn new(binary: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let scratch = Self { root, binary: binary.into(), variables: Vec::new() };
        fs::create_dir(scratch.home()).unwrap();
        fs::create_dir(scratch.path("")).unwrap();
        scratch
    }

    /// Sets a variable for every later command.
    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.variables.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// A path in the working folder.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join("work").join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes an executable `sh` script.
    #[cfg(unix)]
    pub fn write_script(&self, relative: &str, body: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        self.write(relative, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn write_home(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("../home/{relative}"), content)
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Any program, in the working folder, with gatewright first on its `PATH`.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let folders = [
            self.binary.parent().unwrap(),
            Path::new("/usr/local/bin"),
            Path::new("/usr/bin"),
            Path::new("/bin"),
        ];
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null()).env_clear();
        command.env("HOME", self.home()).env("PATH", std::env::join_paths(folders).unwrap());
        command.envs(self.variables.iter().cloned());
        command
    }

    /// The gatewright binary, ready for more arguments.
    pub fn command(&self) -> Command {
        self.program(&self.binary)
    }

    /// Runs gatewright to its end.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command().args(arguments))
    }

    /// Like [`Self::run`], with this on standard input.
    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let file = self.root.path().join("input");
        fs::write(&file, input).unwrap();
        Ran::of(self.command().args(arguments).stdin(fs::File::open(file).unwrap()))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the text is on one of the two streams.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the text is on neither stream.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "{text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Standard output as one JSON document.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}{}", self.stdout, self.stderr))
    }

    fn has(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}
