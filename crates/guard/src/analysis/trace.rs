//! Writes down what a command line would do, for an overseer.

use std::rc::Rc;

use super::call::Call;
use super::state::State;
use super::{Analysis, STEP};
use crate::effects::{Run, Touch, Usage};
use crate::knowledge::{self, Arguments, Program};
use crate::paths::{Access, MAX_PATH_BYTES};
use crate::{Risk, unknown};

/// How far the trace had got when a call began.
#[derive(Clone, Copy)]
pub struct Mark {
    runs: usize,
    touches: usize,
    risk: Risk,
}

impl Analysis<'_> {
    pub(super) fn mark(&self) -> Mark {
        Mark { runs: self.effects.runs.len(), touches: self.effects.touches.len(), risk: self.risk }
    }

    pub(super) fn has_started_others(&self, mark: Mark) -> bool {
        self.effects.runs.len() > mark.runs
    }

    pub(super) fn trace_run(&mut self, Call { name, arguments, state, .. }: Call, mark: Mark) {
        if !self.spend(state.weight()) {
            return;
        }
        let (name, leading) = knowledge::usual_name(name);
        self.effects.runs.push(Run {
            source: Rc::clone(&self.source),
            name,
            arguments: [&leading, arguments].concat(),
            directory: state.machine.local.then(|| state.directory.clone()),
            variables: state.variables(),
            wraps: self.has_started_others(mark),
            follows_changes: mark.risk > Risk::Safe,
        });
    }

    pub(super) fn trace_access(&mut self, access: Access, typed: &str, state: &State) {
        use Access::{DeleteTree, Move, PermitTree, Read, Revert};
        // Moving a file is a way to read it under another name.
        if matches!(access, Read | Move) {
            self.trace_path(Usage::Read, typed, state, access == Move, true);
        }
        if access != Read {
            let is_tree = matches!(access, DeleteTree | Move | PermitTree | Revert);
            self.trace_path(Usage::Change, typed, state, is_tree, true);
        }
    }

    /// Any argument may name a file. A program that the guard does not know may change it.
    pub(super) fn trace_arguments(
        &mut self,
        call: Call,
        programs: &[&Program],
        read_only: bool,
        mark: Mark,
    ) {
        let takes_names_only = |program: &&Program| {
            let arguments = Arguments::new(call.arguments, Some(program));
            program.names_only.iter().any(|pattern| pattern.find(&arguments, false).is_some())
        };
        if !programs.iter().any(takes_names_only) {
            self.trace_words(call.arguments, call.state, !read_only && programs.is_empty(), mark);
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
        let traced: std::collections::HashSet<String> =
            traced.iter().map(|touch| touch.path.clone()).collect();
        for word in words {
            // As in `--env-file=.env`, `-d @.env` and `HEAD:.env`.
            let path = word.rsplit(['=', '@', ':']).next().unwrap_or(word);
            let is_path = !path.is_empty()
                && path.len() < MAX_PATH_BYTES
                && !path.starts_with('-')
                && !word.contains("://")
                && !path.contains(unknown::is_open);
            if !is_path || !self.spend(STEP / 4) || traced.contains(&state.resolve(path)) {
                continue;
            }
            // In `make secrets`, a folder of that name is only a coincidence.
            let is_folder = self.files.is_folder(path, state);
            self.trace_path(
                Usage::Read,
                path,
                state,
                false,
                !is_folder || path.contains(['/', '.']),
            );
            if may_change && !is_folder {
                self.trace_path(Usage::Change, path, state, false, false);
            }
        }
    }

    fn trace_path(
        &mut self,
        usage: Usage,
        typed: &str,
        state: &State,
        is_tree: bool,
        is_known: bool,
    ) {
        if !state.machine.local || self.fuel == 0 {
            return;
        }
        // A rule may name a link or its target.
        let mut paths = [true, false]
            .map(|follow| state.machine.resolve(&state.directory, typed, follow))
            .to_vec();
        paths.dedup();
        let is_certain =
            is_known && !typed.contains(unknown::is_open) && !typed.ends_with(unknown::LISTED);
        for path in paths.into_iter().filter(|path| path.starts_with('/')) {
            let source = Rc::clone(&self.source);
            self.effects.touches.push(Touch { source, usage, path, is_tree, is_certain });
        }
    }
}
