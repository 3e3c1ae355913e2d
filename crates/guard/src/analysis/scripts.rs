//! The project's own scripts, which are opened and followed.
//!
//! They are held to every rule, but their author is trusted further than a command line is: a
//! branch that cannot be taken is left out, and what cannot be worked out is let pass.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use super::Analysis;
use super::flow::Streams;
use super::state::State;
use crate::effects::{Origin, Run};
use crate::languages::recipe::{Line, Unread};
use crate::syntax::{Command, is_name};
use crate::{Risk, knowledge, unknown};

const MAX_FILE_BYTES: u64 = 1 << 20;
/// A longer script is only skimmed, as is one that lies deeper.
const MAX_FOLLOWED_BYTES: usize = 256 << 10;
const MAX_NESTING: usize = 8;
/// The most files that one command line may open.
const MAX_FILES: usize = 256;
/// What lies in these was installed, and is known by its name like any other program.
const INSTALLED: [&str; 4] = ["node_modules", ".venv", "venv", "site-packages"];

#[derive(Default)]
pub struct Scripts {
    /// The code being followed, and the place in it.
    pub listing: Option<Rc<Listing>>,
    pub origin: Option<Origin>,
    /// What is being followed, outermost first, so that a script that calls itself ends.
    active: Vec<String>,
    /// The command that led here, and the risk that an exception lifts from it.
    typed: Rc<str>,
    pub excused: Option<Risk>,
    spent: usize,
    opened: usize,
}

pub struct Listing {
    file: Rc<str>,
    first_line: usize,
    code: String,
    /// Where each line ends.
    breaks: Vec<usize>,
}

