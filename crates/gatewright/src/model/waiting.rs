//! Waiting for a model in a run that can be cancelled.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, bail};
use gatewright_agents_cli::Error;
use gatewright_draft::by_model::{Question, Reply};
use gatewright_exec::process::Cancel;

use super::Model;

const TICK: Duration = Duration::from_millis(20);

/// A request cannot be interrupted, so it is made on a thread that can be left behind.
#[derive(Clone)]
pub struct Interruptible(Arc<Mutex<Model>>);

impl Interruptible {
    pub fn new(model: Model) -> Self {
        Self(Arc::new(Mutex::new(model)))
    }

    fn model(&self) -> MutexGuard<'_, Model> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn report_usage(&self) {
        self.model().report_usage();
    }

    pub fn ask_until(&self, question: &Question, cancel: &Cancel) -> Result<Reply> {
        let Question { purpose, messages, schema } = question;
        let (purpose, messages, schema) = (purpose.clone(), messages.to_vec(), (*schema).clone());
        let (answer, answers) = mpsc::channel();
        let shared = self.clone();
        std::thread::Builder::new().spawn(move || {
            let question = Question { purpose, messages: &messages, schema: &schema };
            let _ = answer.send(shared.model().ask(&question));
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
