//! Confines a child process to some folders, with or without the network.
//!
//! A sandbox enforces what the system can and reports it as a [`Confinement`]. Sandboxes nest:
//! a confined process can start a tighter one, never a looser one.

mod fences;
#[cfg(target_os = "linux")]
mod filters;
#[cfg(target_os = "linux")]
mod mounts;
mod roots;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod system;

use std::path::PathBuf;
use std::{fmt, io, thread};

pub use fences::Fences;
pub use roots::{SHARED_DEVICES, python_roots, system_roots};
use serde::Serialize;

/// What a child may touch. Roots are files or folders; those that do not exist are skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sandbox {
    pub read: Reads,
    /// Readable too. `/dev/null` and its like are always open.
    pub write: Vec<PathBuf>,
    pub network: Network,
}

/// What a child may read and run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reads {
    Everything,
    /// Start from [`system_roots`], or no program will load.
    Only(Vec<PathBuf>),
}

/// What a child may connect to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    Off,
    On,
    /// Outgoing TCP to this port alone. The kernel does not look at the address.
    TcpPort(u16),
}

/// What was really enforced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Confinement {
    /// Files outside the roots were out of reach.
    pub files: bool,
    /// The network was off, or held to one port.
    pub network: bool,
}

impl Confinement {
    pub const NONE: Self = Self { files: false, network: false };
}

impl fmt::Display for Confinement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match (self.files, self.network) {
            (true, true) => "files and network confined",
            (true, false) => "files confined, network open",
            (false, true) => "network confined, files open",
            (false, false) => "not confined",
        })
    }
}

impl Sandbox {
    /// What this sandbox would enforce here, without starting a process.
    pub fn probe(&self) -> Confinement {
        self.inside(|| Ok(())).map_or(Confinement::NONE, |((), confinement)| confinement)
    }

    /// Does `work` under the sandbox, as does any process that it starts. Restrictions bind a
    /// thread for good, so a throwaway thread takes them.
    pub fn inside<T: Send>(
        &self,
        work: impl FnOnce() -> io::Result<T> + Send,
    ) -> io::Result<(T, Confinement)> {
        thread::scope(|scope| {
            let confined = thread::Builder::new().spawn_scoped(scope, || {
                let confinement = system::restrict_this_thread(self)?;
                Ok((work()?, confinement))
            })?;
            confined.join().map_err(|_| io::Error::other("the sandboxed work crashed"))?
        })
    }
}

/// What this system can enforce.
pub fn probe() -> Confinement {
    system::probe()
}
