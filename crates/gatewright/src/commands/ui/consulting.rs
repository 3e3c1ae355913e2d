//! Drafting with a model, in a run that can be cancelled while the model is thinking.

use std::sync::mpsc::{self, RecvTimeoutError};

use anyhow::{Result, anyhow};
use gatewright_agents_cli::{Error, Session};
use gatewright_draft::Drafted;
use gatewright_draft::by_model::Question;
use gatewright_exec::process::Cancel;
use gatewright_web::Run;
use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::{Desk, TICK};
use super::document::Document;
use crate::model::Model;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub document: Document,
    /// Another model at the same endpoint. The page can never name an endpoint.
    model: Option<String>,
    #[serde(default)]
    no_model: bool,
}

impl Request {
    pub fn draft(&self, desk: &Desk, judge: &mut Session, run: &Run) -> Result<Drafted> {
        self.document.sources().draft(judge, desk.confine, || match self.no_model {
            true => Ok(None),
            false => {
                let model = desk.model.choosing(self.model.clone()).endpoint()?;
                model.map(|model| cancellable(model, run.clone())).transpose()
            }
        })
    }
}

/// Gives the rules file, which the page keeps, so that no sentence is paid for twice.
pub fn consult(desk: &Desk, request: Request, run: &Run) -> Result<Value> {
    let drafted =
        desk.with_judge(&run.abandoned().into(), |judge| request.draft(desk, judge, run))?;
    Ok(json!({"verdict": "DRAFTED", "rules": drafted.text, "draft": drafted}))
}

/// A request to a model cannot be interrupted, so it is made on a thread that can be left behind.
fn cancellable(mut model: Model, run: Run) -> Result<Model> {
    let (ask, questions) = mpsc::channel::<(String, Vec<_>, _)>();
    let (answer, answers) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        for (purpose, messages, schema) in questions {
            let _ =
                answer.send(model.ask(&Question { purpose, messages: &messages, schema: &schema }));
        }
        model.report_usage();
    })?;
    let cancel = Cancel::from(run.abandoned());
    Ok(Model::Relayed(Box::new(move |Question { purpose, messages, schema }| {
        run.emit(&json!({"type": "note", "message": format!("Asking the model for {purpose}.")}));
        let crashed = || anyhow!("the model's client crashed");
        ask.send((purpose.clone(), messages.to_vec(), (*schema).clone())).map_err(|_| crashed())?;
        while !cancel.is_cancelled() {
            match answers.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                answer => return answer.map_err(|_| crashed())?,
            }
        }
        Err(Error::Cancelled.into())
    })))
}
