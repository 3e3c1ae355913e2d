//! Systems without runtime code, where no view can open.

use std::io;
use std::time::Duration;

pub enum Screen {}

impl Screen {
    pub fn take() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl gatewright_runtime::Terminal for Screen {
    fn size(&self) -> (u16, u16) {
        match *self {}
    }

    fn draw(&mut self, _: &str) {}

    fn keys(&mut self, _: Duration) -> Option<Vec<u8>> {
        None
    }
}
