//! The parser's place in the text.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Word;

const MAX_DEPTH: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum SyntaxError {
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("`{0}` is unexpected")]
    Unexpected(char),
    #[error("it ends too early")]
    Unfinished,
    #[error("it nests more than {MAX_DEPTH} deep")]
    TooDeep,
}

pub type Parsed<T> = Result<T, SyntaxError>;

/// A here-document whose body has not been reached yet.
pub struct Pending {
    pub delimiter: String,
    pub expands: bool,
    pub strips_tabs: bool,
    pub body: Rc<OnceCell<Word>>,
}

pub struct Parser<'a> {
    pub rest: &'a str,
    pub pending: Vec<Pending>,
    pub depth: usize,
}

pub fn ends_word(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, depth: usize) -> Self {
        Self { rest: text, pending: Vec::new(), depth }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn advance(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let start = self.rest;
        self.rest = start.trim_start_matches(keep);
        self.since(start)
    }

    /// The text read since `rest` was `start`.
    pub fn since(&self, start: &'a str) -> &'a str {
        start.get(..start.len() - self.rest.len()).unwrap_or_default()
    }

    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.rest
            .strip_prefix(keyword)
            .is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.at_keyword(keyword) && self.eat(keyword)
    }

    pub fn expect_keyword(&mut self, keyword: &'static str) -> Parsed<()> {
        self.eat_keyword(keyword).then_some(()).ok_or(SyntaxError::Missing(keyword))
    }

    pub fn expect(&mut self, text: &'static str) -> Parsed<()> {
        self.eat(text).then_some(()).ok_or(SyntaxError::Missing(text))
    }

    pub fn unexpected(&self) -> SyntaxError {
        self.peek().map_or(SyntaxError::Unfinished, SyntaxError::Unexpected)
    }

    /// Skips spaces, continued lines and a comment.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.eat("#") {
            self.take_while(|c| c != '\n');
        }
    }

    /// Skips line ends too, and reads the here-documents that start after them.
    pub fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            for document in std::mem::take(&mut self.pending) {
                let body = self.document(&document)?;
                document.body.get_or_init(|| body);
            }
            self.skip_blanks();
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
