//! The text and properties of a PDF.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::metadata::Metadata;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, interpret_page,
};
use serde_json::{Map, Value, json};

use crate::{Document, DocumentError};

// Distances from one glyph to the next, in thousandths of the font size.
const USUAL_ADVANCE: f32 = 500.0;
const WORD_GAP: f64 = 150.0;
const LINE_STEP: f64 = 600.0;
const PARAGRAPH_STEP: f64 = 1800.0;

pub fn read(bytes: &[u8]) -> Result<Document, DocumentError> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => DocumentError("it is locked with a password".into()),
        _ => DocumentError::damaged("no pages were found"),
    })?;
    let (cache, mut pages) = (InterpreterCache::new(), Vec::new());
    for page in pdf.pages().iter() {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut context = Context::new(
            Affine::IDENTITY,
            area,
            &cache,
            pdf.xref(),
            InterpreterSettings::default(),
        );
        let mut transcript = Transcript::default();
        interpret_page(page, &mut context, &mut transcript);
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
    fn add(&mut self, glyph: &Glyph, place: Affine) {
        let advance = match glyph {
            Glyph::Outline(outline) => outline.advance_width(),
            Glyph::Type3(drawn) => drawn.advance_width(),
        };
        if let Some((last, width)) =
            self.last.replace((place, advance.unwrap_or(USUAL_ADVANCE).into()))
        {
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
        match glyph.as_unicode() {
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

impl Device<'_> for Transcript {
    fn draw_glyph_run(&mut self, run: &GlyphRun, props: DrawProps, _: &DrawMode) {
        for glyph in run.glyphs() {
            self.add(glyph, props.transform * glyph.transform());
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image, _: ImageDrawProps) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
