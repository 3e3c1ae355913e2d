//! The dialogue in which the user answers a call that needs approval.

use gatewright_session::{Answer, Span};
use serde_json::Value;

use super::editor::Editor;
use crate::output::{CAUTION, one_line, printable};

const CHOICES: &str =
    "[y] once  [s] for this session  [a] always in this project  [n] no  [?] more";
const MORE_CHOICES: &str = "[u] always, in every project  [e] edit the input\n\
    [ns] not in this session  [na] never in this project  [nu] never, in any project";
/// A letter, some words, and Autohand's name for each answer.
const ANSWERS: [(&[&str], Answer); 8] = [
    (&["y", "yes", "o", "once", "allow_once"], Answer::Allow(Span::Once)),
    (&["s", "session", "for now", "allow_session"], Answer::Allow(Span::Session)),
    (&["a", "always", "allow_always_project"], Answer::Allow(Span::Project)),
    (&["u", "allow_always_user"], Answer::Allow(Span::User)),
    (&["n", "no", "", "deny", "deny_once"], Answer::Deny(Span::Once)),
    (&["ns", "deny_session"], Answer::Deny(Span::Session)),
    (&["na", "never", "deny_always_project"], Answer::Deny(Span::Project)),
    (&["nu", "deny_always_user"], Answer::Deny(Span::User)),
];

/// `None` if the user broke off.
pub fn ask(editor: &mut Editor, question: &str, input: &Value) -> Option<Answer> {
    say!("{}\n{CAUTION}{CHOICES}{CAUTION:#}", printable(question));
    loop {
        let typed = editor.ask("Allow? ", "")?.trim().to_lowercase();
        if let Some((_, answer)) = ANSWERS.iter().find(|(words, _)| words.contains(&typed.as_str()))
        {
            return Some(answer.clone());
        } else if !["e", "edit", "alternative"].contains(&typed.as_str()) {
            say!("{CHOICES}\n{MORE_CHOICES}");
            continue;
        }
        match serde_json::from_str(&editor.ask("Input: ", &one_line(&input.to_string()))?) {
            Ok(input) => return Some(Answer::Instead(input)),
            Err(error) => say!("That is not JSON: {error}"),
        }
    }
}
