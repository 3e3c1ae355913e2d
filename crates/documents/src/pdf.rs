//! The text and properties of a PDF.

use hayro_cmap::BfString;
use hayro_font::hayro_syntax::metadata::Metadata;
use hayro_font::hayro_syntax::{LoadPdfError, Pdf};
use hayro_font::kurbo::{Affine, Point};
use hayro_font::{FontCache, FontGlyph};
use serde_json::{Map, Value, json};

use crate::{Document, DocumentError, pdf_glyphs};

// Distances from one glyph to the next, in thousandths of the font size.
const WORD_GAP: f64 = 150.0;
const LINE_STEP: f64 = 600.0;
const PARAGRAPH_STEP: f64 = 1800.0;

pub fn read(bytes: &[u8]) -> Result<Document, DocumentError> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => DocumentError("it is locked with a password".into()),
        _ => DocumentError::damaged("no pages were found"),
    })?;
    let (fonts, mut pages) = (FontCache::new(), Vec::new());
    for page in pdf.pages().iter() {
        let mut transcript = Transcript::default();
        pdf_glyphs::each(page, &fonts, &mut |glyph, place, width| {
            transcript.add(glyph, place, width)
        });
        pages.push(transcript.text.trim_end().to_owned());
    }
    let metadata = json!({"pages": pages.len(), "info": properties(pdf.metadata())});
    Ok(Document { text: pages.join("\n\n"), sheets: None, metadata: Some(metadata) })
}

fn properties(metadata: &Metadata) -> Map<String, Value> {
    let named = [
        ("Title", &metadata.title),
        ("Author", &metadata.author),
        ("Subject", &metadata.subject),
        ("Keywords", &metadata.keywords),
        ("Creator", &metadata.creator),
        ("Producer", &metadata.producer),
    ];
    // Unicode comes with a byte order mark, and PDF's own encoding has the same letters as this.
    let text = |bytes: &[u8]| encoding_rs::WINDOWS_1252.decode(bytes).0.into();
    named
        .into_iter()
        .filter_map(|(name, value)| Some((name.into(), text(value.as_ref()?))))
        .collect()
}

/// Writes glyphs down in the order that they are drawn, with the spacing that their places imply.
#[derive(Default)]
struct Transcript {
    text: String,
    /// The last glyph's place on the page, and its width.
    last: Option<(Affine, f64)>,
}

impl Transcript {
    fn add(&mut self, glyph: &FontGlyph, place: Affine, width: f64) {
        let meaning = match glyph {
            FontGlyph::Outline(outline) => outline.as_unicode(),
            FontGlyph::Type3(drawn) => drawn.as_unicode(),
        };
        if let Some((last, width)) = self.last.replace((place, width)) {
            let step = last.inverse() * place * Point::ZERO;
            if step.y.abs() > LINE_STEP {
                self.text.truncate(self.text.trim_end().len());
                self.text += if step.y.abs() > PARAGRAPH_STEP { "\n\n" } else { "\n" };
            } else if (step.x > width + WORD_GAP || step.x < -PARAGRAPH_STEP)
                && !self.text.ends_with(' ')
            {
                self.text.push(' ');
            }
        }
        match meaning {
            Some(BfString::Char(character)) => self.text += &unjoined(character),
            Some(BfString::String(text)) => self.text += &text,
            None => self.text.push(char::REPLACEMENT_CHARACTER),
        }
    }
}

/// Spells out ligatures, so that a search for "file" finds it.
fn unjoined(character: char) -> String {
    let mut ligatures = ('\u{fb00}'..).zip(["ff", "fi", "fl", "ffi", "ffl"]);
    ligatures
        .find(|&(joined, _)| joined == character)
        .map_or(character.into(), |(_, letters)| letters.into())
}
