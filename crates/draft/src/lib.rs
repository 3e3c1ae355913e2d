//! Turns a Markdown policy into rules. No I/O: the caller reads and writes the files.

mod agent_rule;
pub mod by_model;
mod data_files;
mod draft;
mod fingerprint;
mod layout;
pub mod markdown;
mod merge;
mod merge_agents;
pub mod own_examples;
pub mod phrasebook;
mod proposal;
mod report;
pub mod suggest;

pub use draft::{Draft, DraftError, Target};
pub use proposal::Proposal;
pub use report::{Drafted, Flip, ReadBack, SentenceReport, SentenceStatus};
