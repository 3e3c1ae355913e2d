//! Brace expansion, on a word whose unquoted braces and commas have been marked.

pub const OPEN: char = '\u{FDE0}';
pub const COMMA: char = '\u{FDE1}';
pub const CLOSE: char = '\u{FDE2}';

const MAX_WORDS: usize = 256;
const MAX_BYTES: usize = 4096;

pub fn mark(bare: &str) -> String {
    let marked = |character| match character {
        '{' => OPEN,
        ',' => COMMA,
        '}' => CLOSE,
        other => other,
    };
    bare.chars().map(marked).collect()
}

fn unmark(word: &str) -> String {
    word.replace(OPEN, "{").replace(COMMA, ",").replace(CLOSE, "}")
}

/// The words that it stands for, or `None` if they are too many. A range gives its two ends.
pub fn expand(word: String) -> Option<Vec<String>> {
    if !word.contains(OPEN) {
        return Some(vec![unmark(&word)]);
    }
    if word.len() > MAX_BYTES {
        return None;
    }
    let (mut done, mut waiting) = (Vec::new(), vec![word]);
    while let Some(word) = waiting.pop() {
        let innermost = word.split_once(CLOSE).map(|(head, after)| (head.rsplit_once(OPEN), after));
        match innermost {
            None => done.push(unmark(&word)),
            Some((Some((before, inside)), after)) if inside.contains(COMMA) => {
                waiting.extend(inside.rsplit(COMMA).map(|item| format!("{before}{item}{after}")));
            }
            Some((Some((before, inside)), after)) => match inside.split_once("..") {
                Some((from, to)) if !inside.contains('/') && !from.is_empty() => {
                    waiting.extend([to, from].map(|end| format!("{before}{end}{after}")));
                }
                _ => waiting.push(format!("{before}{{{inside}}}{after}")),
            },
            Some((None, _)) => waiting.push(word.replacen(CLOSE, "}", 1)),
        }
        if done.len() + waiting.len() > MAX_WORDS {
            return None;
        }
    }
    Some(done)
}
