//! Sorts a command's arguments into options and operands, as most programs do.

use gatewright_rules::glob;

use super::{Program, built_in};

pub struct Arguments<'a> {
    /// Everything after the program's name.
    pub words: &'a [String],
    pub options: Vec<Flag<'a>>,
    pub operands: Vec<Operand<'a>>,
    /// Where `--` stands.
    pub separator: Option<usize>,
    pub ignore_case: bool,
    pub abbreviations: bool,
}

pub struct Flag<'a> {
    pub name: String,
    pub value: Option<&'a str>,
    pub position: usize,
}

pub struct Operand<'a> {
    pub text: &'a str,
    pub position: usize,
    /// It follows an option that is not known to take a value, and so may be that value.
    pub doubtful: bool,
}

/// More letters than this in one word are a long option or a value, not a cluster.
const MAX_CLUSTER: usize = 16;

impl<'a> Arguments<'a> {
    pub fn new(words: &'a [String], program: Option<&Program>) -> Self {
        let values = program.map(|program| program.values.0.as_slice()).unwrap_or_default();
        Self::sort(words, values, program)
    }

    /// As the first built-in entry about the program of this name reads them.
    pub fn of_program(name: &str, words: &'a [String]) -> Self {
        Self::new(words, built_in::programs(name).first().copied())
    }

    /// `values` are the options that take one.
    pub fn taking(words: &'a [String], values: &[impl AsRef<str>]) -> Self {
        Self::sort(words, values, None)
    }

    fn sort(words: &'a [String], values: &[impl AsRef<str>], program: Option<&Program>) -> Self {
        let mut sorted = Self {
            words,
            options: Vec::new(),
            operands: Vec::new(),
            separator: None,
            ignore_case: program.is_some_and(|program| program.ignore_case),
            abbreviations: program.is_some_and(|program| program.abbreviations),
        };
        let mut doubtful = false;
        let mut remaining = words.iter().map(String::as_str).enumerate();
        while let Some((position, text)) = remaining.next() {
            if sorted.operands.is_empty()
                && program.is_some_and(|own| own.tracks.0.iter().any(|track| track == text))
            {
                doubtful = false;
            } else if sorted.separator.is_some() || !text.starts_with('-') || text == "-" {
                sorted.operands.push(Operand { text, position, doubtful });
                doubtful = false;
            } else if text == "--" {
                sorted.separator = Some(position);
                doubtful = false;
            } else {
                let wants_value = sorted.add_options(text, position, values);
                if wants_value && let Some(option) = sorted.options.last_mut() {
                    option.value = remaining.next().map(|(_, value)| value);
                }
                doubtful = sorted.options.last().is_some_and(|option| option.value.is_none())
                    && !program
                        .is_some_and(|own| own.switches.0.iter().any(|switch| switch == text));
            }
        }
        sorted
    }

    /// Adds a word as one long option and, if it could be that too, as a cluster of letters.
    /// Tells whether the next word is the last option's value.
    fn add_options(&mut self, text: &'a str, position: usize, values: &[impl AsRef<str>]) -> bool {
        let takes_value = |name: &str| values.iter().any(|known| known.as_ref() == name);
        let (name, value) = text.split_once('=').map_or((text, None), |(n, v)| (n, Some(v)));
        self.options.push(Flag { name: name.to_owned(), value, position });
        if text.starts_with("--") || name.len() == 2 || takes_value(name) {
            return value.is_none() && takes_value(name);
        }
        let letters = text.char_indices().skip(1).take(MAX_CLUSTER);
        for (at, letter) in letters.take_while(|(_, letter)| letter.is_ascii_alphanumeric()) {
            let name = format!("-{letter}");
            let separate = takes_value(&name);
            let ends_cluster = separate || takes_value(&format!("{name}="));
            let value = text.get(at + 1..).filter(|rest| ends_cluster && !rest.is_empty());
            self.options.push(Flag { name, value, position });
            if ends_cluster {
                return separate && value.is_none();
            }
        }
        false
    }

    /// Whether any of `-a|--all` is given.
    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|option| glob::matches_any(names, &option.name))
    }

    /// The values that any of `-m|--message` is given, in order.
    pub fn values(&self, names: &str) -> Vec<&'a str> {
        let named = self.options.iter().filter(|option| glob::matches_any(names, &option.name));
        named.filter_map(|option| option.value).collect()
    }

    /// An option's value, or the word after it where the option is not known to take one.
    pub fn value_of(&self, option: &Flag<'a>) -> Option<&'a str> {
        option.value.or_else(|| self.words.get(option.position + 1).map(String::as_str))
    }

    /// Where the operand with this number stands among the words.
    pub fn position_of(&self, operand: usize) -> usize {
        self.operands.get(operand).map_or(self.words.len(), |operand| operand.position)
    }

    /// The operands from the one with this number on.
    pub fn rest(&self, first: usize) -> impl Iterator<Item = &'a str> {
        self.operands.iter().skip(first).map(|operand| operand.text)
    }
}
