//! Follows a parsed command the way a shell would, without running anything.

mod actions;
mod braces;
mod branches;
mod builtins;
mod call;
mod code;
mod expand;
mod files;
mod find;
mod flow;
mod functions;
mod git_aliases;
mod guesses;
mod order;
mod packages;
mod printing;
mod runners;
mod scripts;
mod state;
mod trace;
mod walks;
mod wrappers;

use std::rc::Rc;

use crate::assessment::{Concern, Inspection};
use crate::effects::{self, Effects};
use crate::knowledge::Language;
use crate::paths::Access;
use crate::{Action, Context, MAX_COMMAND_BYTES, Options, Risk, Shell, mask_secrets, unknown};
use state::State;

/// The work allowed for one command line, counted in bytes handled.
const FUEL: usize = 16 * MAX_COMMAND_BYTES;
/// The cost of one command or path, apart from its bytes.
const STEP: usize = 1024;
const MAX_DEPTH: usize = 48;

struct Analysis<'a> {
    options: &'a Options,
    /// Whether the command starts with this process's variables.
    inherits_variables: bool,
    risk: Risk,
    concerns: Vec<Concern>,
    commands: Vec<Vec<String>>,
    effects: Effects,
    fuel: usize,
    depth: usize,
    /// The command being followed, as typed.
    source: Rc<str>,
    /// The highest risk that an exception lifts from it.
    excused: Option<Risk>,
    files: files::Files,
    functions: functions::Functions,
    scripts: scripts::Scripts,
    branches: branches::Branches,
    /// Whether it is only a guess that the command is started.
    is_guessing: bool,
    order: order::Order,
    /// How many pipelines and background jobs enclose the command.
    forks: usize,
    /// Whether the command is the test of an `if` or a loop.
    testing: bool,
    /// Ways to fetch the latest download without running it.
    safer_download: Vec<String>,
}

pub fn analyse(action: &Action, context: &Context, options: &Options) -> Inspection {
    let state = State::new(context);
    let mut analysis = Analysis {
        options,
        inherits_variables: context.inherits_variables,
        risk: Risk::Safe,
        concerns: Vec::new(),
        commands: Vec::new(),
        effects: Effects { home: state.machine.home.clone(), ..Effects::default() },
        fuel: FUEL,
        depth: 0,
        source: "".into(),
        excused: None,
        files: files::Files::default(),
        functions: functions::Functions::default(),
        scripts: scripts::Scripts::default(),
        branches: branches::Branches::default(),
        is_guessing: false,
        order: order::Order::default(),
        forks: 0,
        testing: false,
        safer_download: Vec::new(),
    };
    if !matches!(action, Action::Run(..) | Action::Program(_)) {
        analysis.source = effects::FILE_TOOL.into();
    }
    match action {
        Action::Run(shell, command) => analysis.follow(command, *shell, &state),
        Action::Program(argv) => {
            analysis.follow(&gatewright_rules::words::shell_line(argv), Shell::Bash, &state);
        }
        Action::Read(path) => analysis.touch(Access::Read, path, &state),
        Action::Edit(path) => analysis.touch(Access::Edit, path, &state),
        Action::Replace(path) => analysis.touch(Access::Write, path, &state),
        Action::Patch(patch) => analysis.apply_patch(patch, &state),
        Action::Unknown(why) => analysis.give_up(why),
    }
    if analysis.fuel == 0 {
        analysis.fuel = STEP;
        analysis.give_up("takes too much work to follow; split it up");
    }
    let Analysis { risk, concerns, commands, mut effects, files, .. } = analysis;
    effects.written = files.into_contents();
    Inspection { risk, concerns, commands, effects }
}

impl Analysis<'_> {
    fn follow(&mut self, command: &str, shell: Shell, state: &State) {
        if command.len() > MAX_COMMAND_BYTES {
            self.give_up(&format!("is over the limit of {} MiB", MAX_COMMAND_BYTES >> 20));
        } else if command.contains('\0') {
            self.give_up("holds a NUL byte, which shells read in different ways");
        } else {
            let is_windows = matches!(shell, Shell::PowerShell | Shell::Cmd);
            let language = if is_windows { Language::Windows } else { Language::Shell };
            self.interpret(language, command, state, "");
            if self.fuel > 0 {
                self.effects.implied = std::mem::take(&mut self.order.implied);
            }
            self.follow_uncalled_functions(state);
        }
    }

    /// Whether the command is one that the line itself surely starts. Allow lists judge no other.
    fn is_as_typed(&self) -> bool {
        !self.is_in_script() && !self.is_guessing
    }

    /// Takes fuel, and tells whether to go on.
    fn spend(&mut self, amount: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(amount);
        self.fuel > 0
    }

    /// Goes one level deeper, unless the work has hit a limit.
    fn nested<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH * if self.is_in_script() { 2 } else { 1 } {
            self.fuel = 0;
        }
        if !self.spend(STEP) {
            return None;
        }
        self.depth += 1;
        let result = follow(self);
        self.depth -= 1;
        Some(result)
    }

    fn note(&mut self, risk: Risk, reason: &str) {
        self.note_with(risk, reason, Vec::new());
    }

    /// Records that the current command does something. `reason` continues "`the command` …".
    /// In a project's script, only a critical risk counts.
    fn note_with(&mut self, risk: Risk, reason: &str, safer: Vec<String>) {
        let is_let_pass = self.is_in_script() && risk < Risk::Critical;
        self.note_grave(if is_let_pass { risk.min(Risk::Low) } else { risk }, reason, safer);
    }

    /// Records something that counts in a project's script too.
    fn note_grave(&mut self, risk: Risk, reason: &str, mut safer: Vec<String>) {
        let risk = if self.is_guessing { risk.min(Risk::High) } else { risk };
        let mut excused = self.excused;
        if self.is_in_script() {
            excused = excused.max(self.scripts.excused.min(Some(Risk::High)));
            safer.clear();
        }
        if risk >= Risk::High && excused >= Some(risk) {
            return self.note(Risk::Medium, &format!("{reason}, but an exception allows it"));
        }
        self.risk = self.risk.max(risk);
        if risk < Risk::Medium || risk < self.risk.min(Risk::High) {
            return;
        }
        if !self.spend(self.source.len() + reason.len() + self.concerns.len()) {
            return;
        }
        let subject = effects::subject(&self.source, self.scripts.origin.as_ref());
        let guess = if self.is_guessing { " may start a command that" } else { "" };
        let reason = format!("{subject}{guess} {}", mask_secrets(&unknown::shown(reason)));
        if !self.concerns.iter().any(|concern| concern.reason == reason) {
            self.concerns.push(Concern { risk, reason, is_from_list: false, safer });
        }
    }

    /// Records something that cannot be worked out. Under an allow list, that is a refusal.
    fn give_up(&mut self, reason: &str) {
        if !self.is_as_typed() {
            return self.note(Risk::Low, "");
        }
        self.commands.push(vec![unknown::shown(unknown::ANY)]);
        self.note(if self.options.has_allow_list() { Risk::Critical } else { Risk::High }, reason);
    }
}
