//! Finds the sentences of a policy in its Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const ABBREVIATIONS: [&str; 7] = ["e.g.", "i.e.", "etc.", "vs.", "cf.", "a.m.", "p.m."];

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// On one line, without emphasis or links. Code spans keep their backticks.
    pub text: String,
    pub line: usize,
    /// Marked by the author as no rule.
    pub is_prose: bool,
}

/// Every sentence outside headings, code blocks, front matter, comments and struck-out text.
pub fn sentences(markdown: &str) -> Vec<Sentence> {
    let markdown = markdown.replace("\r\n", "\n").replace('\r', "\n");
    // Text pasted from a document brings spaces that Markdown does not take for spaces.
    let markdown = markdown.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "");
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let start = front_matter_length(&markdown);
    let line_ends: Vec<usize> = markdown.match_indices('\n').map(|(place, _)| place).collect();
    let mut reader = Reader::default();
    for (event, range) in
        Parser::new_ext(markdown.get(start..).unwrap_or_default(), options).into_offset_iter()
    {
        let source = markdown.get(start + range.start..start + range.end).unwrap_or_default();
        let event = match event {
            Event::Start(Tag::Heading { .. }) if is_above_a_ruler(source) => {
                Event::Start(Tag::Paragraph)
            }
            Event::End(TagEnd::Heading(_)) if is_above_a_ruler(source) => {
                Event::End(TagEnd::Paragraph)
            }
            other => other,
        };
        reader.take(event, line_ends.partition_point(|end| *end < start + range.start) + 1);
    }
    reader.end_block();
    reader.found
}

/// Markdown makes a heading of a sentence that has `---` right below it, which its author rarely means.
fn is_above_a_ruler(heading: &str) -> bool {
    heading.trim_end().rsplit_once('\n').is_some_and(|(text, _)| text.trim_end().ends_with('.'))
}

/// Only settings count as front matter, so rules between two `---` lines are still read.
fn front_matter_length(markdown: &str) -> usize {
    let Some((inside, _)) =
        markdown.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---"))
    else {
        return 0;
    };
    let is_key = |key: &String| !key.contains(char::is_whitespace);
    let settings = gatewright_rules::yaml::read::<serde_json::Map<_, _>>(inside);
    if settings.is_ok_and(|settings| settings.keys().all(is_key)) {
        "---\n".len() + inside.len() + "\n---".len()
    } else {
        0
    }
}

#[derive(Default)]
struct Reader {
    found: Vec<Sentence>,
    /// The block being read: each character with its line.
    block: Vec<(char, usize)>,
    /// The places in the block after which `<!-- prose -->` stands.
    marks: Vec<usize>,
    html: Option<(String, usize)>,
    /// The line on which the last sentence ended.
    last_line: usize,
    ignored_depth: usize,
    in_prose_section: bool,
    next_block_is_prose: bool,
}

