//! Shows what a session does, and reads its lines.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, IsTerminal, Write};

use anyhow::Result;
use gatewright_exec::process;
use gatewright_guard::mask_secrets;
use gatewright_runtime::registrations::Keybinding;
use gatewright_session::{Answer, Event, Front, Span, result_text};
use serde_json::Value;

use super::approval;
use super::completion::Offers;
use super::editor::{Editor, Input};
use crate::interrupt::Interrupts;
use crate::output::{BAD, FAINT, STRONG, one_line, printable};

/// Of a result that is meant for the model.
const SHOWN_LINES: usize = 12;
const SHOWN_WIDTH: usize = 400;

/// The failure of a line whose output has already said so.
#[derive(Debug, thiserror::Error)]
#[error("it failed")]
pub struct Shown;

impl Shown {
    pub fn unless(went_well: bool) -> Result<()> {
        if went_well { Ok(()) } else { Err(Self.into()) }
    }
}

pub struct Console {
    /// `None` without a terminal.
    editor: Option<RefCell<Editor>>,
    interrupts: Interrupts,
    /// Whether a streamed reply has left its line open.
    is_mid_line: Cell<bool>,
}

impl Console {
    pub fn new(interrupts: Interrupts) -> Result<Self> {
        let has_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = has_terminal.then(Editor::new).transpose()?.map(RefCell::new);
        Ok(Self { editor, interrupts, is_mid_line: Cell::new(false) })
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// `prepare` is only called at a terminal.
    pub fn read(&self, prepare: impl FnOnce() -> (Offers, Vec<Keybinding>)) -> Result<Input> {
        if let Some(editor) = &self.editor {
            let (offers, bindings) = prepare();
            return editor.borrow_mut().read(offers, bindings);
        }
        let mut line = Vec::new();
        Ok(match io::stdin().lock().read_until(b'\n', &mut line)? {
            0 => Input::End,
            _ => Input::Line(
                String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned(),
            ),
        })
    }

    pub fn end_line(&self) {
        if self.is_mid_line.take() {
            say!();
        }
    }

    /// A line's failure is its result, so it goes where results go.
    pub fn report(&self, error: &anyhow::Error) {
        self.end_line();
        if !error.is::<Shown>() {
            say!("{BAD}error:{BAD:#} {}", shown(&format!("{error:#}")));
        }
    }
}

impl Front for Console {
    fn show(&self, event: Event) {
        if !matches!(event, Event::Text(_)) {
            self.end_line();
        }
        match event {
            Event::Text("") => {}
            Event::Text(text) => {
                write(&printable(&text.replace('\r', "")), &mut io::stdout());
                self.is_mid_line.set(!text.ends_with('\n'));
            }
            Event::Calling(call) => {
                say!(
                    "{STRONG}* {}{STRONG:#} {}",
                    one_line(&call.name),
                    clipped(&mask_secrets(&call.arguments))
                );
            }
            Event::Called(response) => {
                let text = result_text(response);
                let left_out = text.lines().count().saturating_sub(SHOWN_LINES);
                if left_out > 0 {
                    say!("{FAINT}  ({left_out} earlier lines){FAINT:#}");
                }
                text.lines()
                    .skip(left_out)
                    .for_each(|line| say!("{FAINT}  {}{FAINT:#}", clipped(line)));
            }
            Event::Used(usage) => say!("{FAINT}({usage}){FAINT:#}"),
            Event::Notice(text) => note!("{FAINT}{}{FAINT:#}", one_line(&text)),
            _ => {}
        }
    }

    fn ask(&self, question: &str, input: &Value) -> Option<Answer> {
        // A command that Gatewright runs could make itself a terminal, and type the answer.
        if process::is_inside_a_tree() {
            return None;
        }
        let editor = self.editor.as_ref()?;
        self.end_line();
        let answer =
            self.interrupts.aside(|| approval::ask(&mut editor.borrow_mut(), question, input));
        answer.or_else(|| {
            self.interrupts.cancel().cancel();
            Some(Answer::Deny(Span::Once))
        })
    }
}

pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Outside text of any length, without the colours that it may bring.
pub fn shown(text: &str) -> String {
    printable(&anstream::adapter::strip_str(&text.replace("\r\n", "\n")).to_string())
}

/// Writes at once, line break or not. A closed pipe is the reader's choice.
pub fn write(text: &str, to: &mut impl Write) {
    let _ = to.write_all(text.as_bytes()).and_then(|()| to.flush());
}

fn clipped(text: &str) -> String {
    let start: String = text.chars().take(SHOWN_WIDTH).collect();
    one_line(&start) + if start.len() < text.len() { "…" } else { "" }
}
