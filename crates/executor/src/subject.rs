//! What a call would do, for a host that has checks of its own.

use std::collections::BTreeMap;
use std::path::Path;

use crate::tools::Action;

/// What a [`PreparedCall`](crate::PreparedCall) would do.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// It runs a shell command.
    Run {
        /// The command as it was given.
        line: &'a str,
        /// The words of each command that the guard found in the line.
        commands: &'a [Vec<String>],
        /// The folder that it runs in.
        cwd: &'a Path,
        /// The variables that the call adds.
        env: &'a BTreeMap<String, String>,
    },
    /// It reads or writes a path.
    File {
        /// False for a read.
        writes: bool,
        /// Absolute, as it was named.
        named: &'a Path,
        /// With its links resolved.
        real: &'a Path,
    },
}

impl<'a> Subject<'a> {
    pub(crate) fn of(action: &'a Action, commands: &'a [Vec<String>]) -> Self {
        match action {
            Action::Run { command, cwd, env } => {
                Self::Run { line: command, commands, cwd: &cwd.real, env }
            }
            Action::Read(target) | Action::Append(target) | Action::Write(target) => {
                let writes = !matches!(action, Action::Read(_));
                Self::File { writes, named: &target.shown, real: &target.real }
            }
        }
    }
}
