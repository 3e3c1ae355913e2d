//! Lays plain text out on US Letter pages, in an embedded DejaVu Sans.

use std::collections::BTreeSet;

use rustybuzz::Face;

use crate::{DocumentError, pdf_writing};

// In points.
pub const PAGE_WIDTH: f32 = 612.0;
pub const PAGE_HEIGHT: f32 = 792.0;
pub const MARGIN: f32 = 72.0;
// As multiples of the font size.
const LINE_HEIGHT: f32 = 1.4;
const TITLE_SIZE: f32 = 1.5;

/// The text of a PDF to be made.
#[derive(Clone, Copy, Debug)]
pub struct Manuscript<'a> {
    pub content: &'a str,
    /// Heads the first page, and goes in the file's properties.
    pub title: Option<&'a str>,
    pub author: Option<&'a str>,
    /// In points, from 4 to 96.
    pub font_size: f32,
}

/// A finished PDF.
#[derive(Debug)]
pub struct Pdf {
    pub bytes: Vec<u8>,
    pub pages: usize,
    /// Characters that the font lacks, which show as boxes.
    pub missing: BTreeSet<char>,
}

pub struct Line {
    pub text: String,
    pub size: f32,
    /// From the top of the page.
    pub baseline: f32,
}

/// Makes a PDF, wrapping lines and breaking pages as needed.
pub fn typeset(manuscript: Manuscript) -> Result<Pdf, DocumentError> {
    if !(4.0..=96.0).contains(&manuscript.font_size) {
        return Err(DocumentError("the font size must be from 4 to 96".into()));
    }
    let face = Face::from_slice(dejavu::sans::regular(), 0)
        .ok_or_else(|| DocumentError("the built-in font is unreadable".into()))?;
    let pages = paginate(manuscript, &face);
    let characters = pages.iter().flatten().flat_map(|line| line.text.chars());
    Ok(Pdf {
        bytes: pdf_writing::write(manuscript, &pages, &face)
            .map_err(|cause| DocumentError(cause.to_string()))?,
        pages: pages.len(),
        missing: characters.filter(|&character| face.glyph_index(character).is_none()).collect(),
    })
}

fn paginate(manuscript: Manuscript, face: &Face) -> Vec<Vec<Line>> {
    let heading = manuscript.title.map(|title| format!("{title}\n\n")).unwrap_or_default();
    let size = manuscript.font_size;
    let (mut pages, mut page, mut baseline) = (Vec::new(), Vec::new(), MARGIN);
    for (block, size) in [(heading.as_str(), size * TITLE_SIZE), (manuscript.content, size)] {
        for text in block.lines().flat_map(|paragraph| wrap(paragraph, size, face)) {
            baseline += size * LINE_HEIGHT;
            if baseline > PAGE_HEIGHT - MARGIN {
                pages.push(std::mem::take(&mut page));
                baseline = MARGIN + size * LINE_HEIGHT;
            }
            page.push(Line { text, size, baseline });
        }
    }
    pages.push(page);
    pages
}

/// Breaks at spaces, and inside a word only when it is wider than the page.
fn wrap(paragraph: &str, size: f32, face: &Face) -> Vec<String> {
    let advance = |character| {
        let units = face.glyph_hor_advance(face.glyph_index(character).unwrap_or_default());
        f32::from(units.unwrap_or_default()) * size / face.units_per_em() as f32
    };
    let (mut lines, mut line, mut width) = (Vec::new(), String::new(), 0.0);
    for character in paragraph.replace('\t', "    ").chars().filter(|one| !one.is_control()) {
        if character != ' ' && width + advance(character) > PAGE_WIDTH - 2.0 * MARGIN {
            let word = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
            lines.push(line.trim_end().to_owned());
            width = word.chars().map(advance).sum();
            line = word;
        }
        line.push(character);
        width += advance(character);
    }
    lines.push(line);
    lines
}
