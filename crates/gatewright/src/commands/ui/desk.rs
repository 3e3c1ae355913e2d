//! What the server keeps between requests: the warm judge, the project and the settings.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use anyhow::Result;
use gatewright_agents_cli::scripts::Confine;
use gatewright_agents_cli::{Error, Installation, Runner, Start};
use gatewright_draft::phrasebook::Phrasebook;
use gatewright_exec::process::Cancel;
use gatewright_exec::wait;
use gatewright_rules::options::OptionTable;

use super::drafts::Drafts;
use super::folder::Folder;
use crate::judging::{Cli, CliOptions, ScriptOptions};
use crate::model::ModelOptions;
use crate::settings;

pub struct Desk {
    pub home: PathBuf,
    pub folder: Folder,
    pub book: Phrasebook,
    cli: CliOptions,
    pub confine: Confine,
    pub model: ModelOptions,
    stopping: Cancel,
    /// The CLI that the page installed, which then stands in for one that is not found.
    installed: Mutex<Option<Installation>>,
    /// Runs take turns at this one.
    judge: Mutex<Option<Runner>>,
    /// Knows the CLI's surface and runs nothing, so that typing never waits for a run.
    reader: Mutex<Option<Runner>>,
}

impl Desk {
    pub fn new(scripts: ScriptOptions, model: ModelOptions, stopping: Cancel) -> Result<Self> {
        let (installed, judge, reader) = Default::default();
        let (home, folder) = (settings::home()?, Folder::here()?);
        let book = Phrasebook::built_in().map_err(anyhow::Error::msg)?.remembering();
        let (confine, cli) = (scripts.confine(), CliOptions::with(scripts));
        Ok(Self { home, folder, book, cli, confine, model, stopping, installed, judge, reader })
    }

    pub fn drafts(&self) -> Drafts {
        Drafts::open(&self.home, &self.folder.path)
    }

    pub fn adopt(&self, installation: Installation) {
        *lock(&self.installed) = Some(installation);
    }

    fn runner(&self) -> Result<Runner, Error> {
        let installed = lock(&self.installed).clone();
        let installation = installed.map_or_else(|| Installation::find(&self.home), Ok)?;
        Runner::new(installation, &self.home, Start::Warm)
    }

    /// Pays for the slowest import while the user is still typing.
    pub fn warm_up(&self) {
        // The page meets the same failure later, and shows it.
        let _ = self.with_reader(|_| Ok(()));
        let _ = self.with_judge(&self.stopping, |judge| Ok(judge.warm_up(&["deploy"])?));
    }

    pub fn with_judge<T>(
        &self,
        cancel: &Cancel,
        work: impl FnOnce(&mut Runner) -> Result<T>,
    ) -> Result<T> {
        let mut place = wait::until(|| match self.judge.try_lock() {
            _ if cancel.is_cancelled() => Some(Err(Error::Cancelled)),
            Ok(place) => Some(Ok(place)),
            Err(TryLockError::Poisoned(place)) => Some(Ok(place.into_inner())),
            Err(TryLockError::WouldBlock) => None,
        })?;
        let mut judge = place.take().map_or_else(|| self.runner(), Ok)?;
        judge.cancel_with(cancel.clone());
        let result = work(&mut judge);
        // Its folder may have been swept from /tmp, so the next run gets a new one.
        let error = result.as_ref().err().and_then(|error| match error.downcast_ref() {
            Some(gatewright_compile::Error::Cli(error)) => Some(error),
            _ => error.downcast_ref(),
        });
        if !matches!(error, Some(Error::File(_))) {
            *place = Some(judge);
        }
        result
    }

    pub fn with_reader<T>(&self, work: impl FnOnce(&mut Runner) -> Result<T>) -> Result<T> {
        let mut place = lock(&self.reader);
        let reader = match place.take() {
            Some(reader) => reader,
            None => self.new_reader()?,
        };
        work(place.insert(reader))
    }

    /// How agents-cli reads its options.
    pub fn table(&self) -> Result<OptionTable> {
        self.with_reader(|reader| Ok(reader.surface()?.table()))
    }

    /// For work that is shared with a command, and only asks the CLI for its options.
    pub fn cli(&self) -> Result<Cli<'_>> {
        Ok(Cli { options: &self.cli, started: Some(self.runner()?) })
    }

    fn new_reader(&self) -> Result<Runner> {
        // The judge asks for the surface and caches it, and is left warm by that.
        self.with_judge(&self.stopping, |judge| Ok(judge.surface().map(drop)?))?;
        Ok(self.runner()?)
    }

    /// Stops the judge's process and removes the throwaway folders.
    pub fn close(&self) {
        for place in [&self.judge, &self.reader] {
            if let Ok(mut place) = place.try_lock() {
                *place = None;
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
