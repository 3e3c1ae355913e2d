//! Finds Node, and puts in the home folder what it has to load.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use gatewright_exec::process::{self, Cancel, Ending, Limits};
use gatewright_rules::digest;
use gatewright_rules::secrets::KEY_VARIABLE;

const OLDEST: (u32, u32) = (20, 11);
const INSTALL_LIMIT: Duration = Duration::from_secs(180);

type Files = [(&'static str, &'static str)];

const HOST: &Files = &[
    ("api.mjs", include_str!("../host/api.mjs")),
    ("channel.mjs", include_str!("../host/channel.mjs")),
    ("main.mjs", include_str!("../host/main.mjs")),
    ("view.mjs", include_str!("../host/view.mjs")),
    ("watchdog.mjs", include_str!("../host/watchdog.mjs")),
];
const UI: &Files = &[
    ("package.json", include_str!("../host/package.json")),
    ("package-lock.json", include_str!("../host/package-lock.json")),
];

/// A Node.js that is new enough for runtime code.
pub struct Node {
    pub program: PathBuf,
    /// As `node --version` gives it.
    pub version: String,
    major: u32,
    main: PathBuf,
}

impl Node {
    /// The error is a sentence for the user.
    pub fn find(home: &Path) -> Result<Self, String> {
        let needs = format!("runtime code needs Node.js {}.{} or later", OLDEST.0, OLDEST.1);
        let advice = "install it, or name it in GATEWRIGHT_NODE";
        let name =
            env::var_os("GATEWRIGHT_NODE").filter(|name| !name.is_empty()).unwrap_or("node".into());
        let program = which::which(&name)
            .map_err(|_| format!("{needs}, and `{}` was not found ({advice})", name.display()))?;
        let limits = Limits { timeout: Duration::from_secs(10), ..Limits::default() };
        let said = process::run(Command::new(&program).arg("--version"), &limits)
            .map_or_else(|cause| cause.to_string(), |ran| ran.stdout.text + &ran.stderr.text);
        let (shown, said) = (program.display(), said.lines().next().unwrap_or_default());
        let mut numbers =
            said.trim_start_matches('v').split('.').map_while(|part| part.parse().ok());
        let major = match numbers.next().zip(numbers.next()) {
            Some(version) if version >= OLDEST => version.0,
            Some(_) => return Err(format!("{needs}, and {shown} is too old: {said} ({advice})")),
            None => {
                return Err(format!("{needs}, and `{shown} --version` says {said:?} ({advice})"));
            }
        };
        let folder = folder(home, "host", HOST);
        place(&folder, HOST, |_| Ok(()))
            .map_err(|cause| format!("cannot write {}: {cause}", folder.display()))?;
        Ok(Self { version: said.to_owned(), program, major, main: folder.join("main.mjs") })
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // Lets a `.js` file be a module without a package.json, as it can from Node 22.7.
        if self.major <= 22 {
            command.args(["--experimental-detect-module", "--disable-warning=ExperimentalWarning"]);
        }
        command.arg("--disable-warning=MODULE_TYPELESS_PACKAGE_JSON").arg(&self.main);
        command.env_remove(KEY_VARIABLE);
        command
    }

    /// The folder that holds React and Ink. `announce` is called if they have to be fetched.
    pub(crate) fn install_ui(
        &self,
        home: &Path,
        cancel: &Cancel,
        announce: impl FnOnce(),
    ) -> Result<PathBuf, String> {
        let folder = folder(home, "ui", UI);
        place(&folder, UI, |stage| self.run_npm(stage, cancel, announce))
            .map_err(|cause| format!("cannot install React and Ink: {cause}"))?;
        Ok(folder)
    }

    /// Prefers the npm that came with this Node.
    fn run_npm(&self, stage: &Path, cancel: &Cancel, announce: impl FnOnce()) -> io::Result<()> {
        let beside = self.program.parent().map(Path::to_owned);
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(beside.into_iter().chain(env::split_paths(&path)))
            .map_err(io::Error::other)?;
        let npm = which::which_in("npm", Some(&path), stage)
            .map_err(|_| io::Error::other("npm was not found"))?;
        announce();
        let mut command = Command::new(npm);
        command.current_dir(stage).env("PATH", path).env_remove(KEY_VARIABLE);
        // Ink asks for Node 22, but uses nothing that 20 lacks.
        command.args(["ci", "--ignore-scripts", "--engine-strict=false", "--fetch-retries=0"]);
        command.args(["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]);
        let limits = Limits { timeout: INSTALL_LIMIT, cancel: cancel.clone(), ..Limits::default() };
        let ran = process::run(&mut command, &limits)?;
        if ran.success() {
            return Ok(());
        }
        let said: Vec<&str> = ran.stderr.text.lines().take(3).collect();
        Err(io::Error::other(match ran.ending {
            Ending::Exited => format!("`npm ci` failed: {}", said.join(" ")),
            Ending::TimedOut => format!("npm took over {INSTALL_LIMIT:?}"),
            Ending::Cancelled => "it was cancelled".to_owned(),
        }))
    }
}

/// Named by content, so that releases can share a home.
fn folder(home: &Path, kind: &str, files: &Files) -> PathBuf {
    let content: String = files.iter().map(|(_, text)| *text).collect();
    home.join("runtime").join(format!("{kind}-{:.12}", digest(content)))
}

/// Staged, so that a folder that exists is complete.
fn place(
    folder: &Path,
    files: &Files,
    finish: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    let parent = folder.parent().unwrap_or(folder);
    fs::create_dir_all(parent)?;
    let stage = tempfile::tempdir_in(parent)?;
    files.iter().try_for_each(|(name, text)| fs::write(stage.path().join(name), text))?;
    finish(stage.path())?;
    // Another process may have got there first.
    fs::rename(stage.path(), folder)
        .or_else(|cause| if folder.is_dir() { Ok(()) } else { Err(cause) })
}
