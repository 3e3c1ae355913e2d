//! Runs one call for whoever typed the command: asks at the terminal, and stops on Ctrl+C.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use gatewright_executor::{Controls, Question, Response};
use serde_json::Value;

use super::setup::{self, Setup};
use crate::interrupt::Interrupts;
use crate::{asking, output};

#[derive(Args)]
pub struct Attended {
    /// Approve the call if it needs approval. A denied call is still denied
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    pub setup: Setup,
}

impl Attended {
    pub fn call(
        self,
        source: &str,
        tool: &str,
        input: Value,
        inherit_output: bool,
    ) -> Result<Response> {
        if self.yes {
            setup::refuse_if_nested("approve its own calls with --yes")?;
        }
        let executor = self.setup.executor(source)?;
        let call = match executor.prepare(tool, input) {
            Ok(call) => call,
            Err(failure) => return Ok(Err(failure).into()),
        };
        for note in &call.verdict().notes {
            note!("note: {}", output::one_line(note));
        }
        let is_approved = self.yes && call.verdict().may_be_approved_unseen();
        let approved = if is_approved { Some(true) } else { call.question().and_then(ask) };

        // Only now, so that Ctrl+C at the question simply quits.
        let cancel = Interrupts::while_working()?.cancel();
        let mut controls = Controls::default();
        (controls.cancel, controls.inherit_output) = (cancel, inherit_output);
        let response = executor.run(call, approved, &controls);
        setup::warn_if_unlogged(&response);
        Ok(response)
    }
}

fn ask(question: Question) -> Option<bool> {
    asking::agrees(&format!("{}\nGo ahead?", output::printable(&question.to_string())))
}

pub fn print(response: &Response) {
    if io::stdout().is_terminal() {
        return output::json(response);
    }
    // A closed pipe is the reader's choice.
    let _ = response.write_json(&mut io::stdout().lock());
}
