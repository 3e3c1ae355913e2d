//! Finds the JSON object in what a model wrote.

use std::ops::Range;

use serde_json::Value;

const THINK_TAGS: &[(&str, &str)] = &[
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
];

/// Why a text gave no object. The messages suit both a person and a model that is asked to repair.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExtractError {
    #[error("the answer holds no JSON object")]
    Missing,
    #[error("the answer's JSON object is cut off before its closing brace; give all of it")]
    CutOff,
    #[error("the answer's JSON object is not valid: {0}, counting from its opening brace")]
    Invalid(String),
    #[error("the answer holds different JSON objects; give only one")]
    Several,
}

/// The one JSON object in a text that may also hold think blocks, code fences and chatter.
///
/// An object that starts a line is preferred to one inside a sentence. A broken object is an
/// error: it is never repaired, and no object nested in it is taken for the answer.
pub fn json_object(text: &str) -> Result<Value, ExtractError> {
    let text = without_thinking(text);
    let (blocks, inline): (Vec<_>, Vec<_>) =
        object_spans(&text).into_iter().partition(|span| starts_line(&text[..span.start]));
    // Chatter quotes small pieces of an answer, so the longest inline span is the answer itself.
    let longest = inline.iter().max_by_key(|span| span.len());
    let chosen = blocks.first().or(longest).ok_or(ExtractError::Missing)?;
    let object = parse(&text[chosen.clone()])?;
    for block in blocks.iter().skip(1) {
        if parse(&text[block.clone()])? != object {
            return Err(ExtractError::Several);
        }
    }
    Ok(object)
}

fn parse(span: &str) -> Result<Value, ExtractError> {
    serde_json::from_str(span).map_err(|error| match error.is_eof() {
        true => ExtractError::CutOff,
        false => ExtractError::Invalid(error.to_string()),
    })
}

/// The text without reasoning, trimmed. A tag inside a JSON string is data, and stays.
pub(crate) fn without_thinking(text: &str) -> String {
    let mut kept = String::new();
    let (mut in_string, mut escaped) = (false, false);
    let mut rest = text.trim_start_matches('\u{feff}');
    while let Some(next) = rest.chars().next() {
        let tags = if in_string { &[] } else { THINK_TAGS };
        if let Some((_, close)) = tags.iter().find(|(open, _)| rest.starts_with(open))
            && starts_line(&kept)
        {
            rest = rest.split_once(close).map_or("", |(_, after)| after);
        } else if let Some(after) = tags.iter().find_map(|(_, close)| rest.strip_prefix(close)) {
            // Some chat templates write the opening tag themselves.
            kept.clear();
            rest = after;
        } else {
            // No JSON string spans lines, so a stray quote in prose reaches only that far.
            in_string = next != '\n' && in_string != (next == '"' && !escaped);
            escaped = next == '\\' && !escaped;
            // Text copied from a web page may be indented with no-break spaces.
            kept.push(if next == '\u{a0}' && !in_string { ' ' } else { next });
            rest = &rest[next.len_utf8()..];
        }
    }
    kept.trim().to_owned()
}

/// Whether only indentation or the opening of a code fence comes before this point on its line.
fn starts_line(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || ["\n", "\r", "```", "```json"].iter().any(|end| before.ends_with(end))
}

/// The outermost spans that are meant as objects, valid or not.
fn object_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.match_indices('{') {
        if spans.last().is_none_or(|last| last.end <= start) && opens_object(&text[start + 1..]) {
            spans.push(start..start + object_length(&text[start..]));
        }
    }
    spans
}

/// Tells the start of an object, even a badly written one, from a brace in prose like `{name}`.
fn opens_object(after_brace: &str) -> bool {
    let inside = after_brace.trim_start();
    let after_word = inside.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    inside.is_empty()
        || after_brace.starts_with(['\r', '\n'])
        || inside.starts_with(['"', '\'', '“', '\\', '/', '#', '}'])
        || after_word.starts_with(':')
}

/// The length up to the matching brace, or of the whole text if there is none.
fn object_length(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut in_string = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'{' if !in_string => depth += 1,
            b'}' if !in_string && depth == 1 => return index + 1,
            b'}' if !in_string => depth -= 1,
            _ => {}
        }
    }
    text.len()
}
