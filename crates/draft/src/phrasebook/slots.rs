//! Recognises the words that can fill a slot of each type.

use std::collections::{BTreeMap, BTreeSet};

use gatewright_rules::options::OptionTable;

use super::book::Vocabulary;
use super::formula::{Filler, Item};
use super::tokens::{Quoting, Token};
use super::{calendar, shell_words};

const NUMBER_WORDS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const ALWAYS_LISTED: [&str; 5] =
    ["days", "shell_command", "rule_path", "rule_folder", "folder_name"];
const MAX_ITEMS: usize = 100;

pub struct Recogniser<'a> {
    vocabulary: &'a Vocabulary,
    table: &'a OptionTable,
    /// From words in lower case to the option, or the choice, that they name.
    option_words: BTreeSet<(String, String)>,
    choice_words: BTreeMap<String, String>,
}

/// How many tokens were taken, and what they say.
pub type Found = Vec<(usize, String)>;

impl<'a> Recogniser<'a> {
    pub fn new(vocabulary: &'a Vocabulary, table: &'a OptionTable) -> Self {
        let spaced = |name: &str| name.trim_start_matches('-').replace(['-', '_'], " ");
        let options = || table.commands.values().flat_map(|command| command.options.values());
        let flags =
            options().flat_map(|option| &option.names).filter(|name| name.starts_with("--"));
        let mut option_words: BTreeSet<_> =
            flags.map(|flag| (spaced(flag), flag.clone())).collect();
        option_words.extend(
            vocabulary
                .option_words
                .iter()
                .flat_map(|(flag, words)| words.iter().map(|words| (words.clone(), flag.clone()))),
        );
        let mut choice_words: BTreeMap<_, _> = options()
            .flat_map(|option| &option.choices)
            .map(|choice| (spaced(choice), choice.clone()))
            .collect();
        choice_words.extend(
            vocabulary.choice_words.iter().flat_map(|(choice, words)| {
                words.iter().map(|words| (words.clone(), choice.clone()))
            }),
        );
        Self { vocabulary, table, option_words, choice_words }
    }

    /// Every filler that starts at `start`, with the place after it.
    pub fn fillers(
        &self,
        slot_type: &str,
        listed: bool,
        tokens: &[Token],
        start: usize,
    ) -> Vec<(usize, Filler)> {
        let listed = listed || ALWAYS_LISTED.contains(&slot_type);
        let mut found = Vec::new();
        // A list so far: where its next item starts, its items, and its conjunction if it had one.
        let mut open: Vec<(usize, Vec<Item>, Option<bool>)> = vec![(start, Vec::new(), None)];
        while let Some((place, before, any)) = open.pop().filter(|_| found.len() < MAX_ITEMS * 4) {
            for (length, new) in self.items(slot_type, tokens.get(place..).unwrap_or_default()) {
                let (end, items) = (place + length, [before.clone(), new].concat());
                found.push((end, Filler { items: items.clone(), any: any == Some(true) }));
                if let Some((length, next)) =
                    separator(tokens.get(end..).unwrap_or_default()).filter(|_| listed)
                    && (any.is_none() || next == any)
                {
                    open.push((end + length, items, next));
                }
            }
        }
        found
    }

