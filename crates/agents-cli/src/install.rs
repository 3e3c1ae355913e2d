//! Installs a private copy of agents-cli, to judge with.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use gatewright_exec::files::{self, FileError};
use gatewright_exec::process::Cancel;

use crate::error::Error;
use crate::installation::{Installation, python_in};
use crate::lines::Lines;

/// The release that Gatewright is tested against.
pub const JUDGE_VERSION: &str = "1.11.0";

/// A virtual environment cannot be moved into place, so this file marks a finished one.
const FINISHED: &str = "finished";

fn folder(home: &Path) -> PathBuf {
    home.join(format!("agents-cli-{JUDGE_VERSION}"))
}

pub(crate) fn installed(home: &Path) -> Option<PathBuf> {
    let folder = folder(home);
    let program =
        folder.join(if cfg!(windows) { "Scripts/agents-cli.exe" } else { "bin/agents-cli" });
    (folder.join(FINISHED).exists() && program.exists()).then_some(program)
}

/// Installs into `home` with uv, or else with pip, unless that is done already.
/// `progress` gets each line that the installer prints.
pub fn install(home: &Path, progress: &mut dyn FnMut(&str)) -> Result<Installation, Error> {
    install_until(home, &Cancel::default(), progress)
}

/// Like [`install`], unless it is cancelled first. The next install then starts afresh.
pub fn install_until(
    home: &Path,
    cancel: &Cancel,
    progress: &mut dyn FnMut(&str),
) -> Result<Installation, Error> {
    let lock_path = home.join("install.lock");
    fs::create_dir_all(home).map_err(FileError::of("create", home))?;
    let lock = File::create(&lock_path).map_err(FileError::of("create", &lock_path))?;
    lock.lock().map_err(FileError::of("lock", &lock_path))?;
    if let Some(program) = installed(home) {
        return Ok(Installation { program });
    }

    let folder = folder(home);
    let package = format!("google-agents-cli=={JUDGE_VERSION}");
    let python = || {
        python_in(&folder)
            .ok_or_else(|| Error::Fault(format!("{} has no Python", folder.display())))
    };
    progress(&format!("Installing {package} in {} (up to 1 GB)", folder.display()));
    if let Ok(uv) = which::which("uv") {
        relay(
            crate::command(&uv)
                .args(["venv", "--no-project", "--clear", "--python", ">=3.11"])
                .arg(&folder),
            cancel,
            progress,
        )?;
        // Without bytecode the first deploy would take three times as long to start.
        relay(
            crate::command(&uv)
                .args(["pip", "install", "--compile-bytecode", &package, "--python"])
                .arg(python()?),
            cancel,
            progress,
        )?;
    } else {
        relay(
            crate::command(recent_python()?).args(["-m", "venv", "--clear"]).arg(&folder),
            cancel,
            progress,
        )?;
        relay(
            crate::command(python()?).args([
                "-m",
                "pip",
                "install",
                "--disable-pip-version-check",
                &package,
            ]),
            cancel,
            progress,
        )?;
    }
    files::write_atomic(&folder.join(FINISHED), "")?;
    let program = installed(home)
        .ok_or_else(|| Error::Fault(format!("{package} installed no agents-cli program")))?;
    progress(&format!("Installed {}", program.display()));
    Ok(Installation { program })
}

fn recent_python() -> Result<&'static OsStr, Error> {
    let is_recent = |name: &&str| {
        let probe = crate::command(name)
            .args(["-c", "import sys; sys.exit(sys.version_info < (3, 11))"])
            .output();
        probe.is_ok_and(|output| output.status.success())
    };
    let found =
        ["python3", "python3.13", "python3.12", "python3.11", "python"].into_iter().find(is_recent);
    found.map(OsStr::new).ok_or_else(|| {
        Error::Fault("agents-cli needs Python 3.11 or later; install that, or uv".to_owned())
    })
}

fn relay(
    command: &mut Command,
    cancel: &Cancel,
    progress: &mut dyn FnMut(&str),
) -> Result<(), Error> {
    let name = command.get_program().to_string_lossy().into_owned();
    let mut start = || {
        let (reader, writer) = std::io::pipe()?;
        let lines = Lines::of(reader)?;
        let child =
            command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // The command holds the pipe open until its streams are replaced.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Ok((child, lines))
    };
    let (mut child, lines) = start().map_err(Error::doing(format!("run {name}")))?;
    let mut stop = |_: &Error| drop(child.kill().and_then(|()| child.wait()));
    while let Some(line) = lines.next(cancel, Duration::ZERO).inspect_err(&mut stop)? {
        if !line.starts_with(' ') || line.contains("rror") {
            progress(&line);
        }
    }
    match child.wait().map_err(Error::doing(format!("run {name}")))? {
        status if status.success() => Ok(()),
        status => {
            Err(Error::Fault(format!("installing agents-cli failed: {name} ended with {status}")))
        }
    }
}
