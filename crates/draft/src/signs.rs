//! Tells whether a sentence shows any sign of being a rule.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::Deserialize;

use crate::tokens::{Quoting, Token, tokenize};

const TIMES_GONE_BY: &str = "year quarter month week time spring summer autumn fall winter";

/// The word lists of `signs.yaml`, which explains each.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signs {
    pub obliging: Words,
    pub limiting: Words,
    pub permitting: Words,
    pub past: Words,
    past_or_participle: Words,
    pub imperatives: Words,
    housekeeping: Words,
    topics: Topics,
    pub qualifying: Words,
    pub referring: Words,
    pub finite_verbs: Words,
    pub explaining: Words,
    pub narrowing: Words,
    pub deployed_things: Words,
    pub wide_words: Words,
    pub demanding: Words,
    pub forbidding: Words,
    pub warning: Words,
    pub storytelling: Words,
    pub coding_agents: Words,
}

#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Words(HashSet<String>);

impl From<String> for Words {
    fn from(words: String) -> Self {
        Self(words.split_whitespace().map(str::to_owned).collect())
    }
}

/// The topics that each word names.
#[derive(Debug, Deserialize)]
#[serde(from = "BTreeMap<String, Words>")]
struct Topics(HashMap<String, Vec<String>>);

impl From<BTreeMap<String, Words>> for Topics {
    fn from(topics: BTreeMap<String, Words>) -> Self {
        let mut by_word: HashMap<String, Vec<String>> = HashMap::new();
        for (topic, Words(words)) in topics {
            words.into_iter().for_each(|word| by_word.entry(word).or_default().push(topic.clone()));
        }
        Self(by_word)
    }
}

impl Words {
    pub fn has(&self, token: &Token) -> bool {
        token.quoting == Quoting::Bare && self.0.contains(&token.lower)
    }

    pub fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub fn is_in(&self, tokens: &[Token]) -> bool {
        tokens.iter().any(|token| self.has(token))
    }
}

