//! Combines options from several places.

use std::io;
use std::path::{Path, PathBuf};

use crate::{Filesystem, Options, paths};

impl Options {
    /// Lays trusted options over these. Variables and the block list add up.
    pub fn overlay(&mut self, over: Self) {
        self.default_shell = over.default_shell.or(self.default_shell);
        self.timeout = over.timeout.or(self.timeout);
        self.working_directory = over.working_directory.or(self.working_directory.take());
        self.env.extend(over.env);
        if !over.allowed_commands.is_empty() {
            self.allowed_commands = over.allowed_commands;
        }
        self.also_allowed.extend(over.also_allowed);
        self.blocked_commands.extend(over.blocked_commands);
        self.dangerously_skip_security_checks |= over.dangerously_skip_security_checks;
        self.filesystem = over.filesystem.or(self.filesystem.take());
        self.agent_workspace = over.agent_workspace.or(self.agent_workspace.take());
        self.sandbox = over.sandbox.or(self.sandbox);
        self.network = over.network.or(self.network);
        self.hide_secrets = over.hide_secrets.or(self.hide_secrets);
        self.pass_env.extend(over.pass_env);
        self.max_output_bytes = over.max_output_bytes.or(self.max_output_bytes);
    }

    /// Tightens these options by the `[executor]` table of each folder, the nearest last. What the
    /// caller has `chosen` beats a project's preferences, but its limits hold however the executor
    /// starts. Gives each option that was ignored, with its folder.
    pub fn tighten_by_folders(
        &mut self,
        folders: Vec<(PathBuf, Self)>,
        chosen: &Self,
    ) -> io::Result<Vec<(PathBuf, &'static str)>> {
        let mut ignored = Vec::new();
        for (folder, mut own) in folders {
            own.timeout = chosen.timeout.or(own.timeout);
            own.max_output_bytes = chosen.max_output_bytes.or(own.max_output_bytes);
            let names = self.tighten(own, &folder)?;
            ignored.extend(names.into_iter().map(|name| (folder.clone(), name)));
        }
        Ok(ignored)
    }

    /// Takes from a project's options, which come with a clone, only what tightens these.
    /// Gives the names of the options that were ignored.
    pub fn tighten(&mut self, project: Self, root: &Path) -> io::Result<Vec<&'static str>> {
        // Spelled out, so that a new option cannot be forgotten here.
        let Self {
            default_shell,
            timeout,
            working_directory,
            env,
            allowed_commands,
            blocked_commands,
            dangerously_skip_security_checks,
            filesystem,
            agent_workspace,
            sandbox,
            network,
            hide_secrets,
            pass_env,
            max_output_bytes,
            also_allowed: _,
        } = project;
        let ignored = [
            ("default_shell", default_shell.is_some()),
            ("working_directory", working_directory.is_some()),
            ("env", !env.is_empty()),
            ("dangerously_skip_security_checks", dangerously_skip_security_checks),
            ("agent_workspace", agent_workspace.is_some()),
            ("sandbox", sandbox == Some(false)),
            ("network", network == Some(true) && self.network == Some(false)),
            ("hide_secrets", hide_secrets == Some(false)),
            ("pass_env", !pass_env.is_empty()),
        ];
        self.also_allowed.push(allowed_commands);
        let filesystem = filesystem.map(|wanted| self.narrowed(&wanted, root)).transpose()?;
        self.overlay(Self {
            timeout,
            blocked_commands,
            filesystem,
            sandbox: sandbox.filter(|&on| on),
            network: network.filter(|&on| !on),
            hide_secrets: hide_secrets.filter(|&on| on),
            max_output_bytes,
            ..Self::default()
        });
        Ok(ignored.into_iter().filter_map(|(name, ignored)| ignored.then_some(name)).collect())
    }

    /// What both these options and the project's `wanted` allow.
    fn narrowed(&self, wanted: &Filesystem, root: &Path) -> io::Result<Filesystem> {
        let wanted = paths::Roots::of(wanted, root, Some(root))?;
        Ok(match self.roots()? {
            None => Filesystem::new(wanted.read, wanted.write),
            Some(own) => {
                Filesystem::new(common(&own.read, &wanted.read), common(&own.write, &wanted.write))
            }
        })
    }
}

fn common(ones: &[PathBuf], others: &[PathBuf]) -> Vec<PathBuf> {
    let from_ones = ones.iter().filter(|root| paths::contains(others, root));
    let mut roots: Vec<PathBuf> = from_ones
        .chain(others.iter().filter(|root| paths::contains(ones, root)))
        .cloned()
        .collect();
    roots.sort();
    roots.dedup();
    roots
}
