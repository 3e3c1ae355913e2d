//! The rule format, the facts that rules read, and the decision. No I/O and no clock.

mod outcome;
pub mod secrets;

pub use outcome::Outcome;
