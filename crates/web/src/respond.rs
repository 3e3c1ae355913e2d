//! Answers one request, within the server's limits.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::header::{CONTENT_TYPE, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio::sync::{Semaphore, mpsc};

use crate::admission::{self, Token};
use crate::api::{Api, Reply, Run, Work};
use crate::page;

const MAX_BODY_MEBIBYTES: usize = 2;
/// Further runs are refused.
const MAX_RUNS: usize = 4;
/// Further calls wait.
const MAX_CALLS: usize = 4;

const JSON: &str = "application/json";
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

type Refusal = (StatusCode, String);

pub struct Responder<S> {
    api: Api<S>,
    token: Token,
    runs: Arc<Semaphore>,
    calls: Arc<Semaphore>,
}

impl<S: Send + Sync + 'static> Responder<S> {
    pub fn new(api: Api<S>, token: Token) -> Self {
        let [runs, calls] = [MAX_RUNS, MAX_CALLS].map(|limit| Arc::new(Semaphore::new(limit)));
        Self { api, token, runs, calls }
    }

    pub async fn respond(&self, request: Request) -> Response {
        let mut response = self.answer(request).await.unwrap_or_else(|(status, error)| {
            (status, typed(JSON, json!({"error": error}).to_string())).into_response()
        });
        for (name, value) in HEADERS {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }

    async fn answer(&self, request: Request) -> Result<Response, Refusal> {
        let (request, body) = request.into_parts();
        let path = request.uri.path();
        let unknown = || (StatusCode::NOT_FOUND, format!("there is nothing at {path}"));
        if !admission::is_local(&request) {
            return refuse(StatusCode::FORBIDDEN, "only this server's own page may call it");
        }
        let Some(name) = path.strip_prefix("/api/") else {
            return page::file(path).map(|(kind, text)| typed(kind, text)).ok_or_else(unknown);
        };
        if !self.token.is_in(&request) {
            let reason = "the token is missing or wrong; open the URL that `gatewright ui` printed";
            return refuse(StatusCode::UNAUTHORIZED, reason);
        }
        if request.method != Method::POST {
            return refuse(StatusCode::METHOD_NOT_ALLOWED, "use POST, with a JSON body");
        }
        let body = to_bytes(body, MAX_BODY_MEBIBYTES << 20).await.map_err(|_| {
            let reason = format!("the request is over the limit of {MAX_BODY_MEBIBYTES} MiB");
            (StatusCode::PAYLOAD_TOO_LARGE, reason)
        })?;
        match self.api.work(name, &body).ok_or_else(unknown)? {
            Ok(Work::Call(call)) => self.call(call).await,
            Ok(Work::Run(run)) => self.run(run),
            Err(error) => refuse(StatusCode::BAD_REQUEST, &format!("fix the JSON body: {error}")),
        }
    }

    async fn call(
        &self,
        call: impl FnOnce() -> Result<Reply, String> + Send + 'static,
    ) -> Result<Response, Refusal> {
        let turn = Arc::clone(&self.calls).acquire_owned().await;
        let work = tokio::task::spawn_blocking(move || {
            // The work keeps the turn, since it goes on when its client leaves.
            let _turn = turn;
            call()
        });
        match work.await {
            Ok(Ok(Reply::Json(value))) => Ok(typed(JSON, value.to_string())),
            Ok(Ok(Reply::Zip(bytes))) => Ok(typed("application/zip", bytes)),
            Ok(Err(error)) => Err((StatusCode::UNPROCESSABLE_ENTITY, error)),
            Err(_) => refuse(StatusCode::INTERNAL_SERVER_ERROR, "the call crashed"),
        }
    }

    fn run(&self, run: impl FnOnce(Run) + Send + 'static) -> Result<Response, Refusal> {
        let turn = Arc::clone(&self.runs).try_acquire_owned().map_err(|_| {
            let reason = format!("{MAX_RUNS} runs are under way; wait for one, or cancel it");
            (StatusCode::TOO_MANY_REQUESTS, reason)
        })?;
        let (lines, mut written) = mpsc::unbounded_channel();
        let client = Client(Arc::default());
        let abandoned = Arc::clone(&client.0);
        tokio::task::spawn_blocking(move || {
            run(Run { lines: lines.clone(), abandoned });
            // In this order, a client that has read to the end finds its place free.
            drop((turn, lines));
        });
        let stream = futures_util::stream::poll_fn(move |context| {
            let _held = &client;
            written.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        Ok(typed("application/x-ndjson", Body::from_stream(stream)))
    }
}

/// Goes with a run's response, and so is dropped when its connection closes.
struct Client(Arc<AtomicBool>);

impl Drop for Client {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn typed(kind: &'static str, body: impl Into<Body>) -> Response {
    ([(CONTENT_TYPE, kind)], body.into()).into_response()
}

fn refuse(status: StatusCode, reason: &str) -> Result<Response, Refusal> {
    Err((status, reason.to_owned()))
}
