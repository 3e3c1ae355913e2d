//! Takes one package from no process to activated, and back.

use std::cell::OnceCell;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use gatewright_exec::process::Cancel;
use gatewright_packages::Installed;
use serde_json::{Value, json};

use crate::node::Node;
use crate::process::{Fault, Pending, Process};
use crate::registrations::Registrations;
use crate::{Notice, Settings};

/// For Node to start and load Ink, which is none of the package's doing.
const PREPARE_LIMIT: Duration = Duration::from_secs(120);

/// Starts the packages of one refresh. Node is looked for, and npm run, once at most.
pub struct Launcher<'a> {
    settings: &'a Settings,
    options: &'a Value,
    node: OnceCell<Result<Node, String>>,
    ui: OnceCell<Result<PathBuf, String>>,
}

/// A process that is getting ready, and has run none of the package's code.
pub struct Starting {
    process: Process,
    ready: Pending,
    source: String,
    has_ui: bool,
}

/// An activated package.
pub struct Runtime {
    pub process: Process,
    pub registrations: Registrations,
    /// The text of its scripts.
    pub source: String,
    /// Why its views cannot open, if it has some and they cannot.
    pub ui_missing: Option<String>,
}

impl<'a> Launcher<'a> {
    pub fn new(settings: &'a Settings, options: &'a Value) -> Self {
        Self { settings, options, node: OnceCell::new(), ui: OnceCell::new() }
    }

    /// `api.ui.Ink` is a plain property, but Ink takes long to fetch and to load. So it is loaded
    /// beforehand, and only for code that names it.
    pub fn start(&self, installed: &Installed) -> Result<Starting, String> {
        let scripts = installed.package.scripts();
        let source: String =
            scripts.iter().filter_map(|file| fs::read_to_string(file).ok()).collect();
        let mut words = source.split(|one: char| !one.is_ascii_alphanumeric());
        let names_ui = words.any(|word| matches!(word, "React" | "Ink" | "registerView"));
        self.spawn(source, names_ui)
    }

    fn spawn(&self, source: String, wants_ui: bool) -> Result<Starting, String> {
        let Settings { workspace, colour, .. } = self.settings;
        let mut command = self.node()?.command();
        command.current_dir(workspace);
        let (folder, missing) = match wants_ui.then(|| self.ui()) {
            Some(Ok(folder)) => (Some(folder.to_string_lossy().into_owned()), String::new()),
            Some(Err(reason)) => (None, reason),
            None => (None, "React and Ink are only loaded for a package that names them".into()),
        };
        let mut process = Process::start(command, self.settings.cleanup_limit())
            .map_err(|cause| format!("cannot start Node: {cause}"))?;
        process.tell("options", self.options.clone());
        let parameters = json!({"uiFolder": folder, "uiMissing": missing, "colour": colour});
        let ready = process.begin("prepare", parameters, PREPARE_LIMIT);
        Ok(Starting { process, ready, source, has_ui: folder.is_some() })
    }

    pub fn activate(&self, installed: &Installed, starting: Starting) -> Result<Runtime, String> {
        let Starting { mut process, ready, source, has_ui } = starting;
        let (package, Settings { cancel, limit, .. }) = (&installed.package, self.settings);
        let (id, root) = (&package.manifest.id, package.root.to_string_lossy());
        let extension = json!({"id": id, "version": package.manifest.version, "root": root, "scope": installed.scope});
        let entries: Vec<_> =
            package.contents.runtime.iter().map(|entry| entry.file.to_string_lossy()).collect();
        let parameters = json!({"extension": extension, "entries": entries});

        let prepared =
            process.finish(ready, cancel).map_err(|fault| self.explain_unprepared(fault));
        let sent = prepared.and_then(|_| process.ask("activate", parameters, *limit, cancel));
        let lacks_ui = !has_ui
            && process.ask("asksForUi", Value::Null, *limit, cancel).is_ok_and(|asks| asks == true);
        let ui = lacks_ui.then(|| self.ui());
        if let Some(Ok(_)) = ui {
            // The asking code was out of sight, in a dependency. Its second try has what it needs.
            stop(id, process, self.settings);
            return self.activate(installed, self.spawn(source, true)?);
        }
        match sent.map_err(|fault| fault.to_string()).and_then(Registrations::read) {
            Ok(registrations) => {
                Ok(Runtime { process, registrations, source, ui_missing: ui.and_then(Result::err) })
            }
            Err(reason) => Err(refuse(id, process, self.settings, reason)),
        }
    }

    fn explain_unprepared(&self, fault: Fault) -> Fault {
        match (fault, self.ui.get()) {
            (Fault::Thrown(cause), Some(Ok(folder))) => Fault::Thrown(format!(
                "cannot load React and Ink ({cause}); delete {} to fetch them again",
                folder.display()
            )),
            (fault, _) => fault,
        }
    }

    fn node(&self) -> Result<&Node, String> {
        self.node.get_or_init(|| Node::find(&self.settings.home)).as_ref().map_err(String::clone)
    }

    fn ui(&self) -> Result<PathBuf, String> {
        let Settings { home, cancel, report, .. } = self.settings;
        let install = || self.node()?.install_ui(home, cancel, || report(Notice::InstallingUi));
        self.ui.get_or_init(install).clone()
    }
}

/// Runs the cleanups and ends the process. Gives what went wrong with them, if anything.
pub fn stop(id: &str, mut process: Process, settings: &Settings) -> Option<String> {
    let is_up = process.check().is_none();
    let cleaned = is_up.then(|| {
        process.ask("deactivate", Value::Null, settings.cleanup_limit(), &Cancel::default())
    });
    settings.report_printed(id, &process);
    Some(format!("its cleanup failed: {}", cleaned?.err()?))
}

/// Stops a package that is not let in, and gives the whole story.
pub fn refuse(id: &str, process: Process, settings: &Settings, reason: String) -> String {
    match stop(id, process, settings) {
        Some(cleanup) => format!("{reason}; {cleanup}"),
        None => reason,
    }
}
