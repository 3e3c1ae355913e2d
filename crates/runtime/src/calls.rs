//! Calls into running packages: commands, hooks and providers.

use gatewright_packages::autohand_name;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::registrations::Registrations;
use crate::{Fault, Host, ViewRequest};

/// Time limits, as multiples of the one for a hook.
pub(crate) const COMMAND_LIMIT: u32 = 3;
const PROVIDER_LIMIT: u32 = 30;

/// What a package's command asks for.
#[derive(Debug)]
pub enum CommandResult {
    Text(Option<String>),
    View(ViewRequest),
}

/// One handler of one package.
#[derive(Clone, Debug)]
pub struct Hook {
    pub package: String,
    position: usize,
}

#[derive(Deserialize)]
struct Returned {
    text: Option<String>,
    view: Option<String>,
    props: Option<Value>,
}

impl Host {
    pub fn has_command(&self, name: &str) -> bool {
        self.registered().any(|(_, all)| all.has_command(name))
    }

    pub fn run_command(
        &mut self,
        name: &str,
        args: &[String],
        is_interactive: bool,
    ) -> Result<CommandResult, Fault> {
        let id = self.holder(name, |all| all.has_command(name))?;
        let views: Vec<&str> =
            self.registered().flat_map(|(_, all)| &all.views).map(|view| &*view.id).collect();
        let parameters = json!({"name": name, "args": args, "isNonInteractive": !is_interactive, "views": views});
        let returned = self.ask(&id, "command", parameters, COMMAND_LIMIT)?;
        let Returned { text, view, props } =
            serde_json::from_value(returned).map_err(|error| Fault::Thrown(error.to_string()))?;
        Ok(match view {
            Some(id) => CommandResult::View(ViewRequest { id, props, args: args.to_vec() }),
            None => CommandResult::Text(text),
        })
    }

    /// The handlers of an event, in the order in which they run.
    pub fn hooks(&self, event: &str) -> Vec<Hook> {
        let mut hooks = Vec::new();
        for (id, all) in self.registered() {
            let own = all.hooks.iter().enumerate().filter(|(_, hook)| hook.event == event);
            hooks.extend(own.map(|(position, _)| Hook { package: id.to_owned(), position }));
        }
        hooks
    }

    /// Gives what the handler returned. A built-in `tool` in the context goes by Autohand's name
    /// for it, unless the package's code only knows Gatewright's.
    pub fn run_hook(
        &mut self,
        hook: &Hook,
        mut context: Map<String, Value>,
    ) -> Result<Value, Fault> {
        let source = self.runtime(&hook.package).map_or("", |runtime| &runtime.source);
        if let Some(Value::String(tool)) = context.get_mut("tool")
            && let Some(theirs) = autohand_name(tool)
            && (source.contains(theirs) || !source.contains(tool.as_str()))
        {
            *tool = theirs.to_owned();
        }
        self.ask(&hook.package, "hook", json!({"position": hook.position, "context": context}), 1)
    }

    /// Puts a request to a provider, which is created on first use.
    pub fn complete(&mut self, name: &str, config: &Value, request: Value) -> Result<Value, Fault> {
        let id = self.holder(name, |all| all.providers.iter().any(|one| one.name == name))?;
        let root = json!({"provider": name, "extensionProviders": {name: config}});
        let parameters =
            json!({"name": name, "config": config, "rootConfig": root, "request": request});
        self.ask(&id, "complete", parameters, PROVIDER_LIMIT)
    }

    pub(crate) fn holder(
        &self,
        name: &str,
        holds: impl Fn(&Registrations) -> bool,
    ) -> Result<String, Fault> {
        let found = self.registered().find(|(_, all)| holds(all)).map(|(id, _)| id.to_owned());
        found.ok_or_else(|| Fault::Thrown(format!("no active package has {name}")))
    }

    fn ask(
        &mut self,
        id: &str,
        method: &str,
        parameters: Value,
        limits: u32,
    ) -> Result<Value, Fault> {
        let (limit, cancel) = (self.settings.limit * limits, self.settings.cancel.clone());
        let runtime =
            self.runtime(id).ok_or_else(|| Fault::Down("it is not running".to_owned()))?;
        runtime.process.ask(method, parameters, limit, &cancel)
    }
}
