//! `make` and `just`, whose recipes are followed as the project's own scripts.

use std::cmp::Reverse;
use std::path::Path;

use gatewright_rules::glob;

use super::Analysis;
use super::call::Invocation;
use super::flow::Streams;
use super::state::State;
use super::wrappers::is_for_shell;
use crate::knowledge::{self, Arguments};
use crate::languages::just::Justfile;
use crate::languages::make::Makefile;
use crate::languages::recipe::{Line, Step, Surroundings, Unread};
use crate::unknown;

/// Carries the command line's variables to a make that a recipe starts, as make itself does.
const OVERRIDES: &str = "MAKEOVERRIDES";

struct Project<'p, 'a> {
    analysis: &'p mut Analysis<'a>,
    state: &'p State,
}

impl Surroundings for Project<'_, '_> {
    fn read(&mut self, path: &str) -> Result<Option<String>, Unread> {
        self.analysis.open_latest(path, self.state)
    }

    fn variable(&self, name: &str) -> Option<String> {
        let set = self.state.get(name).map(|values| values.join(" "));
        set.or_else(|| self.analysis.inherited(name, self.state))
    }

    fn output(&mut self, code: &Line) -> String {
        let mut io = Streams::new("");
        self.analysis.follow_listing(code, self.state.clone(), &mut io);
        // What is printed for a missing program, or by a branch that is not taken, is no value.
        let is_path = io.output.starts_with('/') && io.output.lines().count() == 1;
        if is_path || io.output.trim() == unknown::NAME {
            io.output
        } else {
            unknown::ANY.to_owned()
        }
    }
}

impl Analysis<'_> {
    /// Follows whatever a task runner or a package manager would take from the project's files.
    pub(super) fn follow_runner(&mut self, call: Invocation) {
        let follow = match call.name {
            "make" | "gmake" => Self::make,
            "just" => Self::just,
            "npm" | "pnpm" | "yarn" | "bun" => Self::package_manager,
            "npm-run-all" | "npm-run-all2" | "run-s" | "run-p" | "concurrently" | "turbo"
            | "lerna" | "node" => Self::script_runner,
            _ => return,
        };
        let programs = knowledge::programs(call.name, &[]);
        let fullest = programs.into_iter().min_by_key(|program| Reverse(program.values.0.len()));
        let arguments = Arguments::new(call.arguments, fullest);
        if call.state.machine.local && !arguments.has("--help|--version") {
            let key = format!("{} {} {:?}", call.state.directory, call.name, call.arguments);
            self.within(key, |this| follow(this, call.name, &arguments, call.state.child()));
        }
    }

    fn make(&mut self, _: &str, arguments: &Arguments, mut state: State) {
        for directory in arguments.values("-C|--directory") {
            state.directory = state.resolve(directory);
        }
        let inherited = state.get(OVERRIDES).and_then(|line| shlex::split(&line.concat()));
        // The number after `-j` is no goal.
        let words =
            arguments.rest(0).filter(|word| word.parse::<u32>().is_err()).map(str::to_owned);
        let (own, goals): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('='));
        let assignments = [inherited.unwrap_or_default(), own].concat();
        if !assignments.is_empty() {
            state.export(OVERRIDES, &gatewright_rules::words::shell_line(&assignments));
        }
        let mut project = Project { analysis: self, state: &state };
        let mut makefile = Makefile::new(&mut project, &state.directory, &assignments, &goals);
        let named = arguments.values("-f|--file|--makefile");
        for file in &named {
            makefile.include(file, 0);
        }
        if named.is_empty() {
            for name in ["GNUmakefile", "makefile", "Makefile"] {
                if makefile.include(name, 0) {
                    break;
                }
            }
        }
        let only_prints =
            arguments.has("-n|--dry-run|--just-print|--recon|-q|--question|-t|--touch");
        let steps = makefile.plan(&goals, arguments.has("-B|--always-make"), only_prints);
        self.follow_steps(&steps, &state);
    }

    fn just(&mut self, _: &str, arguments: &Arguments, state: State) {
        let start = arguments.position_of(0);
        let own = arguments.options.iter().filter(|option| option.position < start);
        let only_shows =
            "-l|--list|-s|--show|-n|--dry-run|--summary|--dump|--evaluate|--fmt|--variables";
        if own.clone().any(|option| glob::matches_any(only_shows, &option.name)) {
            return;
        }
        let mut words = arguments.words.get(start..).unwrap_or_default().to_vec();
        if let Some(name) = arguments.values("--set").first()
            && let Some(value) = words.first_mut()
        {
            *value = format!("{name}={value}");
        }
        // As in `just web/build`.
        let mut folder = state.directory.clone();
        if let Some(first) = words.first_mut().filter(|first| !first.contains('='))
            && let Some((path, recipe)) = first.clone().rsplit_once('/')
        {
            (folder, *first) = (state.resolve(path), recipe.to_owned());
            words.retain(|word| !word.is_empty());
        }
        let mut named = own.filter(|option| glob::matches_any("-f|--justfile", &option.name));
        let named = named.find_map(|option| option.value).map(|file| state.resolve(file));
        let names = ["justfile", "Justfile", ".justfile", "JUSTFILE"];
        let mut nearest =
            Path::new(&folder).ancestors().flat_map(|up| names.map(|name| up.join(name)));
        let found = || Some(nearest.find(|file| file.is_file())?.to_string_lossy().into_owned());
        if let Some(file) = named.or_else(found) {
            let steps =
                Justfile::plan(&mut Project { analysis: self, state: &state }, &file, &words);
            self.follow_steps(&steps, &state);
        }
    }

    pub(super) fn follow_steps(&mut self, steps: &[Step], state: &State) {
        for step in steps.iter().filter(|step| is_for_shell(&step.code.text)) {
            let mut state = state.clone();
            state.directory = state.resolve(&step.directory);
            state.set_all("@", step.arguments.clone());
            for (name, value) in step.variables.iter() {
                self.effects.assigned.push(name.clone());
                state.export(name, value);
            }
            self.follow_listing(&step.code, state, &mut Streams::new(""));
        }
    }
}
