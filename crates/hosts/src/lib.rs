//! Everything that Gatewright knows about the coding agents that it hooks into: their hook calls
//! and settings, their packaged forms, and how to have each of them prove a package.

pub mod call;
mod description;
mod event;
pub mod health;
mod hook_call;
mod host;
pub mod judge;
mod known;
pub mod package;
pub mod registration;
pub mod setup;
mod watch;

pub use event::{Ending, Event, InvalidEvent, TurnEnd};
pub use hook_call::{HookCall, InvalidCall};
pub use host::Host;
pub use watch::{Subscription, Watch};
