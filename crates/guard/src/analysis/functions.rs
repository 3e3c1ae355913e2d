//! Shell functions, which are followed where they are called.

use std::rc::Rc;

use super::Analysis;
use super::flow::Streams;
use super::state::State;
use crate::syntax::Command;
use crate::{Risk, unknown};

#[derive(Default)]
pub struct Functions(Vec<Definition>);

struct Definition {
    body: Rc<Command>,
    called: bool,
    /// While it is being followed, the number of forks around the call.
    running: Option<usize>,
}

impl Functions {
    pub fn define(&mut self, name: &str, body: &Rc<Command>, state: &mut State) {
        let known = self.0.iter().position(|definition| Rc::ptr_eq(&definition.body, body));
        state.functions.insert(name.into(), known.unwrap_or(self.0.len()));
        if known.is_none() {
            self.0.push(Definition { body: Rc::clone(body), called: false, running: None });
        }
    }
}

impl Analysis<'_> {
    pub(super) fn call_function(
        &mut self,
        number: usize,
        arguments: &[String],
        mut state: State,
        io: &mut Streams,
    ) -> Vec<State> {
        let Some(definition) = self.functions.0.get_mut(number) else { return vec![state] };
        if let Some(forks) = definition.running {
            if self.forks > forks {
                self.note(Risk::Critical, "starts copies of itself without end: a fork bomb");
            } else {
                self.give_up("calls itself, which cannot be followed");
            }
            return vec![state];
        }
        (definition.called, definition.running) = (true, Some(self.forks));
        let body = Rc::clone(&definition.body);
        let before = state.clone();
        state.set_all("@", arguments.to_vec());
        let mut ends = self.command(&body, state, io);
        if let Some(definition) = self.functions.0.get_mut(number) {
            definition.running = None;
        }
        for end in &mut ends {
            end.set_all("@", before.get("@").unwrap_or_else(|| vec![unknown::ANY.to_owned()]));
        }
        // A `local` or an early `return` may leave things as they were.
        if ends.is_empty() || ["local", "declare", "return"].iter().any(|w| body.source.contains(w))
        {
            ends.push(before);
        }
        ends
    }

    /// A host's shell may keep a function for a later command, whose call would look harmless.
    pub(super) fn follow_uncalled_functions(&mut self, state: &State) {
        let mut number = 0;
        while let Some(definition) = self.functions.0.get(number).filter(|_| self.fuel > 0) {
            if !definition.called {
                let arguments = vec![unknown::ANY.to_owned(); 9];
                self.call_function(number, &arguments, state.clone(), &mut Streams::new(""));
            }
            number += 1;
        }
    }
}
