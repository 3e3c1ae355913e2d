//! Everything that Gatewright knows about agents-cli: finding it, asking for its surface,
//! rendering an extension, having the CLI judge it, handing a command back to it, and
//! rehearsing a deploy.

pub mod apply;
mod driver;
pub mod equip;
mod error;
mod evidence;
pub mod extension;
mod git;
pub mod handoff;
pub mod infra;
mod install;
mod installation;
pub mod judge;
mod lines;
pub mod project;
pub mod proof;
#[cfg(feature = "rehearsal")]
pub mod rehearsal;
pub mod render;
mod runner;
pub mod scripts;
mod stage;
pub mod surface;
pub mod verify;

pub use error::Error;
pub use install::{JUDGE_VERSION, install, install_until};
pub use installation::Installation;
/// The earlier name of [`Runner`].
pub use runner::Runner as Session;
pub use runner::{Runner, Start};
pub use stage::MadeUpProject;

/// The variable that makes agents-cli ignore every extension, when it is exactly `1`.
pub const BYPASS_VARIABLE: &str = "AGENTS_CLI_DISABLE_OVERRIDES";

/// The variable in which agents-cli names the extension that it is running.
pub const EXTENSION_VARIABLE: &str = "AGENTS_CLI_EXTENSION_DIR";

/// A command that inherits this process's variables, less the model's key.
fn command(program: impl AsRef<std::ffi::OsStr>) -> std::process::Command {
    let mut command = std::process::Command::new(program);
    command.env_remove(gatewright_rules::secrets::KEY_VARIABLE);
    command
}
