//! Lends the terminal to a view: its frames are drawn, and keys are passed to it.

use std::time::Duration;

use serde_json::{Value, json};

use crate::calls::COMMAND_LIMIT;
use crate::process::Progress;
use crate::{Fault, Host};

const CTRL_C: u8 = 3;
const KEY_WAIT: Duration = Duration::from_millis(10);

/// A terminal in raw mode.
pub trait Terminal {
    /// Columns and rows.
    fn size(&self) -> (u16, u16);
    fn draw(&mut self, frame: &str);
    /// What is typed within `wait`, or `None` once the terminal has gone.
    fn keys(&mut self, wait: Duration) -> Option<Vec<u8>>;
}

/// A view that a command wants opened.
#[derive(Debug)]
pub struct ViewRequest {
    pub id: String,
    /// Only for another package's view. A package's own props never leave its process.
    pub(crate) props: Option<Value>,
    pub(crate) args: Vec<String>,
}

impl Host {
    /// Shows a view until it closes, and gives the text that it closed with.
    pub fn show(
        &mut self,
        request: &ViewRequest,
        terminal: &mut dyn Terminal,
    ) -> Result<Option<String>, Fault> {
        let ViewRequest { id, props, args } = request;
        let holder = self.holder(id, |all| all.views.iter().any(|view| view.id == *id))?;
        let (limit, cancel) = (self.settings.limit * COMMAND_LIMIT, self.settings.cancel.clone());
        let Some(runtime) = self.runtime(&holder) else { return Ok(None) };
        let process = &mut runtime.process;

        let measured = |(columns, rows)| json!({"columns": columns, "rows": rows});
        let mut size = terminal.size();
        let parameters = json!({"id": id, "props": props, "args": args, "size": measured(size)});
        let mut pending = process.begin("view", parameters, limit);
        loop {
            let wait = match process.poll(&mut pending, Duration::ZERO)? {
                Progress::Done(value) => return Ok(value.as_str().map(String::from)),
                Progress::Frame(frame) => {
                    terminal.draw(&frame);
                    Duration::ZERO
                }
                Progress::Waiting => KEY_WAIT,
            };
            // Ctrl+C is never left to the view, which may be past listening.
            match terminal
                .keys(wait)
                .filter(|keys| !keys.contains(&CTRL_C) && !cancel.is_cancelled())
            {
                None => process.cancel(&mut pending),
                Some(keys) if keys.is_empty() => {}
                Some(keys) => process.tell("keys", json!(keys)),
            }
            if size != terminal.size() {
                size = terminal.size();
                process.tell("resize", measured(size));
            }
        }
    }
}
