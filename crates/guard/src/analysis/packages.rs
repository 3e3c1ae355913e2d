//! The scripts in a `package.json`, with their `pre` and `post` steps.

use std::path::Path;
use std::rc::Rc;

use gatewright_rules::glob::{self, Glob};
use serde_json::Value;

use super::Analysis;
use super::state::State;
use crate::knowledge::Arguments;
use crate::languages::recipe::{self, Line, Step};

/// The scripts that a package manager's own commands run. Each has its `pre` and `post` too.
const LIFE_CYCLES: [(&str, &[&str]); 4] = [
    ("install|i|ci", &["install", "prepare"]),
    ("publish", &["prepublishOnly", "pack", "prepare", "publish"]),
    ("pack", &["pack", "prepare"]),
    ("version", &["version"]),
];

/// The words that pnpm, yarn and bun take for their own, even if a script has that name.
const OWN_COMMANDS: &str =
    "add|remove|rm|exec|dlx|x|link|unlink|list|ls|why|audit|config|init|update|upgrade";

struct Package {
    folder: String,
    text: String,
    manifest: Value,
}

impl Package {
    fn scripts(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.manifest.get("scripts").and_then(Value::as_object).into_iter().flatten()
    }

    fn step(&self, name: &str, arguments: &[String]) -> Option<Step> {
        let code = self.manifest.get("scripts")?.get(name)?.as_str()?;
        let (before, scripts) = self.text.split_once("\"scripts\"").unwrap_or_default();
        let key = Value::from(name).to_string();
        let is_key = |at: &usize| {
            scripts.get(at + key.len()..).is_some_and(|rest| rest.trim_start().starts_with(':'))
        };
        let at = scripts.match_indices(&key).map(|(at, _)| at).find(is_key).unwrap_or(0);
        let number = 1 + before.matches('\n').count() + scripts.get(..at)?.matches('\n').count();
        let text = format!("{code} {}", gatewright_rules::words::shell_line(arguments));
        Some(Step {
            code: Line { file: format!("{}/package.json", self.folder).into(), number, text },
            directory: self.folder.clone(),
            variables: Rc::new([]),
            arguments: Vec::new(),
        })
    }

    fn steps(&self, name: &str, arguments: &[String]) -> Vec<Step> {
        let around = |prefix| self.step(&format!("{prefix}{name}"), &[]);
        [around("pre"), self.step(name, arguments), around("post")].into_iter().flatten().collect()
    }

    /// Whether `--workspace` or `--filter` picks it, by its name or by its folder.
    fn is_picked_by(&self, filter: &str) -> bool {
        let filter = filter.trim_matches(['.', '^', '{', '}', '/']);
        let name = self.manifest.get("name").and_then(Value::as_str).unwrap_or_default();
        filter.starts_with(['!', '['])
            || glob::matches(filter, name)
            || [name, &self.folder].iter().any(|own| glob::matches(&format!("*/{filter}"), own))
    }
}

