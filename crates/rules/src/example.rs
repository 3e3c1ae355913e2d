//! Runs a rule's examples, each in a project that exists only in memory.

use jiff::Timestamp;
use serde::Serialize;

use crate::decide::UnknownCommand;
use crate::decision::{Decision, Status};
use crate::format::{Example, Expect, Rule, Script};
use crate::policy::Policy;
use crate::world::{Git, ScriptRun, World};

/// Noon UTC on Wednesday 2026-01-07.
const DEFAULT_TIME: Timestamp = Timestamp::constant(1_767_787_200, 0);

/// Runs a script against an example's files and stand-in tools, given the command line.
pub type ScriptRunner<'a> = &'a dyn Fn(&Script, &Example, &[String]) -> ScriptRun;

#[derive(Clone, Debug, Serialize)]
pub struct ExampleResult {
    pub run: String,
    pub expect: Expect,
    /// `None` if the rule did not run, as for `deploy --list`.
    pub status: Option<Status>,
    pub message: String,
    /// Whether the rule objects because a fact is missing or malformed.
    pub undecided: bool,
    pub ok: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleReport {
    pub id: String,
    pub examples: Vec<ExampleResult>,
    /// Why the examples, though right, prove too little.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<&'static str>,
    pub ok: bool,
}

impl RuleReport {
    /// What is wrong, a line each.
    pub fn faults(&self) -> Vec<String> {
        let wrong = |(example, number): (&ExampleResult, usize)| {
            let (wanted, got) = (
                if example.expect.objects() { "block" } else { "allow" },
                example.status.map_or("nothing", |status| status.word()),
            );
            (!example.ok).then(|| {
                format!(
                    "example {number}, `{}`: expected {wanted}, got {got}: {}",
                    example.run, example.message
                )
            })
        };
        self.examples
            .iter()
            .zip(1..)
            .filter_map(wrong)
            .chain(self.doubt.map(|doubt| format!("the rule {doubt}")))
            .collect()
    }
}

impl ExampleResult {
    pub fn objects(&self) -> bool {
        self.status.is_some_and(Status::objects)
    }
}

impl Example {
    /// Empty if the quotes in `run` are not closed.
    pub fn argv(&self) -> Vec<String> {
        let words = shlex::split(&self.run).unwrap_or_default();
        words.into_iter().skip_while(|word| word == "agents-cli").collect()
    }

    pub fn time(&self) -> Timestamp {
        self.at.unwrap_or(DEFAULT_TIME)
    }

    /// Its made-up project.
    pub fn world<'a>(&'a self, scripts: ScriptRunner<'a>) -> impl World {
        ExampleWorld { example: self, scripts }
    }

    /// Makes the checks that a new example must pass.
    pub fn check(&self) -> Result<(), String> {
        self.git.iter().try_for_each(Git::check_names)?;
        crate::validate::check_example(self).map_err(|(_, mistake)| mistake.to_string())
    }
}

impl Policy {
    /// Runs every rule's examples.
    pub fn test(&self, scripts: ScriptRunner) -> Vec<RuleReport> {
        self.file().rules.iter().map(|rule| self.test_rule(rule, scripts)).collect()
    }

    /// Decides an example's command line in its made-up project, by every rule or by one.
    pub fn decide_example(
        &self,
        only: Option<&str>,
        example: &Example,
        scripts: ScriptRunner,
    ) -> Result<Decision, UnknownCommand> {
        self.decide_only(only, &example.argv(), &example.world(scripts))
    }

    /// What one rule says to one example.
    pub fn try_example(&self, id: &str, example: &Example, scripts: ScriptRunner) -> ExampleResult {
        let decided = self.decide_example(Some(id), example, scripts);
        let (rule, message) = match &decided {
            Ok(decision) => (decision.rules.first(), decision.notes.join("; ")),
            Err(unknown) => (None, unknown.to_string()),
        };
        let (status, message) =
            (rule.map(|rule| rule.status), rule.map_or(message, |rule| rule.message.clone()));
        // A mistyped flag blocks too, but proves nothing about the rule.
        let is_readable = decided.is_ok() && !message.starts_with(crate::NOT_CHECKED);
        ExampleResult {
            run: example.run.clone(),
            expect: example.expect,
            status,
            message,
            undecided: rule.is_some_and(|rule| rule.undecided),
            ok: is_readable && status.is_some_and(Status::objects) == example.expect.objects(),
        }
    }

    fn test_rule(&self, rule: &Rule, scripts: ScriptRunner) -> RuleReport {
        let examples: Vec<_> = rule
            .examples
            .iter()
            .map(|example| self.try_example(&rule.id, example, scripts))
            .collect();
        let doubt = if examples.is_empty() {
            Some("has no examples; add one that it allows and one that it blocks")
        } else if !examples.iter().any(ExampleResult::objects) {
            Some("never blocks in its examples; add one that it blocks")
        } else if !rule.is_ban()
            && !examples.iter().any(|example| example.status == Some(Status::Pass))
        {
            Some("always blocks where it applies in its examples; add one that it allows")
        } else {
            None
        };
        let ok = doubt.is_none() && examples.iter().all(|example| example.ok);
        RuleReport { id: rule.id.clone(), examples, doubt, ok }
    }
}

struct ExampleWorld<'a> {
    example: &'a Example,
    scripts: ScriptRunner<'a>,
}

impl ExampleWorld<'_> {
    fn git(&self) -> Result<&Git, String> {
        self.example.git.as_ref().ok_or_else(|| "the project is not a git repository".to_owned())
    }
}

fn tidy(path: &str) -> &str {
    path.trim_start_matches("./").trim_end_matches('/')
}

impl World for ExampleWorld<'_> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        Ok(self.example.files.get(tidy(path)).cloned())
    }

    fn exists(&self, path: &str) -> bool {
        self.example.files.contains_key(tidy(path)) || !self.list(path).is_empty()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = self
            .example
            .files
            .keys()
            .filter_map(|path| path.strip_prefix(tidy(folder))?.strip_prefix('/'));
        inside.map(str::to_owned).collect()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.example.env.get(name).cloned()
    }

    fn git_branch(&self) -> Result<String, String> {
        let git = self.git()?;
        if git.detached { Err(Git::DETACHED.to_owned()) } else { Ok(git.branch.clone()) }
    }

    fn git_changes(&self) -> Result<Vec<String>, String> {
        let git = self.git()?;
        Ok(git.untracked.iter().cloned().chain(git.dirty.then(|| Git::DIRT.to_owned())).collect())
    }

    /// Like the judge's real commit, it is none that an example's variables could name.
    fn git_commit(&self) -> Result<String, String> {
        self.git().map(|_| "example".to_owned())
    }

    fn git_tags(&self) -> Result<Vec<String>, String> {
        Ok(self.git()?.tags.clone())
    }

    fn git_pushed(&self) -> Result<bool, String> {
        Ok(self.git()?.pushed)
    }

    fn git_committed(&self, path: &str) -> Result<bool, String> {
        let is_inside = |file: &String| std::path::Path::new(file).starts_with(tidy(path));
        Ok(!self.git()?.untracked.iter().any(is_inside) && self.exists(path))
    }

    fn git_deployed_to(&self) -> Result<Vec<String>, String> {
        Ok(self.git()?.deployed_to.clone())
    }

    fn now(&self) -> Timestamp {
        self.example.time()
    }

    fn run_script(&self, script: &Script, argv: &[String]) -> ScriptRun {
        (self.scripts)(script, self.example, argv)
    }
}
