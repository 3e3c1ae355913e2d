//! Keeps the running processes in step with what is installed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use gatewright_exec::process::Cancel;
use gatewright_packages::{Failure, Installed, Registry, Stage};
use serde_json::{Map, Value};

use crate::launch::{self, Launcher, Runtime};
use crate::process::Process;
use crate::registrations::{Flag, Keybinding, Registrations};

/// What a [`Host`] works with.
#[non_exhaustive]
pub struct Settings {
    /// Gatewright's own folder.
    pub home: PathBuf,
    /// The working directory of runtime code.
    pub workspace: PathBuf,
    /// For an activation or a hook. The other limits follow from it.
    pub limit: Duration,
    pub colour: bool,
    pub cancel: Cancel,
    pub report: Box<dyn Fn(Notice)>,
}

/// Something that the user should hear of.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    InstallingUi,
    /// What a package's code wrote to its standard streams.
    Printed {
        id: String,
        text: String,
    },
    Failed {
        id: String,
        failure: Failure,
    },
}

/// The runtime code of all packages. Dropping it ends every process, without cleanups.
pub struct Host {
    pub(crate) settings: Settings,
    /// By id, which is the order of activation.
    slots: BTreeMap<String, Slot>,
    /// What the command line gave, once it has been read.
    given: Option<Map<String, Value>>,
    own_options: Map<String, Value>,
}

struct Slot {
    stamp: String,
    runtime: Option<Runtime>,
    failure: Option<Failure>,
    /// Whether it failed only because of the packages around it.
    was_crowded_out: bool,
}

impl Settings {
    pub fn new(home: PathBuf, workspace: PathBuf, report: impl Fn(Notice) + 'static) -> Self {
        let (limit, cancel) = (Duration::from_secs(10), Cancel::default());
        Self { home, workspace, limit, colour: false, cancel, report: Box::new(report) }
    }

    pub(crate) fn cleanup_limit(&self) -> Duration {
        self.limit / 2
    }

    pub(crate) fn report_printed(&self, id: &str, process: &Process) {
        let text = process.printed.take();
        if !text.trim().is_empty() {
            (self.report)(Notice::Printed { id: id.to_owned(), text });
        }
    }
}

impl Host {
    /// Starts nothing.
    pub fn new(settings: Settings) -> Self {
        Self { settings, slots: BTreeMap::new(), given: None, own_options: Map::new() }
    }

    /// Stops what is gone, changed or dead, starts what is new, and records each failure in the
    /// registry. Gives the ids that were activated. What has failed is not tried again until it changes.
    pub fn sync(&mut self, registry: &mut Registry) -> Vec<String> {
        let wanted: BTreeMap<String, String> = registry
            .packages
            .iter()
            .filter(|one| one.needs_trust && one.may_run())
            .map(|one| (one.package.manifest.id.clone(), one.package.stamp()))
            .collect();
        let has_changed = !wanted.iter().eq(self.slots.iter().map(|(id, slot)| (id, &slot.stamp)));
        self.notice_deaths(registry);
        let mut activated = Vec::new();
        if has_changed {
            let unclean = self
                .stop_where(|id, slot| slot.was_crowded_out || wanted.get(id) != Some(&slot.stamp));
            activated = self.start(registry, wanted);
            self.record_unclean(registry, unclean);
            self.send_options();
        }
        for installed in &mut registry.packages {
            if let Some(slot) = self.slots.get(&installed.package.manifest.id) {
                installed.failure = slot.failure.clone();
            }
        }
        activated
    }

    /// Like [`Self::sync`], but restarts every package, failed ones too.
    pub fn reload(&mut self, registry: &mut Registry) -> Vec<String> {
        let unclean = self.stop_where(|_, _| true);
        let activated = self.sync(registry);
        self.record_unclean(registry, unclean);
        activated
    }

