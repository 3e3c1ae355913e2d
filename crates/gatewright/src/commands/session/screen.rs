//! The terminal in raw mode, for as long as a view has it.

use std::io;
use std::time::Duration;

use gatewright_runtime::Terminal;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{self, OptionalActions, OutputModes, Termios};

/// Undoes what a view that crashed may have left: colours, bracketed paste and a hidden cursor.
const RESET: &str = "\x1b[0m\x1b[?2004l\x1b[?25h";

pub struct Screen {
    before: Termios,
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        let before = termios::tcgetattr(io::stdin())?;
        let mut raw = before.clone();
        raw.make_raw();
        // Ink ends its lines with a bare line feed.
        raw.output_modes |= OutputModes::OPOST | OutputModes::ONLCR;
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
        Ok(Self { before })
    }
}

impl Terminal for Screen {
    fn size(&self) -> (u16, u16) {
        let size = termios::tcgetwinsize(io::stdout()).map(|size| (size.ws_col, size.ws_row));
        size.ok().filter(|(columns, rows)| *columns > 0 && *rows > 0).unwrap_or((80, 24))
    }

    fn draw(&mut self, frame: &str) {
        // A terminal that has gone is noticed when its keys are read.
        super::console::write(frame, &mut io::stdout());
    }

    fn keys(&mut self, wait: Duration) -> Option<Vec<u8>> {
        let (stdin, mut keys) = (io::stdin(), [0; 4096]);
        if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Timespec::try_from(wait).ok().as_ref())
            != Ok(1)
        {
            return Some(Vec::new());
        }
        let count = rustix::io::read(&stdin, &mut keys).ok().filter(|count| *count > 0)?;
        keys.get(..count).map(<[u8]>::to_vec)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.draw(RESET);
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &self.before);
    }
}