/// Whether the word is one of some words, which are separated by spaces.
pub fn is_listed(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

/// The same for a token. What stands in quotation marks is no word of any list.
pub fn is_any(token: &Token, words: &str) -> bool {
    token.quoting != Quoting::Quotes && is_listed(&token.lower, words)
}

pub fn has_any(tokens: &[Token], words: &str) -> bool {
    tokens.iter().any(|token| is_any(token, words))
}

/// A word that a rule could check: a flag, a size, a time, a day, a region, a path, or code.
pub fn is_value(token: &Token) -> bool {
    const DAYS: &str = "monday tuesday wednesday thursday friday saturday sunday weekday weekend";
    let text = token.lower.as_str();
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    let is_year = text.len() == 4 && text.starts_with("20") && text.parse::<u16>().is_ok();
    // As in ADR-12, SOC2 or #345.
    let is_reference = token.text.starts_with(|c: char| c.is_ascii_uppercase() || "#§".contains(c));
    let is_address = text.contains('@') || text.contains("://");
    let is_path =
        text.contains(['/', '_']) || text.trim_end_matches('.').contains('.') && text.len() > 4;
    token.quoting != Quoting::Bare
        || text.starts_with("--")
        || is_listed(text.trim_end_matches('s'), DAYS)
        || (!is_address && (is_path || (has_digit && !is_year && !is_reference)))
}

impl Signs {
    pub fn built_in() -> Result<Self, String> {
        gatewright_rules::yaml::read(include_str!("../phrasebook/signs.yaml"))
            .map_err(|error| error.to_string())
    }

    pub fn topics(&self, tokens: &[Token]) -> BTreeSet<&str> {
        let forms = tokens.iter().flat_map(|token| {
            let word = token.lower.trim_start_matches('-');
            [word, word.trim_end_matches('s'), word.rsplit('-').next().unwrap_or(word)]
        });
        let named = forms.filter_map(|word| self.topics.0.get(word)).flatten();
        let mut topics: BTreeSet<&str> = named.map(String::as_str).collect();
        if tokens.iter().any(is_region) {
            topics.insert("region");
        }
        topics
    }

    /// "Images that were scanned" is no story, and neither is anything with a verb in the present.
    pub fn is_past(&self, tokens: &[Token]) -> bool {
        const PRESENT: &str = "is are has have do does may can need needs require requires get gets \
                               now since so therefore today hence ; -";
        let tells = |pair: &[Token]| match pair {
            [before, _] if is_any(before, "that which if when unless until once after") => false,
            [last, when] if last.is_word("last") => is_any(when, TIMES_GONE_BY),
            [who, verb] if is_any(who, "we someone somebody it they this") => {
                self.past.has(verb)
                    || self.past_or_participle.has(verb)
                    || verb.lower.ends_with("ed")
            }
            [_, verb] => self.past.has(verb),
            _ => false,
        };
        tokens.windows(2).any(tells) && !has_any(tokens, PRESENT) && !self.is_imperative(tokens)
    }

    /// "Other than on release day.": it may belong to the sentence before it.
    pub fn goes_on(&self, tokens: &[Token]) -> bool {
        tokens.first().is_some_and(|first| is_any(first, "and or nor other also"))
            || self.qualifying.is_in(tokens)
    }

    pub fn is_imperative(&self, tokens: &[Token]) -> bool {
        let starts = |tokens: &[Token]| match tokens {
            [_, next, ..] if is_any(next, "is are was were has have : of") => false,
            [first, ..] => {
                self.imperatives.has(first) || is_any(first, "never always don't no only please")
            }
            [] => false,
        };
        tokens.split(|token| is_any(token, ": ; - then")).any(starts)
    }

    /// "Staging can use any region": it allows something, and demands nothing.
    pub fn is_permission(&self, tokens: &[Token]) -> bool {
        let lifts = tokens.windows(2).any(|pair| {
            matches!(pair, [no, what] if no.is_word("no") && is_any(what, "limit limits restriction restrictions cap approval freeze rules")
                || is_any(no, "not don't doesn't") && is_any(what, "need require required needed"))
        });
        let limits = has_any(
            tokens,
            "only up most least max maximum except unless until but if when provided once after long never must should",
        );
        let is_unconditional = lifts
            || (self.permitting.is_in(tokens) && !has_any(tokens, "not no cannot nobody nothing"));
        let names_a_value = tokens.iter().any(|token| {
            is_value(token)
                && token.quoting == Quoting::Bare
                && token.lower.contains(char::is_numeric)
        });
        is_unconditional && !limits && !names_a_value
    }

    /// Whether it could be a rule. When in doubt, it could.
    pub fn is_rule_like(&self, sentence: &str) -> bool {
        let tokens = tokenize(sentence);
        let has_subject = !self.topics(&tokens).is_empty() || tokens.iter().any(is_value);
        if self.obliging.is_in(&tokens) {
            return true;
        }
        if self.is_past(&tokens) || is_metadata(&tokens) || is_title(&tokens) {
            return false;
        }
        if is_about_the_document(&tokens) || is_pointer(&tokens) {
            return has_any(&tokens, "never only always except unless")
                || (has_subject && self.limiting.is_in(&tokens));
        }
        let is_counting = |token: &Token| {
            token.lower.parse::<u16>().is_ok()
                && tokens.first().is_some_and(|first| is_any(first, "we there"))
        };
        let housekeeping: Vec<Quoting> = (tokens.iter().zip(tokens.iter().skip(1)))
            .filter(|(cli, next)| {
                cli.is_word("agents-cli") && self.housekeeping.contains(&next.lower)
            })
            .map(|(cli, _)| cli.quoting)
            .filter(|quoting| *quoting != Quoting::Bare)
            .collect();
        let is_housekeeping = |token: &Token| housekeeping.contains(&token.quoting);
        let is_checkable =
            |token: &Token| is_value(token) && !is_counting(token) && !is_housekeeping(token);
        let names_something = !self.topics(&tokens).is_empty() || tokens.iter().any(is_checkable);
        let limits = tokens.iter().any(|token| self.limiting.has(token) && !token.is_word("most"))
            || has_any(&tokens, "may");
        let has_to = tokens
            .windows(2)
            .any(|pair| matches!(pair, [have, to] if is_any(have, "have has") && to.is_word("to")));
        let starts_with_deploys = tokens
            .iter()
            .take(2)
            .any(|token| is_any(token, "all deploys deployments releases rollouts"));
        names_something
            || limits
            || has_to
            || starts_with_deploys
            || self.is_imperative(&tokens)
            || !is_english(&tokens)
    }
}

pub fn is_region(token: &Token) -> bool {
    let (area, rest) = token.lower.split_once('-').unwrap_or_default();
    rest.ends_with(|c: char| c.is_ascii_digit())
        && ["africa", "asia", "australia", "europe", "me", "northamerica", "southamerica", "us"]
            .contains(&area)
}

/// "Owner: Platform", "Last reviewed 2026-03-01".
fn is_metadata(tokens: &[Token]) -> bool {
    const KEYS: &str = "owner owners author authors maintainer maintainers maintained owned status version updated \
                        reviewed revised contact contacts audience date effective questions slack channel";
    let is_dated = tokens.len() <= 6 && tokens.iter().any(|token| token.lower.starts_with("20"));
    let mut keys = tokens.iter().skip_while(|token| is_any(token, "last next document policy doc"));
    keys.next().is_some_and(|key| is_any(key, KEYS))
        && keys.next().is_some_and(|next| {
            is_any(next, ": by") || is_dated || next.lower.starts_with(char::is_numeric)
        })
        && !has_any(tokens, "never only no not")
}

/// "Release rules", on a line of its own.
fn is_title(tokens: &[Token]) -> bool {
    const NOUNS: &str = "rules policy policies checklist guidelines handbook process requirements guide standards conventions notes";
    tokens.len() <= 3
        && tokens.last().is_some_and(|last| is_any(last, NOUNS))
        && !has_any(tokens, "no never follow the all read update use")
}

fn is_about_the_document(tokens: &[Token]) -> bool {
    const DOCUMENTS: &str =
        "page document doc handbook policy guide runbook playbook file section rules";
    matches!(tokens, [this, what, ..] if is_any(this, "this these the our") && is_any(what, DOCUMENTS))
        || tokens.first().is_some_and(|first| first.is_word("welcome"))
}

/// "Questions go to #platform", "See the wiki".
fn is_pointer(tokens: &[Token]) -> bool {
    let is_channel = |token: &Token| {
        token.text.len() > 2 && token.text.starts_with(['#', '@'])
            || token.text.contains('@') && token.quoting == Quoting::Bare
    };
    let asks =
        has_any(tokens, "ask ping contact reach questions question help feedback talk email");
    let is_about_deploying = tokens.iter().any(|token| {
        token.lower.starts_with("deploy") || is_any(token, "before first ship release")
    });
    (tokens.iter().any(is_channel) && asks && !is_about_deploying)
        || tokens.first().is_some_and(|first| is_any(first, "see questions thanks"))
}

/// A sentence in another language may be a rule for all that can be told.
fn is_english(tokens: &[Token]) -> bool {
    const COMMON: &str = "the a an of to and or in on at for with by from is are we our it this that these you they has have : 's";
    is_in_latin_script(tokens) && (tokens.len() < 3 || has_any(tokens, COMMON))
}

pub fn is_in_latin_script(tokens: &[Token]) -> bool {
    !tokens.iter().any(|token| token.text.contains(|c: char| c.is_alphabetic() && c > '\u{24f}'))
}
