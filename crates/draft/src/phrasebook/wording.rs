//! Prepares a sentence's words for the grammar: fillers go, and named windows and lists are spelled out.

use indexmap::IndexMap;

use super::book::Vocabulary;
use crate::signs::{is_any, is_region};
use crate::tokens::{self, Quoting, Token};

/// Without the words that only add emphasis.
pub fn without_fillers(tokens: Vec<Token>, vocabulary: &Vocabulary) -> Vec<Token> {
    let (mut kept, mut rest): (Vec<Token>, &[Token]) = (Vec::new(), &tokens);
    while let Some((first, after_first)) = rest.split_first() {
        let is_bare = first.quoting == Quoting::Bare;
        let filler = if is_bare {
            vocabulary.fillers.iter().find_map(|filler| after(rest, filler))
        } else {
            None
        };
        let follows_a_region = kept.last().is_some_and(is_region);
        let place_name = if follows_a_region { after_place_name(rest, vocabulary) } else { None };
        match filler.or(place_name).or_else(|| after_repeated_number(kept.last(), rest)) {
            Some(after_filler) => rest = after_filler,
            None => {
                kept.push(first.clone());
                rest = after_first;
            }
        }
    }
    tokens::tidy_commas(kept)
}

/// "(4)", after "four".
fn after_repeated_number<'a>(previous: Option<&Token>, tokens: &'a [Token]) -> Option<&'a [Token]> {
    let number = previous?.spelled_number()?;
    after(tokens, &format!(", {number} ,"))
}

/// "(Belgium)", after a region. Brackets are commas by now.
fn after_place_name<'a>(tokens: &'a [Token], vocabulary: &Vocabulary) -> Option<&'a [Token]> {
    let inside = after(tokens, ",")?;
    let length = inside.iter().take_while(|token| is_any(token, &vocabulary.region_places)).count();
    if length == 0 {
        return None;
    }
    let rest = inside.get(length..)?;
    // The closing comma may also be the one before the next region.
    match rest {
        [] => Some(rest),
        [comma, next, ..] if comma.is_word(",") && is_region(next) => Some(rest),
        _ => after(rest, ","),
    }
}

/// The words with each term's name replaced by its meaning, and the names that were replaced.
pub fn spelled_out<'a>(
    tokens: &[Token],
    terms: &'a IndexMap<String, String>,
) -> (Vec<Token>, Vec<&'a str>) {
    let (mut spelled, mut used, mut rest): (Vec<Token>, Vec<&str>, _) =
        (Vec::new(), Vec::new(), tokens);
    while let Some((first, after_first)) = rest.split_first() {
        let uses = terms
            .iter()
            .filter_map(|(name, meaning)| Some((name, meaning, after_term(rest, name)?)));
        match uses.min_by_key(|(.., after_name)| after_name.len()) {
            Some((name, meaning, after_name)) => {
                spelled.extend(tokens::tokenize(meaning));
                used.push(name);
                rest = after_name;
            }
            None => {
                spelled.push(first.clone());
                rest = after_first;
            }
        }
    }
    (spelled, used)
}

/// A term may have an article, be in the singular, or go by its last word: "the freeze".
fn after_term<'a>(tokens: &'a [Token], name: &str) -> Option<&'a [Token]> {
    const ARTICLES: [&str; 7] = ["one of the", "one of our", "the", "a", "an", "our", "any"];
    let after_article = ARTICLES.iter().find_map(|article| after(tokens, article));
    let rest = after_article.unwrap_or(tokens);
    let is_freeze = name.split(' ').any(|word| word == "freeze") && after_article.is_some();
    let quoted = rest.split_first().filter(|(first, _)| first.lower == name).map(|(_, rest)| rest);
    let found = quoted
        .or_else(|| after(rest, name))
        .or_else(|| after(rest, name.strip_suffix('s')?))
        .or_else(|| if is_freeze { after(rest, "freeze") } else { None })?;
    Some(["window", "period", "list"].iter().find_map(|noun| after(found, noun)).unwrap_or(found))
}

/// What follows these words, if the tokens start with them.
pub fn after<'a>(tokens: &'a [Token], words: &str) -> Option<&'a [Token]> {
    words.split(' ').try_fold(tokens, |rest, word| {
        rest.split_first().filter(|(first, _)| first.is_word(word)).map(|(_, rest)| rest)
    })
}
