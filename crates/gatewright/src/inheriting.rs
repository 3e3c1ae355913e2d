//! Brings in the layers that a policy extends.

use std::path::Path;

use anyhow::Result;
use gatewright_inherit::{Fetched, Fetcher};
use gatewright_rules::format::RulesFile;
use gatewright_rules::inherit::Pin;

use crate::exit::refused;
use crate::judging::Cli;
use crate::output::{FAINT, one_line};

/// The layers that `extends` names for the policy `heir`. Those among `pinned` stay at their commits.
pub fn layers(
    fetcher: &mut Fetcher,
    extends: &[String],
    heir: &Path,
    pinned: &[Pin],
    cli: &mut Cli,
) -> Result<RulesFile> {
    let mut drafter = |fetched: &Fetched| draft(fetched, cli).map_err(|error| format!("{error:#}"));
    let layers = fetcher.layers(extends, heir, pinned, &mut drafter).map_err(refused)?;
    fetcher.notes.drain(..).for_each(|note| note!("{FAINT}{}{FAINT:#}", one_line(&note)));
    Ok(layers)
}

/// The rules of a layer that has no rules file of its own.
#[cfg(feature = "full")]
fn draft(fetched: &Fetched, cli: &mut Cli) -> Result<RulesFile> {
    Ok(crate::drafting::Sources::of_fetched(fetched).draft_plainly(cli)?.file)
}

#[cfg(not(feature = "full"))]
fn draft(_: &Fetched, _: &mut Cli) -> Result<RulesFile> {
    anyhow::bail!(
        "this small build cannot draft; commit the policy's rules file beside it, or use the full build"
    )
}
