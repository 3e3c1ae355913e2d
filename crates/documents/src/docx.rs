//! The body text of a Word file.

use std::error::Error;
use std::io::Read;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::{Document, DocumentError, archive};

pub fn read(bytes: &[u8]) -> Result<Document, DocumentError> {
    let mut archive = archive::open(bytes)?;
    // Word on the web uses the second name.
    let names = ["word/document.xml", "word/document2.xml"];
    let index = names.into_iter().find_map(|name| archive.index_for_name(name));
    let index = index.ok_or_else(|| DocumentError::damaged("no document inside"))?;
    let mut xml = String::new();
    let body = archive.by_index(index).map_err(DocumentError::damaged)?;
    body.take(archive::MAX_UNPACKED_BYTES)
        .read_to_string(&mut xml)
        .map_err(DocumentError::damaged)?;
    Ok(Document { text: text(&xml).map_err(DocumentError::damaged)?, ..Document::default() })
}

/// A blank line between paragraphs; a table has a line for each row and tabs between cells.
fn text(xml: &str) -> Result<String, Box<dyn Error>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut text, mut tables) = (String::new(), 0_usize);
    loop {
        match reader.read_event()? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "t" => text += &quick_xml::escape::unescape(&reader.read_text(tag.name())?)?,
                "tab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "tbl" => tables += 1,
                // Formatting, and second copies of text that appears elsewhere.
                "pPr" | "Fallback" | "moveFrom" => _ = reader.read_to_end(tag.name())?,
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "p" => text += if tables > 0 { " " } else { "\n\n" },
                "tc" => replace_separator(&mut text, ' ', '\t'),
                "tr" => replace_separator(&mut text, '\t', '\n'),
                "tbl" => {
                    tables = tables.saturating_sub(1);
                    text.push('\n');
                }
                _ => {}
            },
            Event::Eof => return Ok(text.trim_end().to_owned()),
            _ => {}
        }
    }
}

fn replace_separator(text: &mut String, inner: char, outer: char) {
    if text.ends_with(inner) {
        text.pop();
    }
    text.push(outer);
}
