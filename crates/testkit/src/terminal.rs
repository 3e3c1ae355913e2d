//! A real pseudo-terminal, for commands that ask a person.

use std::fs::File;
use std::io::{Read, Write};

use rustix::pty::{self, OpenptFlags};

use crate::Scratch;

impl Scratch {
    /// Runs a line of shell at a terminal where `keys` are typed. Gives all that the screen showed.
    pub fn at_a_terminal(&self, line: &str, keys: &str) -> String {
        let open = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let mut ours = File::from(pty::openpt(open).unwrap());
        pty::unlockpt(&ours).unwrap();
        let theirs = || pty::ioctl_tiocgptpeer(&ours, open).unwrap();
        let mut shell = (self.program("setsid"))
            .args(["--ctty", "sh", "-c", &format!("{line}; echo exit $?")])
            .stdin(theirs())
            .stdout(theirs())
            .stderr(theirs())
            .spawn()
            .unwrap();
        ours.write_all(keys.as_bytes()).unwrap();
        let mut screen = Vec::new();
        // The end of a terminal's output comes as an error.
        let _ = ours.read_to_end(&mut screen);
        shell.wait().unwrap();
        String::from_utf8(screen).unwrap()
    }
}
