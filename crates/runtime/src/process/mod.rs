//! One Node process, and requests to it that end within a time limit.

mod printed;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod system;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use gatewright_exec::process::{Cancel, Tree};
use gatewright_exec::wait::{self, TICK};
use printed::Printed;
use serde::Deserialize;
use serde_json::{Value, json};

const MAX_MESSAGE_BYTES: u64 = 64 << 20;

/// Why runtime code gave no result.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    /// The code threw, and its package carries on.
    #[error("{0}")]
    Thrown(String),
    #[error("it was cancelled")]
    Cancelled,
    /// The process crashed or hung, and is gone.
    #[error("{0}")]
    Down(String),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Message {
    Result { id: u64, value: Option<Value> },
    Thrown { id: u64, message: String },
    Frame { text: String },
    Alive,
    Cancelled,
    Crashed { message: String },
}

struct Started {
    tree: Tree,
    requests: Box<dyn Write + Send>,
    replies: Box<dyn Read + Send>,
    printed: Box<dyn Read + Send>,
}

/// Dropping it kills the process and all that it started.
pub struct Process {
    tree: Tree,
    requests: Box<dyn Write + Send>,
    messages: Receiver<Message>,
    pub printed: Printed,
    last_id: u64,
    /// How long the process has to take a message, or to act on a cancellation.
    patience: Duration,
    down: Option<String>,
}

/// A request that has been sent.
pub struct Pending {
    id: u64,
    limit: Duration,
    since: Instant,
    is_cancelled: bool,
}

pub enum Progress {
    Waiting,
    Frame(String),
    Done(Value),
}

impl Process {
    pub fn start(command: Command, patience: Duration) -> io::Result<Self> {
        let Started { tree, requests, replies, printed } = system::start(command, patience)?;
        let (sender, messages) = mpsc::sync_channel(256);
        thread::spawn(move || forward(replies, &sender));
        let printed = Printed::collect(printed);
        Ok(Self { tree, requests, messages, printed, last_id: 0, patience, down: None })
    }

    pub fn ask(
        &mut self,
        method: &str,
        parameters: Value,
        limit: Duration,
        cancel: &Cancel,
    ) -> Result<Value, Fault> {
        let pending = self.begin(method, parameters, limit);
        self.finish(pending, cancel)
    }

    /// Sends a message that has no answer.
    pub fn tell(&mut self, method: &str, parameters: Value) {
        self.send(&json!({"method": method, "parameters": parameters}));
    }

    pub fn begin(&mut self, method: &str, parameters: Value, limit: Duration) -> Pending {
        self.last_id += 1;
        self.send(&json!({"id": self.last_id, "method": method, "parameters": parameters}));
        Pending { id: self.last_id, limit, since: Instant::now(), is_cancelled: false }
    }

    pub fn finish(&mut self, mut pending: Pending, cancel: &Cancel) -> Result<Value, Fault> {
        loop {
            if cancel.is_cancelled() {
                self.cancel(&mut pending);
            }
            if let Progress::Done(value) = self.poll(&mut pending, TICK)? {
                return Ok(value);
            }
        }
    }

    /// Code that is too busy to notice is then ended.
    pub fn cancel(&mut self, pending: &mut Pending) {
        if !pending.is_cancelled {
            self.tell("cancel", Value::Null);
            *pending = Pending {
                limit: self.patience,
                since: Instant::now(),
                is_cancelled: true,
                ..*pending
            };
        }
    }

    pub fn poll(&mut self, pending: &mut Pending, wait: Duration) -> Result<Progress, Fault> {
        match self.receive(wait)? {
            Some(Message::Result { id, value }) if id == pending.id => {
                return Ok(Progress::Done(value.unwrap_or_default()));
            }
            Some(Message::Cancelled) if pending.is_cancelled => return Err(Fault::Cancelled),
            Some(Message::Thrown { id, message }) if id == pending.id => {
                return Err(Fault::Thrown(message));
            }
            Some(Message::Frame { text }) if pending.since.elapsed() <= pending.limit => {
                return Ok(Progress::Frame(text));
            }
            // A view may stay open for as long as it responds.
            Some(Message::Alive) if !pending.is_cancelled => pending.since = Instant::now(),
            _ => {}
        }
        if pending.since.elapsed() > pending.limit {
            return Err(self.end(format!("it timed out after {:?}", pending.limit)));
        }
        Ok(Progress::Waiting)
    }

    /// Why the process is gone, if it is. Answers that nobody waits for any more are dropped.
    pub fn check(&mut self) -> Option<String> {
        while let Ok(Some(_)) = self.receive(Duration::ZERO) {}
        self.down.clone()
    }

    fn receive(&mut self, wait: Duration) -> Result<Option<Message>, Fault> {
        if let Some(reason) = &self.down {
            return Err(Fault::Down(reason.clone()));
        }
        match self.messages.recv_timeout(wait) {
            Ok(Message::Crashed { message }) => Err(self.end(format!("it crashed: {message}"))),
            Ok(message) => Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                // The channel closes a moment before the exit code is there.
                let since = Instant::now();
                let status = wait::until(|| match self.tree.child.try_wait() {
                    Ok(None) if since.elapsed() < self.patience => None,
                    status => Some(status.ok().flatten()),
                });
                let how =
                    status.map_or("it closed its channel".to_owned(), |status| status.to_string());
                Err(self.end(format!("its process ended ({how})")))
            }
        }
    }

    fn send(&mut self, message: &Value) {
        let written = self.requests.write_all(format!("{message}\n").as_bytes());
        // A process that has gone is noticed, with a better reason, by whoever next listens to it.
        if written.is_err_and(|cause| cause.kind() == io::ErrorKind::WouldBlock) {
            self.end(format!("it timed out after {:?}", self.patience));
        }
    }

    fn end(&mut self, reason: String) -> Fault {
        // Fails only when it has already ended.
        let _ = self.tree.child.kill();
        Fault::Down(self.down.get_or_insert(reason).clone())
    }
}

/// Passes on each message until either side has gone. Other lines are skipped, since a package's
/// code can write to the channel too.
fn forward(replies: Box<dyn Read + Send>, sender: &SyncSender<Message>) {
    let (mut replies, mut line) = (BufReader::new(replies), Vec::new());
    while let Ok(1..) = replies.by_ref().take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line) {
        if let Ok(message) = serde_json::from_slice(&line)
            && sender.send(message).is_err()
        {
            return;
        }
        line.clear();
    }
}