    /// Activates every package and cleans it up again, to learn what fails. A crash that a session
    /// recorded stands, since this does not repeat what led to it.
    pub fn probe(mut self, registry: &mut Registry) {
        let earlier: Vec<_> = registry.packages.iter().map(|one| one.failure.clone()).collect();
        self.sync(registry);
        self.notice_deaths(registry);
        let unclean = self.stop_where(|_, _| true);
        self.record_unclean(registry, unclean);
        for (installed, earlier) in registry.packages.iter_mut().zip(earlier) {
            let crash = earlier.filter(|failure| failure.stage == Stage::Running);
            if crash.is_some() && installed.is_active() {
                record(installed, crash);
            }
        }
    }

    /// Passes on what has been printed, and takes down the packages whose process has gone.
    fn notice_deaths(&mut self, registry: &mut Registry) {
        let check = |(id, slot): (&String, &mut Slot)| {
            let process = &mut slot.runtime.as_mut()?.process;
            let death = process.check();
            self.settings.report_printed(id, process);
            slot.runtime.take_if(|_| death.is_some());
            Some((id.clone(), death?))
        };
        for (id, reason) in self.slots.iter_mut().filter_map(check).collect::<Vec<_>>() {
            self.fail(registry, &id, Stage::Running, reason);
        }
    }

    /// Stops the last activated first. Gives the cleanups that failed.
    fn stop_where(&mut self, goes: impl Fn(&str, &Slot) -> bool) -> Vec<(String, String)> {
        let going: Vec<_> = self.slots.extract_if(.., |id, slot| goes(id, slot)).collect();
        let stop = |(id, slot): (String, Slot)| {
            launch::stop(&id, slot.runtime?.process, &self.settings).map(|reason| (id, reason))
        };
        going.into_iter().rev().filter_map(stop).collect()
    }

    fn record_unclean(&mut self, registry: &mut Registry, unclean: Vec<(String, String)>) {
        for (id, reason) in unclean {
            self.fail(registry, &id, Stage::Cleanup, reason);
        }
    }

    /// Gives the ids that were activated.
    fn start(&mut self, registry: &mut Registry, wanted: BTreeMap<String, String>) -> Vec<String> {
        let mut launched = self.launch_new(registry, &wanted);
        let mut activated = Vec::new();
        for (id, stamp) in wanted {
            let Some(launch) = launched.remove(&id) else {
                // It was there before, and a new package may now come ahead of it.
                self.admit(registry, &id, false);
                continue;
            };
            if self.take_in(registry, &id, stamp, launch) {
                activated.push(id);
            }
        }
        activated
    }

    /// All processes get ready at once, but packages activate in order.
    fn launch_new(
        &self,
        registry: &Registry,
        wanted: &BTreeMap<String, String>,
    ) -> BTreeMap<String, Result<Runtime, String>> {
        let options = self.options();
        let launcher = Launcher::new(&self.settings, &options);
        let is_new = |id| wanted.contains_key(id) && !self.slots.contains_key(id);
        let new = registry.packages.iter().filter(|one| is_new(&one.package.manifest.id));
        let starting: Vec<_> =
            new.map(|installed| (installed, launcher.start(installed))).collect();
        let mut launched = BTreeMap::new();
        for (installed, starting) in starting {
            let runtime = starting.and_then(|starting| launcher.activate(installed, starting));
            launched.insert(installed.package.manifest.id.clone(), runtime);
        }
        launched
    }

    /// Gives a package its slot, however its launch went, and tells whether it is running.
    fn take_in(
        &mut self,
        registry: &mut Registry,
        id: &str,
        stamp: String,
        launch: Result<Runtime, String>,
    ) -> bool {
        if let Some(installed) = find(registry, id) {
            record(installed, None);
        }
        let (runtime, refusal) = match launch {
            Ok(runtime) => (Some(runtime), None),
            Err(reason) => (None, Some(reason)),
        };
        let ui_missing = runtime.as_ref().and_then(|runtime| runtime.ui_missing.clone());
        let slot = Slot { stamp, runtime, failure: None, was_crowded_out: false };
        self.slots.insert(id.to_owned(), slot);
        if let Some(reason) = refusal {
            self.fail(registry, id, Stage::Activation, reason);
            return false;
        }
        let is_admitted = self.admit(registry, id, true);
        if is_admitted && let Some(reason) = ui_missing {
            self.fail(registry, id, Stage::Views, reason);
        }
        is_admitted
    }

