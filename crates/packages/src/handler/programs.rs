//! The commands that read their arguments once more: as a script, or as arithmetic.

use super::scan::Scanner;
use super::template::{Atom, Limit, Piece};

const SHELLS: [&str; 6] = ["ash", "bash", "dash", "ksh", "sh", "zsh"];
const COMPARISONS: [&str; 7] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-v"];
/// Programs whose arguments are code, and flags that announce some.
const CODE_TAKERS: [&str; 10] =
    ["awk", "jq", "sed", "sqlite3", "ssh", "watch", "-c", "-e", "-E", "--eval"];
/// Stands for a placeholder in a word's text.
const HOLE: char = '\0';

pub struct Word {
    pub written: Vec<Atom>,
    /// With the quotes removed.
    read: Vec<Atom>,
    pub text: String,
}

impl Word {
    pub fn new(written: &[Atom], read: Vec<Atom>) -> Self {
        Self { written: written.to_vec(), text: text_of(&read), read }
    }

    pub fn is_quoted(&self) -> bool {
        self.written.len() != self.read.len()
    }

    pub fn has_holes(&self) -> bool {
        text_of(&self.written).contains(HOLE)
    }

    fn is_shell(&self) -> bool {
        self.text.rsplit('/').next().is_some_and(|name| SHELLS.contains(&name))
    }
}

pub fn text_of(atoms: &[Atom]) -> String {
    atoms.iter().map(|atom| if let Piece::Char(one) = atom.piece { one } else { HOLE }).collect()
}

pub fn reads_script_from_input(words: &[Word]) -> bool {
    let is_flag = |word: &&Word| word.text.starts_with('-');
    words.iter().rev().find(|word| !is_flag(word)).is_some_and(Word::is_shell)
}

/// Goes over the words of one simple command. `in_test` says whether a `[[` is open.
pub fn follow(scanner: &mut Scanner, words: &[Word], in_test: &mut bool) -> Option<()> {
    let is_comparison =
        |word: Option<&Word>| word.is_some_and(|word| COMPARISONS.contains(&&*word.text));
    for (position, word) in words.iter().enumerate() {
        let (before, after) = (words.get(..position)?, words.get(position + 1));
        let program = before.first().map_or("", |first| &first.text);
        *in_test = word.text == "[[" || (*in_test && word.text != "]]");
        let is_compared = *in_test && (is_comparison(before.last()) || is_comparison(after));
        let declares_integer = matches!(program, "declare" | "local" | "typeset")
            && before.iter().any(|flag| flag.text.starts_with('-') && flag.text.contains('i'));
        let sets_element = word
            .text
            .split_once("]=")
            .is_some_and(|(name, _)| name.contains('[') && name.contains(HOLE));
        if is_compared
            || declares_integer
            || program == "let"
            || (sets_element && before.is_empty())
        {
            scanner.template.limit(&word.written, Limit::Number);
        } else if program == "eval"
            || (program == "trap" && position == 1)
            || is_script_argument(before)
        {
            as_script(scanner, word)?;
        } else if word.read.len() > 1 && before.iter().any(|one| CODE_TAKERS.contains(&&*one.text))
        {
            scanner.template.change(&word.written, |hole| hole.is_code = true);
        }
    }
    Some(())
}

/// Whether the next word is the script of `sh -c`.
fn is_script_argument(before: &[Word]) -> bool {
    let mut earlier = before.iter().rev().skip_while(|word| word.text == "--");
    let is_flag = |flag: &Word| {
        flag.text.starts_with('-') && !flag.text.starts_with("--") && flag.text.contains('c')
    };
    earlier.next().is_some_and(is_flag) && earlier.any(Word::is_shell)
}

/// Adds the quoting of the shell that reads the word as commands.
pub fn as_script(scanner: &mut Scanner, word: &Word) -> Option<()> {
    if !word.has_holes() {
        return Some(());
    }
    // The author asks for a whole command from the caller, and the guard judges it as one.
    if word.text == HOLE.to_string() {
        scanner.template.change(&word.read, |hole| hole.is_code = true);
        return Some(());
    }
    let mut expanded = word.written.clone();
    expanded.retain(|atom| !word.read.iter().any(|read| read.piece == atom.piece));
    scanner.template.limit(&expanded, Limit::Plain);
    scanner.script(&word.read)
}
