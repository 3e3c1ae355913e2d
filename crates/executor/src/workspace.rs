//! The options, resolved once against the machine: folders, roots, variables and the sandbox.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs, io};

use gatewright_exec::files::{self, FileError};
use gatewright_exec::sandbox::{self, Network, Reads, Sandbox};
use gatewright_rules::secrets;
use tempfile::TempDir;

use crate::paths::{self, Roots};
use crate::{AgentWorkspace, Failure, Options, Shell};

/// git stops when it can see its settings but not read them.
const GIT_SETTINGS: [&str; 4] =
    ["~/.gitconfig", "~/.config/git/attributes", "~/.config/git/config", "~/.config/git/ignore"];

pub struct Workspace {
    pub options: Options,
    pub folder: PathBuf,
    pub roots: Option<Roots>,
    /// Stands in for `/tmp`, which sandboxed commands would share with everything else.
    scratch: OnceLock<TempDir>,
}

/// The path that a file tool was given.
#[derive(Clone, Debug)]
pub struct Target {
    /// Absolute, as results show it.
    pub shown: PathBuf,
    /// With its links resolved, as it is judged and opened.
    pub real: PathBuf,
}

impl Target {
    pub fn text(&self) -> String {
        self.shown.display().to_string()
    }
}

impl Workspace {
    pub fn new(options: Options) -> io::Result<Self> {
        let agent_folder = options.agent_folder()?;
        if let (Some(folder), Some(agent)) = (&agent_folder, &options.agent_workspace)
            && agent.create_if_missing != Some(false)
        {
            create_subfolders(folder, agent)?;
        }
        let chosen = options.working_directory.clone().or(agent_folder).unwrap_or_default();
        let folder = paths::absolute(&env::current_dir()?, &chosen);
        Ok(Self { roots: options.roots()?, options, folder, scratch: OnceLock::new() })
    }

    pub fn target(&self, path: &str) -> Result<Target, Failure> {
        if path.is_empty() {
            return Err(Failure::Invalid("path: it is empty".into()));
        }
        let shown = paths::absolute(&self.folder, path.as_ref());
        let real = paths::real(&shown).map_err(FileError::of("open", &shown))?;
        Ok(Target { shown, real })
    }

    pub fn shell(&self) -> Shell {
        match self.options.default_shell.unwrap_or(Shell::Auto) {
            Shell::Auto if cfg!(windows) => Shell::PowerShell,
            Shell::Auto if cfg!(target_os = "macos") => Shell::Zsh,
            Shell::Auto => Shell::Bash,
            named => named,
        }
    }

    pub fn max_output(&self) -> usize {
        self.options.max_output_bytes.unwrap_or(1 << 20)
    }

    /// The roots, if commands are held to them.
    pub fn command_roots(&self) -> Option<&Roots> {
        if self.options.sandbox == Some(false) { None } else { self.roots.as_ref() }
    }

    pub fn network(&self) -> Network {
        if self.options.network == Some(false) { Network::Off } else { Network::On }
    }

    /// Sets a command's variables, and gives the sandbox that it must run in.
    pub fn equip(&self, command: &mut Command, cwd: &Path) -> io::Result<Option<Sandbox>> {
        for (name, _) in env::vars_os().filter(|(name, _)| self.hides(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        let network = self.network();
        let sandbox = match self.command_roots() {
            Some(roots) => {
                let scratch = self.scratch()?;
                // zsh keeps its here-documents under a name of its own.
                command.env("TMPDIR", scratch).env("TMPPREFIX", scratch.join("zsh"));
                let read = self.readable_by_commands(roots, cwd);
                let devices = sandbox::SHARED_DEVICES.map(PathBuf::from);
                let write =
                    unmoved(&roots.write).chain([scratch.to_owned()]).chain(devices).collect();
                Some(Sandbox { read: Reads::Only(read), write, network })
            }
            None if network == Network::On => None,
            None => Some(Sandbox { read: Reads::Everything, write: vec!["/".into()], network }),
        };
        command.envs(&self.options.env);
        Ok(sandbox)
    }

    /// The roots, and what the programs on `PATH` and the project's Python need in order to start.
    fn readable_by_commands(&self, roots: &Roots, cwd: &Path) -> Vec<PathBuf> {
        let own_path = self.options.env.get("PATH").map(OsString::from);
        let search_path = own_path.or_else(|| env::var_os("PATH")).unwrap_or_default();
        let mut read = sandbox::system_roots(&search_path);
        read.extend(GIT_SETTINGS.map(|file| paths::absolute(&self.folder, file.as_ref())));
        read.extend(unmoved(&roots.read));

        let folders = [cwd, &self.folder].into_iter();
        let beside = folders.flat_map(|folder| [".venv", "venv"].map(|name| folder.join(name)));
        let active =
            env::split_paths(&search_path).filter_map(|bin| Some(bin.parent()?.to_owned()));
        read.extend(beside.chain(active).flat_map(|venv| sandbox::python_roots(&venv)));
        read
    }

    /// Holds a file tool to the roots even if a link is swapped in after its path was judged.
    pub fn file_sandbox(&self) -> Option<Sandbox> {
        let roots = self.roots.as_ref()?;
        // A write stages its file in a folder, and may have to create the root itself.
        let folder = |root: PathBuf| Some(root.ancestors().find(|path| path.is_dir())?.to_owned());
        let write = unmoved(&roots.write).filter_map(folder).collect();
        Some(Sandbox {
            read: Reads::Only(unmoved(&roots.read).collect()),
            write,
            network: Network::On,
        })
    }

    fn hides(&self, name: &str) -> bool {
        let hides_secrets = self.options.hide_secrets.unwrap_or(self.roots.is_some());
        // git fails when one of its numbered settings is missing.
        let is_secret = || secrets::is_secret_name(name) && !name.starts_with("GIT_CONFIG_");
        let is_ours = matches!(name, secrets::KEY_VARIABLE | crate::OPTIONS_VARIABLE);
        (is_ours || hides_secrets && is_secret())
            && !self.options.pass_env.iter().any(|passed| passed == name)
    }

    fn scratch(&self) -> io::Result<&Path> {
        if let Some(scratch) = self.scratch.get() {
            return Ok(scratch.path());
        }
        let made = files::private_folder()?;
        Ok(self.scratch.get_or_init(|| made).path())
    }
}

fn create_subfolders(folder: &Path, agent: &AgentWorkspace) -> io::Result<()> {
    let usual = ["assets", "exports", "tmp"].map(String::from);
    let names = agent.subdirs.as_deref().filter(|names| !names.is_empty());
    for name in names.unwrap_or(&usual) {
        let path = paths::below(folder, name)?;
        fs::create_dir_all(&path)
            .map_err(FileError::of("create", &path))
            .map_err(io::Error::other)?;
    }
    Ok(())
}

/// Leaves out a root that has been replaced by a link since it was resolved.
fn unmoved(roots: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    roots.iter().filter_map(|root| paths::real(root).ok().filter(|real| real == root))
}
