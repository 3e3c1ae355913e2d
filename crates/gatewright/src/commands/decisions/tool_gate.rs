//! What `gatewright gate` does for gcloud, Terraform and `infra`, beyond deciding.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use gatewright_agents_cli::infra::{self, Caller};
use gatewright_deploys::terraform;
use gatewright_exec::files;
use gatewright_oversight::Handoff;
use gatewright_rules::secrets;

use crate::exit::Exit;
use crate::interrupt::Interrupts;

/// The command of a tool, ready to run.
pub fn command(argv: &[String], handoff: &Handoff) -> Result<Command> {
    let (program, arguments) = argv.split_first().context("there is no command to run")?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .envs(handoff.variables.iter().copied())
        .env_remove(secrets::KEY_VARIABLE);
    Caller::hide_from(&mut command);
    Ok(command)
}

/// Has a folder deleted once this process, and the command that it becomes, has ended.
#[cfg(unix)]
pub fn delete_afterwards(folder: &Path) -> Result<()> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let (ended, running) = std::io::pipe()?;
    let mut sweeper = Command::new("/bin/sh");
    sweeper.args(["-c", r#"read -r _; command -p rm -rf -- "$0""#]).arg(folder).current_dir("/");
    sweeper.stdin(ended).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    sweeper.spawn().context("cannot start /bin/sh")?;
    rustix::io::fcntl_setfd(&running, rustix::io::FdFlags::empty())?;
    std::mem::forget(running);
    Ok(())
}

/// Here the gate outlives its command, and clears up by itself.
#[cfg(not(unix))]
pub fn delete_afterwards(_: &Path) -> Result<()> {
    Ok(())
}

/// Runs `agents-cli infra`, with a gate on each `terraform apply` that it starts.
pub fn run_infra(cli: &mut Command, rules: Option<&Path>, verbose: bool) -> Result<Exit> {
    let mut gate = vec![std::env::current_exe()?.to_string_lossy().into_owned(), "gate".to_owned()];
    if let Some(file) = rules {
        gate.push(format!("--rules={}", std::path::absolute(file)?.display()));
    }
    gate.extend(verbose.then(|| "--verbose".to_owned()));
    gate.push("--".to_owned());
    let interrupts = Interrupts::while_working()?;
    let status = infra::run(cli, &gate, || interrupts.is_terminated())?;
    Ok(status.and_then(|status| status.code()?.try_into().ok()).map_or(Exit::REFUSED, Exit))
}

/// For the `terraform apply` that `infra` starts: saves its plan, and has `gate` apply that.
pub fn plan_first(argv: &[String], gate: impl FnOnce(Vec<String>) -> Result<Exit>) -> Result<Exit> {
    let (program, arguments) = argv.split_first().context("there is no command to run")?;
    let folder = files::private_folder()?;
    let file = folder.path().join("tfplan");
    let Some(steps) = terraform::in_two_steps(arguments, &file.to_string_lossy()) else {
        return gate(argv.to_vec());
    };
    delete_afterwards(folder.path())?;
    let line = |arguments| [vec![program.clone()], arguments].concat();
    let planned = command(&line(steps.plan), &Handoff::default())?.status();
    if !planned.with_context(|| format!("cannot run {program}"))?.success() {
        return Ok(Exit::REFUSED);
    }
    gate(line(steps.apply))
}
