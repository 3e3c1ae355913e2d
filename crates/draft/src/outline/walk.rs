//! Follows Markdown's events, and gathers passages.

use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::marks::{self, Html};
use super::{Form, Passage, Sentence, split, tidy};

const OPEN_FENCE: &str =
    "this code block is never closed, so nothing after it is read; close it with ```";
const OPEN_PROSE: &str =
    "this section is never closed, so nothing after it is read; end it with <!-- prose:end -->";
const INDENTED: &str = "it is indented, so Markdown takes it for code; remove the indent";
/// Below the six levels that `#` gives.
const TITLE_LEVEL: usize = 7;

#[derive(Default)]
pub struct Walk<'a> {
    source: &'a str,
    line_ends: Vec<usize>,
    found: Vec<Passage>,
    /// The block being read, and the line of each of its characters.
    block: Vec<char>,
    lines: Vec<usize>,
    ignored_depth: usize,
    html: Option<(String, usize)>,
    code: Option<String>,
    /// The level and passage of each heading in force.
    headings: Vec<(usize, usize)>,
    /// What leads into each open list.
    lists: Vec<Option<usize>>,
    /// The sentence that a list, table or code block starting now would come right after.
    just_before: Option<usize>,
    is_task: bool,
    headers: Rc<[String]>,
    cells: Vec<String>,
    prose: Prose,
}

/// The author's `<!-- prose -->` markers.
#[derive(Default)]
struct Prose {
    /// The places in the block after which a marker stands.
    marks: Vec<usize>,
    /// The line on which an open section started.
    section: Option<usize>,
    covers_next_block: bool,
    /// The line on which the last sentence ended.
    last_line: usize,
}

impl<'a> Walk<'a> {
    pub fn new(source: &'a str) -> Self {
        let line_ends = source.match_indices('\n').map(|(place, _)| place).collect();
        Self { source, line_ends, ..Self::default() }
    }

    /// The outline of a document of which nothing can be read.
    pub fn hidden(first_line: &str, cause: &'static str) -> Vec<Passage> {
        let mut walk = Self::default();
        walk.add(first_line, 1, Form::Hidden(cause), false);
        walk.found
    }

    pub fn finish(mut self) -> Vec<Passage> {
        self.end_block();
        if let Some(line) = self.prose.section.take() {
            self.add("<!-- prose:start -->", line, Form::Hidden(OPEN_PROSE), false);
        }
        self.found
    }

