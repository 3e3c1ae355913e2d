//! Text as JavaScript measures and trims it, since the format's limits are defined that way.

pub fn is_space(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// In UTF-16 units.
pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// Whether the text is one or more lowercase letters, digits and characters of `others`.
pub fn is_lowercase_word(text: &str, others: &str) -> bool {
    let allowed =
        |one: char| one.is_ascii_lowercase() || one.is_ascii_digit() || others.contains(one);
    !text.is_empty() && text.chars().all(allowed)
}

pub fn starts_with_letter(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
}
