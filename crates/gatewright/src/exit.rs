//! Exit codes, and how a failure becomes one.

use std::fmt;
use std::process::ExitCode;

use gatewright_oversight::{Error, Unreadable};
use serde_json::json;

use crate::output::{self, BAD};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit(pub u8);

impl Exit {
    /// Done, or allowed.
    pub const DONE: Self = Self(0);
    /// Refused, blocked or invalid.
    pub const REFUSED: Self = Self(1);
    /// Wrong usage, or a fault in the surroundings.
    pub const FAULT: Self = Self(2);
    /// Some sentence is not enforced.
    pub const NOT_ENFORCED: Self = Self(3);

    pub fn done_if(done: bool) -> Self {
        if done { Self::DONE } else { Self::REFUSED }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.0.into()
    }
}

/// An error in what the user wrote, which exits 1. Every other error exits 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refused(String);

pub fn refused(reason: impl fmt::Display) -> anyhow::Error {
    Refused(reason.to_string()).into()
}

/// The exit code that an error stands for.
pub fn of(error: &anyhow::Error) -> Exit {
    #[cfg(feature = "full")]
    if error.downcast_ref().is_some_and(gatewright_compile::Error::is_refusal)
        || error.is::<gatewright_draft::DraftError>()
    {
        return Exit::REFUSED;
    }
    let is_refusal = matches!(error.downcast_ref(), Some(gatewright_agents_cli::Error::Refused(_)));
    let is_unreadable = matches!(
        error.downcast_ref(),
        Some(Error::Unreadable(Unreadable::Invalid { .. } | Unreadable::List(_)))
    );
    let is_invalid = is_unreadable || error.is::<gatewright_rules::InvalidRules>();
    if error.is::<Refused>() || is_refusal || is_invalid { Exit::REFUSED } else { Exit::FAULT }
}

/// Prints a failure and gives its exit code.
pub fn report(error: &anyhow::Error, json: bool) -> Exit {
    let exit = of(error);
    let message = format!("{error:#}");
    if json {
        output::json(&json!({"error": message, "exit_code": exit.0}));
    } else {
        note!("{BAD}error:{BAD:#} {}", output::printable(&message));
    }
    exit
}

/// Prints help, the version, or a mistake in the arguments.
pub fn report_usage(error: &clap::Error) -> Exit {
    let mut own_words = std::env::args_os().take_while(|word| word != "--");
    if error.use_stderr() && own_words.any(|word| word == "--json") {
        return report(&anyhow::anyhow!("{error}"), true);
    }
    // A closed pipe is the reader's choice.
    let _ = error.print();
    if error.use_stderr() { Exit::FAULT } else { Exit::DONE }
}
