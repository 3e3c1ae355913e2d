//! Builds a session from the flags and the settings, and hands it to the prompt.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail};
use gatewright_runtime::Host;
use gatewright_runtime::registrations::parse_flags;
use gatewright_session::{Catalog, Mode, Models, PROVIDER_PREFIX, Session, Settings};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::arguments::{self, Arguments};
use super::console::{self, Console};
use super::repl::Repl;
use crate::commands::executor::refuse_if_nested;
use crate::commands::packages::runtimes;
use crate::exit::{self, Exit};
use crate::interrupt::Interrupts;
use crate::{output, settings};

/// `[session]` in the user's `gatewright.toml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Section {
    hooks: Option<bool>,
    provider: Option<String>,
    providers: BTreeMap<String, Map<String, Value>>,
}

pub fn run(words: Vec<String>) -> Result<Exit> {
    let (arguments, others) = match Arguments::parse_own(words) {
        Ok(parsed) => parsed,
        Err(error) => return Ok(exit::report_usage(&error)),
    };
    if let Some(folder) = &arguments.path {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot open {}", folder.display()))?;
    }
    let own_options = json!({
        "path": arguments.path, "model": arguments.model.name(), "provider": arguments.provider,
        "yes": arguments.yes, "unrestricted": arguments.yes, "restricted": arguments.restricted,
    });
    let mut own_options: Map<String, Value> = serde_json::from_value(own_options)?;
    let (wants_help, interrupts) = (arguments.help, Interrupts::while_idle()?);
    let only_line = arguments.prompt.clone();
    let console = Rc::new(Console::new(interrupts.clone())?);
    let mut session = build(arguments, &console, &interrupts)?;

    let flags = session.host.flags();
    if wants_help {
        say!("{}", arguments::help(&flags));
        return Ok(Exit::DONE);
    }
    for name in flags.iter().filter_map(|flag| arguments::shadowed(flag)) {
        output::warn(&format!(
            "a package's {name} is also the session's own flag; give it after `--`"
        ));
    }
    let given = parse_flags(&flags, others)
        .map_err(|fault| anyhow!("{fault}; see `gatewright session --help`"))?;
    own_options.insert("agent".into(), session.catalog.agent().into());
    own_options.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    session.host.set_options(given, own_options);
    Repl { session, console, interrupts }.run(only_line.as_deref())
}

fn build(arguments: Arguments, console: &Rc<Console>, interrupts: &Interrupts) -> Result<Session> {
    let mode = match arguments {
        Arguments { yes: true, .. } => {
            refuse_if_nested("approve its own calls with --yes").map(|()| Mode::Unrestricted)?
        }
        Arguments { restricted: true, .. } => Mode::Restricted,
        _ => Mode::Ask,
    };
    let (home, here) = (settings::home()?, settings::project_root(&std::env::current_dir()?));
    let layers = settings::section::<Section>("session", &here)?;
    if layers.project.is_some() && here != home {
        output::warn(
            "[session] in the project's gatewright.toml is ignored: only your own settings may choose a provider or turn hooks off",
        );
    }
    let section = layers.user.unwrap_or_default();
    let (runs_hooks, models) = (section.hooks.unwrap_or(true), models(&arguments, section)?);

    let (executor, offer) = arguments.setup.executor_and_offer("session")?;
    let (store, agent, catalog) = (offer.store().clone(), offer.agent(), Catalog::default());
    let mut runtime = runtimes::settings(executor.folder())?;
    (runtime.cancel, runtime.colour) = (interrupts.cancel(), console::has_colour());
    let mut session = Session::new(Settings {
        store,
        executor: executor.with_extension(offer.following(catalog.clone())),
        catalog,
        host: Host::new(runtime),
        models,
        mode,
        runs_hooks,
        cancel: interrupts.cancel(),
        front: console.clone(),
    });
    session.choose_agent(agent.as_deref())?;
    Ok(session)
}

fn models(arguments: &Arguments, section: Section) -> Result<Models> {
    let mut models = Models::default();
    models
        .provider_settings
        .extend(section.providers.into_iter().map(|(name, settings)| (name, settings.into())));
    if arguments.model.is_off() {
        return Ok(models);
    }
    let named = arguments.model.name();
    let provider = arguments.provider.as_deref().filter(|name| !name.is_empty());
    // Naming a model asks for the endpoint, over a provider in the settings.
    models.provider = match (provider, named) {
        (Some(name), _) if !name.starts_with(PROVIDER_PREFIX) => {
            bail!("a provider's name starts with {PROVIDER_PREFIX}")
        }
        (Some(name), _) => Some(name.to_owned()),
        (None, Some(name)) => name.starts_with(PROVIDER_PREFIX).then(|| name.to_owned()),
        (None, None) => section.provider,
    };
    if provider.is_some() {
        models.model = named.filter(|name| !name.starts_with(PROVIDER_PREFIX)).map(String::from);
    }
    match arguments.model.endpoint() {
        Ok(endpoint) => models.endpoint = endpoint,
        Err(error) if models.provider.is_none() => output::warn(&format!("chat is off: {error:#}")),
        Err(_) => {}
    }
    Ok(models)
}