    /// Holds a running package against those before it, and stops it if it does not fit.
    fn admit(&mut self, registry: &mut Registry, id: &str, is_new: bool) -> bool {
        let earlier: Vec<_> = self.registered().take_while(|(other, _)| *other < id).collect();
        let Some((_, own)) = self.registered().find(|(other, _)| *other == id) else {
            return false;
        };
        // A key that loses its command later is only left unbound.
        let clash =
            own.conflict(&earlier).or_else(|| if is_new { own.loose_key(&earlier) } else { None });
        let Some((clash, slot)) = clash.zip(self.slots.get_mut(id)) else { return true };
        slot.was_crowded_out = true;
        if let Some(runtime) = slot.runtime.take() {
            let reason = launch::refuse(id, runtime.process, &self.settings, clash);
            self.fail(registry, id, Stage::Activation, reason);
        }
        false
    }

    fn fail(&mut self, registry: &mut Registry, id: &str, stage: Stage, message: String) {
        let failure = Failure { stage, message };
        (self.settings.report)(Notice::Failed { id: id.to_owned(), failure: failure.clone() });
        if let Some(slot) = self.slots.get_mut(id) {
            // A lesser failure must not bring a package's declarative parts back.
            if slot.failure.as_ref().is_some_and(Failure::is_fatal) {
                return;
            }
            slot.failure = Some(failure.clone());
        }
        if let Some(installed) = find(registry, id) {
            record(installed, Some(failure));
        }
    }

    /// What each running package registered, in the order of activation.
    pub fn registered(&self) -> impl Iterator<Item = (&str, &Registrations)> {
        self.slots
            .iter()
            .filter_map(|(id, slot)| Some((id.as_str(), &slot.runtime.as_ref()?.registrations)))
    }

    pub fn flags(&self) -> Vec<&Flag> {
        self.registered().flat_map(|(_, all)| &all.flags).collect()
    }

    /// Those whose command is there. Of two for one key, the first wins.
    pub fn keybindings(&self) -> Vec<Keybinding> {
        let mut bindings: Vec<Keybinding> = Vec::new();
        for binding in self.registered().flat_map(|(_, all)| &all.keybindings) {
            if self.registered().any(|(_, all)| all.has_command(&binding.command))
                && bindings.iter().all(|earlier| earlier.key != binding.key)
            {
                bindings.push(binding.clone());
            }
        }
        bindings
    }

    /// Sets what `getOption` gives: the values of packages' flags, and the host's own options.
    pub fn set_options(&mut self, given: Map<String, Value>, own: Map<String, Value>) {
        (self.given, self.own_options) = (Some(given), own);
        self.send_options();
    }

    fn options(&self) -> Value {
        let mut options = self.own_options.clone();
        if let Some(given) = &self.given {
            for flag in self.flags() {
                let value = given.get(&flag.key()).cloned().or_else(|| flag.default_value());
                options.extend(value.map(|value| (flag.key(), value)));
            }
        }
        options.into()
    }

    fn send_options(&mut self) {
        let options = self.options();
        for runtime in self.slots.values_mut().filter_map(|slot| slot.runtime.as_mut()) {
            runtime.process.tell("options", options.clone());
        }
    }

    pub(crate) fn runtime(&mut self, id: &str) -> Option<&mut Runtime> {
        self.slots.get_mut(id)?.runtime.as_mut()
    }
}

fn find<'a>(registry: &'a mut Registry, id: &str) -> Option<&'a mut Installed> {
    registry.packages.iter_mut().find(|one| one.package.manifest.id == id)
}

/// The record only informs other commands, so a home that cannot be written stops nothing.
fn record(installed: &mut Installed, failure: Option<Failure>) {
    let _ = installed.record(failure);
}
