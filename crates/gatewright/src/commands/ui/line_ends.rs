//! Gives the page plain text, and gives a file back its own line ends and encoding.

use similar::DiffTag;

use super::text;

pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// `new` with the line ends of `old`. A changed line gets the end that most lines have.
pub fn like(old: &str, new: &str) -> String {
    let mut ends = Vec::new();
    let mut rest = old;
    while let Some(from_end) = rest.find(['\r', '\n']).and_then(|place| rest.get(place..)) {
        let end = ["\r\n", "\r"].into_iter().find(|end| from_end.starts_with(end)).unwrap_or("\n");
        ends.push(end);
        rest = from_end.get(end.len()..).unwrap_or_default();
    }
    let uses = |wanted: &&str| ends.iter().filter(|end| *end == wanted).count();
    let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(uses).unwrap_or("\n");

    let old = plain(old);
    let [old, new] = [old.as_str(), new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut text = String::new();
    for difference in text::differences(&old, &new) {
        let (tag, before, after) = difference.as_tag_tuple();
        for (line, place) in new.get(after).unwrap_or_default().iter().zip(before.start..) {
            let own = ends.get(place).filter(|_| tag == DiffTag::Equal);
            text.push_str(&line.replace('\n', own.unwrap_or(&usual)));
        }
    }
    text
}

/// In the encoding, and with the byte order mark, that `old` starts with.
pub fn encoded_like(old: &[u8], text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match old {
        [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
        [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}
