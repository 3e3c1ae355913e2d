//! `assess` and `hook`, as a user runs them.

#![cfg(test)]

#[cfg(target_os = "linux")]
mod approving;
mod assess;
mod events;
mod hook;
#[cfg(target_os = "linux")]
mod hosts;
mod hosts_by_documents;
mod install;

use gatewright_testkit::Scratch;

const RULES: &str = "version: 2
agent_rules:
- {id: banned, run: [touch banned]}
- {id: asked, level: ask, run: [touch asked]}
- {id: infra, edit: [infra/]}
- {id: database, tool: [mcp__db]}
";

fn with_policy() -> Scratch {
    let scratch = scratch();
    scratch.write("policy.rules.yaml", RULES).write("infra/main.tf", "old");
    scratch
}

fn scratch() -> Scratch {
    Scratch::new(env!("CARGO_BIN_EXE_gatewright"))
}
