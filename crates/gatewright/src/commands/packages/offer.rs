//! Offers what is installed to the executor and the MCP server. The store is read at each use, so
//! a server that is already running follows a disable or a removal at once. A session says itself
//! what is active, since it knows which runtimes are.

use std::sync::Arc;

use anyhow::{Context, Result};
use gatewright_executor::{Extension, Shell, ToolSpec};
use gatewright_mcp::Prompt;
use gatewright_packages::{Agent, Dialect, Registry, Skill, Store, Tool};
use gatewright_session::Catalog;
use serde_json::Value;

#[derive(Clone)]
pub struct Offer {
    store: Store,
    /// The agent whose list narrows the tools.
    agent: Option<String>,
    catalog: Option<Catalog>,
}

impl Offer {
    pub fn new(store: Store, agent: Option<String>) -> Result<Self> {
        if let Some(name) = &agent {
            let missing =
                || format!("there is no agent {name:?}; see `gatewright extensions list`");
            store.load().agents().find(|agent| agent.name == *name).with_context(missing)?;
        }
        Ok(Self { store, agent, catalog: None })
    }

    /// Offers what a session's catalog holds, in place of the store and the agent.
    pub fn following(self, catalog: Catalog) -> Self {
        Self { catalog: Some(catalog), ..self }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn agent(&self) -> Option<String> {
        self.catalog.as_ref().map_or_else(|| self.agent.clone(), Catalog::agent)
    }

    fn registry(&self) -> Arc<Registry> {
        self.catalog.as_ref().map_or_else(|| Arc::new(self.store.load()), Catalog::registry)
    }

    /// Agents and skills. `tools` are the active ones.
    pub fn prompts(&self, tools: &[ToolSpec]) -> Vec<Prompt> {
        let registry = self.registry();
        let skills: Vec<Prompt> = registry.skills().map(skill_prompt).collect();
        let agents = registry.agents().map(|agent| {
            let mut prompt = agent_prompt(agent, tools);
            // Prompts have one namespace, where agents and skills have two.
            if skills.iter().any(|skill| skill.name == agent.name) {
                prompt.name.insert_str(0, "agent:");
            }
            prompt
        });
        [agents.collect(), skills].concat()
    }
}

impl Extension for Offer {
    fn tools(&self) -> Vec<ToolSpec> {
        self.registry().tools().map(spec).collect()
    }

    fn command(&self, name: &str, input: &Value, shell: Shell) -> Option<Result<String, String>> {
        let is_posix = matches!(shell, Shell::Bash | Shell::Sh | Shell::Zsh);
        let dialect = if is_posix { Dialect::Posix } else { Dialect::Other };
        let registry = self.registry();
        let tool = registry.tools().find(|tool| tool.name == name)?;
        Some(tool.command(input, dialect).map_err(|error| error.to_string()))
    }

    fn narrow(&self, names: &mut Vec<String>) {
        let Some(name) = &self.agent() else { return };
        let registry = self.registry();
        // An agent that has gone leaves no tools, rather than all of them.
        let agent = registry.agents().find(|agent| agent.name == *name);
        names.retain(|tool| agent.is_some_and(|agent| agent.may_use(tool)));
    }
}

fn spec(tool: &Tool) -> ToolSpec {
    let mut spec = ToolSpec::of_command(&tool.name, &tool.description, tool.parameters.clone());
    // Some hosts and model providers refuse a schema without it.
    spec.input_schema.entry("properties").or_insert_with(|| serde_json::json!({}));
    spec.provenance = serde_json::to_value(&tool.provenance).ok();
    spec
}

fn agent_prompt(agent: &Agent, active: &[ToolSpec]) -> Prompt {
    let usable: Vec<&str> =
        active.iter().map(|tool| &*tool.name).filter(|name| agent.may_use(name)).collect();
    let limit = match usable.len() {
        0 => "\n\nUse none of Gatewright's tools.".to_owned(),
        all if all == active.len() => String::new(),
        _ => format!("\n\nOf Gatewright's tools, use only: {}.", usable.join(", ")),
    };
    Prompt::new(&agent.name, &agent.description, &(agent.prompt.clone() + &limit))
}

fn skill_prompt(skill: &Skill) -> Prompt {
    Prompt::new(&skill.name, &skill.description, &skill.body)
}
