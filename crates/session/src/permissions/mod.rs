//! The checks that a session adds to the executor's own.

pub mod answers;
mod glob;
pub mod immutable;
pub mod policy;
pub mod target;

/// What becomes of a call that needs approval. No mode lifts a denial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Ask,
    /// It is approved.
    Unrestricted,
    /// It is refused, whatever a package says.
    Restricted,
}
