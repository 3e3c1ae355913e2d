//! `gatewright draft`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::drafting::PolicyOption;
use crate::exit::Exit;
use crate::judging::CliOptions;
use crate::output::{self, BAD, count};
use crate::views;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    cli: CliOptions,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let sources = arguments.policy.read()?;
    let table = arguments.cli.session()?.surface()?.table();
    let drafted = sources.draft(&table, arguments.cli.scripts.confine(), |_| Ok(()))?;
    let is_written = sources.save(&drafted)?;
    if !json {
        views::drafted::print(&drafted, &sources.policy_path);
    }
    let policy = sources.checked(&drafted)?;
    let shortfall = views::drafted::shortfall(&drafted);
    if json {
        output::json(
            &json!({"enforced": shortfall.is_none(), "rules": sources.rules_path, "written": is_written, "draft": drafted}),
        );
    } else {
        if let Some(policy) = policy {
            let state = if is_written { "now has" } else { "is unchanged, with" };
            say!(
                "\n{} {state} {}.",
                sources.rules_path.display(),
                count(policy.file().rules.len(), "rule")
            );
        }
        if let Some(shortfall) = &shortfall {
            say!("\n{BAD}{shortfall}.{BAD:#} {}", views::drafted::REMEDIES);
        }
    }
    Ok(if shortfall.is_some() { Exit::NOT_ENFORCED } else { Exit::DONE })
}
