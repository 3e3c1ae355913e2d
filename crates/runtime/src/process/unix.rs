//! Starts Node with a socket for messages and another for whatever it prints.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use gatewright_exec::process;

use super::Started;

const CHANNEL: i32 = 3;

pub fn start(mut command: Command, write_limit: Duration) -> io::Result<Started> {
    let (channel, theirs) = UnixStream::pair()?;
    channel.set_write_timeout(Some(write_limit))?;
    let mapping = FdMapping { parent_fd: theirs.into(), child_fd: CHANNEL };
    command.fd_mappings(vec![mapping]).map_err(io::Error::other)?;

    let (printed, theirs) = UnixStream::pair()?;
    printed.set_nonblocking(true)?;
    let theirs = OwnedFd::from(theirs);
    command.stdin(Stdio::null()).stdout(theirs.try_clone()?).stderr(theirs);
    Ok(Started {
        tree: process::spawn(&mut command, None)?,
        requests: Box::new(channel.try_clone()?),
        replies: Box::new(channel),
        printed: Box::new(printed),
    })
}
