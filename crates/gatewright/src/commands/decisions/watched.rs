//! Runs a deploy behind a gate that stays, so as to record how it ended.

use std::process::{Command, ExitStatus};

use gatewright_exec::wait;

use crate::exit::Exit;
use crate::interrupt::Interrupts;

/// Passes signals on to the command, as if the gate had become it.
pub fn run(command: &mut Command) -> std::io::Result<ExitStatus> {
    let interrupts = Interrupts::while_working()?;
    let mut child = command.spawn()?;
    wait::until(|| {
        #[cfg(unix)]
        if let Some(signal) =
            interrupts.take_signal().and_then(rustix::process::Signal::from_named_raw)
        {
            // A terminal sends these to the command itself.
            let is_typed =
                [rustix::process::Signal::INT, rustix::process::Signal::QUIT].contains(&signal);
            if !is_typed || std::fs::File::open("/dev/tty").is_err() {
                rustix::process::kill_process(rustix::process::Pid::from_child(&child), signal)
                    .ok();
            }
        }
        child.try_wait().transpose()
    })
}

fn signal_of(status: ExitStatus) -> Option<i32> {
    cfg_select! {
        unix => std::os::unix::process::ExitStatusExt::signal(&status),
        _ => None,
    }
}

/// As a shell gives it.
pub fn code_of(status: ExitStatus) -> i32 {
    status.code().or(signal_of(status).map(|signal| 128 + signal)).unwrap_or(1)
}

/// Ends by the signal that ended the command, if one did.
pub fn end_like(status: ExitStatus) -> Exit {
    signal_of(status).map(signal_hook::low_level::emulate_default_handler);
    code_of(status).try_into().map_or(Exit::REFUSED, Exit)
}
