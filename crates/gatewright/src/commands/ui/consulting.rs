//! Drafting with a model, for the page.

use anyhow::Result;
use gatewright_agents_cli::Runner;
use gatewright_draft::Drafted;
use gatewright_web::Run;
use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::Desk;
use super::document::Document;
use crate::drafting::Unfinished;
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
    pub fn draft(&self, desk: &Desk, judge: &mut Runner, run: &Run) -> Result<Drafted> {
        let drafted = self.document.draft(desk, judge, || match self.no_model {
            true => Ok(None),
            false => {
                let client = desk.model.choosing(self.model.clone()).endpoint()?;
                Ok(client.map(|client| announced(Model::endpoint(client), run.clone())))
            }
        });
        // The page keeps what was proved, and shows the other sentences as not enforced.
        drafted.or_else(|error| {
            if error.is::<gatewright_model::Error>() {
                return Err(error.context("the model drafted nothing"));
            }
            let unfinished: Unfinished = error.downcast()?;
            run.emit(
                &json!({"type": "note", "message": format!("The model stopped: {unfinished}")}),
            );
            Ok(unfinished.drafted)
        })
    }
}

/// Gives the rules file, which the page keeps, so that no sentence is paid for twice.
pub fn consult(desk: &Desk, request: Request, run: &Run) -> Result<Value> {
    let drafted =
        desk.with_judge(&run.abandoned().into(), |judge| request.draft(desk, judge, run))?;
    Ok(json!({"verdict": "DRAFTED", "rules": drafted.text, "draft": drafted}))
}

fn announced(model: Model, run: Run) -> Model {
    let announce = move |purpose: &str| {
        run.emit(&json!({"type": "note", "message": format!("Asking the model for {purpose}.")}));
    };
    Model::Announced(Box::new(model), Box::new(announce))
}
