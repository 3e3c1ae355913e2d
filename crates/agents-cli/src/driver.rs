//! The warm Python process that imports the CLI once. Its other half is `assets/driver.py`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Stdio};
use std::time::Duration;

use gatewright_exec::files;
use gatewright_exec::process::{self, Cancel, Tree};
use gatewright_exec::sandbox::Sandbox;
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::lines::Lines;
use crate::stage::{self, Stage};

/// Most steps end within this, and waiting for one keeps the import that took seconds.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Driver {
    requests: ChildStdin,
    replies: Lines,
    complaints: PathBuf,
    _tree: Tree,
}

impl Driver {
    pub fn start(python: &Path, stage: &Stage, sandbox: &Sandbox) -> Result<Self, Error> {
        let (script, complaints) = (stage.path("driver/driver.py"), stage.path("driver/stderr"));
        stage::write(&script, include_str!("../assets/driver.py"))?;
        let start = || {
            let mut command = stage.command(python);
            // From a folder with no project in it, so that no extension colours the surface.
            command.arg(&script).current_dir(stage.path("driver"));
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&complaints)?);
            let mut tree = process::spawn(&mut command, Some(sandbox))?;
            let (requests, replies) = tree
                .child
                .stdin
                .take()
                .zip(tree.child.stdout.take())
                .ok_or(std::io::ErrorKind::BrokenPipe)?;
            Ok(Self { requests, replies: Lines::of(replies)?, complaints, _tree: tree })
        };
        start().map_err(Error::doing(format!("start {}", python.display())))
    }

    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &serde_json::Value,
        cancel: &Cancel,
    ) -> Result<T, Error> {
        let reply = match writeln!(self.requests, "{request}") {
            Ok(()) => self.replies.next(cancel, PATIENCE)?,
            Err(_) => None,
        };
        reply.and_then(|reply| serde_json::from_str(&reply).ok()).ok_or_else(|| {
            let complaints = files::read_text(&self.complaints).unwrap_or_default();
            let last = complaints.lines().last().unwrap_or("it stopped without a word");
            Error::Fault(format!(
                "agents-cli does not load in its own Python; reinstall it: {last}"
            ))
        })
    }
}
