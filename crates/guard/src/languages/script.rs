//! The calls in a short Python, JavaScript, Ruby, Perl, PHP or awk program.
//!
//! Each call becomes its dotted name and the text of its arguments, so `shutil.rmtree('/srv')` is
//! `shutil.rmtree /srv`. A name inside a string or a comment is not a call.

use std::collections::HashMap;

use crate::syntax::unescape;
use crate::{unknown, wildcard};

/// How far one call's arguments are read.
const MAX_ARGUMENT_TOKENS: usize = 64;
const MAX_TEXT_BYTES: usize = 4096;
const HOME_NAMES: &str = "*.home|*homedir|homedir|*.HOME|HOME";
const CURRENT_NAMES: &str = "*getcwd|*.cwd|*.pwd|__dirname";
const TEMPORARY_NAMES: &str = "*mkdtemp*|*tmpdir|*gettempdir";
/// Functions that give back the path that they are given.
const PATH_FUNCTIONS: &str =
    "*expanduser|*expand_path|*Path|*.join|*.resolve|*abspath|*environ*|*getenv|*ENV|str|f|r|*glob";

#[derive(PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(String),
    Mark(char),
}

fn tokens(code: &str) -> Vec<Token<'_>> {
    let is_name = |c: char| c.is_alphanumeric() || "_.$".contains(c);
    let mut tokens = Vec::new();
    let mut rest = code;
    while let Some(next) = rest.chars().next() {
        let mut after = rest.get(next.len_utf8()..).unwrap_or_default();
        if next == '#' && !after.starts_with('{') || rest.starts_with("// ") {
            after = after.trim_start_matches(|c| c != '\n');
        } else if let Some(quote) =
            ["'''", "\"\"\"", "'", "\"", "`"].iter().find(|q| rest.starts_with(**q))
        {
            let inside = rest.strip_prefix(quote).unwrap_or_default();
            let is_end = |(at, _): &(usize, &str)| {
                inside
                    .get(..*at)
                    .is_some_and(|text| !text.ends_with('\\') || text.ends_with("\\\\"))
            };
            if let Some((end, _)) = inside.match_indices(quote).find(is_end) {
                tokens.push(Token::Text(unescape(inside.get(..end).unwrap_or_default())));
                after = inside.get(end + quote.len()..).unwrap_or_default();
            }
        } else if is_name(next) {
            after = rest.trim_start_matches(is_name);
            tokens.push(Token::Name(rest.strip_suffix(after).unwrap_or_default()));
        } else if next == '\n' || !next.is_whitespace() {
            tokens.push(Token::Mark(next));
        }
        rest = after;
    }
    tokens
}

struct Reader<'a> {
    home: &'a str,
    variables: HashMap<&'a str, String>,
}

pub fn calls(code: &str, home: &str) -> Vec<Vec<String>> {
    let tokens = tokens(code);
    let mut reader = Reader { home, variables: HashMap::new() };
    let mut calls = Vec::new();
    let mut rest = tokens.as_slice();
    while let Some((token, after)) = rest.split_first() {
        rest = after;
        let Token::Name(name) = token else { continue };
        let arguments = match after {
            [Token::Mark('='), value @ ..] => {
                let value =
                    reader.arguments(value).into_iter().next().filter(|v| v.len() < MAX_TEXT_BYTES);
                reader.variables.insert(name, value.unwrap_or_else(|| unknown::ANY.to_owned()));
                continue;
            }
            [Token::Mark('('), inside @ ..] => reader.arguments(inside),
            // Perl and Ruby need no brackets.
            [Token::Text(_), ..] => reader.arguments(after),
            _ => continue,
        };
        // `--` keeps the arguments from being read as options.
        calls.push(["--".to_owned(), (*name).to_owned()].into_iter().chain(arguments).collect());
    }
    calls
}

impl Reader<'_> {
    /// The arguments up to the end of the call or statement. A list's items count as arguments.
    fn arguments(&self, tokens: &[Token]) -> Vec<String> {
        let (mut arguments, mut pieces) = (Vec::new(), Vec::<String>::new());
        let mut depth = 0_usize;
        let mut tokens = tokens.iter().take(MAX_ARGUMENT_TOKENS).peekable();
        while let Some(token) = tokens.next() {
            match token {
                Token::Mark(')' | '}' | ';') if depth == 0 => break,
                Token::Mark('\n') if depth == 0 && !pieces.is_empty() => break,
                // Named arguments and option objects are settings, not targets.
                Token::Name(_) if matches!(tokens.peek(), Some(Token::Mark('=' | ':'))) => break,
                Token::Mark(',') if depth == 0 => {
                    arguments.push(std::mem::take(&mut pieces).join("/"))
                }
                Token::Mark('(' | '{') => depth += 1,
                Token::Mark(')' | '}') => depth -= 1,
                Token::Mark(mark) if unknown::is_mark(*mark) => pieces.push(mark.to_string()),
                Token::Mark(_) => {}
                Token::Text(text) => pieces.push(self.text(text)),
                Token::Name(name) => pieces.extend(self.value(name)),
            }
        }
        arguments.push(pieces.join("/"));
        arguments.retain(|argument| !argument.is_empty());
        arguments
    }

    fn text(&self, text: &str) -> String {
        match text.strip_prefix('~').or(text.strip_prefix("$ENV{HOME}")) {
            Some(rest) => format!("{}{rest}", self.home),
            None if text == "HOME" => self.home.to_owned(),
            None => text.to_owned(),
        }
    }

    fn value(&self, name: &str) -> Option<String> {
        let is = |names| wildcard::matches_any(names, name);
        Some(match self.variables.get(name) {
            Some(value) => value.clone(),
            None if is(HOME_NAMES) => self.home.to_owned(),
            None if is(CURRENT_NAMES) => ".".to_owned(),
            None if is(TEMPORARY_NAMES) => format!("/tmp/{}", unknown::NAME),
            None if is(PATH_FUNCTIONS) || name == "require" => return None,
            None => unknown::ANY.to_owned(),
        })
    }
}
