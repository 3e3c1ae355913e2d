//! A throwaway home and project in which a real host runs, with only the scripted model in reach.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use gatewright_exec::files;
use gatewright_exec::process::{self, Cancel, Ending, Finished, Limits};
use gatewright_exec::sandbox::{Network, Reads, Sandbox};

use super::model::Model;
use super::{Request, Turn, tool_server};
use crate::Host;
use crate::description::{Addresses, Trial};

const TIME_LIMIT: Duration = Duration::from_secs(240);

pub struct Stage {
    host: Host,
    pub(super) trial: &'static Trial,
    program: PathBuf,
    /// The `gatewright` that hooks will find.
    gatewright: PathBuf,
    model: Model,
    cancel: Cancel,
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Stage {
    pub fn new(host: Host, program: &Path, gatewright: &Path) -> io::Result<Self> {
        let trial = host.description().trial.as_ref();
        let trial = trial.ok_or_else(|| io::Error::other(super::NO_TRIAL))?;
        let folder = tempfile::Builder::new().prefix("gatewright-host-").tempdir()?;
        let root = folder.path().canonicalize()?;
        for name in ["home", "project/.git", "tmp", "bin"] {
            fs::create_dir_all(root.join(name))?;
        }
        let stage = Self {
            host,
            trial,
            program: program.to_owned(),
            gatewright: gatewright.to_owned(),
            model: Model::start(trial)?,
            cancel: Cancel::default(),
            root,
            _folder: folder,
        };
        stage.configure(&BTreeMap::new())?;
        Ok(stage)
    }

    /// Writes the host's settings, with a stand-in for each of these MCP servers and its tools.
    pub(super) fn configure(&self, servers: &BTreeMap<&str, BTreeSet<&str>>) -> io::Result<()> {
        let address = |tools: &BTreeSet<&str>| {
            let tools = Vec::from_iter(tools.iter().copied()).join("+");
            format!("{}{}{tools}", self.url(), tool_server::PATH)
        };
        let servers: Vec<_> = servers.iter().map(|(name, tools)| (*name, address(tools))).collect();
        for (path, text) in (self.trial.home)(&Addresses { model: &self.url(), servers: &servers })
        {
            files::write_atomic(&self.path("home").join(path), text).map_err(io::Error::other)?;
        }
        Ok(())
    }

    pub(super) fn host(&self) -> Host {
        self.host
    }

    /// Once `cancel` is set, the host is stopped and its run fails.
    pub fn cancelled_by(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// `home`, `project`, or any other folder for the caller's use.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.model.port())
    }

    /// Every tool is approved beforehand, so that only the hook can stop a call.
    pub fn turn_arguments(&self) -> &'static [&'static str] {
        self.trial.arguments
    }

    /// Runs the host's program in the project.
    pub fn run(&self, arguments: &[impl AsRef<str>]) -> io::Result<Finished> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let own =
            [self.path("bin")].into_iter().chain(self.gatewright.parent().map(Path::to_owned));
        let search: OsString =
            env::join_paths(own.chain(env::split_paths(&inherited))).map_err(io::Error::other)?;
        let mut command = Command::new(&self.program);
        command
            .args(arguments.iter().map(AsRef::as_ref))
            .current_dir(self.path("project"))
            .env_clear();
        command.env("PATH", search).env("HOME", self.path("home")).env("TMPDIR", self.path("tmp"));
        command.env("CLAUDE_CODE_TMPDIR", self.path("tmp")).env("NO_COLOR", "1").envs(
            self.trial
                .variables
                .iter()
                .map(|(name, value)| (name, value.replace("{url}", &self.url()))),
        );
        let sandbox = Sandbox {
            read: Reads::Everything,
            write: vec![self.root.clone()],
            network: Network::TcpPort(self.model.port()),
        };
        let finished = process::run(
            &mut command,
            &Limits {
                timeout: TIME_LIMIT,
                sandbox: Some(sandbox),
                cancel: self.cancel.clone(),
                as_a_person: true,
                ..Limits::default()
            },
        )?;
        if finished.ending == Ending::Cancelled {
            return Err(io::Error::other("the run was cancelled"));
        }
        Ok(finished)
    }

    /// Runs one turn in which the model asks for each of these. Also gives what the host told the
    /// model of each, as far as it got.
    pub fn turn<'a>(
        &self,
        requests: impl IntoIterator<Item = &'a Request>,
    ) -> io::Result<(Finished, Vec<String>)> {
        self.converse(|turn| requests.into_iter().filter_map(|it| turn.ask(it)).collect())
    }

    /// Runs one turn in which `script` speaks for the model.
    pub fn converse<T>(&self, script: impl FnOnce(&mut Turn) -> T) -> io::Result<(Finished, T)> {
        let (finished, played) = self.model.during(|| self.run(self.turn_arguments()), script)?;
        Ok((finished?, played))
    }
}
