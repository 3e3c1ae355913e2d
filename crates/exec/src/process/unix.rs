//! Process groups, signals and pipes on Unix.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionread};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::capture::{Capture, Captured};
#[cfg(target_os = "linux")]
use super::strays;

pub fn own_group(command: &mut Command) {
    command.process_group(0);
}

pub fn kill_group(child: &Child) {
    Members { group: Pid::from_child(child), strays: Vec::new() }.kill();
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

/// The processes of a tree at one moment.
pub struct Members {
    group: Pid,
    strays: Vec<Pid>,
}

impl Members {
    pub fn find(child: &Child, mark: &str) -> Self {
        let group = Pid::from_child(child);
        let strays = cfg_select! {
            target_os = "linux" => strays::find(group, mark),
            _ => Vec::new(),
        };
        Self { group, strays }
    }

    pub fn terminate(&self) {
        self.signal(Signal::TERM);
    }

    pub fn kill(&self) {
        self.signal(Signal::KILL);
    }

    fn signal(&self, signal: Signal) {
        // A failure means that the process has gone, or is not ours to end.
        let _ = kill_process_group(self.group, signal);
        for &stray in &self.strays {
            let _ = kill_process(stray, signal);
        }
    }
}

/// A child's standard output and error.
pub struct Streams {
    streams: [Stream; 2],
    /// Becomes readable when the child exits, where the system offers that.
    exit: Option<OwnedFd>,
    buffer: Vec<u8>,
}

struct Stream {
    pipe: Option<File>,
    capture: Capture,
}

impl Streams {
    pub fn take(child: &mut Child, limit: usize) -> Self {
        let pipes =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        let streams =
            pipes.map(|pipe| Stream { pipe: pipe.map(File::from), capture: Capture::new(limit) });
        let exit = cfg_select! {
            target_os = "linux" => {
                rustix::process::pidfd_open(Pid::from_child(child), rustix::process::PidfdFlags::empty()).ok()
            }
            _ => None,
        };
        Self { streams, exit, buffer: vec![0; 64 << 10] }
    }

    /// Waits for output or for the exit, at most for `wait`, and keeps what arrived.
    pub fn pump(&mut self, wait: Duration) -> io::Result<()> {
        let pipes = self.streams.iter().filter_map(|stream| stream.pipe.as_ref());
        let mut watched: Vec<_> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        watched.extend(self.exit.iter().map(|exit| PollFd::new(exit, PollFlags::IN)));
        match poll(&mut watched, Timespec::try_from(wait).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let ready: Vec<bool> = watched.iter().map(|entry| !entry.revents().is_empty()).collect();
        let open = self.streams.iter_mut().filter(|stream| stream.pipe.is_some());
        for (stream, _) in open.zip(ready).filter(|(_, ready)| *ready) {
            stream.read(&mut self.buffer)?;
        }
        Ok(())
    }

    /// Takes what is in the pipes now, without waiting for background jobs to close them.
    pub fn finish(mut self) -> io::Result<[Captured; 2]> {
        for stream in &mut self.streams {
            let mut waiting = stream.pipe.as_ref().map_or(Ok(0), ioctl_fionread)?;
            while waiting > 0 && stream.pipe.is_some() {
                waiting = waiting.saturating_sub(stream.read(&mut self.buffer)? as u64);
            }
        }
        // Notices the pipes that have closed.
        self.pump(Duration::ZERO)?;
        Ok(self.streams.map(|stream| {
            if let Some(mut pipe) = stream.pipe {
                // A background job would die at its next write if nobody were reading.
                let _ =
                    std::thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut io::sink()));
            }
            stream.capture.finish()
        }))
    }
}

impl Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
        if count == 0 {
            self.pipe = None;
        }
        self.capture.push(buffer.get(..count).unwrap_or_default());
        Ok(count)
    }
}