    pub fn take(&mut self, event: Event, range: Range<usize>) {
        let line = self.line_ends.partition_point(|end| *end < range.start) + 1;
        let source = self.source.get(range.clone()).unwrap_or_default();
        match event {
            Event::Text(text) if let Some(code) = &mut self.code => code.push_str(&text),
            Event::Text(text) => self.push(&text, line),
            Event::Code(code) => self.push(&format!("`{}`", code.replace('`', "'")), line),
            Event::SoftBreak | Event::HardBreak => self.push("\n", line),
            Event::TaskListMarker(_) => self.is_task = true,
            Event::InlineHtml(html) => self.read_html(&html, line),
            Event::Html(html) => self.html.get_or_insert((String::new(), line)).0.push_str(&html),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                self.push(marks::literal_delimiter(self.source, &range, 1).unwrap_or(""), line);
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                self.push(marks::literal_delimiter(self.source, &range, 2).unwrap_or(""), line);
            }
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if !source.starts_with("~~") =>
            {
                self.push("~", line);
            }
            Event::Start(tag) => self.start(&tag, source, line),
            Event::End(tag) => self.end(tag, source, line),
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag, source: &str, line: usize) {
        match tag {
            Tag::Strikethrough | Tag::Image { .. } => self.ignored_depth += 1,
            Tag::Paragraph | Tag::Heading { .. } | Tag::HtmlBlock | Tag::Table(_) => {
                self.end_block()
            }
            Tag::Item => {
                self.end_block();
                (self.just_before, self.is_task) = (None, false);
            }
            Tag::List(_) => {
                self.end_block();
                self.lists.push(self.just_before);
            }
            Tag::CodeBlock(kind) => {
                self.end_block();
                self.code = Some(String::new());
                self.report_hidden(kind, source, line);
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, source: &str, line: usize) {
        match tag {
            TagEnd::Strikethrough | TagEnd::Image => {
                self.ignored_depth = self.ignored_depth.saturating_sub(1);
            }
            TagEnd::Heading(level) if !marks::is_sentence_above_a_ruler(source) => {
                self.end_heading(level as usize, line);
            }
            TagEnd::Paragraph if self.lists.is_empty() && marks::is_bold_title(source) => {
                self.end_heading(TITLE_LEVEL, line);
            }
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item => self.end_block(),
            TagEnd::List(_) => {
                self.lists.pop();
                self.just_before = None;
            }
            TagEnd::TableCell => {
                let cell = self.take_block();
                self.cells.push(cell);
            }
            TagEnd::TableHead => self.headers = take(&mut self.cells).into(),
            TagEnd::TableRow => self.end_row(line),
            TagEnd::Table => (self.just_before, self.prose.covers_next_block) = (None, false),
            TagEnd::CodeBlock => {
                let code = self.code.take().unwrap_or_default();
                if let Some(above) = self.just_before.take().and_then(|at| self.found.get_mut(at)) {
                    above.code = code.lines().map(str::to_owned).collect();
                }
            }
            TagEnd::HtmlBlock => {
                let (html, line) = self.html.take().unwrap_or_default();
                self.read_html(&html, line);
                self.end_block();
            }
            _ => {}
        }
    }

    /// Code is not read, so a block that may have swallowed rules must not pass in silence.
    fn report_hidden(&mut self, kind: &CodeBlockKind, source: &str, line: usize) {
        if self.prose.section.is_some() {
            return;
        }
        if kind.is_fenced() {
            if !marks::is_closed_fence(source) {
                self.add(
                    source.lines().next().unwrap_or_default(),
                    line,
                    Form::Hidden(OPEN_FENCE),
                    false,
                );
            }
            return;
        }
        for (text, line) in source.lines().map(str::trim).zip(line..) {
            let words: Vec<String> = text.split(' ').map(str::to_lowercase).collect();
            let obliges =
                words.iter().any(|word| ["must", "never", "only", "no"].contains(&word.as_str()));
            if obliges && text.starts_with(char::is_uppercase) {
                self.add(text, line, Form::Hidden(INDENTED), false);
            }
        }
    }

    fn push(&mut self, text: &str, line: usize) {
        if self.ignored_depth == 0 {
            self.block.extend(text.chars());
            self.lines.resize(self.block.len(), line);
        }
    }

    fn read_html(&mut self, html: &str, line: usize) {
        let pieces = marks::html_pieces(html);
        let is_alone = html.trim().starts_with("<!--") && html.trim().ends_with("-->");
        for piece in pieces {
            match piece {
                Html::Text(text) => self.push(text, line),
                Html::Comment(name) => self.obey(&name, line, is_alone),
            }
        }
    }

    fn obey(&mut self, comment: &str, line: usize, is_alone: bool) {
        // Markdown starts a new block for a comment on the line below a sentence.
        let is_below_a_sentence = is_alone
            && self.block.iter().all(|c| c.is_whitespace())
            && self.prose.last_line + 1 == line;
        match comment {
            "prose" if is_below_a_sentence && let Some(above) = self.found.last_mut() => {
                above.sentence.is_prose = true;
            }
            "prose" => self.prose.marks.push(self.block.len()),
            "prose:start" | "prose:end" => {
                self.end_block();
                self.prose.section = (comment == "prose:start").then_some(line);
            }
            _ => {}
        }
    }

    fn take_block(&mut self) -> String {
        self.lines.clear();
        one_line(&take(&mut self.block))
    }

    fn end_heading(&mut self, level: usize, line: usize) {
        let title = self.take_block();
        let is_prose = !take(&mut self.prose.marks).is_empty();
        self.headings.retain(|(above, _)| *above < level);
        self.add(&title, line, Form::Heading, is_prose);
        self.headings.push((level, self.found.len() - 1));
        self.just_before = None;
    }

    fn end_row(&mut self, line: usize) {
        let cells = take(&mut self.cells);
        let is_prose = !take(&mut self.prose.marks).is_empty() || self.prose.covers_next_block;
        let text = one_line(&cells.join(" | ").chars().collect::<Vec<_>>());
        let text = text.trim_matches(['|', ' ']);
        if !text.is_empty() {
            self.prose.last_line = line;
            let parent = self.just_before;
            self.add(text, line, Form::Row { headers: self.headers.clone(), cells }, is_prose)
                .parent = parent;
        }
    }

    fn end_block(&mut self) {
        let (block, lines) = (take(&mut self.block), take(&mut self.lines));
        let marks = take(&mut self.prose.marks);
        let text_from = |place: usize| {
            Some(place + block.get(place..)?.iter().position(|c| !c.is_whitespace() && *c != '|')?)
        };
        let Some(first) = text_from(0) else {
            self.prose.covers_next_block |= !marks.is_empty();
            return;
        };
        let all_prose =
            take(&mut self.prose.covers_next_block) || marks.iter().any(|mark| *mark <= first);
        self.prose.last_line = lines.last().copied().unwrap_or_default();
        let mut starts = vec![first];
        starts.extend(split::sentence_ends(&block).into_iter().filter_map(text_from));
        starts.dedup();
        let ends = starts.iter().skip(1).copied().chain([block.len()]);
        // A line that ends in a colon leads into the lines below it.
        let mut lead_in = None;
        for (start, end) in starts.iter().copied().zip(ends) {
            let whole = one_line(block.get(start..end).unwrap_or_default());
            let is_bullet = start != first && tidy::is_item(&whole);
            let text = if is_bullet { whole.split_once(' ').unwrap_or_default().1 } else { &whole };
            let form = if self.is_task && !self.lists.is_empty() {
                Form::Task
            } else if is_bullet || lead_in.is_some() || !self.lists.is_empty() {
                Form::Item
            } else {
                Form::Paragraph
            };
            let is_prose = all_prose || marks.iter().any(|mark| (start + 1..=end).contains(mark));
            let line = lines.get(start).copied().unwrap_or_default();
            let passage = self.add(text, line, form, is_prose);
            passage.continues = start != first && !is_bullet && lead_in.is_none();
            passage.parent = lead_in.or(passage.parent);
            self.just_before = Some(self.found.len() - 1);
            if text.ends_with(':') {
                lead_in = self.just_before;
            }
        }
    }

    fn add(&mut self, text: &str, line: usize, form: Form, is_prose: bool) -> &mut Passage {
        let is_prose = is_prose || self.prose.section.is_some();
        self.found.push_mut(Passage {
            sentence: Sentence { text: text.to_owned(), line, is_prose },
            form,
            heading: self.headings.last().map(|(_, place)| *place),
            parent: self.lists.last().copied().flatten(),
            continues: false,
            code: Vec::new(),
        })
    }
}

fn one_line(characters: &[char]) -> String {
    String::from_iter(characters).split_whitespace().collect::<Vec<_>>().join(" ")
}
