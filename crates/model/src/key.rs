//! The API key, and keeping it out of everything that is shown.

use std::fmt;

use gatewright_rules::secrets::{KnownSecrets, MASK};

/// This many characters in a row from the key count as the key: servers echo it cut or escaped.
/// A shorter key is a placeholder such as `ollama`, which may also be an ordinary word.
const TELLING_LENGTH: usize = 12;

const LONGEST_QUOTE: usize = 400;

/// A secret that only ever goes into a header of a request to the endpoint.
#[derive(Clone)]
pub struct ApiKey(String);

impl ApiKey {
    /// Drops what gets pasted along with a key: white space, quotes and `Bearer`.
    /// `None` when nothing is left, as with a variable that is set but empty.
    pub fn new(typed: &str) -> Option<Self> {
        let key = unquote(typed);
        let key = key.strip_prefix("Bearer ").unwrap_or(key).trim();
        (!key.is_empty()).then(|| Self(key.to_owned()))
    }

    pub(crate) fn fits_a_header(&self) -> bool {
        self.0.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ')
    }

    pub(crate) fn for_a_header(&self) -> &str {
        &self.0
    }

    /// Every run of `length` characters in the key.
    fn pieces(&self, length: usize) -> KnownSecrets {
        let mut pieces = KnownSecrets::default();
        for piece in (0..).map_while(|start| self.0.get(start..start + length)) {
            pieces.add(piece);
        }
        pieces
    }

    fn shows_in(&self, word: &str) -> bool {
        let stands_alone = |(start, key): (usize, &str)| {
            !word[..start].ends_with(char::is_alphanumeric)
                && !word[start + key.len()..].starts_with(char::is_alphanumeric)
        };
        word.match_indices(&self.0).any(stands_alone) || self.pieces(TELLING_LENGTH).are_in(word)
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ApiKey({MASK})")
    }
}

/// A setting without the white space and quotes that an env file leaves around it.
pub(crate) fn unquote(typed: &str) -> &str {
    typed.trim_matches(|c: char| c.is_whitespace() || "\"'\u{feff}".contains(c))
}

/// The text without the key, unless that is a placeholder, and otherwise untouched.
pub(crate) fn without_key(text: &str, key: Option<&ApiKey>) -> String {
    match key {
        Some(key) if key.0.len() >= TELLING_LENGTH => key.pieces(key.0.len()).mask(text),
        _ => text.to_owned(),
    }
}

/// Outside text made fit for a message: one short line, no control characters and no key.
pub(crate) fn quote(text: &str, key: Option<&ApiKey>) -> String {
    let text = without_key(text, key);
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words = words.filter(|word| !word.is_empty()).take(LONGEST_QUOTE);
    let masked =
        words.map(|word| if key.is_some_and(|key| key.shows_in(word)) { MASK } else { word });
    let mut line = masked.collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST_QUOTE) {
        line.replace_range(end.., "...");
    }
    line
}
