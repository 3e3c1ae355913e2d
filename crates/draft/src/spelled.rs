//! Numbers and months that are written as words.

const NUMBERS: &str =
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen";
const MONTHS: &str =
    "january february march april may june july august september october november december";

/// `word` is in lower case.
pub fn number(word: &str) -> Option<usize> {
    NUMBERS.split(' ').position(|number| number == word)
}

/// From 1, for a month's name or its short form, in lower case.
pub fn month(word: &str) -> Option<i8> {
    let word = word.trim_end_matches('.');
    let is_named = |month: &str| {
        month == word || ((word.len() == 3 || word == "sept") && month.starts_with(word))
    };
    MONTHS.split(' ').zip(1..).find(|(month, _)| is_named(month)).map(|(_, number)| number)
}
