//! Process trees and pipes on Windows. Not tested.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::GRACE;
use super::capture::{Capture, Captured};

/// `taskkill` follows parent links, so no group is needed.
pub fn own_group(_: &mut Command) {}

/// Parent links are gone once the child has exited.
pub fn kill_group(_: &Child) {}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

pub struct Members(u32);

impl Members {
    pub fn find(child: &Child, _mark: &str) -> Self {
        Self(child.id())
    }

    /// Console programs cannot be asked to stop.
    pub fn terminate(&self) {
        self.kill();
    }

    pub fn kill(&self) {
        let mut taskkill = Command::new("taskkill");
        taskkill.args(["/T", "/F", "/PID", &self.0.to_string()]);
        let _ = taskkill.stdout(Stdio::null()).stderr(Stdio::null()).status();
    }
}

/// The number of a stream, and bytes from it.
type Chunk = (usize, Vec<u8>);

pub struct Streams {
    chunks: Receiver<Chunk>,
    captures: [Capture; 2],
}

impl Streams {
    pub fn take(child: &mut Child, limit: usize) -> Self {
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(0, child.stdout.take(), sender.clone());
        forward(1, child.stderr.take(), sender);
        Self { chunks, captures: [Capture::new(limit), Capture::new(limit)] }
    }

    pub fn pump(&mut self, wait: Duration) -> io::Result<()> {
        if self.receive(wait) == Err(RecvTimeoutError::Disconnected) {
            std::thread::sleep(wait);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<[Captured; 2]> {
        let exited = Instant::now();
        while exited.elapsed() < GRACE && self.receive(GRACE).is_ok() {}
        Ok(self.captures.map(Capture::finish))
    }

    fn receive(&mut self, wait: Duration) -> Result<(), RecvTimeoutError> {
        let (stream, bytes) = self.chunks.recv_timeout(wait)?;
        if let Some(capture) = self.captures.get_mut(stream) {
            capture.push(&bytes);
        }
        Ok(())
    }
}

fn forward(stream: usize, pipe: Option<impl Read + Send + 'static>, sender: SyncSender<Chunk>) {
    let Some(mut pipe) = pipe else { return };
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            // Keeps reading when nobody listens, for the sake of background jobs.
            let _ = sender.send((stream, buffer.get(..count).unwrap_or_default().to_vec()));
        }
    });
}
