//! Signals cancel the work in hand. While there is none, they end the program as usual.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use gatewright_executor::Cancel;
use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::flag;

#[derive(Clone, Default)]
pub struct Interrupts {
    idle: Arc<AtomicBool>,
    cancelled: Arc<AtomicBool>,
    terminated: Arc<AtomicBool>,
}

impl Interrupts {
    pub fn install() -> io::Result<Self> {
        let interrupts = Self { idle: Arc::new(true.into()), ..Self::default() };
        let mut signals = TERM_SIGNALS.to_vec();
        // Not under nohup, which takes the terminal away.
        #[cfg(unix)]
        signals.extend(
            io::IsTerminal::is_terminal(&io::stdout()).then_some(signal_hook::consts::SIGHUP),
        );
        for signal in signals {
            flag::register_conditional_default(signal, Arc::clone(&interrupts.idle))?;
            flag::register(signal, Arc::clone(&interrupts.cancelled))?;
            if signal != SIGINT {
                flag::register(signal, Arc::clone(&interrupts.terminated))?;
            }
        }
        Ok(interrupts)
    }

    pub fn cancel(&self) -> Cancel {
        Arc::clone(&self.cancelled).into()
    }

    /// Runs `work` so that a signal cancels it, and tells whether one came.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        self.idle.store(false, SeqCst);
        let outcome = work();
        self.idle.store(true, SeqCst);
        (outcome, self.cancelled.swap(false, SeqCst))
    }

    /// Runs a wait for the user, in the middle of work, so that a signal ends the program.
    pub fn aside<T>(&self, wait: impl FnOnce() -> T) -> T {
        let was_idle = self.idle.swap(true, SeqCst);
        let outcome = wait();
        self.idle.store(was_idle, SeqCst);
        outcome
    }

    pub fn is_terminated(&self) -> bool {
        self.terminated.load(SeqCst)
    }
}
