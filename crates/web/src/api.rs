//! The functions that the page can call, by the name that follows `/api/`.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

/// `S` is what the functions share. Each is called on a thread where it may block.
pub struct Api<S> {
    state: Arc<S>,
    routes: HashMap<&'static str, Route<S>>,
}

/// Reads a request's body, and gives the work that it asks for.
type Route<S> = Box<dyn Fn(Arc<S>, &[u8]) -> serde_json::Result<Work> + Send + Sync>;

pub(crate) enum Work {
    Call(Box<dyn FnOnce() -> Result<Reply, String> + Send>),
    Run(Box<dyn FnOnce(Run) + Send>),
}

/// The answer to a call.
pub enum Reply {
    Json(Value),
    Zip(Vec<u8>),
}

/// A response that is still being written: NDJSON, flushed at each line.
#[derive(Clone)]
pub struct Run {
    pub(crate) lines: UnboundedSender<String>,
    pub(crate) abandoned: Arc<AtomicBool>,
}

impl Run {
    pub fn emit(&self, event: &impl Serialize) {
        // This fails only once the client has left.
        let _ = self.lines.send(serde_json::to_string(event).unwrap_or_default() + "\n");
    }

    /// Becomes true when the client leaves, or the server stops.
    pub fn abandoned(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.abandoned)
    }
}

impl<S: Send + Sync + 'static> Api<S> {
    pub fn new(state: Arc<S>) -> Self {
        Self { state, routes: HashMap::new() }
    }

    /// Adds a function that answers once.
    pub fn call<T: DeserializeOwned + Send + 'static, E: Display + 'static>(
        self,
        name: &'static str,
        function: fn(&S, T) -> Result<Reply, E>,
    ) -> Self {
        self.route(name, move |state, request| {
            let call = move || function(&state, request).map_err(|error| format!("{error:#}"));
            Work::Call(Box::new(call))
        })
    }

    /// Adds a function that answers in events.
    pub fn run<T: DeserializeOwned + Send + 'static>(
        self,
        name: &'static str,
        function: impl Fn(&S, T, &Run) + Copy + Send + Sync + 'static,
    ) -> Self {
        self.route(name, move |state, request| {
            Work::Run(Box::new(move |run| function(&state, request, &run)))
        })
    }

    fn route<T: DeserializeOwned>(
        mut self,
        name: &'static str,
        work: impl Fn(Arc<S>, T) -> Work + Send + Sync + 'static,
    ) -> Self {
        let route = move |state, body: &[u8]| Ok(work(state, serde_json::from_slice(body)?));
        self.routes.insert(name, Box::new(route));
        self
    }

    /// `None` if there is no such function.
    pub(crate) fn work(&self, name: &str, body: &[u8]) -> Option<serde_json::Result<Work>> {
        let body = if body.is_empty() { b"{}" } else { body };
        self.routes.get(name).map(|route| route(Arc::clone(&self.state), body))
    }
}
