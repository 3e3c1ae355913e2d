//! From checked rules to a judged package for each host of agents.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gatewright_agents_cli::extension::Contents;
use gatewright_exec::files;
use gatewright_hosts::judge::{Judge, Report, Step, Verdict};
use gatewright_hosts::{Host, package};
use gatewright_rules::Policy;
use serde::Serialize;

use crate::compiling::{self, Compiled};
use crate::exit::refused;
use crate::interrupt;

pub struct Packaging<'a> {
    pub hosts: Vec<Host>,
    pub out: &'a Path,
    pub name: &'a str,
    /// Write nothing, and fail if anything would have been written.
    pub locked: bool,
}

#[derive(Serialize)]
pub struct Packaged {
    /// The package's folder, if it now holds this policy.
    pub package: Option<PathBuf>,
    #[serde(flatten)]
    pub report: Report,
}

impl Packaging<'_> {
    fn folder(&self, host: Host) -> PathBuf {
        self.out.join(format!("{}-{}", self.name, host.name()))
    }

    /// Fails if writing a package would delete somebody else's files.
    pub fn check_replaceable(&self) -> Result<()> {
        for folder in self.hosts.iter().map(|host| self.folder(*host)) {
            let is_ours = files::read_text(&folder.join(package::README))
                .is_ok_and(|text| text.starts_with(package::BANNER));
            if !is_ours && !files::is_vacant(&folder) {
                return Err(refused(format!(
                    "{} exists and is not a package that gatewright wrote; choose another --out or --name",
                    folder.display()
                )));
            }
        }
        Ok(())
    }

    /// Adds the hosts' results to those of `compiled`, unless that has failed already.
    pub fn run(
        &self,
        policy: &Policy,
        compiled: &mut Compiled,
        on_step: &mut dyn FnMut(&Step),
    ) -> Result<()> {
        if self.hosts.is_empty() || !compiled.verdict.is_usable() {
            return Ok(());
        }
        let rendered: Vec<(Host, Contents)> = self
            .hosts
            .iter()
            .map(|&host| (host, Contents(package::render(host, policy, self.name))))
            .collect();
        for (host, contents) in rendered.iter().filter(|_| self.locked) {
            let folder = self.folder(*host);
            let on_disk = Contents::read(&folder)?;
            compiled
                .out_of_step
                .extend(contents.differences(&on_disk).into_iter().map(|path| folder.join(path)));
        }
        if !compiled.out_of_step.is_empty() {
            compiled.verdict = compiling::Verdict::OutOfStep;
            return Ok(());
        }

        let judge = Judge {
            policy,
            name: self.name,
            gatewright: &std::env::current_exe()?,
            cancel: interrupt::deferred()?,
        };
        for (host, contents) in rendered {
            let (report, folder) = (judge.run(host, &contents.0, on_step)?, self.folder(host));
            let is_usable = report.verdict != Verdict::Rejected;
            if is_usable && !self.locked {
                contents.replace(&folder)?;
            }
            compiled.hosts.push(Packaged { package: is_usable.then_some(folder), report });
        }
        let any =
            |verdict| compiled.hosts.iter().any(|packaged| packaged.report.verdict == verdict);
        compiled.verdict = match () {
            () if any(Verdict::Rejected) => compiling::Verdict::Rejected,
            () if any(Verdict::NotJudged) => compiling::Verdict::NotJudged,
            () => compiling::Verdict::Accepted,
        };
        Ok(())
    }
}
