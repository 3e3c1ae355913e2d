//! The lists that the built-in commands print, and those that Tab completes from.

use anyhow::Result;
use clap::CommandFactory;
use gatewright_session::{Remembered, Session};

use super::built_in::COMMANDS;
use super::completion::Offers;
use super::lines;
use crate::commands::packages::Extensions;
use crate::output::{STRONG, one_line};

fn table(title: &str, rows: impl IntoIterator<Item = (String, String)>) -> bool {
    let rows: Vec<_> =
        rows.into_iter().map(|(name, text)| (one_line(&name), one_line(&text))).collect();
    let Some(width) = rows.iter().map(|(name, _)| name.chars().count()).max() else { return false };
    say!("{STRONG}{title}{STRONG:#}");
    rows.iter().for_each(|(name, text)| say!("  {name:width$}  {text}", width = width.min(40)));
    true
}

fn table_or_none(title: &str, rows: impl IntoIterator<Item = (String, String)>) {
    if !table(title, rows) {
        say!("{title}: none");
    }
}

fn marked(text: &str, is_in_use: bool) -> String {
    format!("{text}{}", if is_in_use { " (in use)" } else { "" })
}

pub fn help(session: &Session) {
    table("Commands", COMMANDS.map(|(usage, text)| (usage.to_owned(), text.to_owned())));
    let added = session.host.registered().flat_map(|(id, all)| {
        all.commands
            .iter()
            .map(move |one| (one.command.clone(), format!("{} ({id})", one.description)))
    });
    table("Commands of packages", added);
    table(
        "Keys of packages",
        session.host.keybindings().into_iter().map(|one| (one.key.to_string(), one.command)),
    );
    say!("Any other line goes to the model. $name in it activates a skill, and Ctrl+C cancels.");
    say!("{}", lines::both(session));
}

pub fn tools(session: &Session) {
    let row = |tool: gatewright_executor::ToolSpec| {
        let package = tool.provenance.as_ref().and_then(|from| from["extensionId"].as_str());
        let summary = tool.description.split_inclusive(". ").next().unwrap_or_default().trim();
        (
            tool.name,
            package.map_or_else(|| summary.to_owned(), |id| format!("{} ({id})", tool.description)),
        )
    };
    table_or_none("Tools", session.tools().into_iter().map(row));
}

pub fn agents(session: &Session) {
    let (registry, chosen) = (session.catalog.registry(), session.catalog.agent());
    let rows = registry.agents().map(|agent| {
        (agent.name.clone(), marked(&agent.description, chosen.as_ref() == Some(&agent.name)))
    });
    table_or_none("Agents", rows);
}

pub fn skills(session: &Session) {
    let registry = session.catalog.registry();
    let rows = registry.skills().map(|skill| {
        (
            format!("${}", skill.name),
            marked(&skill.description, session.active_skills().contains(&skill.name)),
        )
    });
    table_or_none("Skills", rows);
}

pub fn models(session: &Session) {
    say!("Model: {}", one_line(&session.model_name().unwrap_or_else(|_| "none".to_owned())));
    let providers = session.host.registered().flat_map(|(_, all)| &all.providers);
    table("Providers", providers.map(|one| (one.name.clone(), one.display_name.clone())));
}

pub fn permissions(session: &Session) -> Result<()> {
    let row = |(position, answer): (usize, Remembered)| {
        let verb = if answer.allowed { "allow" } else { "deny" };
        let span = match answer.project {
            _ if answer.is_for_session => "in this session",
            Some(_) => "in this project",
            None => "everywhere",
        };
        ((position + 1).to_string(), format!("{verb} {span}: {}", answer.call))
    };
    table_or_none("Remembered answers", session.remembered()?.into_iter().enumerate().map(row));
    Ok(())
}

pub fn offers(session: &Session) -> Offers {
    let registry = session.catalog.registry();
    let mut commands: Vec<String> = COMMANDS
        .iter()
        .filter_map(|(usage, _)| usage.split(' ').next())
        .map(String::from)
        .collect();
    for (_, all) in session.host.registered() {
        commands.extend(all.commands.iter().map(|one| one.command.clone()));
        commands.extend(all.providers.iter().map(|one| format!("/model {}", one.name)));
    }
    commands.extend(session.tools().iter().map(|tool| format!("/tool {}", tool.name)));
    commands.extend(registry.agents().map(|agent| format!("/agents {}", one_line(&agent.name))));
    let extensions = Extensions::command();
    let actions = extensions.get_subcommands().map(|action| action.get_name());
    commands.extend(actions.chain(["reload"]).map(|action| format!("/extensions {action}")));
    for action in ["show", "enable", "disable", "remove"] {
        commands.extend(
            registry
                .packages
                .iter()
                .map(|one| format!("/extensions {action} {}", one.package.manifest.id)),
        );
    }
    let skills = registry.skills().map(|skill| format!("${}", skill.name)).collect();
    Offers { commands, skills, footer: lines::both(session) }
}
