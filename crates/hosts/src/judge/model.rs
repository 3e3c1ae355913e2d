//! A scripted model on loopback, which asks for one tool call a reply.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use gatewright_exec::loopback::{self, Server};
use serde_json::Value;

use super::dialects::{self, ToolCall};
use super::{Request, offered, tool_server};
use crate::description::Trial;

pub struct Model {
    trial: &'static Trial,
    server: Server,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    /// Where the host's requests go, during a turn.
    turn: Option<Sender<Question>>,
    replies: usize,
}

/// A request of the host's, which waits for a call to make. Dropping it says "Done."
struct Question {
    body: Value,
    reply: Sender<ToolCall>,
}

/// The model's side of a turn that is under way.
pub struct Turn {
    trial: &'static Trial,
    questions: Receiver<Question>,
    /// `None` once the host has ended.
    waiting: Option<Question>,
}

impl Model {
    pub fn start(trial: &'static Trial) -> io::Result<Self> {
        let shared = Arc::<Mutex<Shared>>::default();
        let own = Arc::clone(&shared);
        let server = Server::start(move |mut stream| {
            let request = loopback::Request::read(&mut stream)?;
            if request.target.starts_with(tool_server::PATH) {
                return tool_server::serve(&request, &mut stream);
            }
            let call = next_call(&own, serde_json::from_slice(&request.body).unwrap_or_default());
            let number = {
                let mut shared = lock(&own);
                shared.replies += 1;
                shared.replies
            };
            let events = dialects::stream(trial.dialect, call.as_ref(), number);
            loopback::respond(&mut stream, 200, "text/event-stream", &events)
        })?;
        Ok(Self { trial, server, shared })
    }

    pub fn port(&self) -> u16 {
        self.server.address().port()
    }

    /// Has `script` speak for the model while `run_host` lasts.
    pub fn during<H: Send, S>(
        &self,
        run_host: impl FnOnce() -> H + Send,
        script: impl FnOnce(&mut Turn) -> S,
    ) -> io::Result<(H, S)> {
        let (sender, questions) = mpsc::channel();
        lock(&self.shared).turn = Some(sender);
        thread::scope(|scope| {
            let running = scope.spawn(|| {
                let ended = run_host();
                lock(&self.shared).turn = None;
                ended
            });
            let waiting = questions.recv().ok();
            let played = script(&mut Turn { trial: self.trial, questions, waiting });
            let ended = running.join().map_err(|_| io::Error::other("the host's run crashed"))?;
            Ok((ended, played))
        })
    }
}

fn next_call(shared: &Mutex<Shared>, body: Value) -> Option<ToolCall> {
    // Hosts also ask for titles and summaries, without offering tools.
    body.get("tools")?.as_array()?.first()?;
    let (reply, answer) = mpsc::channel();
    lock(shared).turn.as_ref()?.send(Question { body, reply }).ok()?;
    answer.recv().ok()
}

impl Turn {
    /// What the host tells the model of this call. `None` if it has no such tool, or has ended.
    pub fn ask(&mut self, request: &Request) -> Option<String> {
        self.send((self.trial.tool_call)(request)?)
    }

    /// The same, for any tool by the host's own name for it.
    pub fn call(&mut self, name: &str, input: Value) -> Option<String> {
        self.send(ToolCall::new(name, input))
    }

    /// Says that the work is done. Gives what the host answers, if it sends the model back.
    pub fn finish(&mut self) -> Option<String> {
        self.waiting = None;
        self.waiting = self.questions.recv().ok();
        Some(dialects::last_message(&self.waiting.as_ref()?.body))
    }

    pub(super) fn send(&mut self, call: ToolCall) -> Option<String> {
        self.waiting.take()?.reply.send(call).ok()?;
        self.waiting = self.questions.recv().ok();
        Some(dialects::last_result(&self.waiting.as_ref()?.body))
    }

    pub(super) fn tools(&self) -> Vec<offered::Tool> {
        self.waiting.iter().flat_map(|question| offered::tools(&question.body)).collect()
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