impl Analysis<'_> {
    pub(super) fn package_manager(
        &mut self,
        program: &str,
        arguments: &Arguments,
        mut state: State,
    ) {
        for directory in arguments.values("--prefix|-C|--cwd|--dir") {
            state.directory = state.resolve(directory);
        }
        let selects = if program == "npm" { "-w|--workspace" } else { "-F|--filter" };
        let mut filters: Vec<&str> = arguments.values(selects);
        filters.extend(arguments.has("-r|--recursive|--workspaces|-ws").then_some("*"));
        let mut operands: Vec<&str> = arguments.rest(0).collect();
        let mut first = 0;
        // As in `npm --loglevel warn run build`.
        if operands.iter().position(|word| *word == "run") == Some(1)
            && arguments.operands.first().is_some_and(|one| one.doubtful)
        {
            first = 1;
        }
        match operands.as_slice() {
            ["workspace", name, ..] => (first, filters) = (2, vec![*name]),
            ["workspaces", "foreach", ..] => (first, filters) = (2, vec!["*"]),
            ["workspaces", ..] => (first, filters) = (1, vec!["*"]),
            [] if program == "yarn" => operands.push("install"),
            _ => {}
        }
        let (script, first) = match operands.get(first..).unwrap_or_default() {
            ["run" | "run-script" | "rum" | "urn", script, ..] => (Some(*script), first + 1),
            ["t" | "tst" | "test", ..] if program != "bun" => (Some("test"), first),
            [script @ ("start" | "stop" | "restart"), ..] => (Some(*script), first),
            [word, ..] if LIFE_CYCLES.iter().any(|(own, _)| glob::matches_any(own, word)) => {
                (None, first)
            }
            [word, ..] if program != "npm" && !glob::matches_any(OWN_COMMANDS, word) => {
                (Some(*word), first)
            }
            _ => return,
        };
        // npm keeps options for itself, up to `--`.
        let mut passed =
            arguments.words.get(arguments.position_of(first) + 1..).unwrap_or_default().to_vec();
        passed.retain(|word| word != "--");
        if program == "npm" {
            passed = arguments.rest(first + 1).map(str::to_owned).collect();
        }
        let is_bare = arguments.has("--ignore-scripts");
        for package in self.packages(&filters, &state) {
            let steps = match (script, operands.get(first..).unwrap_or_default()) {
                (Some(script), _) if is_bare => package.step(script, &passed).into_iter().collect(),
                (Some(script), _) => package.steps(script, &passed),
                // With a package's name, it installs that and runs none of the project's scripts.
                (None, ["install" | "i", _, ..] | ["version"] | []) => Vec::new(),
                (None, _) if is_bare || arguments.has("-g|--global") => Vec::new(),
                (None, [word, ..]) => {
                    let cycle = LIFE_CYCLES.iter().filter(|(own, _)| glob::matches_any(own, word));
                    cycle
                        .flat_map(|(_, names)| *names)
                        .flat_map(|name| package.steps(name, &[]))
                        .collect()
                }
            };
            self.follow_steps(&steps, &state);
        }
    }

    /// Programs that take the names of scripts, or patterns for them.
    pub(super) fn script_runner(&mut self, program: &str, arguments: &Arguments, state: State) {
        let operands = arguments.rest(0);
        let (names, filters): (Vec<&str>, Vec<&str>) = match program {
            "node" => (arguments.values("--run"), Vec::new()),
            "concurrently" => {
                let named = operands.filter_map(|word| word.split_once(':'));
                (
                    named
                        .filter(|(own, _)| glob::matches_any("npm|pnpm|yarn|bun", own))
                        .map(|(_, name)| name)
                        .collect(),
                    Vec::new(),
                )
            }
            "turbo" | "lerna" => {
                let filters: Vec<&str> = arguments.values("-F|--filter|--scope");
                (operands.collect(), if filters.is_empty() { vec!["*"] } else { filters })
            }
            _ => (operands.collect(), Vec::new()),
        };
        if names.is_empty() {
            return;
        }
        for package in self.packages(&filters, &state) {
            for pattern in names.iter().filter_map(|name| name.split(' ').next()) {
                let pattern = pattern.replace(':', "/");
                let fits = |name: &&String| Glob::path(&pattern).matches(&name.replace(':', "/"));
                for name in package.scripts().map(|(name, _)| name).filter(fits) {
                    self.follow_steps(&package.steps(name, &[]), &state);
                }
            }
        }
    }

    fn package(&mut self, folder: &str, state: &State) -> Option<Package> {
        let path = format!("{folder}/package.json");
        let written = self.files.written(&path, state).cloned();
        let text = written.or_else(|| self.open(&path, state).ok()?)?;
        Some(Package {
            folder: folder.to_owned(),
            manifest: serde_json::from_str(&text).ok()?,
            text,
        })
    }

    /// The nearest package, or with filters those of its workspace that they pick.
    fn packages(&mut self, filters: &[&str], state: &State) -> Vec<Package> {
        for folder in Path::new(&state.directory).ancestors().filter_map(Path::to_str) {
            let Some(root) = self.package(folder, state) else { continue };
            if filters.is_empty() {
                return vec![root];
            }
            let listed =
                root.manifest.get("workspaces").map(|own| own.get("packages").unwrap_or(own));
            let listed =
                listed.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
            let pnpm = self.open(&format!("{folder}/pnpm-workspace.yaml"), state).ok().flatten();
            let items = pnpm
                .iter()
                .flat_map(|text| text.lines())
                .filter_map(|line| line.trim().strip_prefix("- "));
            let patterns = listed.chain(items.map(|item| item.trim_matches([' ', '"', '\''])));
            let folders: Vec<String> =
                patterns.filter_map(|one| recipe::matching(folder, one)).flatten().collect();
            if !folders.is_empty() {
                let members =
                    folders.iter().map(|member| state.resolve(&recipe::join(folder, member)));
                let members = members.filter_map(|member| self.package(&member, state));
                return members
                    .filter(|member| filters.iter().any(|one| member.is_picked_by(one)))
                    .collect();
            }
        }
        Vec::new()
    }
}