    fn items(&self, slot_type: &str, tokens: &[Token]) -> Vec<(usize, Vec<Item>)> {
        let Some(first) = tokens.first() else { return Vec::new() };
        let (kind, found) = match slot_type {
            "command" => (slot_type, self.commands(tokens)),
            "shell_command" => (slot_type, shell_words::command(tokens, self.vocabulary)),
            "dashed_flag" => (slot_type, dashed(first)),
            "present_flag" => {
                let named = self
                    .options(tokens)
                    .into_iter()
                    .filter(|(_, flag)| self.vocabulary.options_by_presence.contains(flag));
                (slot_type, dashed(first).into_iter().chain(named).collect())
            }
            _ if slot_type.ends_with("_flag") => {
                (slot_type, [dashed(first), self.options(tokens)].concat())
            }
            "choice" => (slot_type, self.choices(tokens, None)),
            "target" => (slot_type, self.choices(tokens, Some("deployment_target"))),
            "runner" => (slot_type, self.choices(tokens, Some("cicd_runner"))),
            // Which option the value belongs to, and so which words are fit, is known only later.
            "option_value" => match self.choices(tokens, None) {
                choices if !choices.is_empty() => ("choice", choices),
                _ if first.quoting == Quoting::Bare
                    && (self.is_never_a_name(&first.text) || first.text == ",") =>
                {
                    return Vec::new();
                }
                _ if first.text.starts_with("--") => return Vec::new(),
                _ => ("any", vec![(1, first.text.clone())]),
            },
            "number" => (slot_type, Vec::from_iter(number(first).map(|number| (1, number)))),
            "percent" => (slot_type, percent(tokens)),
            "amount" => (slot_type, amount(tokens)),
            "days" => (slot_type, calendar::days(tokens)),
            "time" => (slot_type, calendar::time(tokens)),
            "date" => (slot_type, calendar::date(tokens)),
            "zone" => (slot_type, calendar::zone(tokens)),
            _ => (slot_type, self.word(slot_type, tokens)),
        };
        let item = |text: &str| Item {
            text: text.to_owned(),
            quoted: first.quoting != Quoting::Bare,
            kind: kind.to_owned(),
        };
        // One word may name several days or commands.
        let items = |text: &str| {
            if matches!(kind, "days" | "command") {
                text.split(' ').map(item).collect()
            } else {
                vec![item(text)]
            }
        };
        found.into_iter().map(|(length, text)| (length, items(&text))).collect()
    }

    fn is_never_a_name(&self, word: &str) -> bool {
        self.vocabulary.never_a_name.0.is_match(word)
    }

    /// Whether some text is a word of this type.
    pub fn fits(&self, word_type: &str, text: &str, quoted: bool) -> bool {
        let Some(spec) = self.vocabulary.word_types.get(word_type) else { return false };
        let shape = if quoted { &spec.quoted } else { &spec.bare };
        shape.as_ref().is_some_and(|shape| shape.0.is_match(text))
            && spec.having.as_ref().is_none_or(|part| part.0.is_match(text))
            && (quoted || !self.is_never_a_name(text))
            && !text.starts_with("--")
            && !text.contains("${")
    }

    fn word(&self, word_type: &str, tokens: &[Token]) -> Found {
        let Some(first) = tokens.first() else { return Vec::new() };
        let span = tokens.iter().take_while(|token| {
            matches!(first.quoting, Quoting::Code(_)) && token.quoting == first.quoting
        });
        let whole: Vec<&str> = span.map(|token| token.text.as_str()).collect();
        let (length, text) =
            if whole.len() > 1 { (whole.len(), whole.join(" ")) } else { (1, first.text.clone()) };
        let fits = self.fits(word_type, &text, first.quoting != Quoting::Bare);
        let text = if word_type.ends_with("variable") {
            text.trim_start_matches('$').to_owned()
        } else {
            text
        };
        Vec::from_iter(fits.then_some((length, text)))
    }

    /// "agents-cli eval run", "eval run" or "`lint`". A group stands for all its commands.
    fn commands(&self, tokens: &[Token]) -> Found {
        let skipped = usize::from(tokens.first().is_some_and(|token| token.is_word("agents-cli")));
        let in_code = tokens.first().is_some_and(|token| token.quoting != Quoting::Bare);
        let named = |(length, words): (usize, String)| {
            let name = words.replace(' ', ".");
            // "Run", "build" and "update" are ordinary words unless marked as commands.
            let is_marked = skipped == 1
                || in_code
                || name.contains('.')
                || tokens.get(length).is_some_and(|next| next.is_word("command"));
            let own = self.table.command(&name).map(|(own, _)| own.to_owned());
            let group: Vec<&str> = self
                .table
                .commands
                .keys()
                .map(String::as_str)
                .filter(|own| own.starts_with(&format!("{name}.")))
                .collect();
            let is_plain =
                ["deploy", "create", "login", "lint", "playground"].contains(&name.as_str());
            let found = own.or_else(|| (!group.is_empty()).then(|| group.join(" ")));
            found.filter(|_| is_marked || is_plain).map(|found| (skipped + length, found))
        };
        Vec::from_iter(
            prefixes(tokens.get(skipped..).unwrap_or_default(), false).filter_map(named).last(),
        )
    }

    fn options(&self, tokens: &[Token]) -> Found {
        let named = |(length, words): (usize, String)| {
            self.option_words
                .iter()
                .filter(move |(own, _)| *own == words)
                .map(move |(_, flag)| (length, flag.clone()))
        };
        prefixes(tokens, true).flat_map(named).collect()
    }

