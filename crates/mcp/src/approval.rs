//! Puts a question to the user through the client, which MCP calls elicitation.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use gatewright_executor::{PreparedCall, Question};
use indexmap::IndexMap;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};

/// The name of our one entry in `inputRequests`.
const KEY: &str = "approval";
const MAX_WAITING: usize = 256;

/// A form without fields: accepting it is the approval.
pub fn form(question: Question, context: &RequestContext<RoleServer>) -> Option<ElicitRequest> {
    context.client_capabilities()?.elicitation.filter(|modes| modes.supports_form())?;
    Some(ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: question.to_string(),
        requested_schema: ElicitationSchema::new(BTreeMap::new()),
    }))
}

/// Up to protocol 2025-11-25 the server sends a request and waits.
pub async fn ask(form: ElicitRequest, context: &RequestContext<RoleServer>) -> Option<bool> {
    let request = ServerRequest::ElicitRequest(form);
    let options = PeerRequestOptions::no_options();
    let mut sent = context.peer.send_cancellable_request(request, options).await.ok()?;
    match context.ct.run_until_cancelled(&mut sent.rx).await {
        Some(Ok(Ok(ClientResult::ElicitResult(result)))) => answer(&result),
        Some(_) => None,
        None => {
            // Takes the question off the user's screen, unless the client has gone.
            let _ = sent.cancel(None).await;
            None
        }
    }
}

fn answer(result: &ElicitResult) -> Option<bool> {
    match result.action {
        ElicitationAction::Accept => Some(true),
        ElicitationAction::Decline => Some(false),
        _ => None,
    }
}

/// From protocol 2026-07-28 the server returns its question and the client calls again. The call
/// waits here, so that an answer counts once, and only for what the user was shown.
#[derive(Default)]
pub struct Waiting {
    calls: IndexMap<String, PreparedCall>,
    parked: u64,
}

impl Waiting {
    pub fn park(&mut self, call: PreparedCall, form: ElicitRequest) -> InputRequiredResult {
        if self.calls.len() >= MAX_WAITING {
            self.calls.shift_remove_index(0);
        }
        self.parked += 1;
        // The random part keeps an answer meant for an earlier server from fitting.
        let ticket = format!("{}-{:x}", self.parked, RandomState::new().hash_one(self.parked));
        self.calls.insert(ticket.clone(), call);
        let requests = BTreeMap::from([(KEY.to_owned(), InputRequest::Elicitation(form))]);
        InputRequiredResult::new(Some(requests), Some(ticket))
    }

    /// The call that a request continues, and the answer that it brings.
    pub fn resume(
        &mut self,
        request: &CallToolRequestParams,
    ) -> Option<(PreparedCall, Option<bool>)> {
        let call = self.calls.shift_remove(request.request_state.as_ref()?)?;
        let response = request.input_responses.as_ref().and_then(|responses| responses.get(KEY));
        let result = response.and_then(|response| serde_json::from_value(response.clone()).ok());
        Some((call, result.as_ref().and_then(answer)))
    }
}
