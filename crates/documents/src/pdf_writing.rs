//! Writes lines of text as a PDF that embeds the glyphs it uses.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Read;

use flate2::Compression;
use flate2::read::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};
use rustybuzz::ttf_parser::GlyphId;
use rustybuzz::{BufferClusterLevel, Face, UnicodeBuffer};
use subsetter::GlyphRemapper;

use crate::typeset::{Line, MARGIN, Manuscript, PAGE_HEIGHT, PAGE_WIDTH};

const FONT: Name = Name(b"F");
/// The six capitals say that only some of the font is embedded.
const FONT_NAME: Name = Name(b"SUBSET+DejaVuSans");
const GLYPH_NUMBERS: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

type Written<T> = Result<T, Box<dyn Error>>;

struct Writer<'a> {
    pdf: Pdf,
    next: Ref,
    face: &'a Face<'a>,
    /// Each glyph that was used, renumbered from 0.
    glyphs: GlyphRemapper,
    /// The text that each of them stands for, so that it can be searched and copied.
    meanings: BTreeMap<u16, String>,
}

pub fn write(manuscript: Manuscript, pages: &[Vec<Line>], face: &Face) -> Written<Vec<u8>> {
    let (glyphs, meanings) = (GlyphRemapper::new(), BTreeMap::new());
    let mut writer = Writer { pdf: Pdf::new(), next: Ref::new(1), face, glyphs, meanings };
    let [catalog, tree, font, info] = [(); 4].map(|()| writer.next.bump());
    let mut leaves = Vec::new();
    for lines in pages {
        let mut content = Content::new();
        lines.iter().for_each(|line| writer.draw(line, &mut content));
        let (leaf, content) = (writer.next.bump(), writer.stream(&content.finish())?);
        let mut page = writer.pdf.page(leaf);
        page.parent(tree).contents(content).media_box(Rect::new(0.0, 0.0, PAGE_WIDTH, PAGE_HEIGHT));
        page.resources().fonts().pair(FONT, font);
        leaves.push(leaf);
    }
    writer.embed_font(font)?;
    let mut pdf = writer.pdf;
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).count(leaves.len().try_into()?).kids(leaves);
    let properties = [(Name(b"Title"), manuscript.title), (Name(b"Author"), manuscript.author)];
    pdf.document_info(info)
        .pairs(properties.into_iter().filter_map(|(name, text)| Some((name, TextStr(text?)))));
    Ok(pdf.finish())
}

impl Writer<'_> {
    /// PDF measures glyphs in thousandths of the font size.
    fn scaled(&self, units: impl Into<i32>) -> f32 {
        units.into() as f32 * 1000.0 / self.face.units_per_em() as f32
    }

    fn width(&self, glyph: u16) -> f32 {
        self.scaled(self.face.glyph_hor_advance(GlyphId(glyph)).unwrap_or_default())
    }

    fn draw(&mut self, line: &Line, content: &mut Content) {
        let mut text = UnicodeBuffer::new();
        text.push_str(&line.text);
        text.set_cluster_level(BufferClusterLevel::Characters);
        let shaped = rustybuzz::shape(self.face, &[], text);
        let text_from = |start: usize| {
            let starts = shaped.glyph_infos().iter().map(|glyph| glyph.cluster as usize);
            let end = starts.filter(|other| *other > start).min().unwrap_or(line.text.len());
            line.text.get(start..end)
        };

        content
            .begin_text()
            .set_font(FONT, line.size)
            .next_line(MARGIN, PAGE_HEIGHT - line.baseline);
        for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let original = glyph.glyph_id as u16;
            let number = self.glyphs.remap(original);
            // Glyph 0 is the box that stands for every missing character.
            if number != 0
                && !self.meanings.contains_key(&number)
                && let Some(meaning) = text_from(glyph.cluster as usize)
            {
                self.meanings.insert(number, meaning.to_owned());
            }
            content.set_rise(self.scaled(place.y_offset) * line.size / 1000.0);
            let step_back = self.width(original) - self.scaled(place.x_advance - place.x_offset);
            let mut shown = content.show_positioned();
            shown
                .items()
                .adjust(-self.scaled(place.x_offset))
                .show(Str(&number.to_be_bytes()))
                .adjust(step_back);
        }
        content.end_text();
    }

    fn stream(&mut self, bytes: &[u8]) -> Written<Ref> {
        let (id, mut packed) = (self.next.bump(), Vec::new());
        ZlibEncoder::new(bytes, Compression::default()).read_to_end(&mut packed)?;
        self.pdf.stream(id, &packed).filter(Filter::FlateDecode);
        Ok(id)
    }

    fn embed_font(&mut self, font: Ref) -> Written<()> {
        let outlines =
            self.stream(&subsetter::subset(self.face.raw_face().data, 0, &self.glyphs)?)?;
        let mut meanings = UnicodeCmap::new(Name(b"Meanings"), GLYPH_NUMBERS);
        for (number, text) in &self.meanings {
            meanings.pair_with_multiple(*number, text.chars());
        }
        let meanings = self.stream(&meanings.finish())?;
        let widths: Vec<f32> = self.glyphs.remapped_gids().map(|glyph| self.width(glyph)).collect();
        let bounds = self.face.global_bounding_box();
        let [left, bottom, right, top, ascent, descent] = [
            bounds.x_min,
            bounds.y_min,
            bounds.x_max,
            bounds.y_max,
            self.face.ascender(),
            self.face.descender(),
        ]
        .map(|units| self.scaled(units));

        let (glyphs, descriptor) = (self.next.bump(), self.next.bump());
        self.pdf
            .type0_font(font)
            .base_font(FONT_NAME)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(meanings);
        self.pdf
            .cid_font(glyphs)
            .subtype(CidFontType::Type2)
            .base_font(FONT_NAME)
            .system_info(GLYPH_NUMBERS)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(0, widths);
        self.pdf
            .font_descriptor(descriptor)
            .name(FONT_NAME)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(ascent)
            .descent(descent)
            .cap_height(ascent)
            .stem_v(90.0)
            .font_file2(outlines);
        Ok(())
    }
}
