//! The events and tools that a policy needs a hook for, beyond those that the guard always does.

use gatewright_guard::rule::watched_tools;
use gatewright_rules::agents::{AgentRule, Moment};

use crate::Host;
use crate::description::Tool;
use crate::event::is_a_monitor;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    /// How commands end.
    pub results: bool,
    pub finish: bool,
    /// Names, with `*` for any text.
    pub tools: Vec<String>,
}

/// An event to register for, and the tools that it is for.
#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    pub event: &'static str,
    /// Each is a name or a regular expression. There are none for an event that has no tool.
    pub tools: Vec<String>,
}

impl Watch {
    pub fn of<'a>(rules: impl IntoIterator<Item = &'a AgentRule>) -> Self {
        let mut watch = Self::default();
        for rule in rules {
            watch.results |= !rule.needs.is_empty();
            watch.finish |= rule.moments().contains(&Moment::Finish);
            watch.tools.extend(watched_tools(rule));
        }
        watch
    }

    /// All that any policy could need.
    pub fn everything() -> Self {
        Self { results: true, finish: true, tools: vec!["*".to_owned()] }
    }

    pub fn subscriptions(&self, host: Host) -> Vec<Subscription> {
        let protocol = &host.description().protocol;
        let names = |is_wanted: fn(&Tool) -> bool| -> Vec<String> {
            let tools = protocol.tools.iter().filter(|(_, tool)| is_wanted(tool));
            tools.flat_map(|(names, _)| names.iter().map(|name| (*name).to_owned())).collect()
        };
        let for_any_tool = |event| Subscription { event, tools: Vec::new() };
        let mut before = Subscription { event: protocol.before, tools: names(|_| true) };
        before.add(self.tools.iter().filter_map(|name| (host.json_form()?.matcher)(name)));
        let watches_mcp = self.tools.iter().any(|name| name.starts_with("mcp_") || name == "*");
        let before_mcp = protocol.before_mcp.filter(|_| watches_mcp).map(for_any_tool);
        let mut shells = names(|tool| matches!(tool, Tool::Shell));
        shells.retain(|name| !is_a_monitor(name));
        let results = protocol.results.iter().filter(|_| self.results);
        let results = results.map(|event| Subscription { event, tools: shells.clone() });
        let finish = protocol.finish.filter(|_| self.finish).map(for_any_tool);
        [before].into_iter().chain(before_mcp).chain(results).chain(finish).collect()
    }
}

impl Subscription {
    pub fn add(&mut self, tools: impl IntoIterator<Item = String>) {
        for tool in tools {
            if !self.tools.contains(&tool) {
                self.tools.push(tool);
            }
        }
    }
}
