//! A yes-or-no question at the terminal.

use std::io::{self, IsTerminal, Write};

use gatewright_exec::process;

use crate::output::CAUTION;

/// `None` if there is no person to ask. A command that Gatewright runs could make itself a
/// terminal and type the answer, so it is never asked.
pub fn agrees(question: &str) -> Option<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() || process::is_inside_a_tree() {
        return None;
    }
    write!(anstream::stderr(), "{question} {CAUTION}[y/N]{CAUTION:#} ").ok()?;
    let answer = io::stdin().lines().next().transpose().ok()?.unwrap_or_default();
    Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