impl Reader {
    fn take(&mut self, event: Event, line: usize) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::TableHead) => {
                self.end_block();
                self.ignored_depth += 1;
            }
            Event::Start(Tag::Strikethrough | Tag::Image { .. }) => self.ignored_depth += 1,
            Event::End(
                TagEnd::Heading(_)
                | TagEnd::CodeBlock
                | TagEnd::TableHead
                | TagEnd::Strikethrough
                | TagEnd::Image,
            ) => {
                self.ignored_depth = self.ignored_depth.saturating_sub(1);
            }
            Event::Text(text) => self.push(&text, line),
            Event::Code(code) => self.push(&format!("`{}`", code.replace('`', "'")), line),
            Event::SoftBreak | Event::HardBreak => self.push(" ", line),
            Event::End(TagEnd::TableCell) => self.push(" | ", line),
            Event::InlineHtml(html) => self.read_html(&html, line),
            Event::Html(html) => self.html.get_or_insert((String::new(), line)).0.push_str(&html),
            Event::End(TagEnd::HtmlBlock) => {
                let (html, line) = self.html.take().unwrap_or_default();
                self.read_html(&html, line);
                self.end_block();
            }
            Event::Start(Tag::Paragraph | Tag::Item | Tag::List(_) | Tag::HtmlBlock)
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow) => self.end_block(),
            _ => {}
        }
    }

    fn push(&mut self, text: &str, line: usize) {
        if self.ignored_depth == 0 {
            self.block.extend(text.chars().map(|character| (character, line)));
        }
    }

    /// Obeys the prose markers and drops comments. Other text stays, so that no rule hides in HTML.
    fn read_html(&mut self, mut html: &str, line: usize) {
        const LAYOUT: [&str; 14] = [
            "a", "b", "br", "details", "div", "em", "i", "img", "li", "ol", "p", "span", "strong",
            "ul",
        ];
        while let Some((before, rest)) = html.split_once('<') {
            self.push(before, line);
            let (opening, closing) =
                if rest.starts_with("!--") { ("!--", "-->") } else { ("", ">") };
            let Some((inside, after)) =
                rest.strip_prefix(opening).and_then(|rest| rest.split_once(closing))
            else {
                html = rest;
                continue;
            };
            let name = inside.trim().to_lowercase();
            match (opening, name.as_str()) {
                // Markdown starts a new block for a comment on the line below a sentence.
                ("!--", "prose")
                    if self.block.iter().all(|(c, _)| c.is_whitespace())
                        && self.last_line + 1 == line
                        && after.trim().is_empty()
                        && let Some(above) = self.found.last_mut() =>
                {
                    above.is_prose = true
                }
                ("!--", "prose") => self.marks.push(self.block.len()),
                ("!--", "prose:start" | "prose:end") => {
                    self.end_block();
                    self.in_prose_section = name == "prose:start";
                }
                ("!--", _) => {}
                _ if LAYOUT.contains(
                    &name.trim_matches('/').split_whitespace().next().unwrap_or_default(),
                ) =>
                {
                    self.push(" ", line)
                }
                _ => self.push(&format!("<{inside}>"), line),
            }
            html = after;
        }
        self.push(html, line);
    }

    fn end_block(&mut self) {
        let (block, marks) = (std::mem::take(&mut self.block), std::mem::take(&mut self.marks));
        let is_text =
            |(character, _): &(char, usize)| !character.is_whitespace() && *character != '|';
        let Some(first) = block.iter().position(is_text) else {
            self.next_block_is_prose |= !marks.is_empty();
            return;
        };
        let all_prose = std::mem::take(&mut self.next_block_is_prose)
            || self.in_prose_section
            || marks.iter().any(|mark| *mark <= first);
        self.last_line = block.last().map_or(0, |(_, line)| *line);
        let mut starts = vec![first];
        for end in sentence_ends(&block) {
            starts.extend(block.iter().skip(end).position(is_text).map(|gap| end + gap));
        }
        let ends = starts.iter().skip(1).copied().chain([block.len()]);
        for (start, end) in starts.iter().copied().zip(ends) {
            let characters = block.get(start..end).unwrap_or_default();
            let text: String = characters.iter().map(|(character, _)| character).collect();
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            self.found.push(Sentence {
                text: text.trim_end_matches(['|', ' ']).to_owned(),
                line: characters.first().map_or(0, |(_, line)| *line),
                is_prose: all_prose || marks.iter().any(|mark| (start + 1..=end).contains(mark)),
            });
        }
    }
}

/// The places just after each sentence. A full stop in quotes, code or a table row ends none.
fn sentence_ends(block: &[(char, usize)]) -> Vec<usize> {
    if block.iter().rev().nth(1).is_some_and(|(character, _)| *character == '|') {
        return Vec::new();
    }
    let (mut ends, mut word, mut closer) = (Vec::new(), String::new(), None);
    for (place, (character, _)) in block.iter().enumerate() {
        if character.is_whitespace() {
            let stops = word.trim_end_matches(['"', '”', ')']).ends_with(['.', '!', '?']);
            if stops
                && closer.is_none()
                && !ABBREVIATIONS.contains(&word.trim_start_matches('(').to_lowercase().as_str())
            {
                ends.push(place);
            }
            word.clear();
            continue;
        }
        word.push(*character);
        closer = match (closer, character) {
            (Some(closer), _) => Some(closer).filter(|closer| closer != character),
            (None, '"' | '`') if word.trim_start_matches('(').len() == 1 => Some(*character),
            (None, '“') => Some('”'),
            (None, '。' | '！' | '？') => {
                ends.push(place + 1);
                None
            }
            (None, _) => None,
        };
    }
    ends
}
