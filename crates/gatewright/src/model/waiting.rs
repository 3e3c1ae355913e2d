//! Waiting for a model in a run that can be cancelled.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, bail};
use gatewright_agents_cli::Error;
use gatewright_draft::by_model::{Question, Reply};
use gatewright_exec::process::Cancel;

use super::Model;

const TICK: Duration = Duration::from_millis(20);

impl Model {
    /// A request cannot be interrupted, so it is made on a thread that can be left behind.
    pub fn ask_until(self, question: &Question, cancel: &Cancel) -> Result<(Self, Reply)> {
        let Question { purpose, messages, schema } = question;
        let (purpose, messages, schema) = (purpose.clone(), messages.to_vec(), (*schema).clone());
        let (answer, answers) = mpsc::channel();
        let mut model = self;
        std::thread::Builder::new().spawn(move || {
            let reply = model.ask(&Question { purpose, messages: &messages, schema: &schema });
            let _ = answer.send(reply.map(|reply| (model, reply)));
        })?;
        while !cancel.is_cancelled() {
            match answers.recv_timeout(TICK) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("the model's client crashed"),
            }
        }
        Err(Error::Cancelled.into())
    }
}
