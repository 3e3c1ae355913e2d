//! The project as an agent's command would find it.

use std::cell::Cell;
use std::path::Path;

use gatewright_agents_cli::project::Project;
use gatewright_guard::effects::Run;
use gatewright_rules::facts::manifest;
use gatewright_rules::format::Script;
use gatewright_rules::{Checkout, ScriptRun, World};
use jiff::Timestamp;

pub struct AgentWorld<'a> {
    project: Project,
    run: &'a Run,
    /// Whether a rule needed a variable that is only known at run time.
    pub met_unknown: Cell<bool>,
    /// Whether a rule looked at git, or at a file other than the manifest.
    pub was_consulted: Cell<bool>,
}

impl<'a> AgentWorld<'a> {
    pub fn new(root: &Path, run: &'a Run) -> Self {
        Self {
            project: Project::around(root),
            run,
            met_unknown: Cell::new(false),
            was_consulted: Cell::new(false),
        }
    }

    fn consulted(&self) -> &Project {
        self.was_consulted.set(true);
        &self.project
    }
}

impl World for AgentWorld<'_> {
    /// Describing a deploy reads all its settings, which would look as if a rule had needed them.
    fn records_deploys(&self) -> bool {
        false
    }

    fn read(&self, path: &str) -> Result<Option<String>, String> {
        if path == manifest::FILE { &self.project } else { self.consulted() }.read(path)
    }

    fn exists(&self, path: &str) -> bool {
        self.consulted().exists(path)
    }

    fn try_exists(&self, path: &str) -> Result<bool, String> {
        self.consulted().try_exists(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.consulted().list(folder)
    }

    fn variable(&self, name: &str) -> Option<String> {
        let value = self.run.variable(name, self.project.variable(name));
        value.inspect_err(|_| self.met_unknown.set(true)).ok()?
    }

    fn git_branch(&self) -> Result<String, String> {
        self.consulted().git_branch()
    }

    fn git_changes(&self) -> Result<Vec<String>, String> {
        self.consulted().git_changes()
    }

    fn git_commit(&self) -> Result<String, String> {
        self.consulted().git_commit()
    }

    fn git_tags(&self) -> Result<Vec<String>, String> {
        self.consulted().git_tags()
    }

    fn git_pushed(&self) -> Result<bool, String> {
        self.consulted().git_pushed()
    }

    fn git_committed(&self, path: &str) -> Result<bool, String> {
        self.consulted().git_committed(path)
    }

    fn git_deployed_to(&self) -> Result<Vec<String>, String> {
        self.consulted().git_deployed_to()
    }

    fn checkout(&self) -> Result<Checkout, String> {
        self.consulted().checkout()
    }

    fn signing_key(
        &self,
        statement: &str,
        signature: &str,
        keys: &[String],
    ) -> Result<usize, String> {
        self.project.signing_key(statement, signature, keys)
    }

    fn now(&self) -> Timestamp {
        self.project.now()
    }

    /// Rating a command must never run code that came with a clone.
    fn run_script(&self, _: &Script, _: &[String]) -> ScriptRun {
        ScriptRun { passed: false, summary: "only the gate runs scripts".to_owned() }
    }
}
