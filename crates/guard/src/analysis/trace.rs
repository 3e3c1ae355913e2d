//! Writes down what a command line would do, for rules to look over.

use std::collections::HashSet;
use std::rc::Rc;

use super::call::Invocation;
use super::state::State;
use super::{Analysis, STEP};
use crate::effects::{ANYWHERE, Run, Start, Touch, Usage};
use crate::knowledge::{self, Arguments, Program};
use crate::paths::{Access, MAX_PATH_BYTES};
use crate::{Risk, unknown};

/// How far the trace had got when a call began.
#[derive(Clone, Copy)]
pub struct Mark {
    runs: usize,
    touches: usize,
    risk: Risk,
    may_have_left: bool,
    pipes_fail: bool,
}

/// How a path is used.
#[derive(Clone, Copy, Default)]
struct Manner {
    is_tree: bool,
    removes: bool,
    /// Whether the program surely does this to the file.
    is_known: bool,
    /// Whether the word is surely a path, and not some other argument.
    is_stated: bool,
}

impl Analysis<'_> {
    pub(super) fn mark(&self) -> Mark {
        Mark {
            runs: self.effects.runs.len(),
            touches: self.effects.touches.len(),
            risk: self.risk,
            may_have_left: self.order.may_have_left,
            pipes_fail: self.order.pipes_fail,
        }
    }

    pub(super) fn has_started_others(&self, mark: Mark) -> bool {
        self.effects.runs.len() > mark.runs
    }

    pub(super) fn trace_run(
        &mut self,
        Invocation { name: typed, arguments, state, input }: Invocation,
        mark: Mark,
    ) {
        // Written down even as the fuel runs out, so that padding cannot hide a banned command.
        self.spend(state.weight());
        let (name, leading) = knowledge::usual_name(typed);
        let started = mark.runs..self.effects.runs.len();
        if typed != "eval" {
            (self.order.may_have_left, self.order.pipes_fail) =
                (mark.may_have_left, mark.pipes_fail);
        }
        self.order.ran(&name, arguments, started.clone());
        let writes_messages = matches!(typed, "git" | "gh" | "glab");
        self.effects.runs.push(Run {
            typed: typed.to_owned(),
            input: if writes_messages { input.to_owned() } else { String::new() },
            started,
            touches: mark.touches..self.effects.touches.len(),
            after: self.order.latest(),
            source: Rc::clone(&self.source),
            origin: self.scripts.origin.clone(),
            is_certain: !self.is_guessing,
            name,
            arguments: [&leading, arguments].concat(),
            directory: state.machine.local.then(|| state.directory.clone()),
            variables: state.variables(),
            wraps: self.has_started_others(mark),
            follows_changes: mark.risk > Risk::Safe,
        });
    }

    pub(super) fn trace_access(&mut self, access: Access, typed: &str, state: &State) {
        use Access::{
            Delete, DeleteTree, Move, MoveTracked, PermitTree, Read, RemoveTracked, Revert,
        };
        let moves = matches!(access, Move | MoveTracked);
        let certain = Manner { is_known: true, is_stated: true, ..Manner::default() };
        // Moving a file is a way to read it under another name.
        if access == Read || moves {
            self.trace_path(Usage::Read, typed, state, Manner { is_tree: moves, ..certain });
        }
        if access != Read {
            let removes = moves || matches!(access, Delete | DeleteTree | RemoveTracked);
            let is_tree =
                moves || matches!(access, DeleteTree | PermitTree | RemoveTracked | Revert);
            self.trace_path(Usage::Change, typed, state, Manner { is_tree, removes, ..certain });
        }
    }

    /// A file that a program takes its settings from. It reads it, but may never show it.
    pub(super) fn trace_loading(&mut self, typed: &str, state: &State) {
        self.trace_path(Usage::Read, typed, state, Manner::default());
    }

    /// Any argument may name a file. A program that the guard does not know may change it.
    pub(super) fn trace_arguments(
        &mut self,
        call: Invocation,
        programs: &[&Program],
        read_only: bool,
        mark: Mark,
    ) {
        let takes_names_only = |program: &&Program| {
            let arguments = Arguments::new(call.arguments, Some(program));
            program.names_only.iter().any(|pattern| pattern.find(&arguments, false).is_some())
        };
        if !programs.iter().any(takes_names_only) {
            let may_change = !read_only && programs.is_empty() && !self.is_in_script();
            self.trace_words(call.arguments, call.state, may_change, mark);
        }
    }

    /// Takes each word for a path, unless its use has been traced since `mark`.
    pub(super) fn trace_words(
        &mut self,
        words: &[String],
        state: &State,
        may_change: bool,
        mark: Mark,
    ) {
        let traced = self.effects.touches.get(mark.touches..).unwrap_or_default();
        let traced: HashSet<String> = traced.iter().map(|touch| touch.path.clone()).collect();
        let mut previous = "";
        for word in words {
            // As in `--exclude=.env` and `--ignore .env`.
            let is_left_out = matches!(previous, "--exclude" | "--ignore")
                || word.starts_with("--exclude")
                || word.starts_with("--ignore");
            previous = word;
            if is_left_out {
                continue;
            }
            // As in `--env-file=.env`, `-d @.env` and `HEAD:.env`.
            let path = word.rsplit(['=', '@', ':']).next().unwrap_or(word);
            let is_path = !path.is_empty()
                && path.len() < MAX_PATH_BYTES
                && !path.starts_with('-')
                && !word.contains("://")
                && !path.contains('\n');
            if !is_path || !self.spend(STEP / 4) || traced.contains(&state.resolve(path)) {
                continue;
            }
            // In `make secrets`, a folder of that name is only a coincidence.
            let is_folder = self.files.is_folder(path, state);
            let is_known = !is_folder || path.contains(['/', '.']);
            self.trace_path(Usage::Read, path, state, Manner { is_known, ..Manner::default() });
            if may_change && !is_folder {
                self.trace_path(Usage::Change, path, state, Manner::default());
            }
        }
    }

    fn trace_path(&mut self, usage: Usage, typed: &str, state: &State, manner: Manner) {
        if !state.machine.local || self.fuel == 0 {
            return;
        }
        let Manner { is_tree, removes, is_known, is_stated } = manner;
        let is_open = typed.contains(unknown::is_open);
        let is_in_script = self.is_in_script();
        // A script's `rm "$file"` could be any file, which is no reason to ask.
        let may_be_any = is_in_script && may_be_any_file(typed, state);
        let is_known = is_known && !self.is_guessing;
        let mut add = |path, is_certain, start| {
            let (source, origin) = (Rc::clone(&self.source), self.scripts.origin.clone());
            let touch = Touch {
                source,
                origin,
                sweep: None,
                usage,
                path,
                is_tree,
                removes,
                is_certain,
                start,
            };
            self.effects.touches.push(touch);
        };
        if (is_stated || !is_open) && !may_be_any {
            let is_certain = is_known && !is_open && !typed.ends_with(unknown::LISTED);
            for path in spellings(typed, state) {
                add(path, is_certain, Start::Known);
            }
        }
        if !typed.starts_with('/')
            && state.directory.contains(unknown::is_open)
            && is_stated
            && !is_in_script
        {
            add(format!("{ANYWHERE}{}", known_end(typed)), false, Start::Lost);
        } else if let Some(end) = end_after_unknown_start(typed, state) {
            add(format!("{ANYWHERE}{end}"), false, Start::Unknown);
        }
    }
}

