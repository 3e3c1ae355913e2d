//! Recognises numbers, percentages and sizes.

use super::slots::Found;
use crate::tokens::Token;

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

pub fn number(token: &Token) -> Option<String> {
    token
        .spelled_number()
        .map(|number| number.to_string())
        .or_else(|| digits(token.text.trim_start_matches(['$', '€', '£'])))
}

pub fn percent(tokens: &[Token]) -> Found {
    Vec::from_iter(match tokens {
        [amount, unit, ..] if unit.is_word("percent") || unit.is_word("%") => {
            digits(&amount.text).map(|number| (2, number))
        }
        [amount, ..] => amount.text.strip_suffix('%').and_then(digits).map(|number| (1, number)),
        [] => None,
    })
}

/// A number, with or without a unit, which may stand apart: `8Gi`, `8 GiB`, `600 seconds`.
pub fn amount(tokens: &[Token]) -> Found {
    let Some(first) = tokens.first() else { return Vec::new() };
    let (count, unit) = first.text.split_at(first.text.trim_end_matches(char::is_alphabetic).len());
    let joined = number(first).or_else(|| with_unit(&digits(count)?, unit));
    let apart = tokens.get(1).and_then(|unit| with_unit(&number(first)?, &unit.text));
    joined.map(|amount| (1, amount)).into_iter().chain(apart.map(|amount| (2, amount))).collect()
}

/// The CLI counts memory in powers of two, which is what people mean by 8 GB.
fn with_unit(count: &str, unit: &str) -> Option<String> {
    let unit = match unit.to_lowercase().as_str() {
        _ if unit == "m" => "m",
        "ki" | "kib" => "Ki",
        "mi" | "mib" | "mb" => "Mi",
        "gi" | "gib" | "gb" | "g" | "gigabytes" | "gigs" => "Gi",
        "ti" | "tib" | "tb" => "Ti",
        "s" | "sec" | "secs" | "seconds" => "s",
        "minute" | "minutes" | "mins" => {
            return Some(format!("{}s", count.parse::<u64>().ok()?.checked_mul(60)?));
        }
        _ => return None,
    };
    Some(format!("{count}{unit}"))
}
