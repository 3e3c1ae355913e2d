//! The commands, one file each, grouped by area.

#[cfg(feature = "full")]
mod adoption;
#[cfg(feature = "full")]
mod assess;
mod decisions;
#[cfg(feature = "full")]
mod every;
#[cfg(feature = "full")]
mod executor;
#[cfg(feature = "full")]
mod packages;
#[cfg(feature = "full")]
mod policy;
#[cfg(feature = "full")]
mod project;
#[cfg(feature = "full")]
mod rehearsal;
#[cfg(feature = "full")]
mod session;
#[cfg(feature = "full")]
mod ui;

#[cfg(not(feature = "full"))]
pub use decisions::Command;
#[cfg(feature = "full")]
pub use every::Command;
