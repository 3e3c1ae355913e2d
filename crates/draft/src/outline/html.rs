//! Rewrites the HTML that has a form in Markdown: headings, lists, code and struck-out text.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;

use crate::signs::is_listed;

/// A line break that the document does not have. Tidied text has none of these left.
pub const BREAK: &str = "\r";
const STRUCK: &str = "s del strike";
const CODE: &str = "code tt kbd";
const STYLING: &str = "u ins mark font small";

/// A comment, the indent of a line, or a tag with its slash and its name.
static PIECE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?s)<!--.*?-->|\n[ \t]+|<(/?)([a-z][a-z0-9]*)(?:[ \t][^<>\n]*)?>").ok()
});

#[derive(Default)]
struct Rewriter<'a> {
    source: &'a str,
    text: String,
    /// How much of the source has been dealt with.
    copied: usize,
    /// The name of the code or struck-out text that is open, and where its tag stands.
    open: Option<(&'a str, Range<usize>)>,
    list_depth: usize,
    /// The tags for style that the document closes somewhere, and so means as HTML.
    styling: Vec<&'a str>,
}

pub fn as_markdown(source: &str) -> String {
    let styling =
        STYLING.split(' ').filter(|name| source.contains(&format!("</{name}>"))).collect();
    let mut rewriter = Rewriter { source, styling, ..Rewriter::default() };
    let mut depth = 0_usize;
    for (event, range) in Parser::new_ext(source, super::OPTIONS).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if tag == Tag::HtmlBlock {
                    rewriter.take(range, depth == 0);
                }
                depth += 1;
            }
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                // A tag that its block does not close is a placeholder, as in "--size <s>".
                rewriter.open.take_if(|_| depth == 0);
            }
            Event::InlineHtml(_) => rewriter.take(range, false),
            _ => {}
        }
    }
    rewriter.text + source.get(rewriter.copied..).unwrap_or_default()
}

impl Rewriter<'_> {
    /// `may_break` is false inside a paragraph, a list or a table, which new lines would end.
    fn take(&mut self, range: Range<usize>, may_break: bool) {
        let source = self.source;
        let html = source.get(range.clone()).unwrap_or_default();
        for piece in PIECE.iter().flat_map(|piece| piece.captures_iter(html)) {
            let whole = piece.get_match();
            let at = range.start + whole.start()..range.start + whole.end();
            let name = piece.get(2).map_or("", |name| name.as_str());
            let closes = whole.as_str().starts_with("</");
            if let Some((_, opening)) = self.open.take_if(|(open, _)| closes && *open == name) {
                self.close(name, opening, at);
            } else if self.open.is_some() {
                continue;
            } else if !closes && (is_listed(name, STRUCK) || is_listed(name, CODE)) {
                self.open = Some((name, at));
            } else if self.styling.contains(&name) {
                self.replace(at, "");
            } else if may_break && whole.as_str().starts_with('\n') {
                // Outside its block of HTML, an indented line would be code.
                self.replace(at, "\n");
            } else if may_break && let Some(marks) = self.block_marks(name, closes) {
                self.replace(at, &format!("{BREAK}{BREAK}{marks}"));
            }
        }
    }

    fn close(&mut self, name: &str, opening: Range<usize>, closing: Range<usize>) {
        let inside = self.source.get(opening.end..closing.start).unwrap_or_default();
        let whole = opening.start..closing.end;
        if is_listed(name, STRUCK) {
            self.replace(whole, &"\n".repeat(inside.matches('\n').count()));
        } else if !inside.contains(['\n', '`', '<']) {
            let code = unescaped(inside).replace("&lt;", "<").replace("&gt;", ">");
            self.replace(
                whole,
                &format!("`{}`", code.replace("&quot;", "\"").replace("&amp;", "&")),
            );
        }
    }

    /// What starts the block that follows this tag, if the tag starts or ends one.
    fn block_marks(&mut self, name: &str, closes: bool) -> Option<String> {
        match (name, closes) {
            ("ul" | "ol", false) => self.list_depth += 1,
            ("ul" | "ol", true) => self.list_depth = self.list_depth.saturating_sub(1),
            ("li", false) => return Some("  ".repeat(self.list_depth.clamp(1, 8) - 1) + "- "),
            ("li" | "aside" | "blockquote", _) => {}
            _ => {
                let level =
                    name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))?;
                if !closes {
                    return Some("#".repeat(level) + " ");
                }
            }
        }
        Some(String::new())
    }

    fn replace(&mut self, range: Range<usize>, with: &str) {
        self.text.extend([self.source.get(self.copied..range.start).unwrap_or_default(), with]);
        self.copied = range.end;
    }
}

/// Without the backslashes that exports put before Markdown's own signs.
pub fn unescaped(text: &str) -> String {
    ["-", "_", "*", "."]
        .iter()
        .fold(text.to_owned(), |text, sign| text.replace(&format!("\\{sign}"), sign))
}