impl Analysis<'_> {
    pub(super) fn is_in_script(&self) -> bool {
        !self.scripts.active.is_empty()
    }

    /// The text of one of the project's files. `path` is resolved.
    pub(super) fn open(&mut self, path: &str, state: &State) -> Result<Option<String>, Unread> {
        let found = fs::metadata(path).ok().filter(|found| found.is_file() && state.machine.local);
        let Some(found) = found else { return Ok(None) };
        let name = path.rsplit('/').next().unwrap_or_default();
        // Their values would end up in reasons.
        let holds_secrets = name.starts_with(".env") || name.ends_with(".env");
        self.scripts.opened += 1;
        if holds_secrets || found.len() > MAX_FILE_BYTES || self.scripts.opened > MAX_FILES {
            return Err(Unread);
        }
        let bytes = fs::read(path).ok().filter(|bytes| !bytes.contains(&0)).ok_or(Unread)?;
        let text = String::from_utf8_lossy(&bytes);
        Ok(Some(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n")))
    }

    /// The same, as the command line leaves it. What that wrote counts toward the limit too, since
    /// a file may include itself.
    pub(super) fn open_latest(
        &mut self,
        path: &str,
        state: &State,
    ) -> Result<Option<String>, Unread> {
        match self.files.written(path, state) {
            Some(text) => {
                self.scripts.opened += 1;
                if self.scripts.opened > MAX_FILES { Err(Unread) } else { Ok(Some(text.clone())) }
            }
            None if path.contains('*') => Err(Unread),
            None => self.open(&state.resolve(path), state),
        }
    }

    /// The shell script at this path, unless it is installed software or the command line wrote it.
    pub(super) fn script_at(&mut self, typed: &str, state: &State) -> Option<Line> {
        let path = state.resolve(typed);
        let below = |folder: &str| Path::new(&path).strip_prefix(folder).ok();
        let own = match (below(&state.machine.project), below(&state.machine.home)) {
            (Some(inside), _) => inside,
            (_, Some(inside)) if !inside.to_string_lossy().starts_with('.') => inside,
            _ => below("/tmp").or_else(|| below("/private/tmp"))?,
        };
        let is_installed = own.iter().any(|part| INSTALLED.iter().any(|name| part == *name));
        if is_installed || self.files.written(typed, state).is_some() {
            return None;
        }
        let text = self.open(&path, state).ok()??;
        Some(Line { file: path.into(), number: 1, text })
    }

    /// Follows a script that gets a shell of its own, and gives its output.
    pub(super) fn run_script(&mut self, script: &Line, mut state: State, input: &str) -> String {
        state.set("BASH_SOURCE", &script.file);
        let key = format!("{} {} {}", script.file, state.directory, state.text("@"));
        let mut io = Streams::new(input);
        self.within(key, |this| this.follow_listing(script, state, &mut io));
        // It holds what every branch would print.
        unknown::derived_from(&io.output)
    }

    /// Follows a script in the current shell, as `source` does.
    pub(super) fn source_script(
        &mut self,
        script: &Line,
        state: State,
        io: &mut Streams,
    ) -> Vec<State> {
        let (mut inside, outer) = (state.clone(), state.text("BASH_SOURCE"));
        inside.set("BASH_SOURCE", &script.file);
        let jumps = self.branches.jumps.len();
        let ends =
            self.within(script.file.to_string(), |this| this.follow_listing(script, inside, io));
        let mut ends = ends.unwrap_or_default();
        ends.extend(self.take_jumps(jumps, "return"));
        ends.iter_mut().for_each(|end| end.set("BASH_SOURCE", &outer));
        if ends.is_empty() { vec![state] } else { ends }
    }

    /// Does the work as part of a script, unless that very script is being followed already.
    /// Scripts share fuel of their own, so a long one leaves the command line's untouched.
    pub(super) fn within<T>(
        &mut self,
        key: String,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.scripts.active.contains(&key) || self.scripts.active.len() > MAX_NESTING {
            return None;
        }
        let outer_fuel = (!self.is_in_script()).then(|| {
            (self.scripts.typed, self.scripts.excused) = (Rc::clone(&self.source), self.excused);
            std::mem::replace(&mut self.fuel, super::FUEL - self.scripts.spent)
        });
        let outer = (self.scripts.listing.clone(), self.scripts.origin.clone());
        let testing = std::mem::take(&mut self.testing);
        self.scripts.active.push(key);
        let result = work(self);
        self.scripts.active.pop();
        (self.scripts.listing, self.scripts.origin) = outer;
        self.testing = testing;
        if let Some(fuel) = outer_fuel {
            self.scripts.spent = super::FUEL - std::mem::replace(&mut self.fuel, fuel);
        }
        Some(result)
    }

    pub(super) fn follow_listing(
        &mut self,
        code: &Line,
        state: State,
        io: &mut Streams,
    ) -> Vec<State> {
        let file = Path::new(&*code.file);
        let file = file.strip_prefix(&state.machine.project).unwrap_or(file);
        let listing = Listing {
            file: file.to_string_lossy().into(),
            first_line: code.number,
            code: code.text.clone(),
            breaks: code.text.match_indices('\n').map(|(at, _)| at).collect(),
        };
        self.scripts.origin = Some(self.origin_at(&listing, 0));
        self.scripts.listing = Some(Rc::new(listing));
        if code.text.len() > MAX_FOLLOWED_BYTES || self.scripts.active.len() > MAX_NESTING {
            self.skim(&code.text);
            return vec![state];
        }
        self.shell_code(&code.text, state, io)
    }

    fn origin_at(&self, listing: &Listing, offset: usize) -> Origin {
        let line = listing.first_line + listing.breaks.partition_point(|end| *end < offset);
        Origin { file: Rc::clone(&listing.file), line, typed: Rc::clone(&self.scripts.typed) }
    }

    /// Where a command stands. One that came from a string, as for `eval`, stands where that does.
    pub(super) fn origin_of(&self, command: &Command) -> Option<Origin> {
        let own = self.scripts.listing.as_ref().and_then(|listing| {
            let offset = listing.code.len().checked_sub(command.bytes_to_end)?;
            listing
                .code
                .get(offset..)?
                .starts_with(&*command.source)
                .then(|| self.origin_at(listing, offset))
        });
        own.or_else(|| self.scripts.origin.clone())
    }

    /// For code that cannot be followed: writes down whatever looks like a command, as one that
    /// may run. A rule that names it then asks.
    pub(super) fn skim(&mut self, code: &str) {
        let is_lead = |word: &&str| {
            [
                "if", "then", "else", "elif", "do", "while", "!", "{", "exec", "sudo", "env",
                "command",
            ]
            .contains(word)
                || word.split_once('=').is_some_and(|(name, _)| is_name(name))
        };
        let listing = self.scripts.listing.clone().filter(|listing| listing.code == code);
        let mut offset = 0;
        for line in code.split_inclusive('\n') {
            let origin = listing.as_ref().map(|listing| self.origin_at(listing, offset));
            offset += line.len();
            if line.trim_start().starts_with('#') {
                continue;
            }
            for command in line.split([';', '&', '|', '(', ')', '`']) {
                let words = command.split_whitespace().skip_while(is_lead);
                let mut words = words.map(|word| word.replace(['"', '\''], ""));
                let Some(program) = words.next().filter(|word| !word.contains(unknown::is_mark))
                else {
                    continue;
                };
                let origin = origin.clone().or_else(|| self.scripts.origin.clone());
                let name = knowledge::program_name(&program);
                let run = Run::possible(
                    &name,
                    &words.collect::<Vec<_>>(),
                    command.trim().into(),
                    origin,
                    &self.effects,
                );
                self.effects.runs.push(run);
            }
        }
    }
}
