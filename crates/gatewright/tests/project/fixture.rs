//! Projects with a policy that refuses some commands while the file FROZEN exists.

use std::fs;
use std::ops::Deref;
use std::process::Command;
use std::sync::LazyLock;

use gatewright_agents_cli::extension::Contents;
use gatewright_testkit::{Ran, Scratch};

pub const PROJECT: &str = "agents-cli-manifest.yaml";
pub const MANIFEST: &str = "agents-cli-extension.yaml";
pub const LIST: &str = "agents-cli-extensions.yaml";
pub const RULES: &str = "extensions/policy/policy.rules.yaml";
pub const BYPASS: &str = "AGENTS_CLI_DISABLE_OVERRIDES";

/// What the gate says when it blocks.
pub const BLOCKED: &str = "FROZEN must not exist";
/// What the built-in `run` says when it is given no message.
pub const BUILT_IN: &str = "Missing argument";

/// Compiling and applying take seconds, so tests start from copies of one project.
static APPLIED: LazyLock<Contents> = LazyLock::new(|| {
    let project = Project::empty();
    project.compile(&["run"], &[]);
    project.run(&["apply", "out/policy"]).exits(0);
    project.files()
});

pub struct Project(pub Scratch);

impl Deref for Project {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Project {
    pub fn empty() -> Self {
        let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
        scratch.write(PROJECT, "");
        Self(scratch)
    }

    /// A policy on `run` is compiled in out/policy, and not applied.
    pub fn compiled() -> Self {
        let project = Self::empty();
        for (path, content) in APPLIED.0.iter().filter(|(path, _)| path.starts_with("out/")) {
            project.write(path, content);
        }
        project
    }

    /// `run` is gated, and blocked.
    pub fn gated() -> Self {
        let project = Self::empty();
        project.copy_gated_to(".");
        project
    }

    pub fn copy_gated_to(&self, folder: &str) {
        for (path, content) in &APPLIED.0 {
            self.write(&format!("{folder}/{path}"), content);
        }
        self.write(&format!("{folder}/FROZEN"), "");
    }

    pub fn compile(&self, commands: &[&str], options: &[&str]) {
        let sentence =
            |command| format!("Refuse `agents-cli {command}` when the file `FROZEN` exists.\n\n");
        self.write("policy.md", commands.iter().map(sentence).collect::<String>());
        self.run(&[&["compile", "--policy", "policy.md"], options].concat()).exits(0);
    }

    /// Installs with the CLI alone, which is quicker than `apply` and arranges nothing.
    pub fn add(&self, folder: &str, options: &[&str]) {
        let source = format!("local@{}", self.path(folder).display());
        self.cli(&[&["extension", "add", &source, "--yes"], options].concat()).exits(0);
    }

    /// An extension in `folder` whose override of each command reports how it was started.
    pub fn write_framework(&self, folder: &str, commands: &[&str]) {
        let entry =
            |command| format!("    {command}:\n      run: [sh, scripts/report.sh, {command}]\n");
        let entries: String = commands.iter().map(entry).collect();
        self.write(
            &format!("{folder}/{MANIFEST}"),
            format!("# The framework's own commands.\nname: framework\ncommands:\n  override:\n{entries}"),
        );
        self.write(
            &format!("{folder}/scripts/report.sh"),
            format!(
                "printf 'framework got'; printf ' [%s]' \"$@\"; echo \" bypass=${BYPASS}\"\n\
                 echo \"in $(pwd -P) from $AGENTS_CLI_EXTENSION_DIR\"\nexit 7\n"
            ),
        );
    }

    pub fn cli(&self, arguments: &[&str]) -> Ran {
        self.cli_in(".", arguments)
    }

    pub fn cli_in(&self, folder: &str, arguments: &[&str]) -> Ran {
        Ran::offline(self.agents_cli(arguments).current_dir(self.path(folder)))
    }

    pub fn git(&self, arguments: &[&str]) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        Ran::of(self.program("git").args(identity).args(arguments)).exits(0);
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "no {from:?} in {text}");
        self.write(path, text.replace(from, to));
    }

    pub fn delete(&self, path: &str) {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
    }

    pub fn files(&self) -> Contents {
        Contents::read(&self.path("")).unwrap()
    }

    /// The ids of what `verify` finds here.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        findings_of(&mut self.command(), &[])
    }
}

/// The ids of what `verify` finds in one project. It must exit 1 exactly when one is an error.
#[track_caller]
pub fn findings_of(gatewright: &mut Command, arguments: &[&str]) -> Vec<String> {
    let ran = Ran::of(gatewright.args(["verify", "--json"]).args(arguments));
    let findings = ran.json().pointer("/projects/0/findings").unwrap().as_array().unwrap().clone();
    ran.exits(findings.iter().any(|finding| finding["severity"] == "error").into());
    findings.iter().map(|finding| finding["id"].as_str().unwrap().to_owned()).collect()
}

pub const NOTHING: [&str; 0] = [];
