//! Follows a shell through one word: its quotes and its expansions.

use std::slice::from_ref;

use super::programs::Word;
use super::scan::Scanner;
use super::template::{Atom, Limit, Piece, Quoting};

/// Stands for the result of an expansion.
const UNKNOWN: Piece = Piece::Char('\u{fffd}');

impl Scanner<'_, '_> {
    pub fn word(&mut self) -> Option<Word> {
        let (start, mut read) = (self.at, Vec::new());
        while self
            .peek(0)
            .is_some_and(|piece| !matches!(piece, Piece::Char(one) if " \t\n;&|()<>".contains(one)))
        {
            self.part(Quoting::Bare, &mut read)?;
        }
        Some(Word::new(self.since(start), read))
    }

    /// The inside of double quotes with the closing one, or all of a here-document.
    pub fn expanding(&mut self, context: Quoting, read: &mut Vec<Atom>) -> Option<()> {
        while if context == Quoting::Double { !self.eat("\"") } else { self.peek(0).is_some() } {
            self.part(context, read)?;
        }
        Some(())
    }

    /// One character, placeholder, quoted string or expansion. `read` gets what the shell makes of it.
    fn part(&mut self, context: Quoting, read: &mut Vec<Atom>) -> Option<()> {
        let atom = self.next()?;
        let unknown = Atom { piece: UNKNOWN, bytes: atom.bytes.clone() };
        match (atom.piece, self.peek(0)) {
            (Piece::Hole(_), _) => self.literal(atom, context, read),
            (Piece::Char('\\'), Some(Piece::Hole(_))) if context == Quoting::Bare => {
                self.template.dropped.push(atom.bytes.clone());
            }
            (Piece::Char(sign @ ('\\' | '$')), Some(Piece::Hole(_))) => self.join_value(atom, sign),
            (Piece::Char('\\'), Some(Piece::Char('\n'))) => self.at += 1,
            (Piece::Char('\\'), Some(Piece::Char(next))) if is_escaped(next, context) => {
                read.push(self.escaped(atom)?);
            }
            (Piece::Char(quote @ ('\'' | '"')), Some(Piece::Hole(_)))
                if context == Quoting::Bare && self.peek(1) == Some(Piece::Char(quote)) =>
            {
                self.part(context, read)?;
                let closing = self.next()?;
                self.template.dropped.extend([atom.bytes.clone(), closing.bytes.clone()]);
            }
            (Piece::Char('\''), _) if context == Quoting::Bare => {
                while !self.eat("'") {
                    let inner = self.next()?;
                    self.literal(inner, Quoting::Single, read);
                }
            }
            (Piece::Char('"'), _) if context == Quoting::Bare => {
                self.expanding(Quoting::Double, read)?
            }
            (Piece::Char('`'), _) => {
                self.backticks(context)?;
                read.push(unknown);
            }
            (Piece::Char('$'), _) => {
                self.deeper(|scanner| scanner.dollar(context))?;
                read.push(unknown);
            }
            _ => read.push(atom.clone()),
        }
        Some(())
    }

    fn literal(&mut self, atom: &Atom, context: Quoting, read: &mut Vec<Atom>) {
        self.template.change(from_ref(atom), |hole| hole.layers.push(context));
        read.push(atom.clone());
    }

    /// The next character, with the bytes of its backslash.
    fn escaped(&mut self, backslash: &Atom) -> Option<Atom> {
        self.next()
            .map(|next| Atom { piece: next.piece, bytes: backslash.bytes.start..next.bytes.end })
    }

    /// Makes `sign` part of the value that follows it.
    fn join_value(&mut self, atom: &Atom, sign: char) {
        self.template.dropped.push(atom.bytes.clone());
        let next = self.atoms.get(self.at..=self.at).unwrap_or_default();
        self.template.change(next, |hole| hole.prefix.insert(0, sign));
    }

