//! The rule format, the facts that rules read, and the decision. No I/O and no clock.
//!
//! [`Policy::parse`] checks a rules file, and [`Policy::decide`] answers for one command line in
//! a [`World`] that the caller supplies.

pub mod agents;
pub mod approval;
mod argv;
mod cel;
mod clash;
pub mod compare;
mod decide;
mod decide_services;
mod decision;
mod deployed;
mod diagnostic;
pub mod drafted_from;
mod example;
pub mod facts;
mod fields;
mod file_roles;
pub mod format;
pub mod front_matter;
pub mod glob;
pub mod inherit;
pub mod options;
mod outcome;
mod policy;
pub mod replay;
pub mod secrets;
pub mod service;
mod validate;
mod value;
mod version;
pub mod waiver;
pub mod words;
mod world;
pub mod yaml;

pub use cel::vocabulary;
pub use decide::{DOES_NOT_APPLY, NOT_CHECKED, Setting, UnknownCommand};
pub use decide_services::Deploy;
pub use decision::{Decision, RuleResult, Status};
pub use deployed::Deployed;
pub use diagnostic::{InvalidRules, Problem};
pub use example::{ExampleResult, RuleReport, ScriptRunner};
pub use file_roles::FileRole;
pub use outcome::Outcome;
pub use policy::{Policy, digest};
pub use validate::check_path;
pub use value::quantity;
pub use world::{Checkout, Git, ScriptRun, World};
