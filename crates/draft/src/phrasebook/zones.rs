//! Recognises a time zone, however a handbook names it.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::date;
use jiff::tz::TimeZoneDatabase;

use super::slots::Found;
use crate::tokens::{Token, in_lower_case};

/// Names that are a zone on their own.
const PLAIN: [(&str, &str); 16] = [
    ("utc", "UTC"),
    ("gmt", "GMT"),
    ("zulu", "UTC"),
    ("cet", "Europe/Brussels"),
    ("cet/cest", "Europe/Brussels"),
    ("eet", "Europe/Athens"),
    ("jst", "Asia/Tokyo"),
    ("kst", "Asia/Seoul"),
    ("sgt", "Asia/Singapore"),
    ("hkt", "Asia/Hong_Kong"),
    ("et", "America/New_York"),
    ("pt", "America/Los_Angeles"),
    ("us eastern", "America/New_York"),
    ("us central", "America/Chicago"),
    ("us pacific", "America/Los_Angeles"),
    ("pacific", "America/Los_Angeles"),
];

/// Places that keep the time of a city in the zone database.
const PLACES: [(&str, &str); 12] = [
    ("America/New_York", "eastern, us east coast, east coast, boston, nyc, washington, atlanta"),
    ("America/Chicago", "austin, dallas"),
    ("America/Denver", "mountain, us mountain"),
    ("America/Los_Angeles", "west coast, san francisco, seattle, california"),
    ("Europe/London", "uk, british, manchester, edinburgh"),
    ("Europe/Brussels", "central european"),
    ("Europe/Berlin", "german, germany, munich, hamburg, frankfurt"),
    ("Europe/Paris", "french, france"),
    ("Europe/Dublin", "irish, ireland"),
    ("Europe/Zurich", "swiss, geneva"),
    ("Asia/Kolkata", "india, indian, india standard, mumbai, delhi, bangalore, bengaluru"),
    ("Asia/Tokyo", "japan, japan standard, japanese"),
];

/// Each stands for several zones, or is written all year by people who mean summer time too.
const AMBIGUOUS: [&str; 16] = [
    "est", "edt", "cst", "cdt", "mst", "mdt", "pst", "pdt", "ist", "bst", "ast", "cest", "aest",
    "aedt", "ct", "mt",
];

/// The zone of each place, by its name in lower case.
static BY_PLACE: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    const AREAS: [&str; 6] = ["Pacific/", "Africa/", "Australia/", "Asia/", "America/", "Europe/"];
    let names: Vec<String> =
        TimeZoneDatabase::bundled().available().map(|name| name.to_string()).collect();
    let cities = AREAS.iter().flat_map(|area| {
        names.iter().filter_map(move |name| {
            Some((name.strip_prefix(area)?.replace('_', " ").to_lowercase(), name.clone()))
        })
    });
    let others = PLACES.iter().flat_map(|(zone, places)| {
        places.split(", ").map(|place| (place.to_owned(), (*zone).to_owned()))
    });
    cities.chain(others).collect()
});

/// `UTC`, `Europe/Berlin`, "US Eastern", or a place before the word "time".
pub fn zone(tokens: &[Token]) -> Found {
    let Some(first) = tokens.first() else { return Vec::new() };
    let named = (1..=tokens.len().min(3)).rev().find_map(|length| {
        let words = in_lower_case(tokens.get(..length)?);
        let plain =
            PLAIN.iter().find(|(name, _)| *name == words).map(|(_, zone)| (*zone).to_owned());
        let says_time =
            tokens.get(length).is_some_and(|next| next.is_word("time") || next.is_word("timezone"));
        let zone = match plain {
            None if says_time || words == "eastern" => BY_PLACE.get(&words).cloned(),
            plain => plain,
        };
        Some((length, zone?))
    });
    if named.is_some() || !first.text.contains('/') {
        return Vec::from_iter(named);
    }
    let listed = TimeZoneDatabase::bundled().get(&first.text).ok();
    Vec::from_iter(listed.and_then(|zone| Some((1, zone.iana_name()?.to_owned()))))
}

/// A city on its own, as in "Time zone: Stockholm".
pub fn place(tokens: &[Token]) -> Found {
    let found =
        |length| Some((length, BY_PLACE.get(&in_lower_case(tokens.get(..length)?))?.clone()));
    Vec::from_iter((1..=tokens.len().min(3)).rev().find_map(found))
}

/// Every zone that the words name.
pub fn named_in(tokens: &[Token]) -> Vec<String> {
    let (mut zones, mut place) = (Vec::new(), 0);
    while let Some(rest) = tokens.get(place..).filter(|rest| !rest.is_empty()) {
        let (length, found) =
            zone(rest).pop().map_or((1, None), |(length, zone)| (length, Some(zone)));
        zones.extend(found.filter(|zone| !zones.contains(zone)));
        place += length;
    }
    zones
}

pub fn is_ambiguous(word: &str) -> bool {
    AMBIGUOUS.contains(&word)
}

/// Whether clocks in the zone are called this, in winter or in summer.
pub fn is_abbreviation_of(zone: &str, word: &str) -> bool {
    let Ok(zone) = TimeZoneDatabase::bundled().get(zone) else { return false };
    [1, 7]
        .into_iter()
        .filter_map(|month| zone.to_timestamp(date(2026, month, 15).at(12, 0, 0, 0)).ok())
        .any(|moment| zone.to_offset_info(moment).abbreviation().eq_ignore_ascii_case(word))
}
