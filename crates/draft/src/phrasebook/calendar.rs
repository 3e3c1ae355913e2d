//! Recognises days, times, dates and time zones.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZoneDatabase;

use super::slots::Found;
use super::tokens::Token;

pub const DAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The Monday of the week in which examples take place.
pub const EXAMPLE_MONDAY: Date = Date::constant(2026, 1, 5);

/// One day, a range of days, weekdays or the weekend, as names separated by spaces.
pub fn days(tokens: &[Token]) -> Found {
    let day = |token: &Token| {
        DAYS.iter().position(|day| {
            *day == token.lower.trim_end_matches('s') || day.get(..3) == Some(&token.lower)
        })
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
            "weekday" => Some((1, range(0, 4))),
            "weekend" => Some((1, range(5, 6))),
            _ => day(token).map(|day| (1, range(day, day))),
        });
    }
    match tokens {
        [first, link, last, ..] if ["to", "through", "-"].contains(&link.lower.as_str()) => {
            found.extend(day(first).zip(day(last)).map(|(first, last)| (3, range(first, last))));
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
        let text = if text == "noon" { "12:00" } else { &text };
        let clock = text.trim_end_matches("am").trim_end_matches("pm");
        let (hour, minute) = clock.split_once(':').or((clock != text).then_some((clock, "00")))?;
        let written: i8 = hour.parse().ok().filter(|_| minute.len() == 2)?;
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

/// `2026-12-20`, `20 December 2026` or `December 20, 2026`, as the first.
pub fn date(tokens: &[Token]) -> Found {
    let read = |(length, format): (usize, &str)| {
        let words = tokens.get(..length)?.iter().map(|token| {
            match token.lower.starts_with(|c: char| c.is_ascii_digit()) {
                true => token.lower.trim_end_matches(char::is_alphabetic),
                false => &token.lower,
            }
        });
        let date = Date::strptime(format, words.collect::<Vec<_>>().join(" "))
            .ok()
            .filter(|date| (2000..3000).contains(&date.year()))?;
        Some((length, date.to_string()))
    };
    let formats = [
        (1, "%F"),
        (3, "%d %B %Y"),
        (3, "%d %b %Y"),
        (3, "%B %d %Y"),
        (3, "%b %d %Y"),
        (4, "%B %d , %Y"),
        (4, "%b %d , %Y"),
    ];
    Vec::from_iter(formats.into_iter().find_map(read))
}

/// `UTC`, `Europe/Berlin` or "Berlin time". Not `EST` and its like, which ignore summer time.
pub fn zone(tokens: &[Token]) -> Found {
    let database = TimeZoneDatabase::bundled();
    let Some(first) = tokens.first() else { return Vec::new() };
    if first.text.contains('/') || ["utc", "gmt"].contains(&first.lower.as_str()) {
        return Vec::from_iter(
            database.get(&first.text).ok().and_then(|zone| Some((1, zone.iana_name()?.to_owned()))),
        );
    }
    let city = |length: usize| {
        tokens.get(length).filter(|next| next.is_word("time"))?;
        let ending = format!(
            "/{}",
            tokens
                .get(..length)?
                .iter()
                .map(|token| token.lower.as_str())
                .collect::<Vec<_>>()
                .join("_")
        );
        let mut names = database
            .available()
            .map(|name| name.to_string())
            .filter(|name| name.to_lowercase().ends_with(&ending));
        names.next().filter(|_| names.next().is_none()).map(|name| (length, name))
    };
    Vec::from_iter(city(1).or_else(|| city(2)))
}
