//! Turns a Markdown policy into rules. No I/O: the caller reads and writes the files.

pub mod by_model;
mod data_files;
mod definitions;
mod draft;
mod fingerprint;
mod finish;
mod flips;
mod layout;
pub mod markdown;
mod merge;
mod outline;
pub mod own_examples;
mod owners;
pub mod phrasebook;
mod project_commands;
mod proposal;
mod reader;
mod report;
mod reserved;
mod rewordings;
pub mod rule_edits;
mod scope;
mod signs;
mod spelled;
mod succession;
pub mod suggest;
mod tokens;

pub use definitions::Question;
pub use draft::{Draft, DraftError, Options, Target};
pub use project_commands::project_commands;
pub use proposal::Proposal;
pub use report::{Drafted, Flip, ReadBack, SentenceReport, SentenceStatus};
