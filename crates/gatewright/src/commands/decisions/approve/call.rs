//! Lets through one call that an agent was refused.

use anyhow::Result;
use gatewright_hosts::Host;
use gatewright_oversight::approvals::{Approvals, Entry, LIFETIME};
use serde_json::json;

use crate::exit::{Exit, refused};
use crate::output::{self, FAINT, GOOD, STRONG, one_line, printable};
use crate::{asking, settings};

pub fn run(id: Option<&str>, json: bool) -> Result<Exit> {
    if Host::above_this_process().is_some() || !asking::has_a_person() {
        return Err(refused(
            "only a person can approve a call; run this in a terminal of your own, outside the agent",
        ));
    }
    let approvals = Approvals::new(&settings::home()?);
    let (waiting, minutes) = (approvals.waiting(), LIFETIME.as_secs() / 60);
    let is_wanted = |entry: &&Entry| id.is_none_or(|id| id == entry.call.id());
    let Some(Entry { at, call, .. }) = waiting.iter().find(is_wanted) else {
        let which = id.map(|id| format!(" with the id {id}")).unwrap_or_default();
        return Err(refused(format!(
            "no call{which} was refused for want of approval in the last {minutes} minutes; have the agent try again"
        )));
    };
    for other in waiting.iter().map(|entry| &entry.call).filter(|other| *other != call) {
        note!("{FAINT}Also waiting, as {}: {}{FAINT:#}", other.id(), one_line(&other.summary));
    }
    let folder = one_line(&call.folder.to_string_lossy());
    note!("At {at:.0}, {} was refused this in {folder}:\n", one_line(&call.host));
    note!("    {STRONG}{}{STRONG:#}", printable(&call.summary).replace('\n', "\n    "));
    call.input.iter().for_each(|input| note!("    {}", one_line(input)));
    note!();
    call.reasons.iter().for_each(|reason| note!("{}.", one_line(reason)));

    let is_approved = asking::agrees("Let exactly this call through, once?") == Some(true);
    if is_approved {
        approvals.approve(call)?;
    }
    match (json, is_approved) {
        (true, _) => output::json(&json!({"approved": is_approved, "id": call.id(), "call": call})),
        (_, true) => say!(
            "{GOOD}Approved.{GOOD:#} Tell the agent to make the same call again, within {minutes} minutes."
        ),
        (_, false) => say!("It was not approved."),
    }
    Ok(Exit::done_if(is_approved))
}
