//! Autohand v1 extension packages: validation, store, trust and registry.
//!
//! A [`Store`] makes every change, and [`Store::load`] gives the [`Registry`] of what is active.
//! Nothing here runs a package's code: a [`Tool`] only spells the command for an executor to judge.
//!
//! ```
//! use gatewright_packages::{Dialect, Install, Store, scaffold};
//! use serde_json::json;
//!
//! let folder = tempfile::tempdir()?;
//! let source = folder.path().join("acme.notes");
//! scaffold(&source, None)?;
//! let store = Store::new(folder.path().join("home"), folder.path());
//! store.install(&source, &Install::default())?;
//!
//! let registry = store.load();
//! let tool = registry.tools().next().ok_or("no tool")?;
//! let command = tool.command(&json!({"name": "$USER"}), Dialect::Posix)?;
//! assert_eq!(command, r"printf 'Hello, %s!\n' '$USER'");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contribution;
mod error;
mod format;
mod handler;
mod problem;
mod registry;
mod scaffold;
mod scripts;
mod standalone;
mod store;

pub use contribution::{Agent, Contents, Origin, Provenance, Scope, Skill, Tool, autohand_name};
pub use error::Error;
pub use format::{Manifest, Package, Validation};
pub use handler::{ArgumentError, Dialect};
pub use problem::{Code, Diagnostic, Problem};
pub use registry::{Installed, Registry};
pub use scaffold::scaffold;
pub use store::failure::{Failure, Stage};
pub use store::{Change, Install, Receipt, Store};
