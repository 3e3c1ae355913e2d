//! Guarded shell and file tools for agents.
//!
//! Every call takes one path. [`Executor::prepare`] finds the tool, checks its input and decides;
//! [`Executor::run`] takes the answer to any question, logs the decision and runs the tool.
//! [`Executor::call`] does both with nobody to ask.
//!
//! ```
//! use gatewright_executor::{Controls, Executor, Filesystem, GuardOptions, Options};
//! use serde_json::json;
//!
//! let folder = tempfile::tempdir()?;
//! let roots = vec![folder.path().to_owned()];
//! let mut options = Options::default();
//! options.working_directory = Some(folder.path().to_owned());
//! options.filesystem = Some(Filesystem::new(roots.clone(), roots));
//! let executor = Executor::new(options, GuardOptions::default())?;
//!
//! assert!(executor.call("file_write", json!({"path": "notes.txt", "content": "hi"})).success);
//! assert!(!executor.call("file_read", json!({"path": "../elsewhere.txt"})).success);
//!
//! let call = executor.prepare("shell_execute", json!({"command": "cat notes.txt"}))?;
//! let approved = call.question().map(|question| ask_the_user(&question.to_string()));
//! let response = executor.run(call, approved, &Controls::default());
//! assert_eq!(serde_json::to_value(response)?["output"]["stdout"], "hi");
//! # fn ask_the_user(_: &str) -> bool { false }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod authorize;
mod executor;
mod extension;
mod fencing;
mod layers;
mod options;
pub mod output;
mod paths;
mod prepared;
mod request;
mod response;
mod subject;
mod tools;
mod workspace;

pub use authorize::objections;
pub use executor::{Controls, Executor, Log};
pub use extension::{Extension, Hook, Objection};
pub use gatewright_exec::process::Cancel;
pub use gatewright_guard::Options as GuardOptions;
pub use options::{AgentWorkspace, Filesystem, Options, Shell};
/// The earlier name of [`PreparedCall`].
pub use prepared::PreparedCall as Call;
pub use prepared::{PreparedCall, Question};
pub use response::{Failure, Response};
pub use subject::Subject;
pub use tools::ToolSpec;

/// What to show whenever [`Options::dangerously_skip_security_checks`] is on.
pub const SKIP_WARNING: &str = "security checks are OFF: every command runs, however dangerous";

/// The variable through which a front end may take [`Options`] as JSON. Commands never inherit it.
pub const OPTIONS_VARIABLE: &str = "GATEWRIGHT_EXECUTOR_OPTIONS";
