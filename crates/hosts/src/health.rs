//! Whether a hook that is installed will really run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use gatewright_exec::files;
use gatewright_exec::process::{self, Limits};
use gatewright_exec::sandbox::{Network, Reads, Sandbox};
use gatewright_rules::words;
use serde::Serialize;

use crate::description::Installed;
use crate::{Host, Watch, registration, setup};

const TIME_FOR_A_VERSION: Duration = Duration::from_secs(30);

/// The state of one host's hook.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Health {
    pub host: Host,
    /// The files that list the hook.
    pub files: Vec<PathBuf>,
    /// Why it will not run, or will not hold every rule. Each names its fix.
    pub faults: Vec<String>,
}

/// `None` if the hook is not installed for this project. `watch` is what its policies need.
pub fn of(host: Host, project: &Path, watch: &Watch) -> Option<Health> {
    let (settings, name) = (host.settings().ok()?, host.name());
    let own = [Some(project), None].map(|root| host.settings_file(root).ok());
    let places = own.into_iter().flatten().chain(host.managed_file().map(Path::to_owned));
    let (files, hooks): (Vec<_>, Vec<_>) =
        places.filter_map(|file| setup::registered(host, &file).map(|hook| (file, hook))).unzip();
    if files.is_empty() {
        return None;
    }

    let again = format!(
        "run `gatewright hook install --host {name}` again, with --project if it is the project's"
    );
    let mut faults = Vec::new();
    for (file, hook) in
        files.iter().zip(&hooks).filter(|(_, hook)| which::which(&hook.program).is_err())
    {
        let (file, program) = (file.display(), &hook.program);
        faults.push(format!("the hook of {name} in {file} runs {program}, which cannot be found; put it on PATH, or {again}"));
    }
    let present: Vec<_> = hooks.into_iter().flat_map(|hook| hook.subscriptions).collect();
    let lacking = registration::lacking(&watch.subscriptions(host), &present);
    if !lacking.is_empty() {
        let lacking = words::listing(&lacking, "and");
        faults.push(format!(
            "the hook of {name} lacks {lacking}, so some rules do not hold; {again}"
        ));
    }
    let installed = Installed {
        project,
        user_folder: &(settings.user_folder)().unwrap_or_default(),
        files: &files,
        is_managed: files.iter().any(|file| Some(file.as_path()) == host.managed_file()),
    };
    let obstacles = (settings.obstacles)(&installed).into_iter();
    faults.extend(obstacles.map(|obstacle| format!("the hook of {name} will not run: {obstacle}")));
    if let Some(oldest) = settings.oldest
        && let Some(found) = version(host).filter(|found| *found < oldest)
    {
        let [found, oldest] =
            [found, oldest].map(|[major, minor, patch]| format!("{major}.{minor}.{patch}"));
        faults.push(format!("{name} {found} is too old: the hook is only known to hold from {oldest} on, so update it"));
    }
    Some(Health { host, files, faults })
}

/// Asked in a throwaway home and with no network, since some hosts look for updates.
fn version(host: Host) -> Option<[u32; 3]> {
    let (program, home) = (which::which(host.program()).ok()?, files::private_folder().ok()?);
    let mut command = Command::new(program);
    command.arg("--version").current_dir(&home).env_clear();
    command
        .env("PATH", std::env::var_os("PATH")?)
        .env("HOME", home.path())
        .env("TMPDIR", home.path());
    let sandbox = Sandbox {
        read: Reads::Everything,
        write: vec![home.path().to_owned()],
        network: Network::Off,
    };
    let limits =
        Limits { timeout: TIME_FOR_A_VERSION, sandbox: Some(sandbox), ..Limits::default() };
    let said = process::run(&mut command, &limits).ok()?.stdout.text;
    said.split(|it: char| !it.is_ascii_digit() && it != '.').find_map(|word| {
        let mut numbers = word.split('.').map(|number| number.parse().ok());
        Some([numbers.next()??, numbers.next()??, numbers.next()??])
    })
}
