//! The line editor, with its history.

use std::path::PathBuf;

use anyhow::Result;
use gatewright_guard::mask_secrets;
use gatewright_runtime::registrations::Keybinding;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Event, EventHandler};

use super::completion::Offers;
use super::keys::Keys;
use crate::settings;

const PROMPT: &str = "> ";
const HISTORY_LINES: usize = 1000;
/// A lone Escape would otherwise wait, and turn the next letter into Alt and that letter.
const ESCAPE_MILLISECONDS: u16 = 50;
/// Terminals on which the editor only reads whole lines.
const PLAIN_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

pub struct Editor {
    inner: rustyline::Editor<Offers, FileHistory>,
    keys: Keys,
    history: PathBuf,
    /// What was being typed when a key ran its command.
    draft: String,
}

pub enum Input {
    Line(String),
    Interrupt,
    End,
}

impl Editor {
    pub fn new() -> Result<Self> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .keyseq_timeout(Some(ESCAPE_MILLISECONDS))
            .max_history_size(HISTORY_LINES)?;
        let (mut inner, keys) = (rustyline::Editor::with_config(config.build())?, Keys::default());
        inner.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(keys.clone())));
        let history = settings::home()?.join("history");
        // History is a convenience, so one that is missing or cannot be kept stops nothing.
        let _ = inner.load_history(&history);
        Ok(Self { inner, keys, history, draft: String::new() })
    }

    pub fn read(&mut self, offers: Offers, bindings: Vec<Keybinding>) -> Result<Input> {
        let is_plain =
            std::env::var("TERM").is_ok_and(|name| PLAIN_TERMINALS.contains(&name.as_str()));
        if is_plain {
            say!("{}", offers.footer);
        }
        self.inner.set_helper(Some(offers));
        self.keys.state().bindings = bindings;
        let read = self.inner.readline_with_initial(PROMPT, (&std::mem::take(&mut self.draft), ""));
        self.inner.set_helper(None);
        let pressed = std::mem::take(&mut *self.keys.state()).pressed;
        if read.is_err() && !is_plain {
            super::console::write("\x1b[J", &mut std::io::stdout());
        }
        Ok(match (read, pressed) {
            (Ok(draft), Some(command)) => {
                self.draft = draft;
                Input::Line(command)
            }
            (Ok(line), None) => {
                self.remember(&line);
                Input::Line(line)
            }
            (Err(ReadlineError::Interrupted), _) => Input::Interrupt,
            (Err(ReadlineError::Eof), _) => Input::End,
            (Err(error), _) => return Err(error.into()),
        })
    }

    /// `None` if the user broke off.
    pub fn ask(&mut self, prompt: &str, initial: &str) -> Option<String> {
        self.inner.readline_with_initial(prompt, (initial, "")).ok()
    }

    fn remember(&mut self, line: &str) {
        let _ = self.inner.add_history_entry(mask_secrets(line.trim()));
        let _ = self.history.parent().map(std::fs::create_dir_all);
        let _ = self.inner.append_history(&self.history);
    }
}
