//! A pseudo-terminal, and the screen that a person at it would see.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use gatewright_testkit::Scratch;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};

const ROWS: u16 = 60;
const COLUMNS: u16 = 160;
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    session: Child,
    keys: File,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
}

impl Terminal {
    /// Starts a session, and waits for its prompt.
    pub fn start(scratch: &Scratch, flags: &[&str]) -> Self {
        let open = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keys = File::from(pty::openpt(open).unwrap());
        pty::unlockpt(&keys).unwrap();
        let size = Winsize { ws_row: ROWS, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&keys, size).unwrap();
        let theirs = || pty::ioctl_tiocgptpeer(&keys, open).unwrap();
        let mut command = scratch.program("setsid");
        command.args(["--ctty", "gatewright", "session"]).args(flags).env("TERM", "xterm-256color");
        let session = command.stdin(theirs()).stdout(theirs()).stderr(theirs()).spawn().unwrap();

        let ((sender, output), mut reader) = (mpsc::channel(), keys.try_clone().unwrap());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let mut terminal = Self {
            session,
            keys,
            output,
            screen: vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0),
        };
        terminal.prompts();
        terminal
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Types a line on a screen that has nothing left of earlier lines.
    pub fn enters(&mut self, line: &str) -> &mut Self {
        self.prompts().screen.process(b"\x1b[2J\x1b[H");
        self.types(line.trim_end()).types("\r")
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(text, |screen| screen.contents().contains(text))
    }

    /// Waits until the cursor is at an empty prompt, with the help line under it.
    #[track_caller]
    pub fn prompts(&mut self) -> &mut Self {
        self.until("the prompt", |screen| {
            let rest = screen.rows(0, COLUMNS).skip(screen.cursor_position().0.into());
            let rest: Vec<String> = rest.collect();
            rest[0].trim_end() == ">" && rest.concat().contains("ctrl+d")
        })
    }

    pub fn text(&self) -> String {
        self.screen.screen().contents()
    }

    /// Leaves with Ctrl+D, which must go well.
    pub fn leaves(&mut self) {
        self.prompts().types("\x04");
        assert!(self.session.wait().unwrap().success());
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_met: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !is_met(self.screen.screen()) {
            let bytes =
                self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            assert!(bytes.is_ok(), "waited in vain for {what:?} in:\n{}", self.text());
            self.screen.process(&bytes.unwrap());
        }
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.session.kill();
        let _ = self.session.wait();
    }
}
