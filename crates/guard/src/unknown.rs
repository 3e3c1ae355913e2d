//! Marks that stand in a word for text that is only known when the command runs.
//!
//! They are Unicode noncharacters, so they travel through quoting, pipes and a second parse just
//! as the real text would.

/// Anything at all, or nothing.
pub const ANY: &str = "\u{FDD0}";
/// Text from the network.
pub const DOWNLOAD: &str = "\u{FDD1}";
/// The content of a local file, or a tool's own shell set-up: trusted as a script on disk is.
pub const LOCAL: &str = "\u{FDD2}";
/// One plain word, such as a date or a process id.
pub const NAME: &str = "\u{FDD3}";

/// A pattern for some of the files below a folder, short of hidden ones, as git would list them.
pub const LISTED: &str = "**/[!.]*";

/// Whether the character is a mark that may stand for a path or a command.
pub fn is_open(character: char) -> bool {
    ('\u{FDD0}'..='\u{FDD2}').contains(&character)
}

pub fn is_mark(character: char) -> bool {
    is_open(character) || NAME.starts_with(character)
}

/// Whether the text may stand for any number of paths or words, by a `*` or an open mark.
pub fn is_vague(text: &str) -> bool {
    text.contains(|character| character == '*' || is_open(character))
}

/// Whether a word with marks in it could turn out to be this text.
pub fn may_be(word: &str, text: &str) -> bool {
    word.contains(is_open) && gatewright_rules::glob::matches(&word.replace(is_mark, "*"), text)
}

/// What is known of text that was computed from this text.
pub fn derived_from(text: &str) -> String {
    if text.contains(DOWNLOAD) { DOWNLOAD } else { ANY }.to_owned()
}

/// The text as a person should read it.
pub fn shown(text: &str) -> String {
    text.replace(is_mark, "…")
}
