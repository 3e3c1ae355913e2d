//! Lists, pipelines, conditions and loops. Each takes the states that it may start in and gives
//! those that it may end in, so `cd build; rm -r *` is also judged for a `cd` that fails.

use std::rc::Rc;

use super::Analysis;
use super::state::{State, distinct};
use crate::syntax::{Arm, Chain, Command, Kind, Pipeline, Script, Word};
use crate::unknown;

/// A command's standard input, and what it has printed.
pub struct Streams<'a> {
    pub input: &'a str,
    pub output: String,
}

impl<'a> Streams<'a> {
    pub fn new(input: &'a str) -> Self {
        Self { input, output: String::new() }
    }
}

/// The states in which the last command may have had this result, and may have had the other.
fn split(states: &[State], succeeded: bool) -> (Vec<State>, Vec<State>) {
    let side = |result: bool| {
        let possible = states.iter().filter(|state| state.succeeded != Some(!result));
        possible.map(|state| state.clone().ending(Some(result))).collect()
    };
    (side(succeeded), side(!succeeded))
}

impl Analysis<'_> {
    pub(super) fn script(
        &mut self,
        script: &Script,
        mut states: Vec<State>,
        io: &mut Streams,
    ) -> Vec<State> {
        let mut exited = false;
        let start = self.order.passed.len();
        self.order.implied.clear();
        for chain in script {
            if self.fuel == 0 || exited && self.is_in_script() {
                break;
            }
            let next = self.chain(chain, states.clone(), io);
            // What follows an `exit` is still judged, in case the exit is misread.
            exited |= next.is_empty() && !chain.background;
            if !next.is_empty() && !chain.background {
                states = next;
            }
        }
        self.order.close(start);
        if exited { Vec::new() } else { states }
    }

    /// What a script prints when it runs in a subshell.
    pub(super) fn capture(&mut self, script: &Script, state: &State, input: &str) -> String {
        let mut io = Streams::new(input);
        self.script(script, vec![state.clone()], &mut io);
        io.output
    }

    fn chain(&mut self, chain: &Chain, mut states: Vec<State>, io: &mut Streams) -> Vec<State> {
        self.forks += usize::from(chain.background);
        let start = self.order.passed.len();
        // As in `make || exit 1`.
        let mut leaves_on_failure = false;
        let testing = self.testing;
        for (number, pipeline) in (1..).zip(&chain.pipelines) {
            self.testing = testing || number < chain.pipelines.len();
            let is_fallback = pipeline.after_success == Some(false);
            let tried = if is_fallback { self.order.passed.split_off(start) } else { Vec::new() };
            leaves_on_failure = false;
            let (taken, skipped) = match pipeline.after_success {
                Some(needed) => split(&states, needed),
                None => (states.clone(), Vec::new()),
            };
            if !taken.is_empty() {
                let ends = self.pipeline(pipeline, taken, io);
                leaves_on_failure = is_fallback && ends.is_empty();
                states = distinct(ends.into_iter().chain(skipped));
            } else if !self.is_in_script() {
                self.pipeline(pipeline, states.clone(), &mut Streams::new(io.input));
            }
            if is_fallback {
                self.order.implied = if leaves_on_failure { tried } else { Vec::new() };
            }
            self.order.go_on();
        }
        let passed = self.order.passed.split_off(start);
        self.order.implied = if chain.background { Vec::new() } else { passed };
        self.forks -= usize::from(chain.background);
        if matches!(chain.pipelines.as_slice(), [only] if !only.negated) && !self.testing {
            states.retain(|state| !state.exits_on_failure || state.succeeded != Some(false));
            leaves_on_failure = states.iter().all(|state| state.exits_on_failure);
        }
        if leaves_on_failure {
            self.order.go_on();
        }
        states
    }

    fn pipeline(
        &mut self,
        pipeline: &Pipeline,
        states: Vec<State>,
        io: &mut Streams,
    ) -> Vec<State> {
        let (mut ends, mut outputs) = (Vec::new(), Vec::new());
        // States that differ only in the last result run alike.
        for state in distinct(states.into_iter().map(|state| state.ending(None))) {
            let mut own = Streams::new(io.input);
            if let [command] = pipeline.commands.as_slice() {
                ends.extend(self.command(command, state, &mut own));
            } else if let Some(last) = pipeline.commands.last() {
                self.forks += 1;
                let mut implied = Vec::new();
                own.output =
                    pipeline.commands.iter().fold(io.input.to_owned(), |input, command| {
                        let mut stage = Streams::new(&input);
                        self.command(command, state.clone(), &mut stage);
                        implied.append(&mut self.order.implied);
                        if !self.order.pipes_fail && !std::ptr::eq(command, last) {
                            implied.clear();
                        }
                        stage.output
                    });
                self.order.implied = implied;
                self.forks -= 1;
                ends.push(state);
            }
            outputs.push(own.output);
        }
        outputs.dedup();
        match outputs.as_slice() {
            [output] => io.output.push_str(output),
            _ => io.output.push_str(&unknown::derived_from(&outputs.concat())),
        }
        if pipeline.negated {
            self.order.implied.clear();
            for state in &mut ends {
                state.succeeded = state.succeeded.map(|succeeded| !succeeded);
            }
        }
        ends
    }

    pub(super) fn command(
        &mut self,
        command: &Command,
        mut state: State,
        io: &mut Streams,
    ) -> Vec<State> {
        self.spend(state.weight() + io.input.len());
        let outer = std::mem::replace(&mut self.source, Rc::clone(&command.source));
        let excused = self.excused.take();
        let origin = self.origin_of(command);
        let origin = std::mem::replace(&mut self.scripts.origin, origin);
        let ends = self.nested(|this| {
            let (input, targets) = this.open_redirects(&command.redirects, &mut state, io.input);
            let mut own = Streams::new(input.as_deref().unwrap_or(io.input));
            this.order.implied.clear();
            let ends = this.construct(&command.kind, state.clone(), &mut own);
            if !matches!(command.kind, Kind::Simple { .. } | Kind::Group(_) | Kind::Subshell(_)) {
                this.order.implied.clear();
            }
            this.spend(own.output.len());
            let is_bare = |words: &[_]| words.is_empty() && input.is_some();
            if matches!(&command.kind, Kind::Simple { words, .. } if is_bare(words)) {
                // `$(<file)`
                own.input.clone_into(&mut own.output);
            }
            io.output.push_str(this.write_redirects(&targets, &state, &own.output));
            ends
        });
        (self.source, self.excused, self.scripts.origin) = (outer, excused, origin);
        ends.unwrap_or_default()
    }

    fn construct(&mut self, kind: &Kind, mut state: State, io: &mut Streams) -> Vec<State> {
        match kind {
            Kind::Simple { assignments, words } => self.simple(assignments, words, state, io),
            Kind::Group(body) => self.script(body, vec![state], io),
            Kind::Subshell(body) => {
                io.output = self.capture(body, &state, io.input);
                vec![state]
            }
            Kind::If { arms, otherwise } => self.choose(arms, otherwise, state, io),
            Kind::While { goes_on_after, condition, body } => {
                self.repeat(state, *goes_on_after, condition, body, io)
            }
            Kind::For { name, items, body } => self.iterate(name, items, body, state, io),
            Kind::Case { word, arms } => self.case(word, arms, state, io),
            Kind::Test(words) => {
                let words: Vec<String> =
                    words.iter().map(|word| self.text(word, &mut state, io.input)).collect();
                vec![
                    state.ending(self.holds(&words.iter().map(String::as_str).collect::<Vec<_>>())),
                ]
            }
            Kind::Arithmetic(word) => {
                self.text(word, &mut state, io.input);
                vec![state]
            }
            Kind::Function { name, body } => {
                self.functions.define(name, body, self.scripts.listing.clone(), &mut state);
                vec![state]
            }
        }
    }

    /// Follows a test, whose failure `set -e` lets pass.
    fn condition(&mut self, script: &Script, states: Vec<State>, io: &mut Streams) -> Vec<State> {
        let outer = std::mem::replace(&mut self.testing, true);
        let mut own = Streams::new(io.input);
        let ends = self.script(script, states.clone(), &mut own);
        io.output.push_str(&own.output);
        self.testing = outer;
        if ends.is_empty() { states } else { ends }
    }

    fn choose(
        &mut self,
        arms: &[(Script, Script)],
        otherwise: &Script,
        state: State,
        io: &mut Streams,
    ) -> Vec<State> {
        let (mut ends, mut remaining) = (Vec::new(), vec![state]);
        for (condition, body) in arms {
            let tested = self.condition(condition, remaining, io);
            let (passed, failed) = split(&tested, true);
            let is_decided = self.is_in_script();
            let or_tested = |side: Vec<_>| {
                if side.is_empty() && !is_decided { tested.clone() } else { side }
            };
            let start = self.order.passed.len();
            self.order.go_on();
            ends.extend(self.script(body, or_tested(passed), io));
            self.order.passed.truncate(start);
            remaining = or_tested(failed);
        }
        ends.extend(self.script(otherwise, remaining, io));
        distinct(ends.into_iter().map(|state| state.ending(None)))
    }

    fn iterate(
        &mut self,
        name: &str,
        items: &[Word],
        body: &Script,
        mut state: State,
        io: &mut Streams,
    ) -> Vec<State> {
        let mut items = self.fields(items, &mut state, io.input);
        if items.is_empty() {
            items.push(unknown::NAME.to_owned());
        }
        let (mut states, jumps) = (vec![state], self.branches.jumps.len());
        for item in &items {
            states.iter_mut().for_each(|state| state.set(name, item));
            let mut ends = self.script(body, states.clone(), io);
            ends.extend(["continue", "break"].map(|kind| self.take_jumps(jumps, kind)).concat());
            states = distinct(ends.into_iter().chain(states).map(|end| end.ending(None)));
        }
        states
    }

    fn case(
        &mut self,
        word: &Word,
        arms: &[Arm],
        mut state: State,
        io: &mut Streams,
    ) -> Vec<State> {
        let word = self.text(word, &mut state, io.input);
        let (mut ends, mut falls_through) = (Vec::new(), false);
        for Arm { patterns, body, goes_on } in arms {
            let patterns: Vec<_> =
                patterns.iter().map(|one| self.text(one, &mut state, io.input)).collect();
            let fits = self.fits(&word, &patterns);
            if fits != Some(false) || falls_through {
                ends.extend(self.script(body, vec![state.clone()], io));
                falls_through = *goes_on;
            }
            if fits == Some(true) && !goes_on {
                return distinct(ends);
            }
        }
        distinct(ends.into_iter().chain([state]))
    }

    /// Follows a loop until a round reaches no new state.
    fn repeat(
        &mut self,
        state: State,
        goes_on_after: bool,
        condition: &Script,
        body: &Script,
        io: &mut Streams,
    ) -> Vec<State> {
        const MAX_ROUNDS: usize = 10;
        let (mut states, jumps) = (vec![state], self.branches.jumps.len());
        let mut left = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let mut tested = self.condition(condition, states.clone(), io);
            if self.is_in_script() {
                (tested, left) = split(&tested, goes_on_after);
            }
            let mut ends = self.script(body, tested, io);
            ends.extend(self.take_jumps(jumps, "continue"));
            let next = distinct(
                states.iter().cloned().chain(ends.into_iter().map(|end| end.ending(None))),
            );
            if next == states {
                break;
            }
            (states, left) = (next, Vec::new());
        }
        let broken = self.take_jumps(jumps, "break");
        // With no way out in sight, any round may be the last.
        if left.is_empty() {
            left = states;
        }
        distinct(left.into_iter().chain(broken).map(|end| end.ending(None)))
    }
}