    fn dollar(&mut self, context: Quoting) -> Option<()> {
        let start = self.at;
        if self.eat("((") {
            self.arithmetic('(', ')', 2)
        } else if self.eat("[") {
            self.arithmetic('[', ']', 1)
        } else if self.eat("(") {
            self.commands(true)
        } else if self.eat("{") {
            self.parameter(context)
        } else if context == Quoting::Bare && self.eat("'") {
            self.escapes()
        } else if context == Quoting::Bare && self.eat("\"") {
            self.expanding(Quoting::Double, &mut Vec::new())
        } else if self.eat("$") {
            Some(())
        } else if self.peek(0) == Some(Piece::Char('\\')) {
            // The backslash may vanish, and leave the sign before a quote.
            matches!(self.peek(1), Some(Piece::Char(next)) if next != '\n').then_some(())
        } else {
            self.skip_name();
            // In a here-document, nothing can be put between a variable's name and a value.
            let runs_on = self.at > start && matches!(self.peek(0), Some(Piece::Hole(_)));
            if runs_on && matches!(context, Quoting::Document { .. }) {
                return None;
            }
            // To zsh, this is a subscript.
            if self.at > start && self.eat("[") { self.arithmetic('[', ']', 1) } else { Some(()) }
        }
    }

    fn skip_name(&mut self) {
        let is_in_name = |one: char| one.is_alphanumeric() || one == '_';
        while matches!(self.peek(0), Some(Piece::Char(one)) if is_in_name(one)) {
            self.at += 1;
        }
    }

    /// `$'...'`. Not every `sh` knows it, and one that does not would end it at `\'`.
    fn escapes(&mut self) -> Option<()> {
        let start = self.at;
        while !self.eat("'") {
            if self.next()?.piece == Piece::Char('\\') {
                self.next().filter(|next| matches!(next.piece, Piece::Char(one) if one != '\''))?;
            }
        }
        self.template.change(self.since(start), |hole| hole.layers.push(Quoting::Escapes));
        Some(())
    }

    pub fn arithmetic(&mut self, opening: char, closing: char, mut open: usize) -> Option<()> {
        let start = self.at;
        while open > 0 {
            open += usize::from(self.peek(0)? == Piece::Char(opening));
            open -= usize::from(self.peek(0)? == Piece::Char(closing));
            self.part(Quoting::Bare, &mut Vec::new())?;
        }
        self.template.limit(self.since(start), Limit::Number);
        Some(())
    }

    /// `${...}`. Only the word of an unquoted `${name:-word}` and its like is read alike by all shells.
    fn parameter(&mut self, context: Quoting) -> Option<()> {
        self.skip_name();
        let has_word = [":-", ":+", ":=", ":?", "-", "+", "=", "?", "#", "%", "/"]
            .iter()
            .any(|one| self.eat(one));
        let start = self.at;
        while !self.eat("}") {
            if context != Quoting::Bare && self.peek(0) == Some(Piece::Char('\'')) {
                return None;
            }
            self.part(Quoting::Bare, &mut Vec::new())?;
        }
        let limit = match context {
            _ if !has_word => Limit::Number,
            Quoting::Bare => Limit::Any,
            _ => Limit::Plain,
        };
        self.template.limit(self.since(start), limit);
        Some(())
    }

    fn backticks(&mut self, context: Quoting) -> Option<()> {
        let (mut script, in_double) = (Vec::new(), context == Quoting::Double);
        let special = if in_double { "\\`$\"" } else { "\\`$" };
        while !self.eat("`") {
            let atom = self.next()?;
            match (atom.piece, self.peek(0)) {
                (Piece::Char('\\'), Some(Piece::Hole(_))) => return None,
                (Piece::Char('\\'), Some(Piece::Char(next))) if special.contains(next) => {
                    script.push(self.escaped(atom)?);
                }
                _ => self.literal(atom, Quoting::Backticks { in_double }, &mut script),
            }
        }
        // Shells differ on escapes in a here-document's backticks.
        if matches!(context, Quoting::Document { .. }) {
            self.template.limit(&script, Limit::Plain);
        }
        self.script(&script)
    }
}

fn is_escaped(character: char, context: Quoting) -> bool {
    context == Quoting::Bare
        || "\\`$".contains(character)
        || (context == Quoting::Double && character == '"')
}
