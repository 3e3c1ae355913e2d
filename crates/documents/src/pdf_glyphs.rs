//! Follows a page's drawing only as far as its glyphs and their places. A whole renderer would
//! bring image decoders and colour management, which text does not need.

use std::sync::Arc;

use hayro_font::hayro_syntax::content::UntypedIter;
use hayro_font::hayro_syntax::object::dict::keys;
use hayro_font::hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use hayro_font::hayro_syntax::page::{Page, Resources};
use hayro_font::kurbo::{Affine, Vec2};
use hayro_font::{CMapResolverFn, Font, FontCache, FontGlyph, FontResolverFn, StandardFont};

/// Forms may draw each other, in a circle too.
const MAX_FORM_DEPTH: usize = 32;
const MAX_FORMS_ON_A_PAGE: usize = 100_000;
/// The flags of an annotation that is not shown.
const HIDDEN: u32 = 0b10_0010;

/// What `q` saves and `Q` restores, and the two matrices of the text.
#[derive(Clone, Default)]
struct State<'a> {
    to_page: Affine,
    line_start: Affine,
    pen: Affine,
    font: Option<Font<'a>>,
    size: f64,
    /// Percent more than the usual width.
    stretch: f64,
    letter_space: f64,
    word_space: f64,
    leading: f64,
    rise: f64,
}

struct Walk<'a, 'b> {
    fonts: &'b FontCache<'a>,
    built_in_fonts: FontResolverFn,
    built_in_maps: CMapResolverFn,
    forms: usize,
    on_glyph: &'b mut dyn FnMut(&FontGlyph, Affine, f64),
}

/// Gives each glyph with its place and width, in units of a thousandth of the font size.
/// The page's annotations, such as the fields of a form, come last.
pub fn each<'a>(
    page: &Page<'a>,
    fonts: &FontCache<'a>,
    on_glyph: &mut dyn FnMut(&FontGlyph, Affine, f64),
) {
    // Nothing is drawn, so any outlines serve for a font that the file leaves out.
    let built_in_fonts: FontResolverFn = Arc::new(|_| Some((Arc::new(dejavu::sans::regular()), 0)));
    let built_in_maps = Arc::new(hayro_cmap::load_embedded);
    let mut walk = Walk { fonts, built_in_fonts, built_in_maps, forms: 0, on_glyph };
    walk.content(page.page_stream().unwrap_or_default(), page.resources(), State::default(), 0);
    let annotations = page.raw().get::<Array>(keys::ANNOTS).unwrap_or_default();
    for (form, to_page) in annotations.iter::<Dict>().filter_map(|it| appearance(&it)) {
        walk.form(&form, page.resources(), State { to_page, ..State::default() }, 0);
    }
}

fn appearance<'a>(annotation: &Dict<'a>) -> Option<(Stream<'a>, Affine)> {
    let [left, bottom, ..] = annotation.get::<[f64; 4]>(keys::RECT)?;
    let form = match annotation.get::<Dict>(keys::AP)?.get::<Object>(keys::N)? {
        Object::Dict(states) => states.get::<Stream>(annotation.get::<Name>(keys::AS)?)?,
        other => other.into_stream()?,
    };
    let is_shown = annotation.get::<u32>(keys::F).unwrap_or_default() & HIDDEN == 0;
    is_shown.then(|| (form, Affine::translate((left, bottom))))
}