    fn choices(&self, tokens: &[Token], option: Option<&str>) -> Found {
        let belongs = |choice: &&String| {
            let options =
                || self.table.commands.values().filter_map(|command| command.options.get(option?));
            option.is_none()
                || (!["none", "skip"].contains(&choice.as_str())
                    && options().any(|option| option.choices.contains(choice)))
        };
        prefixes(tokens, true)
            .filter_map(|(length, words)| {
                Some((length, self.choice_words.get(&words).filter(belongs)?.clone()))
            })
            .collect()
    }
}

/// The first one to five words, in lower case. `loosely` reads `-` and `_` as spaces.
fn prefixes(tokens: &[Token], loosely: bool) -> impl Iterator<Item = (usize, String)> {
    (1..=tokens.len().min(5)).map(move |length| {
        let words = tokens
            .iter()
            .take(length)
            .map(|token| token.lower.as_str())
            .collect::<Vec<_>>()
            .join(" ");
        (length, if loosely { words.replace(['-', '_'], " ") } else { words })
    })
}

/// A comma, "and" or "or" between items: its length, and whether it means "any".
fn separator(tokens: &[Token]) -> Option<(usize, Option<bool>)> {
    let comma = usize::from(tokens.first()?.is_word(","));
    match tokens.get(comma)? {
        token if token.is_word("and") => Some((comma + 1, Some(false))),
        token if token.is_word("or") || token.is_word("nor") => Some((comma + 1, Some(true))),
        _ => (comma == 1).then_some((1, None)),
    }
}

fn dashed(token: &Token) -> Found {
    let is_flag = token.text.trim_start_matches('-').starts_with(char::is_alphabetic)
        && token.text.starts_with('-');
    Vec::from_iter(is_flag.then(|| (1, token.text.clone())))
}

fn digits(text: &str) -> Option<String> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let mut groups = whole.trim_start_matches('-').split(',');
    let is_digits = |part: &str| {
        !part.is_empty() && part.len() < 16 && part.chars().all(|c| c.is_ascii_digit())
    };
    // Only English grouping is safe to read: 1,5 is one and a half elsewhere.
    let grouped = groups.next().is_some_and(is_digits)
        && groups.all(|group| group.len() == 3 && is_digits(group));
    let plain = text.replace(',', "");
    (grouped && is_digits(fraction))
        .then(|| gatewright_rules::quantity(&plain).map(|number| number.to_string()))?
}

fn number(token: &Token) -> Option<String> {
    let spelled = NUMBER_WORDS.iter().position(|word| token.is_word(word));
    spelled
        .map(|number| number.to_string())
        .or_else(|| digits(token.text.trim_start_matches(['$', '€', '£'])))
}

fn percent(tokens: &[Token]) -> Found {
    Vec::from_iter(match tokens {
        [amount, unit, ..] if unit.is_word("percent") || unit.is_word("%") => {
            digits(&amount.text).map(|number| (2, number))
        }
        [amount, ..] => amount.text.strip_suffix('%').and_then(digits).map(|number| (1, number)),
        [] => None,
    })
}

/// A number, with or without a unit, which may stand apart: `8Gi`, `8 GiB`, `600 seconds`.
fn amount(tokens: &[Token]) -> Found {
    const UNITS: [&str; 14] =
        ["Ki", "Mi", "Gi", "Ti", "KiB", "MiB", "GiB", "TiB", "MB", "GB", "G", "m", "s", "seconds"];
    let with_unit = |count: &str, unit: &str| {
        let unit = UNITS.iter().find(|known| {
            **known == unit || (known.len() > 1 && known.eq_ignore_ascii_case(unit))
        })?;
        Some(format!("{}{}", digits(count)?, unit.replace("iB", "i").replace("seconds", "s")))
    };
    let Some(first) = tokens.first() else { return Vec::new() };
    let (count, unit) = first.text.split_at(first.text.trim_end_matches(char::is_alphabetic).len());
    let apart =
        tokens.get(1).and_then(|unit| with_unit(&first.text, &unit.text)).map(|amount| (2, amount));
    number(first)
        .or_else(|| with_unit(count, unit))
        .map(|amount| (1, amount))
        .into_iter()
        .chain(apart)
        .collect()
}
