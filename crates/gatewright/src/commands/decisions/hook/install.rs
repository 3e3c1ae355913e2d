//! `hook install` and `hook uninstall`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gatewright_hosts::{Host, setup};
use gatewright_oversight::MACHINE_FOLDER;
use serde_json::{Value, json};

use crate::exit::{self, Exit, refused};
use crate::{output, settings};

#[derive(clap::Args)]
pub struct Target {
    /// The agent [default: each one that is on this machine]
    #[arg(long)]
    host: Option<Host>,
    /// Change this project's settings instead of your own
    #[arg(long)]
    project: bool,
}

#[derive(clap::Args)]
pub struct Installation {
    #[command(flatten)]
    target: Target,
    /// Change nothing, and print the settings with which an administrator sets the hook for every user
    #[arg(long, conflicts_with = "project")]
    managed: bool,
}

pub fn install(Installation { target, managed }: &Installation, json: bool) -> Result<Exit> {
    // A project's settings are shared, so they cannot hold one machine's path.
    let program = if target.project { "gatewright".into() } else { std::env::current_exe()? };
    let program = program.to_str().context("the path of gatewright is not UTF-8")?;
    if *managed {
        return print_managed(target.host, program, json);
    }
    let hosts = target
        .host
        .map_or_else(|| Host::all().filter(|host| host.is_present()).collect(), |host| vec![host]);
    if hosts.is_empty() {
        return Err(refused(
            "no coding agent was found on PATH or in your home folder; name one with --host",
        ));
    }
    let watch = gatewright_oversight::watch_in(&std::env::current_dir()?);
    let exit = target.for_each(
        &hosts,
        ["Added the hook to", "The hook is already in"],
        json,
        |host, file| {
            // The user's own hook serves other projects too, so it keeps what they needed.
            setup::install(host, file, program, &watch, !target.project)
        },
    )?;
    for host in hosts {
        host.advice().iter().for_each(|advice| note!("{advice}."));
        if !host.can_be_judged() {
            note!(
                "The hook of {} follows that host's documents, and is not judged by the real program.",
                host.name()
            );
        }
    }
    if target.project && which::which("gatewright").is_err() {
        note!("gatewright is not on PATH, where the project's hook looks for it.");
    }
    Ok(exit)
}

pub fn uninstall(target: &Target, json: bool) -> Result<Exit> {
    let has_a_file = |host: &Host| target.file(*host).is_ok_and(|file| file.exists());
    let hosts =
        target.host.map_or_else(|| Host::all().filter(has_a_file).collect(), |host| vec![host]);
    if hosts.is_empty() && !json {
        say!("No agent has the hook.");
    }
    target.for_each(&hosts, ["Removed the hook from", "The hook is not in"], json, setup::uninstall)
}

impl Target {
    fn file(&self, host: Host) -> Result<PathBuf> {
        let root = settings::project_root(&std::env::current_dir()?);
        host.settings_file(self.project.then_some(&root)).map_err(anyhow::Error::msg)
    }

    /// Changes each host's file, and says so. One that fails does not keep the others from changing.
    fn for_each(
        &self,
        hosts: &[Host],
        [if_changed, if_not]: [&str; 2],
        json: bool,
        change: impl Fn(Host, &Path) -> Result<bool, setup::Error>,
    ) -> Result<Exit> {
        let (mut results, mut exit) = (Vec::new(), Exit::DONE);
        for &host in hosts {
            let file = match self.file(host) {
                Err(error) if self.host.is_none() => {
                    exit = exit::report(&error, false);
                    results.push(json!({"host": host, "error": error.to_string()}));
                    continue;
                }
                found => found?,
            };
            let changed = change(host, &file).map_err(|error| match error {
                setup::Error::Unusable { .. } => refused(error),
                other => other.into(),
            });
            match changed {
                Ok(changed) if json => {
                    results.push(json!({"host": host, "file": file, "changed": changed}))
                }
                Ok(changed) => {
                    let done = if changed { if_changed } else { if_not };
                    say!("{done} {}", output::one_line(&file.to_string_lossy()));
                }
                Err(error) if self.host.is_some() => return Err(error),
                Err(error) => {
                    exit = exit::report(&error, false);
                    results.push(json!({"host": host, "file": file, "error": error.to_string()}));
                }
            }
        }
        if json {
            print_json(self.host, results);
        }
        Ok(exit)
    }
}

fn print_json(named: Option<Host>, results: Vec<Value>) {
    match named {
        Some(_) => output::json(&results.first()),
        None => output::json(&json!({"hosts": results})),
    }
}

/// For one host, standard output is the file's text alone.
fn print_managed(named: Option<Host>, program: &str, json: bool) -> Result<Exit> {
    let hosts = Host::all().filter(|host| named.is_none_or(|named| named == *host));
    let files: Vec<(Host, &Path)> =
        hosts.filter_map(|host| Some((host, host.managed_file()?))).collect();
    ensure!(
        !files.is_empty(),
        "that host has no settings for an administrator; install the hook for each user"
    );
    let mut results = Vec::new();
    for (host, file) in files {
        let settings = setup::managed_settings(host, program);
        match (json, named) {
            (true, _) => results.push(json!({"host": host, "file": file, "settings": settings})),
            (_, Some(_)) => {
                note!("Put this in {}:", file.display());
                say!("{settings:#}");
            }
            (_, None) => {
                say!("For {}, put this in {}:\n{settings:#}\n", host.name(), file.display())
            }
        }
    }
    if json {
        print_json(named, results);
    } else {
        note!("Rules files in {MACHINE_FOLDER} hold for every user of the machine.");
    }
    Ok(Exit::DONE)
}
