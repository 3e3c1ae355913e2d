//! Words: quoting, variables, substitutions and the bodies of here-documents.

use super::cursor::{Parsed, Parser, Pending, SyntaxError, ends_word};
use super::tree::*;
use super::{is_name_character, unescape};

/// How far ahead `))` is looked for. Past it, `((` is read as two subshells, which hides nothing.
const MAX_ARITHMETIC_BYTES: usize = 512;

fn push(word: &mut Word, character: char, quoted: bool) {
    match (word.last_mut(), quoted) {
        (Some(Part::Quoted(text)), true) | (Some(Part::Bare(text)), false) => text.push(character),
        (_, true) => word.push(Part::Quoted(character.into())),
        (_, false) => word.push(Part::Bare(character.into())),
    }
}

impl Parser<'_> {
    pub fn at_process(&self) -> bool {
        self.rest.starts_with("<(") || self.rest.starts_with(">(")
    }

    /// The word that starts here, if one does.
    pub fn word(&mut self) -> Parsed<Option<Word>> {
        let mut word = Word::new();
        let mut open_patterns = 0_usize;
        while let Some(next) = self.peek() {
            let opens_pattern = next == '('
                && matches!(word.last(), Some(Part::Bare(text)) if text.ends_with(['!', '@', '*', '+', '?']));
            if opens_pattern && ["(e:", "(e'", "(e{", "(+"].iter().any(|q| self.rest.starts_with(q))
            {
                // In zsh, these glob qualifiers run code.
                return Err(self.unexpected());
            } else if self.at_process() {
                self.advance();
                self.advance();
                word.push(Part::Process { script: self.substitution()?, reads: next == '>' });
            } else if opens_pattern || open_patterns > 0 && matches!(next, '|' | ')') {
                open_patterns = open_patterns + usize::from(next == '(') - usize::from(next == ')');
                self.advance();
                push(&mut word, next, false);
            } else if ends_word(next) {
                break;
            } else {
                self.piece(&mut word)?;
            }
        }
        if open_patterns > 0 {
            return Err(SyntaxError::Missing(")"));
        }
        Ok(Some(word).filter(|word| !word.is_empty()))
    }

    /// One character, quotation or expansion, outside double quotes.
    fn piece(&mut self, word: &mut Word) -> Parsed<()> {
        match self.advance().ok_or(SyntaxError::Unfinished)? {
            '\\' if self.eat("\n") => {}
            '\\' => push(word, self.advance().unwrap_or('\\'), true),
            '\'' => {
                word.push(Part::Quoted(self.take_while(|c| c != '\'').to_owned()));
                self.expect("'")?;
            }
            '"' => self.double_quoted(word)?,
            '$' if self.eat("\"") => self.double_quoted(word)?,
            '$' if self.eat("'") => {
                let start = self.rest;
                while self.peek().is_some_and(|next| next != '\'') {
                    self.eat("\\");
                    self.advance();
                }
                let text = unescape(self.since(start));
                word.push(Part::Quoted(text.split('\0').next().unwrap_or_default().to_owned()));
                self.expect("'")?;
            }
            '$' => self.dollar(word, false)?,
            '`' => self.backticks(word, false)?,
            other => push(word, other, false),
        }
        Ok(())
    }

    fn double_quoted(&mut self, word: &mut Word) -> Parsed<()> {
        if self.peek() == Some('"') {
            word.push(Part::Quoted(String::new()));
        }
        while self.peek().is_some_and(|next| next != '"') {
            self.quoted_piece(word, "$`\\\"")?;
        }
        self.expect("\"")
    }

    fn quoted_piece(&mut self, word: &mut Word, escapable: &str) -> Parsed<()> {
        match self.advance().ok_or(SyntaxError::Unfinished)? {
            '\\' if self.eat("\n") => {}
            '\\' if self.peek().is_some_and(|next| escapable.contains(next)) => {
                push(word, self.advance().unwrap_or('\\'), true);
            }
            '$' => self.dollar(word, true)?,
            '`' => self.backticks(word, escapable.contains('"'))?,
            other => push(word, other, true),
        }
        Ok(())
    }

    /// Parses other text in which only `$`, backticks and backslashes mean something.
    fn expandable(&mut self, text: &str) -> Parsed<Word> {
        Parser::new(text, self.depth).nested(|parser| {
            let mut word = Word::new();
            while !parser.rest.is_empty() {
                parser.quoted_piece(&mut word, "$`\\")?;
            }
            Ok(word)
        })
    }

    fn dollar(&mut self, word: &mut Word, quoted: bool) -> Parsed<()> {
        while self.eat("\\\n") {}
        if let Some(expression) = self.arithmetic()? {
            word.push(Part::Arithmetic(expression));
        } else if self.eat("(") {
            word.push(Part::Substitution { script: self.substitution()?, quoted });
        } else if self.eat("{") {
            word.push(self.nested(|parser| parser.braced_variable(quoted))?);
        } else {
            let start = self.rest;
            if self.peek().is_some_and(|next| next.is_ascii_digit() || "@*#?$!-".contains(next)) {
                self.advance();
            } else {
                self.take_while(is_name_character);
            }
            match self.since(start) {
                "" => push(word, '$', quoted),
                name => word.push(Part::Variable { name: name.into(), modifier: vec![], quoted }),
            }
        }
        Ok(())
    }

    fn braced_variable(&mut self, quoted: bool) -> Parsed<Part> {
        // `${ command; }` and zsh's `${(e)name}` run code.
        if self.rest.starts_with([' ', '\t', '\n', '|', '(']) {
            return Err(self.unexpected());
        }
        let name = if self.eat("@") { "@" } else { self.take_while(is_name_character) }.to_owned();
        let mut modifier = Word::new();
        while !self.eat("}") {
            if quoted && self.eat("'") {
                // Here single quotes hide a brace, but not a substitution.
                let text = self.take_while(|c| c != '\'');
                modifier.extend(self.expandable(text)?);
                self.expect("'")?;
            } else if !quoted && self.at_process() {
                return Err(self.unexpected());
            } else {
                self.piece(&mut modifier)?;
            }
        }
        Ok(Part::Variable { name, modifier, quoted })
    }

    /// Reads what follows `$(`. Here-documents opened before it start after the outer line.
    fn substitution(&mut self) -> Parsed<Script> {
        let outer = std::mem::take(&mut self.pending);
        let script = self.script()?;
        self.pending.splice(..0, outer);
        self.expect(")")?;
        Ok(script)
    }

    fn backticks(&mut self, word: &mut Word, quoted: bool) -> Parsed<()> {
        let mut text = String::new();
        while !self.eat("`") {
            let next = self.advance().ok_or(SyntaxError::Missing("`"))?;
            let escaped = self.peek().is_some_and(|c| "$`\\".contains(c) || quoted && c == '"');
            text.extend(if next == '\\' && escaped { self.advance() } else { Some(next) });
        }
        let mut script = Script::new();
        Parser::new(&text, self.depth).whole(&mut script)?;
        word.push(Part::Substitution { script, quoted });
        Ok(())
    }

    /// Reads `(( ))`, if the brackets here close as a pair and so are not two subshells.
    pub fn arithmetic(&mut self) -> Parsed<Option<Word>> {
        let Some(inside) = self.rest.strip_prefix("((") else { return Ok(None) };
        let mut open = 1_usize;
        let end = inside.bytes().take(MAX_ARITHMETIC_BYTES).position(|byte| {
            open = open + usize::from(byte == b'(') - usize::from(byte == b')');
            open == 0
        });
        let Some((expression, rest)) = end.and_then(|end| inside.split_at_checked(end)) else {
            return Ok(None);
        };
        let Some(rest) = rest.strip_prefix("))") else { return Ok(None) };
        // A quoted or escaped bracket would have thrown the count off.
        if expression.contains(['\'', '"', '\\', '#']) && !expression.contains('$') {
            return Ok(None);
        }
        self.rest = rest;
        self.expandable(expression).map(Some)
    }

    pub fn document(&mut self, document: &Pending) -> Parsed<Word> {
        let mut body = String::new();
        while !self.rest.is_empty() {
            let mut line = String::new();
            loop {
                let typed = self.take_while(|c| c != '\n');
                line.push_str(typed);
                let backslashes = typed.len() - typed.trim_end_matches('\\').len();
                if !(self.eat("\n") && document.expands && backslashes % 2 == 1) {
                    break;
                }
                line.pop();
            }
            let line = if document.strips_tabs { line.trim_start_matches('\t') } else { &line };
            if line == document.delimiter {
                break;
            }
            body.extend([line, "\n"]);
        }
        if document.expands { self.expandable(&body) } else { Ok(vec![Part::Quoted(body)]) }
    }
}
