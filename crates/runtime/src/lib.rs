//! Runs the trusted JavaScript of packages. That code is not sandboxed.
//!
//! Each package has a Node process of its own, so that a crash or a hang ends that package alone,
//! and a restart loads every module afresh. [`Host::sync`] starts and stops processes to match a
//! registry, and marks in it the packages that failed.

mod calls;
mod host;
mod launch;
mod node;
mod process;
pub mod registrations;
mod view;

pub use calls::{CommandResult, Hook};
pub use host::{Host, Notice, Settings};
pub use node::Node;
pub use process::Fault;
pub use view::{Terminal, ViewRequest};
