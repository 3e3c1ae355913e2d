//! The first stage of reading: a document's sentences, each with what it stands under.

mod exports;
mod html;
mod marks;
mod split;
mod tidy;
mod walk;

use std::collections::HashSet;
use std::rc::Rc;

use pulldown_cmark::{Options, Parser};

const OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);
const NOT_TEXT: &str = "the file seems to be UTF-16 with no byte order mark; save it as UTF-8";

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// On one line, without emphasis or links. Code spans keep their backticks.
    pub text: String,
    pub line: usize,
    /// Marked by the author as no rule.
    pub is_prose: bool,
}

/// A sentence in its place.
#[derive(Clone, Debug)]
pub struct Passage {
    pub sentence: Sentence,
    pub form: Form,
    /// The nearest heading above it, by its place among the passages. A heading has its own.
    pub heading: Option<usize>,
    /// The sentence just before its list or table, or the item that it is nested in.
    pub parent: Option<usize>,
    /// Whether it follows another sentence of its paragraph or item.
    pub continues: bool,
    /// The lines of the code block that comes right after it.
    pub code: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Heading,
    Paragraph,
    Item,
    /// An item with a tick box.
    Task,
    Row {
        headers: Rc<[String]>,
        cells: Vec<String>,
    },
    /// Text that Markdown hides, with the cause.
    Hidden(&'static str),
}

pub fn read(markdown: &str) -> Vec<Passage> {
    if markdown.matches('\0').count() > markdown.len() / 4 {
        let letters = markdown.replace('\0', "");
        let first_line = letters.trim().lines().next().unwrap_or_default();
        return walk::Walk::hidden(first_line, NOT_TEXT);
    }
    let (plain, origins) = exports::plain(&tidy::tidied(markdown), markdown.contains(['◦', '○']));
    let mut passages = passages(&plain);
    for Passage { sentence, .. } in &mut passages {
        sentence.line =
            origins.get(sentence.line.saturating_sub(1)).copied().unwrap_or(sentence.line);
    }
    passages
}

/// The outline that a rules file was drafted from, given the sentences that it quotes. A file may
/// quote them with the marks of an export still in them, and must stay in step all the same.
pub fn read_as_quoted(markdown: &str, quoted: &HashSet<&String>) -> Vec<Passage> {
    let (plain, literal) = (read(markdown), passages(&tidy::tidied(markdown)));
    let [in_plain, in_literal] = [&plain, &literal].map(|passages| -> HashSet<&String> {
        let sentences = passages.iter().filter(|passage| passage.form != Form::Heading);
        sentences.filter_map(|passage| quoted.get(&passage.sentence.text).copied()).collect()
    });
    let is_literal = in_plain.is_subset(&in_literal) && in_plain != in_literal;
    if is_literal { literal } else { plain }
}

fn passages(markdown: &str) -> Vec<Passage> {
    let mut walk = walk::Walk::new(markdown);
    for (event, range) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        walk.take(event, range);
    }
    walk.finish()
}

/// The commands among the lines of a code block, without prompts and comments.
pub fn commands_in(code: &[String]) -> Vec<&str> {
    let lines = code.iter().filter_map(|line| line.split(" #").next());
    let lines = lines.map(|line| line.trim().trim_start_matches("$ "));
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}
