//! Runs the real CLI, as often as needed, in one throwaway home.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gatewright_exec::process::{self, Cancel, Ending, Limits};
use gatewright_exec::sandbox::{Confinement, Network, Reads, Sandbox};
use gatewright_rules::words;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::driver::Driver;
use crate::error::Error;
use crate::installation::{Installation, python_in};
use crate::stage::Stage;
use crate::surface::{self, Surface};

const STEP_LIMIT: Duration = Duration::from_secs(300);

/// How each command is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// As a fork of one process that has imported the CLI.
    Warm,
    /// As the installed program itself. Overriding `deploy` makes each start take seconds.
    Cold,
}

pub struct Runner {
    // Declared before the stage, so that it is stopped before its folder goes.
    driver: Option<Driver>,
    pub(crate) stage: Stage,
    pub(crate) installation: Installation,
    pub(crate) home: PathBuf,
    start: Start,
    surface: Option<Surface>,
    cancel: Cancel,
}

/// One run of the CLI.
#[derive(Debug, Default)]
pub(crate) struct CommandLine {
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    /// The stage's project if absent.
    pub folder: Option<PathBuf>,
}

impl CommandLine {
    pub fn new(arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { arguments: arguments.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// `COMMAND --help`, for a command named with dots.
    pub fn help(command: &str) -> Self {
        Self::new(command.split('.').chain(["--help"]))
    }

    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.variables.push((name.to_owned(), value.into()));
        self
    }

    /// Makes the call see the user's real extensions, in place of the throwaway home's.
    pub fn for_user(mut self) -> Self {
        for name in ["HOME", "USERPROFILE", "APPDATA"] {
            if let Ok(folder) = std::env::var(name) {
                self = self.with(name, folder);
            }
        }
        self
    }

    pub fn inside(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    pub duration: Duration,
}

impl Answer {
    /// Everything that the CLI said.
    pub fn words(&self) -> String {
        [self.stderr.trim_end(), self.stdout.trim_end()].join("\n").trim_matches('\n').to_owned()
    }

    /// Whether this help page is an extension's. Click wraps it at spaces and hyphens.
    pub fn is_via(&self, extension: &str) -> bool {
        self.code == 0
            && self
                .stdout
                .split_whitespace()
                .collect::<String>()
                .contains(&format!("viaextension'{extension}'"))
    }
}

impl Runner {
    /// `home` is Gatewright's own, where the surface is cached.
    pub fn new(installation: Installation, home: &Path, start: Start) -> Result<Self, Error> {
        let runner = Self {
            driver: None,
            stage: Stage::new()?,
            installation,
            home: home.to_owned(),
            start: if cfg!(unix) { start } else { Start::Cold },
            surface: None,
            cancel: Cancel::default(),
        };
        runner.place_stand_ins()?;
        Ok(runner)
    }

    fn place_stand_ins(&self) -> Result<(), Error> {
        let stage = &self.stage;
        // `info` would spend seconds asking npm for skills.
        stage.stand_in("npx", "exit 1")?;
        stage.stand_in(
            "agents-cli",
            &format!(r#"echo "{}: agents-cli $*" >&2"#, crate::proof::STOPPED),
        )?;
        let own = std::env::current_exe().map_err(Error::doing("find the gatewright program"))?;
        stage.stand_in(
            "gatewright",
            &format!(r#"exec {} "$@""#, words::shell_line(&[own.to_string_lossy()])),
        )?;
        Ok(())
    }

    /// Takes away the files and stand-in tools of an earlier run, which may have been cut short.
    pub(crate) fn reset(&self) -> Result<(), Error> {
        self.stage.clear_project(&[])?;
        std::fs::remove_dir_all(self.stage.path("bin"))
            .map_err(Error::doing("remove the stand-in tools"))?;
        self.place_stand_ins()
    }

    /// Once `cancel` is set, the running step is ended, and later ones fail with
    /// [`Error::Cancelled`]. Another token makes the runner usable again.
    pub fn cancel_with(&mut self, cancel: Cancel) {
        self.cancel = cancel;
    }

    pub fn cancel_token(&self) -> &Cancel {
        &self.cancel
    }

    pub fn installation(&self) -> &Installation {
        &self.installation
    }

    /// The CLI's commands and options. The first time for an installation takes seconds.
    pub fn surface(&mut self) -> Result<&Surface, Error> {
        let surface =
            match self.surface.take().or_else(|| surface::cached(&self.home, &self.installation)) {
                Some(surface) => surface,
                None => {
                    let described = self.ask(&json!({"describe": true}))?;
                    surface::remember(&self.home, &self.installation, described)
                }
            };
        Ok(self.surface.insert(surface))
    }

    /// The CLI may write anywhere, so that Python can save its bytecode, but cannot call out.
    fn offline() -> Sandbox {
        Sandbox { read: Reads::Everything, write: vec!["/".into()], network: Network::Off }
    }

    pub(crate) fn confinement() -> Confinement {
        Self::offline().probe()
    }

    /// A driver that fails or is given up on is stopped, and the next request starts another.
    fn ask<T: DeserializeOwned>(&mut self, request: &serde_json::Value) -> Result<T, Error> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let mut driver = match self.driver.take() {
            Some(driver) => driver,
            None => Driver::start(&self.interpreter()?, &self.stage, &Self::offline())?,
        };
        let reply = driver.ask(request, &self.cancel)?;
        self.driver = Some(driver);
        Ok(reply)
    }

    /// Behind a wrapper or a shim, only the CLI itself knows where it lives.
    pub(crate) fn interpreter(&self) -> Result<PathBuf, Error> {
        let ask = || {
            let answer = self
                .run_cold(
                    &CommandLine::new(["info", "--json"]).with(crate::BYPASS_VARIABLE, "1"),
                    Self::offline(),
                )
                .ok()?;
            let info: serde_json::Value = serde_json::from_str(&answer.stdout).ok()?;
            Path::new(info.get("cli_install_path")?.as_str()?).ancestors().find_map(python_in)
        };
        self.installation.interpreter().or_else(ask).ok_or_else(|| {
            Error::Missing(format!(
                "{} does not answer as agents-cli does",
                self.installation.program.display()
            ))
        })
    }

    /// Imports what these commands need, so that each fork finds it loaded.
    pub fn warm_up(&mut self, commands: &[&str]) -> Result<(), Error> {
        if self.start == Start::Warm {
            let wanted =
                [commands, &["extension.add", "extension.list", "extension.remove", "info"]]
                    .concat();
            let request = json!({"preload": self.surface()?.modules_of(&wanted)});
            self.ask::<serde_json::Value>(&request)?;
        }
        Ok(())
    }

    pub(crate) fn run(&mut self, call: &CommandLine) -> Result<Answer, Error> {
        #[derive(Deserialize)]
        struct Reply {
            code: i32,
        }
        if self.start == Start::Cold {
            return self.run_cold(call, Self::offline());
        }
        let (stdout, stderr) =
            (self.stage.path("driver/step.out"), self.stage.path("driver/step.err"));
        let request = json!({"run": {
            "program": self.installation.program.to_string_lossy(),
            "arguments": call.arguments,
            "variables": call.variables.iter().cloned().collect::<indexmap::IndexMap<_, _>>(),
            "folder": call.folder.clone().unwrap_or_else(|| self.stage.project()).to_string_lossy(),
            "seconds": STEP_LIMIT.as_secs(),
            "stdout": stdout.to_string_lossy(),
            "stderr": stderr.to_string_lossy(),
        }});
        let started = Instant::now();
        let Reply { code } = self.ask(&request)?;
        let read = |path: &Path| {
            String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
        };
        Ok(Answer {
            code,
            stdout: read(&stdout),
            stderr: read(&stderr),
            duration: started.elapsed(),
        })
    }

    /// For a command whose code is not ours: it can write only to the stage, and cannot read
    /// the user's home.
    pub(crate) fn run_confined(&self, call: &CommandLine) -> Result<Answer, Error> {
        self.run_cold(call, self.confined(Network::Off)?)
    }

    /// Lets the CLI read the system and its own installation, and write to the stage.
    pub(crate) fn confined(&self, network: Network) -> Result<Sandbox, Error> {
        let python = self.interpreter()?;
        let mut readable = gatewright_exec::sandbox::system_roots(&self.stage.search_path());
        let programs = [
            python.canonicalize().ok(),
            self.installation.program.canonicalize().ok(),
            Some(python),
        ];
        let user_home = std::env::home_dir();
        let prefixes = programs.iter().flatten().filter_map(|program| program.parent()?.parent());
        readable.extend(
            prefixes
                .filter(|prefix| !user_home.as_ref().is_some_and(|home| home.starts_with(prefix)))
                .map(Path::to_owned),
        );
        readable.extend(programs.into_iter().flatten().chain(std::env::current_exe()));
        Ok(Sandbox {
            read: Reads::Only(readable),
            write: vec![self.stage.root().to_owned()],
            network,
        })
    }

    fn run_cold(&self, call: &CommandLine, sandbox: Sandbox) -> Result<Answer, Error> {
        let mut command = self.stage.command(&self.installation.program);
        command.args(&call.arguments).envs(call.variables.iter().cloned());
        if let Some(folder) = &call.folder {
            command.current_dir(folder);
        }
        let limits = Limits {
            timeout: STEP_LIMIT,
            cancel: self.cancel.clone(),
            sandbox: Some(sandbox),
            ..Limits::default()
        };
        let finished = process::run(&mut command, &limits)
            .map_err(Error::doing(format!("run {}", self.installation.program.display())))?;
        if finished.ending == Ending::Cancelled {
            return Err(Error::Cancelled);
        }
        Ok(Answer {
            code: finished.code,
            stdout: finished.stdout.text,
            stderr: finished.stderr.text,
            duration: finished.duration,
        })
    }
}
