//! Matches text against patterns in which `*` stands for any text.

pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let after = |text| {
        middle
            .split('*')
            .try_fold(text, |text: &str, piece| text.split_once(piece).map(|(_, rest)| rest))
    };
    inside.and_then(after).is_some()
}

/// Whether one of the alternatives in `a|b|c` matches.
pub fn matches_any(alternatives: &str, text: &str) -> bool {
    alternatives.split('|').any(|pattern| matches(pattern, text))
}
