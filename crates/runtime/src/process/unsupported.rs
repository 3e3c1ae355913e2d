//! Systems on which a child cannot be handed a socket.

use std::io;
use std::process::Command;
use std::time::Duration;

pub fn start(_: Command, _: Duration) -> io::Result<super::Started> {
    Err(io::Error::other("runtime code needs Linux, macOS or WSL"))
}
