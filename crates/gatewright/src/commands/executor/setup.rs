//! Builds the executor from the settings files and the flags.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use gatewright_exec::process;
use gatewright_executor::{
    Executor, Filesystem, Log, OPTIONS_VARIABLE, Options, Response, SKIP_WARNING, Shell,
};
use gatewright_oversight::Engine;
use gatewright_oversight::settings::{FILE, Layers};
use gatewright_packages::Store;

use crate::commands::packages::Offer;
use crate::exit::refused;
use crate::output::{self, BAD};
use crate::settings;

#[derive(Args)]
#[command(next_help_heading = "Executor options")]
pub struct Setup {
    /// The folder that commands run in and relative paths start from
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// End a command, and all that it started, after this long [default: 60000]
    #[arg(long, value_name = "MILLISECONDS")]
    timeout: Option<u64>,
    /// bash, sh, zsh, powershell or cmd [default: the system's usual one]
    #[arg(long, value_parser = shell)]
    shell: Option<Shell>,
    /// Set a variable for commands
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    env: Vec<(String, String)>,
    /// Allow only these commands
    #[arg(long, value_name = "COMMAND")]
    allow: Vec<String>,
    /// Refuse this command
    #[arg(long, value_name = "COMMAND")]
    block: Vec<String>,
    /// Read only in these folders and in the write roots
    #[arg(long, value_name = "DIR")]
    read_root: Vec<PathBuf>,
    /// Write only in these folders
    #[arg(long, value_name = "DIR")]
    write_root: Vec<PathBuf>,
    /// Whether commands may use the network [default: on]
    #[arg(long)]
    network: Option<Switch>,
    /// Whether commands are held to the roots and fenced off from banned paths [default: on]
    #[arg(long)]
    sandbox: Option<Switch>,
    /// Offer only the tools that this agent lists
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Any of the options, as a JSON object
    #[arg(long, value_name = "JSON", env = OPTIONS_VARIABLE, hide_env_values = true)]
    options: Option<String>,
    /// Run every command unjudged, however dangerous
    #[arg(long)]
    dangerously_skip_security_checks: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

fn shell(name: &str) -> serde_json::Result<Shell> {
    serde_json::from_value(name.to_lowercase().into())
}

fn variable(pair: &str) -> Result<(String, String)> {
    let (name, value) = pair.split_once('=').context("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Setup {
    /// `source` names the front end in the decision log.
    pub fn executor(self, source: &str) -> Result<Executor> {
        Ok(self.executor_and_offer(source)?.0)
    }

    /// Also gives the packages that the executor offers.
    pub fn executor_and_offer(self, source: &str) -> Result<(Executor, Offer)> {
        let given: Options = serde_json::from_str(self.options.as_deref().unwrap_or("{}"))
            .context("fix the executor's options")?;
        if self.dangerously_skip_security_checks || given.dangerously_skip_security_checks {
            refuse_if_nested("skip the checks")?;
        }
        let start = self.cwd.as_ref().or(given.working_directory.as_ref());
        let start = std::path::absolute(start.map_or(".".as_ref(), PathBuf::as_path))?;
        let project = settings::project_root(&start.canonicalize().unwrap_or(start));

        let home = settings::home()?;
        let offer = Offer::new(Store::new(home.clone(), &project), self.agent.clone())?;

        let layers = Layers::<Options>::read("executor", &home, &project)?;
        let mut options = layers.user.unwrap_or_default();
        let mut chosen = given.clone();
        chosen.timeout = self.timeout.or(given.timeout);
        options.overlay(given);
        self.apply(&mut options);
        for (folder, name) in options.tighten_by_folders(layers.folders, &chosen)? {
            output::warn(&format!(
                "a project may only tighten the executor, so `{name}` in {} is ignored",
                folder.join(FILE).display()
            ));
        }
        if options.dangerously_skip_security_checks {
            note!("{BAD}WARNING: {SKIP_WARNING}{BAD:#}");
        }
        let executor = Executor::with_engine(options, Engine::load(&home, &project, &[])?)?;
        let log = Log { folder: home, source: source.to_owned(), project };
        Ok((executor.with_log(log).with_extension(offer.clone()), offer))
    }

    fn apply(self, options: &mut Options) {
        let mut flags = Options::default();
        flags.working_directory = self.cwd;
        flags.timeout = self.timeout;
        flags.default_shell = self.shell;
        flags.env.extend(self.env);
        flags.allowed_commands = self.allow;
        flags.blocked_commands = self.block;
        flags.network = self.network.map(|switch| switch == Switch::On);
        flags.sandbox = self.sandbox.map(|switch| switch == Switch::On);
        flags.dangerously_skip_security_checks = self.dangerously_skip_security_checks;
        options.overlay(flags);

        if !self.read_root.is_empty() {
            let files = options.filesystem.get_or_insert_default();
            (files.allow_read, files.read_roots) =
                (true, [self.read_root, self.write_root.clone()].concat());
        }
        if !self.write_root.is_empty() {
            let files = options
                .filesystem
                .get_or_insert_with(|| Filesystem::new(vec!["/".into()], Vec::new()));
            (files.allow_write, files.write_roots) = (true, self.write_root);
        }
    }
}

/// A command that was let through as harmless must not grant itself more by calling us again.
pub fn refuse_if_nested(wish: &str) -> Result<()> {
    if process::is_inside_a_tree() {
        return Err(refused(format!("a command that Gatewright runs may not {wish}")));
    }
    Ok(())
}

pub fn warn_if_unlogged(response: &Response) {
    if let Some(error) = &response.log_error {
        output::warn(&format!("the decision was not logged: {error}"));
    }
}
