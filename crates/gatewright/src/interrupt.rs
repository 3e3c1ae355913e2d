//! Ctrl+C while a real tool runs: unwind, so that changes are undone and throwaway folders go.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;
use std::{io, thread};

use gatewright_exec::process::Cancel;
use signal_hook::consts::TERM_SIGNALS;

const TICK: Duration = Duration::from_millis(50);
/// After this, a wait that cannot be cancelled no longer keeps the program alive.
const GRACE: Duration = Duration::from_secs(5);

/// The signal that came, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on an interrupt sets the token, and ends the program only at [`pass_on`].
pub fn deferred() -> io::Result<Cancel> {
    static TOKEN: OnceLock<Cancel> = OnceLock::new();
    if let Some(token) = TOKEN.get() {
        return Ok(token.clone());
    }
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
    }
    let cancel = Cancel::default();
    let token = TOKEN.get_or_init(|| cancel.clone()).clone();
    thread::Builder::new().spawn(move || {
        while CAUGHT.load(Ordering::Relaxed) == 0 {
            thread::sleep(TICK);
        }
        cancel.cancel();
        thread::sleep(GRACE);
        pass_on();
    })?;
    Ok(token)
}

/// Ends the program by the signal that was deferred, if any, so that a calling script stops too.
pub fn pass_on() {
    if let signal @ 1.. = CAUGHT.load(Ordering::Relaxed) {
        // If this fails, the exit code of the cancelled command stands.
        let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
}
