//! The executor's options, as JavaScript (`camelCase`) or a settings file (`snake_case`) has them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How an [`Executor`](crate::Executor) behaves. The default sets no limits on files.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The shell for a call that names none.
    #[serde(alias = "defaultShell")]
    pub default_shell: Option<Shell>,
    /// Milliseconds, for a call that names no limit. The default is 60,000.
    pub timeout: Option<u64>,
    /// Where commands run and relative paths start. The default is the agent's workspace, else
    /// the current folder.
    #[serde(alias = "workingDirectory")]
    pub working_directory: Option<PathBuf>,
    /// Variables for every command.
    pub env: BTreeMap<String, String>,
    /// When not empty, the only commands that may run.
    #[serde(alias = "allowedCommands")]
    pub allowed_commands: Vec<String>,
    /// Commands that never run.
    #[serde(alias = "blockedCommands")]
    pub blocked_commands: Vec<String>,
    /// Runs every command unjudged. The roots and the sandbox still hold.
    #[serde(alias = "dangerouslySkipSecurityChecks")]
    pub dangerously_skip_security_checks: bool,
    /// The folders that may be read and written.
    pub filesystem: Option<Filesystem>,
    /// A folder to make for one agent, and to work in.
    #[serde(alias = "agentWorkspace")]
    pub agent_workspace: Option<AgentWorkspace>,
    /// Whether commands are held to the roots too. The default is true.
    pub sandbox: Option<bool>,
    /// Whether commands may use the network. The default is true.
    pub network: Option<bool>,
    /// Whether commands lose the inherited variables that are named like secrets. The default is
    /// true where roots are set.
    #[serde(alias = "hideSecrets")]
    pub hide_secrets: Option<bool>,
    /// Inherited variables that are never hidden.
    #[serde(alias = "passEnv")]
    pub pass_env: Vec<String>,
    /// The most that is returned of one stream, file or document. The default is 1 MiB.
    #[serde(alias = "maxOutputBytes")]
    pub max_output_bytes: Option<usize>,
    /// The allow lists of the project and its repository, which a command must be on as well.
    #[serde(skip)]
    pub(crate) also_allowed: Vec<Vec<String>>,
}

/// The shell that runs commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    /// zsh on macOS, PowerShell on Windows, bash elsewhere.
    Auto,
    /// `bash`
    Bash,
    /// `sh`
    Sh,
    /// `zsh`
    Zsh,
    /// PowerShell.
    PowerShell,
    /// Windows' `cmd`.
    Cmd,
}

/// Once this is set, an operation needs its flag and a root that contains its path.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filesystem {
    /// Whether anything may be read.
    #[serde(alias = "allowRead")]
    pub allow_read: bool,
    /// Whether anything may be written.
    #[serde(alias = "allowWrite")]
    pub allow_write: bool,
    /// The default is the agent's workspace.
    #[serde(alias = "readRoots")]
    pub read_roots: Vec<PathBuf>,
    /// The default is the agent's workspace.
    #[serde(alias = "writeRoots")]
    pub write_roots: Vec<PathBuf>,
}

impl Filesystem {
    /// Allows exactly these roots.
    pub fn new(read_roots: Vec<PathBuf>, write_roots: Vec<PathBuf>) -> Self {
        let (allow_read, allow_write) = (!read_roots.is_empty(), !write_roots.is_empty());
        Self { allow_read, allow_write, read_roots, write_roots }
    }
}

/// A folder of one agent's own: `base_dir/agent_id`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentWorkspace {
    /// The name of the folder.
    #[serde(alias = "agentId")]
    pub agent_id: String,
    /// The default is true.
    pub enabled: Option<bool>,
    /// The default is `~/Documents/AgentOS`.
    #[serde(alias = "baseDir")]
    pub base_dir: Option<PathBuf>,
    /// The default is true.
    #[serde(alias = "createIfMissing")]
    pub create_if_missing: Option<bool>,
    /// The default is `assets`, `exports` and `tmp`.
    pub subdirs: Option<Vec<String>>,
}
