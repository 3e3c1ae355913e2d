//! The first stage of reading: a document's sentences, each with what it stands under.

mod marks;
mod split;
mod tidy;
mod walk;

use std::rc::Rc;

use pulldown_cmark::{Options, Parser};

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
    let markdown = tidy::tidied(markdown);
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut walk = walk::Walk::new(&markdown);
    for (event, range) in Parser::new_ext(&markdown, options).into_offset_iter() {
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
