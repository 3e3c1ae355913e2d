//! Ctrl+C and its like. While there is work in hand they cancel it, so that changes are undone and
//! throwaway folders go. While there is none, they end the program as usual.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use gatewright_exec::process::Cancel;
use gatewright_exec::wait;
use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::flag;

/// After this, a wait that cannot be cancelled no longer keeps the program alive.
const GRACE: Duration = Duration::from_secs(5);

static DEFERRED: OnceLock<Interrupts> = OnceLock::new();

#[derive(Clone, Default)]
pub struct Interrupts {
    idle: Arc<AtomicBool>,
    cancelled: Arc<AtomicBool>,
    /// Whether a signal other than Ctrl+C came.
    terminated: Arc<AtomicBool>,
    /// The last signal that came, or 0.
    caught: Arc<AtomicUsize>,
}

impl Interrupts {
    /// From now on a signal only cancels.
    pub fn while_working() -> io::Result<Self> {
        Self::default().install()
    }

    /// A signal cancels only the work that is done in [`Self::during`].
    pub fn while_idle() -> io::Result<Self> {
        Self { idle: Arc::new(true.into()), ..Self::default() }.install()
    }

    fn install(self) -> io::Result<Self> {
        let mut signals = TERM_SIGNALS.to_vec();
        // Not under nohup, which takes the terminal away.
        #[cfg(unix)]
        if io::stdout().is_terminal() || io::stderr().is_terminal() {
            signals.push(signal_hook::consts::SIGHUP);
        }
        for signal in signals {
            flag::register_conditional_default(signal, Arc::clone(&self.idle))?;
            flag::register_usize(signal, Arc::clone(&self.caught), signal as usize)?;
            flag::register(signal, Arc::clone(&self.cancelled))?;
            if signal != SIGINT {
                flag::register(signal, Arc::clone(&self.terminated))?;
            }
        }
        Ok(self)
    }

    pub fn cancel(&self) -> Cancel {
        Arc::clone(&self.cancelled).into()
    }

    /// The flag behind [`Self::cancel`].
    pub fn flag(&self) -> &AtomicBool {
        &self.cancelled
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

    /// The last signal that came since this was asked before.
    pub fn take_signal(&self) -> Option<i32> {
        self.caught.swap(0, SeqCst).try_into().ok().filter(|signal| *signal != 0)
    }

    pub fn is_terminated(&self) -> bool {
        self.terminated.load(SeqCst)
    }
}

/// From now on a signal sets the token, and ends the program only at [`pass_on`].
pub fn deferred() -> io::Result<Cancel> {
    if let Some(interrupts) = DEFERRED.get() {
        return Ok(interrupts.cancel());
    }
    let installed = Interrupts::while_working()?;
    let interrupts = DEFERRED.get_or_init(|| installed);
    thread::Builder::new().spawn(move || {
        wait::until(|| interrupts.cancelled.load(SeqCst).then_some(()));
        thread::sleep(GRACE);
        pass_on();
    })?;
    Ok(interrupts.cancel())
}

/// Ends the program by the signal that was deferred, if any, so that a calling script stops too.
pub fn pass_on() {
    if let Some(signal @ 1..) = DEFERRED.get().map(|interrupts| interrupts.caught.load(SeqCst)) {
        // If this fails, the exit code of the cancelled command stands.
        let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
}
