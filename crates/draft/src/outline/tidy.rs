//! Turns text as people save and paste it into the Markdown that they meant. Lines keep their numbers.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// What word processors put before an item. Each after the first is usually one level deeper.
const BULLETS: [(char, &str); 9] = [
    ('•', "-"),
    ('●', "-"),
    ('·', "-"),
    ('‣', "-"),
    ('–', "-"),
    ('\u{f0b7}', "-"),
    ('☐', "- [ ]"),
    ('◦', "  -"),
    ('○', "  -"),
];

pub fn tidied(markdown: &str) -> String {
    let text = markdown.replace("\r\n", "\n").replace('\r', "\n");
    // Text pasted from a document brings spaces that Markdown does not take for spaces.
    let text = text.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "");
    let (front_matter, body) = text
        .split_at(gatewright_rules::front_matter::settings(&text).map_or(0, |(_, length)| length));
    let blanked = "\n".repeat(front_matter.matches('\n').count());
    with_lists_outdented(&(blanked + &body.split_inclusive('\n').map(bulleted).collect::<String>()))
}

fn bulleted(line: &str) -> String {
    let text = line.trim_start_matches([' ', '\t']);
    let indent = line.strip_suffix(text).unwrap_or_default();
    for (bullet, marker) in BULLETS {
        if let Some(item) = text.strip_prefix(bullet) {
            return format!("{indent}{marker} {}", item.trim_start_matches([' ', '\t']));
        }
    }
    // "(a) the tree is clean;"
    match text.as_bytes() {
        [b'(', b'a'..=b'z', b')', b' ', ..] => {
            format!("{indent}-{}", text.get(3..).unwrap_or_default())
        }
        _ => line.to_owned(),
    }
}

/// Markdown takes a list that is indented by four spaces for code.
fn with_lists_outdented(markdown: &str) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        let block = markdown.get(range.clone()).unwrap_or_default();
        if event != Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) || !is_item(block) {
            continue;
        }
        let before = markdown.get(copied..range.start).unwrap_or_default();
        let start = copied + before.trim_end_matches([' ', '\t']).len();
        let lines = markdown.get(start..range.end).unwrap_or_default();
        let indent = lines.strip_suffix(lines.trim_start()).unwrap_or_default();
        text.push_str(markdown.get(copied..start).unwrap_or_default());
        text.extend(
            lines.split_inclusive('\n').map(|line| line.strip_prefix(indent).unwrap_or(line)),
        );
        copied = range.end;
    }
    text + markdown.get(copied..).unwrap_or_default()
}

pub fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] = if after_number == line { &["- ", "* ", "+ "] } else { &[". ", ") "] };
    markers.iter().any(|marker| after_number.starts_with(marker))
}