impl<'a> Walk<'a, '_> {
    fn form(
        &mut self,
        form: &Stream<'a>,
        outer: &Resources<'a>,
        mut state: State<'a>,
        depth: usize,
    ) {
        let is_a_form =
            form.dict().get::<Name>(keys::SUBTYPE).is_none_or(|kind| *kind == *keys::FORM);
        self.forms += usize::from(is_a_form);
        if is_a_form
            && depth < MAX_FORM_DEPTH
            && self.forms < MAX_FORMS_ON_A_PAGE
            && let Ok(content) = form.decoded()
        {
            state.to_page *= form.dict().get(keys::MATRIX).map_or(Affine::IDENTITY, Affine::new);
            let own = form.dict().get(keys::RESOURCES).map(Resources::new);
            self.content(&content, own.as_ref().unwrap_or(outer), state, depth + 1);
        }
    }

    fn content(
        &mut self,
        content: &[u8],
        resources: &Resources<'a>,
        mut state: State<'a>,
        depth: usize,
    ) {
        let (mut instructions, mut saved) = (UntypedIter::new(content), Vec::new());
        while let Some(instruction) = instructions.next() {
            let operands: Vec<&Object> = instruction.operands().collect();
            let numbers: Vec<f64> = operands.iter().filter_map(|it| number(it)).collect();
            match (&**instruction.operator, numbers.as_slice(), operands.as_slice()) {
                (b"q", ..) => saved.push(state.clone()),
                (b"Q", ..) => state = saved.pop().unwrap_or(state),
                (b"cm", &[a, b, c, d, e, f], _) => state.to_page *= Affine::new([a, b, c, d, e, f]),
                (b"BT", ..) => state.start_line(Affine::IDENTITY),
                (b"Tm", &[a, b, c, d, e, f], _) => {
                    state.start_line(Affine::new([a, b, c, d, e, f]))
                }
                (b"Td", &[x, y], _) => state.move_line(x, y),
                (b"TD", &[x, y], _) => {
                    state.leading = -y;
                    state.move_line(x, y);
                }
                (b"T*", ..) => state.move_line(0.0, -state.leading),
                (b"Tc", &[space], _) => state.letter_space = space,
                (b"Tw", &[space], _) => state.word_space = space,
                (b"Tz", &[percent], _) => state.stretch = percent - 100.0,
                (b"TL", &[leading], _) => state.leading = leading,
                (b"Ts", &[rise], _) => state.rise = rise,
                (b"Tf", &[size], [Object::Name(name), _]) => {
                    (state.font, state.size) = (self.font(name, resources), size)
                }
                (b"Tj" | b"TJ", _, [text]) => self.show(text, &mut state),
                (b"'" | b"\"", spaces, [.., text]) => {
                    if let &[word, letter] = spaces {
                        (state.word_space, state.letter_space) = (word, letter);
                    }
                    state.move_line(0.0, -state.leading);
                    self.show(text, &mut state);
                }
                (b"Do", _, [Object::Name(name)]) => {
                    if let Some(form) = resources.get_x_object(name) {
                        self.form(&form, resources, state.clone(), depth);
                    }
                }
                _ => {}
            }
        }
    }

    fn font(&self, name: &Name, resources: &Resources<'a>) -> Option<Font<'a>> {
        let described = resources.get_font(name);
        described
            .and_then(|font| self.fonts.font(&font, &self.built_in_fonts, &self.built_in_maps))
            .or_else(|| self.fonts.standard_font(StandardFont::Helvetica, &self.built_in_fonts))
    }

    /// A string, or a list of strings and steps back.
    fn show(&mut self, text: &Object, state: &mut State<'a>) {
        let Some(font) = state.font.clone() else { return };
        let along = if font.is_horizontal() { Vec2::new(1.0, 0.0) } else { Vec2::new(0.0, 1.0) };
        match text {
            Object::Array(parts) => parts.iter::<Object>().for_each(|part| self.show(&part, state)),
            Object::Number(back) => state.advance(along * -back.as_f64(), Vec2::ZERO),
            Object::String(text) => {
                let (bytes, mut offset) = (text.as_bytes(), 0);
                while offset < bytes.len() {
                    let (code, length) = font.read_code(bytes, offset);
                    let place = state.place() * Affine::translate(font.origin_displacement(code));
                    (self.on_glyph)(
                        &font.glyph(font.map_code(code), code),
                        place,
                        font.code_advance(code).x,
                    );
                    let after_word = if (code, length) == (32, 1) { state.word_space } else { 0.0 };
                    state.advance(
                        font.code_advance(code),
                        along * (state.letter_space + after_word),
                    );
                    offset += length.max(1);
                }
            }
            _ => {}
        }
    }
}

fn number(operand: &Object) -> Option<f64> {
    if let Object::Number(number) = operand { Some(number.as_f64()) } else { None }
}

impl State<'_> {
    fn start_line(&mut self, start: Affine) {
        (self.line_start, self.pen) = (start, start);
    }

    fn move_line(&mut self, x: f64, y: f64) {
        self.start_line(self.line_start * Affine::translate((x, y)));
    }

    fn widening(&self) -> f64 {
        1.0 + self.stretch / 100.0
    }

    fn advance(&mut self, thousandths: Vec2, space: Vec2) {
        let step = thousandths * self.size / 1000.0 + space;
        self.pen *= Affine::translate((step.x * self.widening(), step.y));
    }

    fn place(&self) -> Affine {
        let unit = self.size / 1000.0;
        self.to_page
            * self.pen
            * Affine::new([unit * self.widening(), 0.0, 0.0, unit, 0.0, self.rise])
    }
}
