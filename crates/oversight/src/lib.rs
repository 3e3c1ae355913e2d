//! The engine behind every front end: one [`Request`] gives one [`Verdict`], and that one record.
//!
//! Policies are read afresh for each request, so a long-running server follows a change at once.
//!
//! ```
//! use gatewright_guard::{Action, Shell};
//! use gatewright_oversight::{Engine, Request, Source};
//!
//! let action = Action::Run(Shell::Bash, "git reset --hard".to_owned());
//! let verdict = Engine::default().decide(&Request::by_agent("/srv/shop", vec![action]))?;
//! assert!(!verdict.outcome().proceeds());
//! assert!(verdict.objections().all(|finding| finding.source == Source::Guard));
//! # Ok::<(), gatewright_oversight::Error>(())
//! ```

mod agent_tools;
mod agents;
pub mod approvals;
mod cache;
mod deploys;
mod engine;
mod error;
mod fences;
mod finding;
mod gates;
pub mod hook;
mod policies;
mod receipts;
mod record;
pub mod replay;
mod repository;
mod request;
mod safeguards;
pub mod settings;
mod snapshot;
mod tools;
mod verdict;
pub mod waivers;
mod world;

pub use agents::Oversight;
pub use engine::Engine;
pub use error::{Error, Unreadable};
pub use fences::{FenceReport, Fencing};
pub use finding::{Finding, Layer, Source};
pub use gatewright_guard::rule::Earned;
pub use policies::{MACHINE_FOLDER, deploy_root, nearest_rules, stale_policies, watch_in};
pub use request::{Actor, Request, Rules};
pub use verdict::{Handoff, Verdict};
