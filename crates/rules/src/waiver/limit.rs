//! What a policy demands of waivers.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Waiver, span};
use crate::inherit::Environment;
use crate::words;

/// A condition that every waiver must meet, however it came into the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Limit {
    pub id: String,
    /// The sentence of the policy that sets the limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The scope and definitions that the sentence was read under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// The limit holds only for deploys to these cloud projects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only_in: Option<Environment>,
    /// No waiver counts.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub never: bool,
    /// The longest that one may last, as in `7d` or `24h`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_most: Option<String>,
    /// Each needs the signature of an approver other than whoever asks for it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub needs_approver: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub needs_ticket: bool,
    /// Who drafted the limit. Absent if hand-written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drafted: Option<String>,
}

impl Limit {
    /// The limit read back in plain words.
    pub fn means(&self) -> String {
        let place = self
            .only_in
            .as_ref()
            .map(|it| format!(" for a deploy to {}", it.described()))
            .unwrap_or_default();
        if self.never {
            return format!("No waiver of any rule counts{place}.");
        }
        let demands = [
            self.at_most.as_ref().map(|length| format!("lasts at most {length}")),
            self.needs_ticket.then(|| "names a ticket".to_owned()),
            self.needs_approver
                .then(|| "is signed by a listed approver who did not ask for it".to_owned()),
        ];
        let demands: Vec<String> = demands.into_iter().flatten().collect();
        format!("A waiver counts{place} only if it {}.", words::listing(&demands, "and"))
    }

    /// How a waiver falls short of it, leaving its signature aside.
    pub(super) fn fault_of(&self, waiver: &Waiver) -> Option<&'static str> {
        let length = waiver.last().end().duration_since(waiver.first().start());
        let longest = self.at_most.as_deref().and_then(|most| span(most).ok());
        let has_ticket = waiver.ticket.as_ref().is_some_and(|it| !it.trim().is_empty());
        if self.never {
            Some("does not count")
        } else if longest.is_some_and(|longest| length > longest) {
            Some("lasts too long")
        } else if self.needs_ticket && !has_ticket {
            Some("names no ticket")
        } else {
            None
        }
    }

    pub(crate) fn mistake(&self) -> Option<String> {
        let is_empty =
            !(self.never || self.needs_approver || self.needs_ticket) && self.at_most.is_none();
        let empty = is_empty
            .then(|| "it needs `never`, `at_most`, `needs_approver` or `needs_ticket`".to_owned());
        empty.or_else(|| span(self.at_most.as_deref()?).err())
    }
}
