//! Gives an allowed command back to the agents-cli that started the gate.
//!
//! The CLI tells an override nothing about itself, and `PATH` may hold another version or none,
//! so the gate looks at the process that started it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::error::Error;
use crate::installation::Installation;

/// Enough to see past a wrapper script around gatewright.
const GENERATIONS: usize = 4;

/// The built-in command, ready to run. `home` is Gatewright's own.
pub fn builtin(argv: &[String], home: &Path) -> Result<Command, Error> {
    let starter = std::env::var_os(crate::EXTENSION_VARIABLE).and_then(|_| starter());
    let mut command = match starter {
        Some(command) => command,
        None => crate::command(Installation::find(home)?.program),
    };
    command.args(argv).env(crate::BYPASS_VARIABLE, "1").env_remove(crate::EXTENSION_VARIABLE);
    Ok(command)
}

fn starter() -> Option<Command> {
    let wanted =
        ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always).with_cwd(UpdateKind::Always);
    let mut system = System::new().ok()?;
    let mut pid = Pid::from_u32(std::process::id());
    for generation in 0..=GENERATIONS {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        let process = system.process(pid)?;
        if let Some((program, arguments)) =
            launcher(process.cmd()).filter(|_| generation > 0).and_then(<[_]>::split_first)
        {
            // The CLI moved to the project root for the gate. Relative paths mean what the user meant.
            let folder = process.cwd()?;
            let program = if Path::new(program).components().count() > 1 {
                folder.join(program)
            } else {
                PathBuf::from(program)
            };
            let mut command = crate::command(program);
            command.args(arguments).current_dir(folder);
            return Some(command);
        }
        pid = process.parent()?;
    }
    None
}

/// The words of a command line that start agents-cli, such as `python /venv/bin/agents-cli`.
fn launcher(command_line: &[OsString]) -> Option<&[OsString]> {
    let is_cli = |word: &OsString| {
        word == "google.agents.cli.main"
            || Path::new(word)
                .file_stem()
                .is_some_and(|name| name == "agents-cli" || name == "google-agents-cli")
    };
    let is_python = |word: &OsString| {
        Path::new(word)
            .file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("python"))
    };
    let end = match command_line.split_first()? {
        // The script may be a link under any name.
        (program, rest) if is_python(program) => {
            1 + rest.iter().position(|word| !word.to_string_lossy().starts_with('-'))?
        }
        _ => 0,
    };
    let script = command_line.get(end)?;
    let is_linked =
        || Path::new(script).canonicalize().is_ok_and(|target| is_cli(&target.into_os_string()));
    (is_cli(script) || is_linked()).then(|| command_line.get(..=end))?
}