/// Whether nothing is known of where the path starts, but perhaps that it is in the project.
fn may_be_any_file(typed: &str, state: &State) -> bool {
    if typed.starts_with('/') {
        let inside = typed.strip_prefix(&state.machine.project);
        inside.is_some_and(|rest| rest.trim_start_matches('/').starts_with(unknown::is_open))
    } else {
        unknown::is_vague(&state.directory)
            || typed.trim_start_matches("./").starts_with(unknown::is_open)
    }
}

/// The absolute paths under which a file goes. A rule may name a link or its target.
fn spellings(typed: &str, state: &State) -> Vec<String> {
    let resolved = |follow| state.machine.resolve(&state.directory, typed, follow);
    let mut paths = vec![resolved(true), resolved(false)];
    let start = if typed.starts_with('/') { "" } else { &state.directory };
    let joined = format!("{start}/{typed}");
    let parts: Vec<&str> = joined.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    // Where `..` leads depends on the links before it.
    if !parts.contains(&"..") && !joined.contains(unknown::is_open) {
        paths.push(format!("/{}", parts.join("/")));
    }
    paths.retain(|path| path.starts_with('/'));
    paths.dedup();
    paths
}

/// The parts of a path that follow its last unknown one, or its last `..`.
fn known_end(path: &str) -> String {
    let is_known = |part: &&str| !part.contains(unknown::is_open) && *part != "..";
    let mut parts: Vec<&str> = path.rsplit('/').take_while(is_known).collect();
    parts.reverse();
    parts.join("/")
}

/// What is known of a path that starts in a variable, or in a folder that `cd` took from one.
fn end_after_unknown_start(typed: &str, state: &State) -> Option<String> {
    let whole = match state.directory.rsplit_once(|c| c == '*' || unknown::is_open(c)) {
        Some((_, rest)) if !typed.starts_with('/') => format!("{}{rest}/{typed}", unknown::ANY),
        _ if typed.contains(unknown::is_open) => typed.to_owned(),
        _ => return None,
    };
    Some(known_end(&whole)).filter(|end| !end.is_empty())
}
