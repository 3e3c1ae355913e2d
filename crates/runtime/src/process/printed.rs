//! Collects what runtime code prints, so that it never blocks and never reaches the terminal raw.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// What is kept between two looks.
const MAX_KEPT: u64 = 16 << 10;
/// What is read at a time, so that an endless flood cannot hold up the reader.
const MAX_DRAINED: u64 = 4 << 20;
const PAUSE: Duration = Duration::from_millis(50);

pub struct Printed(Arc<Mutex<Collector>>);

struct Collector {
    /// Never blocks.
    source: Box<dyn Read + Send>,
    kept: Vec<u8>,
}

impl Printed {
    pub fn collect(source: Box<dyn Read + Send>) -> Self {
        let collector = Arc::new(Mutex::new(Collector { source, kept: Vec::new() }));
        let watched = Arc::downgrade(&collector);
        thread::spawn(move || {
            while let Some(collector) = watched.upgrade() {
                collector.lock().unwrap_or_else(PoisonError::into_inner).drain();
                thread::sleep(PAUSE);
            }
        });
        Self(collector)
    }

    /// All that has been printed since the last call.
    pub fn take(&self) -> String {
        let mut collector = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        collector.drain();
        let kept = std::mem::take(&mut collector.kept);
        let rest = if kept.len() as u64 == MAX_KEPT { "\n(the rest is left out)" } else { "" };
        String::from_utf8_lossy(&kept).into_owned() + rest
    }
}

impl Collector {
    fn drain(&mut self) {
        let room = MAX_KEPT - self.kept.len() as u64;
        // Both end in an error when nothing more is waiting.
        if self.source.by_ref().take(room).read_to_end(&mut self.kept).is_ok() {
            let _ = io::copy(&mut self.source.by_ref().take(MAX_DRAINED), &mut io::sink());
        }
    }
}
