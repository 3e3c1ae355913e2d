//! A parser for the grammar that sh, bash and zsh share, with bash's additions.
//!
//! It never backtracks and its depth is capped, so its work is bounded by the length of the text.
//! Substitutions are parsed wherever the shell would run them. What it does not know is an error.

mod commands;
mod compounds;
mod cursor;
mod escapes;
mod tree;
mod words;

pub use cursor::SyntaxError;
pub use escapes::unescape;
pub use tree::*;

/// The commands before the first error, which a shell would run too, and that error.
pub fn parse(text: &str) -> (Script, Option<SyntaxError>) {
    let mut script = Script::new();
    let error = cursor::Parser::new(text, 0).whole(&mut script).err();
    (script, error)
}

/// Whether this can name a variable.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_character)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
