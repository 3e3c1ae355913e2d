//! A handler with each placeholder's quoting worked out, and its rendering in one pass.

use std::ops::Range;

use super::Dialect;
use super::scan::Scanner;

pub struct Template<'a> {
    text: &'a str,
    pub holes: Vec<Hole<'a>>,
    /// Bytes of the handler that are left out, such as the quotes of `"{{name}}"`.
    pub dropped: Vec<Range<usize>>,
    /// The ends of here-document delimiters, which get a suffix that no value holds.
    pub delimiters: Vec<usize>,
}

/// A placeholder.
#[derive(Default)]
pub struct Hole<'a> {
    pub name: &'a str,
    bytes: Range<usize>,
    /// A `$` or `\` from just before it, which is quoted with the value so as not to undo the quoting.
    pub prefix: String,
    /// One for each time that a shell reads it, outermost first.
    pub layers: Vec<Quoting>,
    pub limit: Limit,
    /// Whether it seems to be part of a script in some other language.
    pub is_code: bool,
}

/// Which values are accepted. The limited ones need no quoting anywhere.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    #[default]
    Any,
    Plain,
    /// In arithmetic, where shells evaluate even quoted text.
    Number,
}

/// Where a value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Bare,
    Single,
    Double,
    /// `$'...'`
    Escapes,
    Backticks {
        in_double: bool,
    },
    Document {
        expands: bool,
    },
    Comment,
}

/// A character or a placeholder, with the bytes of the handler that it came from.
#[derive(Clone)]
pub struct Atom {
    pub piece: Piece,
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Char(char),
    Hole(usize),
}

pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl<'a> Template<'a> {
    pub fn read(text: &'a str, dialect: Dialect) -> Self {
        let mut template =
            Self { text, holes: Vec::new(), dropped: Vec::new(), delimiters: Vec::new() };
        let atoms = template.split();
        let is_understood = dialect == Dialect::Posix
            && Scanner::new(&atoms, &mut template, 0).commands(false).is_some();
        if !is_understood {
            template.dropped.clear();
            for hole in &mut template.holes {
                hole.limit = hole.limit.max(Limit::Plain);
                hole.prefix.clear();
            }
        }
        template
    }

    fn split(&mut self) -> Vec<Atom> {
        let (mut atoms, mut start) = (Vec::new(), 0);
        while let Some(rest) = self.text.get(start..)
            && let Some(first) = rest.chars().next()
        {
            let name = rest.strip_prefix("{{").and_then(|rest| rest.split_once("}}"));
            let atom = match name.filter(|(name, _)| is_name(name)) {
                Some((name, _)) => {
                    let bytes = start..start + name.len() + "{{}}".len();
                    self.holes.push(Hole { name, bytes: bytes.clone(), ..Hole::default() });
                    Atom { piece: Piece::Hole(self.holes.len() - 1), bytes }
                }
                None => Atom { piece: Piece::Char(first), bytes: start..start + first.len_utf8() },
            };
            start = atom.bytes.end;
            atoms.push(atom);
        }
        atoms
    }

    /// Changes each placeholder among `atoms`.
    pub fn change(&mut self, atoms: &[Atom], change: impl Fn(&mut Hole)) {
        for atom in atoms {
            if let Piece::Hole(number) = atom.piece
                && let Some(hole) = self.holes.get_mut(number)
            {
                change(hole);
            }
        }
    }

    pub fn limit(&mut self, atoms: &[Atom], limit: Limit) {
        self.change(atoms, |hole| hole.limit = hole.limit.max(limit));
    }

    pub fn render(&self, value_of: impl Fn(&str) -> Option<String>) -> Result<String, String> {
        let spell = |hole: &Hole| {
            hole.spell(&value_of(hole.name).ok_or_else(|| format!("{} is required", hole.name))?)
        };
        let values = self.holes.iter().map(spell).collect::<Result<Vec<_>, _>>()?;
        let plain = self.assemble(&values, "");
        if self.delimiters.is_empty() {
            return Ok(plain);
        }
        // One more zero than ever follows the word cannot be in the text.
        let zeros = plain
            .split("_END")
            .skip(1)
            .map(|rest| rest.bytes().take_while(|byte| *byte == b'0').count() + 1);
        Ok(self.assemble(&values, &format!("_END{}", "0".repeat(zeros.max().unwrap_or(0)))))
    }

    fn assemble(&self, values: &[String], suffix: &str) -> String {
        let mut command = String::new();
        for (at, character) in self.text.char_indices() {
            match self.holes.iter().zip(values).find(|(hole, _)| hole.bytes.contains(&at)) {
                Some((hole, value)) if hole.bytes.start == at => command.push_str(value),
                Some(_) => {}
                None if self.dropped.iter().any(|bytes| bytes.contains(&at)) => {}
                None => command.push(character),
            }
            if self.delimiters.contains(&(at + character.len_utf8())) {
                command.push_str(suffix);
            }
        }
        command
    }
}

impl Hole<'_> {
    fn spell(&self, value: &str) -> Result<String, String> {
        let name = self.name;
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_./:+-".contains(&byte);
        let is_number = value.parse::<f64>().is_ok() && !value.contains(char::is_alphabetic);
        match self.limit {
            _ if value.contains('\0') => Err(format!("{name} holds a NUL character")),
            Limit::Number if !is_number => {
                Err(format!("{name} must be a number: the handler computes with it"))
            }
            Limit::Plain if value.is_empty() || !value.bytes().all(is_plain) => Err(format!(
                "{name} may hold only letters, digits and _./:+- because it cannot be quoted where it stands"
            )),
            Limit::Number | Limit::Plain if self.prefix.is_empty() => Ok(value.to_owned()),
            _ => Ok(self
                .layers
                .iter()
                .rev()
                .fold(format!("{}{value}", self.prefix), |text, layer| layer.quote(&text))),
        }
    }
}

impl Quoting {
    fn quote(self, text: &str) -> String {
        // In a here-document, bash joins lines at a backslash before it looks at any quotes.
        let in_single = || text.replace('\'', r#"'"'"'"#).replace("\\\n", "\\''\n");
        match self {
            Self::Bare => format!("'{}'", in_single()),
            Self::Single => in_single(),
            // Leaving the quotes also ends a variable's name, as in "$HOME{{suffix}}".
            Self::Double => format!("\"'{}'\"", in_single()),
            // Octal, which a shell without `$'...'` still reads as text.
            Self::Escapes => text.replace('\\', r"\134").replace('\'', r"\047"),
            Self::Backticks { in_double: true } => escape(text, "\\`$\""),
            Self::Backticks { in_double: false } | Self::Document { expands: true } => {
                escape(text, "\\`$")
            }
            Self::Document { expands: false } => text.to_owned(),
            Self::Comment => String::new(),
        }
    }
}

fn escape(text: &str, special: &str) -> String {
    text.chars()
        .flat_map(|one| special.contains(one).then_some('\\').into_iter().chain([one]))
        .collect()
}
