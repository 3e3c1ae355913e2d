//! The days, times and spans that waivers are written with.

use std::fmt;

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};

/// A day, or a time on that day, in UTC.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub day: Date,
    pub time: Option<Time>,
}

impl Moment {
    /// The error goes on from the name of the key or option that held the text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let day = || text.parse().ok().filter(|_| text.len() == "2027-01-31".len());
        (text.parse().ok().map(Self::at))
            .or_else(|| Some(Self { day: day()?, time: None }))
            .ok_or_else(|| {
                format!(
                    "`{text}` is no day or time; write it as 2027-01-31, or as 2027-01-31T18:00:00Z"
                )
            })
    }

    /// To the second.
    pub fn at(instant: Timestamp) -> Self {
        let whole = Timestamp::from_second(instant.as_second()).unwrap_or(instant);
        let civil = TimeZone::UTC.to_datetime(whole);
        Self { day: civil.date(), time: Some(civil.time()) }
    }

    pub fn start(self) -> Timestamp {
        TimeZone::UTC
            .to_timestamp(self.day.to_datetime(self.time.unwrap_or_default()))
            .unwrap_or(Timestamp::MAX)
    }

    /// A day ends when the next one starts.
    pub fn end(self) -> Timestamp {
        let length = SignedDuration::from_hours(if self.time.is_some() { 0 } else { 24 });
        self.start().checked_add(length).unwrap_or(Timestamp::MAX)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.day)?;
        self.time.map_or(Ok(()), |time| write!(formatter, "T{time}Z"))
    }
}

/// Reads `24h`, `7d` or `2 weeks`. The error goes on from the name of what held the text.
pub fn span(text: &str) -> Result<SignedDuration, String> {
    let span = text.trim().to_lowercase().parse::<Span>().ok();
    let length = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    length
        .filter(SignedDuration::is_positive)
        .ok_or_else(|| format!("`{text}` is no length of time; write it as 90m, 24h, 7d or 2w"))
}
