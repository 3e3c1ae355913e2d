//! The facts that rules read, each loaded when it is first asked for.

pub mod ci;
mod cli_deploy;
mod data;
mod deployment;
pub mod dockerfile;
pub mod dotenv;
pub mod evals;
mod fixes;
mod flags;
pub(crate) mod git;
pub mod manifest;
mod service;
pub mod target;
mod terraform;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use cli_deploy::CliDeploy;
pub use data::check_data_path;
use deployment::Deployment;
pub(crate) use flags::Flags;
use regex::Regex;

use crate::service::Service;
use crate::value::Value;
use crate::world::World;

/// Everything that one decision can see. All its rules share one reading of each file.
pub(crate) struct Facts<'a> {
    pub world: &'a dyn World,
    pub command: &'a str,
    pub flags: Flags<'a>,
    /// What another tool deploys, which then answers in place of the flags.
    service: Cell<Option<&'a Service>>,
    /// The settings of that service that rules have read. There are few, so a list is quickest.
    settings: RefCell<Vec<(String, Value)>>,
    loaded: RefCell<HashMap<String, Result<Value, String>>>,
    patterns: RefCell<HashMap<String, Regex>>,
}

impl<'a> Facts<'a> {
    pub fn new(world: &'a dyn World, command: &'a str, flags: Flags<'a>) -> Self {
        let (service, settings, loaded, patterns) = Default::default();
        Self { world, command, flags, service, settings, loaded, patterns }
    }

    /// From now on the facts are this service's. What was read of the project stays.
    pub fn turn_to(&self, service: &'a Service) {
        self.service.set(Some(service));
        self.settings.borrow_mut().clear();
        let is_its_own =
            |key: &str| key.starts_with("deployment.") || key.starts_with("dockerfile.");
        self.loaded.borrow_mut().retain(|key, _| !is_its_own(key));
    }

    pub fn service(&self) -> Option<&'a Service> {
        self.service.get()
    }

    fn setting(&self, service: &Service, name: &str) -> Result<Option<Value>, String> {
        if let Some((_, known)) = self.settings.borrow().iter().find(|(own, _)| own == name) {
            return Ok(Some(known.clone()));
        }
        let value = service.flag(&self.flags, name)?;
        self.settings.borrow_mut().extend(value.clone().map(|value| (name.to_owned(), value)));
        Ok(value)
    }

    pub fn once(
        &self,
        key: &str,
        load: impl FnOnce() -> Result<Value, String>,
    ) -> Result<Value, String> {
        if let Some(known) = self.loaded.borrow().get(key) {
            return known.clone();
        }
        let value = load();
        self.loaded.borrow_mut().insert(key.to_owned(), value.clone());
        value
    }

    /// Gives a named fact its value, so that it is never loaded.
    pub fn assume(&self, name: &str, value: Value) {
        self.loaded.borrow_mut().insert(name.to_owned(), Ok(value));
    }

    /// Lets compiled patterns outlive these facts.
    pub fn swap_patterns(&self, others: &mut HashMap<String, Regex>) {
        std::mem::swap(&mut *self.patterns.borrow_mut(), others);
    }

    /// The cloud project that the command acts on, if that is known.
    pub fn cloud_project(&self) -> Option<String> {
        Some(crate::deployed::plain(&self.flags.value("project", self).ok()??))
    }

    pub fn text(&self, path: &str) -> Result<Value, String> {
        self.once(&format!("text {path}"), || {
            self.world.read(path)?.map(Value::text).ok_or_else(|| format!("{path} is missing"))
        })
    }

    pub fn data(&self, path: &str) -> Result<Value, String> {
        self.once(&format!("data {path}"), || {
            data::parse(path, self.text(path)?.as_text()?, self.world)
        })
    }

    pub fn manifest(&self) -> Result<Value, String> {
        self.once("manifest", || manifest::load(self.world).map(Value::from))
    }

    pub fn dotenv(&self) -> Result<Vec<dotenv::Variable>, String> {
        let text = self.world.read(dotenv::FILE)?.unwrap_or_default();
        dotenv::expanded(&text, &|name| self.world.variable(name))
    }

    pub fn dockerfile(&self) -> Result<dockerfile::Dockerfile, String> {
        if let Some(service) = self.service() {
            let file = service.dockerfile()?.ok_or(
                "the image is not built from a Dockerfile here, so what is in it is unknown; check the image with a script rule",
            )?;
            return dockerfile::built_with(self.text(&file)?.as_text()?, &Default::default());
        }
        let arguments =
            self.cli_deploy().map_or(Ok(Default::default()), |deploy| deploy.build_arguments())?;
        dockerfile::built_with(self.text(dockerfile::FILE)?.as_text()?, &arguments)
    }

    /// The Dockerfile, where it is what the command deploys.
    pub fn deployed_dockerfile(&self) -> Result<dockerfile::Dockerfile, String> {
        match self.cli_deploy().map_or(Ok(None), |deploy| deploy.image())? {
            Some(_) => Err("the image given with --image is not built from the Dockerfile, so its user is unknown; deploy from source, or check the image with a script rule".to_owned()),
            None => self.dockerfile(),
        }
    }

    pub fn deployment(&self) -> Result<Box<dyn Deployment + '_>, String> {
        Ok(match self.service() {
            Some(service) => Box::new(service),
            None => Box::new(self.cli_deploy()?),
        })
    }

    fn cli_deploy(&self) -> Result<CliDeploy<'_, 'a>, String> {
        match self.command {
            "deploy" if self.service().is_none() => Ok(CliDeploy { facts: self }),
            other => Err(format!("{} deploys nothing", crate::words::typed(other))),
        }
    }

    pub fn git_changes(&self) -> Result<Value, String> {
        self.once("git changes", || self.world.git_changes().map(Value::texts))
    }

    pub fn matches(&self, pattern: &str, text: &str) -> Result<bool, String> {
        let mut patterns = self.patterns.borrow_mut();
        if let Some(regex) = patterns.get(pattern) {
            return Ok(regex.is_match(text));
        }
        let regex =
            Regex::new(pattern).map_err(|_| "the pattern is not a valid regular expression")?;
        Ok(patterns.entry(pattern.to_owned()).or_insert(regex).is_match(text))
    }
}
