//! Recognises days, times and dates.

use jiff::civil::{Date, Time};

use super::slots::Found;
use crate::tokens::{DAYS, Token};

const RANGE_WORDS: [&str; 4] = ["to", "through", "thru", "-"];

/// The Monday of the week in which examples take place.
pub const EXAMPLE_MONDAY: Date = Date::constant(2026, 1, 5);

/// One day, a range of days, weekdays or the weekend, as names separated by spaces.
pub fn days(tokens: &[Token]) -> Found {
    let day = |token: &Token| {
        let word = token.lower.trim_end_matches('s');
        let is_short = word.len() == 3 || word == "thur";
        DAYS.iter().position(|day| *day == word || (is_short && day.starts_with(word)))
    };
    let range = |first: usize, last: usize| {
        DAYS.iter()
            .cycle()
            .skip(first)
            .take((last + 7 - first) % 7 + 1)
            .copied()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut found = Vec::new();
    if let Some(token) = tokens.first() {
        found.extend(match token.lower.trim_end_matches('s') {
            "weekday" | "workday" => Some((1, range(0, 4))),
            "weekend" => Some((1, range(5, 6))),
            _ => day(token).map(|day| (1, range(day, day))),
        });
    }
    match tokens {
        [first, link, last, ..] if RANGE_WORDS.contains(&link.lower.as_str()) => {
            found.extend(day(first).zip(day(last)).map(|(first, last)| (3, range(first, last))));
        }
        [kind, day, ..]
            if ["working", "business", "work", "week"].contains(&kind.lower.as_str())
                && day.lower.trim_end_matches('s') == "day" =>
        {
            found.push((2, range(0, 4)));
        }
        [from, rest @ ..] if from.is_word("from") => found.extend(
            days(rest).into_iter().filter(|(length, _)| *length == 3).map(|(_, days)| (4, days)),
        ),
        _ => {}
    }
    found
}

/// `15:00`, `3pm`, `3:30 p.m.` or `noon`, as `HH:MM`.
pub fn time(tokens: &[Token]) -> Found {
    let read = |length: usize| {
        let text: String = tokens
            .get(..length)?
            .iter()
            .map(|token| token.lower.replace("m.", "m").replace(".m", "m"))
            .collect();
        let text = match text.as_str() {
            "noon" | "midday" | "12noon" => "12:00",
            text => text,
        };
        let clock = text.trim_end_matches("am").trim_end_matches("pm");
        let (hour, minute) = clock.split_once(':').or((clock != text).then_some((clock, "00")))?;
        if minute.len() != 2 {
            return None;
        }
        let written: i8 = hour.parse().ok()?;
        let hour = match text.strip_prefix(clock)? {
            // "After 5:00" could be either five o'clock.
            "" if hour.len() == 1 && (1..=7).contains(&written) => return None,
            "" => written,
            half if (1..=12).contains(&written) => written % 12 + if half == "pm" { 12 } else { 0 },
            _ => return None,
        };
        Some((
            length,
            Time::new(hour, minute.parse().ok()?, 0, 0).ok()?.strftime("%H:%M").to_string(),
        ))
    };
    Vec::from_iter(read(2).or_else(|| read(1)))
}

/// Midnight starts a window at 00:00, and ends one at 23:59. "After midnight" has no such meaning.
pub fn time_or_midnight(tokens: &[Token], midnight: &str) -> Found {
    match tokens.first() {
        Some(first) if first.is_word("midnight") || first.is_word("24:00") => {
            vec![(1, midnight.to_owned())]
        }
        _ => time(tokens),
    }
}

/// `2026-12-20`, `20 December 2026` or `December 20, 2026`, as the first.
pub fn date(tokens: &[Token]) -> Found {
    if let Some(date) = tokens.first().and_then(|first| Date::strptime("%F", &first.lower).ok()) {
        return Vec::from_iter((2000..3000).contains(&date.year()).then(|| (1, date.to_string())));
    }
    let with_year = |(length, day): (usize, String)| {
        let comma = usize::from(tokens.get(length)?.is_word(","));
        let date = format!("{}-{day}", year(tokens.get(length + comma)?)?).parse::<Date>().ok()?;
        Some((length + comma + 1, date.to_string()))
    };
    day_of_year(tokens).into_iter().filter_map(with_year).collect()
}

/// The start of "20 December to 3 January 2027", which takes its year from the end.
pub fn date_before_year(tokens: &[Token]) -> Found {
    let dated = |(length, day): (usize, String)| {
        let (_, end) = date(tokens.get(length + 1..)?).pop()?;
        let end: Date = end.parse().ok()?;
        let start: Date = format!("{}-{day}", end.year()).parse().ok()?;
        // Over the new year, the one year that is written could be either.
        (start <= end).then(|| (length, start.to_string()))
    };
    day_of_year(tokens).into_iter().filter_map(dated).collect()
}

/// `20 December`, `Dec 20th` or "Christmas Eve", as `12-20`.
pub fn day_of_year(tokens: &[Token]) -> Found {
    const HOLIDAYS: [(&str, &str); 5] = [
        ("christmas eve", "12-24"),
        ("christmas day", "12-25"),
        ("boxing day", "12-26"),
        ("new year 's eve", "12-31"),
        ("new year 's day", "01-01"),
    ];
    let words: Vec<&str> = tokens.iter().take(4).map(|token| token.lower.as_str()).collect();
    let (length, day, month) = match words.as_slice() {
        ["the", day, "of", month, ..] => (4, day, month),
        [day, "of", month, ..] => (3, day, month),
        [day, month, ..] if day.starts_with(|c: char| c.is_ascii_digit()) => (2, day, month),
        [month, day, ..] => (2, day, month),
        _ => return Vec::new(),
    };
    let holiday = HOLIDAYS.iter().find(|(name, _)| words.join(" ").starts_with(name));
    if let Some((name, day)) = holiday {
        return vec![(name.split(' ').count(), (*day).to_owned())];
    }
    let read = || {
        let day: i8 = day.trim_end_matches(char::is_alphabetic).parse().ok()?;
        let date = Date::new(EXAMPLE_MONDAY.year(), crate::spelled::month(month)?, day).ok()?;
        Some((length, date.strftime("%m-%d").to_string()))
    };
    Vec::from_iter(read())
}

/// The first or the last day of a month that is named.
pub fn month(tokens: &[Token], end: fn(Date) -> Date) -> Found {
    let first = tokens
        .first()
        .and_then(|token| Date::new(2028, crate::spelled::month(&token.lower)?, 1).ok());
    Vec::from_iter(first.map(|first| (1, end(first).strftime("%m-%d").to_string())))
}

fn year(token: &Token) -> Option<i16> {
    token.lower.parse().ok().filter(|year| (2000..3000).contains(year))
}
