//! The functions that rules may call. A method's receiver is its first argument.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, SpanRelativeTo, ZonedDateTime};
use rust_decimal::Decimal;

use super::types::Type;
use crate::facts::{self, Facts, evals};
use crate::options::CommandSpec;
use crate::validate::check_path;
use crate::value::{self, Value};
use crate::words;

type Run = fn(&Arguments, &Facts) -> Result<Value, String>;

#[derive(Debug)]
pub struct Function {
    /// As the manual shows it: `name(...)` or `RECEIVER.name(...)`.
    pub usage: &'static str,
    pub about: &'static str,
    pub parameters: &'static [Parameter],
    pub result: Type,
    /// Whether the result is listed among the values behind a decision.
    pub is_shown: bool,
    run: Run,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    Of(Type),
    /// Text, a list or a map.
    Sized,
    /// A number, or text that holds one.
    Numeric,
    Path,
    DataPath,
    Spelling,
    Zone,
    DayOfYear,
    Pattern,
    Quantity,
    Duration,
    Timestamp,
}

const TEXT: Parameter = Parameter::Of(Type::Text);
const LIST: Parameter = Parameter::Of(Type::List);
const TIME_OF_DAY: Parameter = Parameter::Of(Type::TimeOfDay);

impl Parameter {
    pub fn accepts(self, given: Type) -> Result<(), String> {
        let wanted: &[Type] = match self {
            Self::Of(wanted) => &[wanted],
            Self::Sized => &[Type::Text, Type::List, Type::Map],
            Self::Numeric | Self::Quantity => &[Type::Number, Type::Text],
            _ => &[Type::Text],
        };
        let names = || wanted.iter().map(Type::to_string).collect::<Vec<_>>();
        wanted
            .iter()
            .any(|wanted| wanted.fits(given))
            .then_some(())
            .ok_or_else(|| words::listing(&names(), "or"))
    }

    /// Checks a literal argument; the error says how to write it.
    pub fn admits(self, text: &str, command: &CommandSpec) -> Result<(), String> {
        let unless =
            |valid: bool, advice: &str| valid.then_some(()).ok_or_else(|| advice.to_owned());
        match self {
            Self::Of(kind) => kind.admits(&Value::text(text)),
            Self::Sized => Ok(()),
            Self::Numeric => unless(value::number(text).is_some(), "write a number as 1250.5"),
            Self::Path => check_path(text),
            Self::DataPath => check_path(text).and_then(|()| facts::check_data_path(text)),
            Self::Spelling => command
                .spelled(text)
                .map(drop)
                .ok_or_else(|| words::suggestion(text, command.spellings())),
            Self::Zone => zone(text).map(drop),
            Self::DayOfYear => day_of_year(text).map(drop),
            Self::Pattern => regex::Regex::new(text).map(drop).map_err(|error| {
                error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
            }),
            Self::Quantity => {
                unless(value::quantity(text).is_some(), "write a size as 512Mi or 8Gi")
            }
            Self::Duration => duration(text).map(drop),
            Self::Timestamp => {
                unless(value::timestamp(text).is_some(), "write a time as 2026-12-20T09:00:00Z")
            }
        }
    }
}

impl Function {
    /// Doubt about the first argument carries over to the result.
    pub(crate) fn call(&self, mut arguments: Vec<Value>, facts: &Facts) -> Result<Value, String> {
        let Some(Value::Doubtful(doubtful)) = arguments.first().cloned() else {
            return (self.run)(&Arguments(arguments), facts);
        };
        arguments.splice(..1, [Value::Text(doubtful.text.clone())]);
        match (self.run)(&Arguments(arguments), facts)? {
            Value::Bool(answer) => doubtful.confirm(answer).map(Value::Bool),
            Value::Text(text) => Ok(Value::Doubtful(doubtful.about(&text))),
            _ => Err(doubtful.reason()),
        }
    }

    pub fn takes_path(&self) -> bool {
        matches!(self.parameters.first(), Some(Parameter::Path | Parameter::DataPath))
    }

    pub fn name(&self) -> &'static str {
        let head = self.usage.split('(').next().unwrap_or_default();
        head.rsplit('.').next().unwrap_or_default()
    }
}

struct Arguments(Vec<Value>);

impl Arguments {
    fn get(&self, place: usize) -> &Value {
        self.0.get(place).unwrap_or(&Value::Null)
    }

    fn text(&self, place: usize) -> Result<&str, String> {
        self.get(place).as_text()
    }

    fn test(&self, test: fn(&str, &str) -> bool) -> Result<Value, String> {
        Ok(Value::Bool(test(self.text(0)?, self.text(1)?)))
    }

    fn local_time(&self, facts: &Facts) -> Result<ZonedDateTime, String> {
        Ok(facts.world.now().to_zoned_datetime(zone(self.text(0)?)?))
    }
}

const fn fact(
    usage: &'static str,
    about: &'static str,
    parameters: &'static [Parameter],
    result: Type,
    run: Run,
) -> Function {
    Function { usage, about, parameters, result, is_shown: true, run }
}

const fn plain(
    usage: &'static str,
    about: &'static str,
    parameters: &'static [Parameter],
    result: Type,
    run: Run,
) -> Function {
    Function { usage, about, parameters, result, is_shown: false, run }
}

#[rustfmt::skip]
pub static FUNCTIONS: &[Function] = &[
    fact("passed('--flag')", "Whether the flag, or an alias of it, was typed. `--agent-identity` also counts where the manifest turns it on.",
        &[Parameter::Spelling], Type::Bool,
        |given, facts| facts.flags.passed(given.text(0)?, facts).map(Value::Bool)),
    fact("data('path')", "A JSON, YAML, TOML or .env file; for CSV and TSV, a list of rows keyed by heading.",
        &[Parameter::DataPath], Type::Any, |given, facts| facts.data(given.text(0)?)),
    plain("text('path')", "A file's text.",
        &[Parameter::Path], Type::Text, |given, facts| facts.text(given.text(0)?)),
    fact("exists('path')", "Whether a file or folder exists.",
        &[Parameter::Path], Type::Bool, |given, facts| facts.world.try_exists(given.text(0)?).map(Value::Bool)),
    fact("committed('path')", "Whether git tracks the file or folder, and it has no uncommitted change.",
        &[Parameter::Path], Type::Bool, |given, facts| facts.world.git_committed(given.text(0)?).map(Value::Bool)),
    fact("evalScore('metric')", "The metric's mean score in the latest eval results.",
        &[TEXT], Type::Number,
        |given, facts| Ok(evals::latest(facts.world)?.figure(given.text(0)?, "mean_score")?.into())),
    fact("evalErrors('metric')", "How many of its cases errored. The mean leaves those out.",
        &[TEXT], Type::Number,
        |given, facts| Ok(evals::latest(facts.world)?.figure(given.text(0)?, "num_cases_error")?.into())),
    fact("weekday('zone')", "`monday` to `sunday`, in a time zone such as `UTC` or `Europe/Berlin`.",
        &[Parameter::Zone], Type::Weekday,
        |given, facts| Ok(Value::text(format!("{:?}", given.local_time(facts)?.weekday()).to_lowercase()))),
    fact("date('zone')", "The date there; compare it with `'2026-12-20'`.",
        &[Parameter::Zone], Type::Date, |given, facts| Ok(Value::text(given.local_time(facts)?.date().to_string()))),
    fact("time('zone')", "The time of day there; compare it with `'15:00'`.",
        &[Parameter::Zone], Type::TimeOfDay,
        |given, facts| Ok(Value::text(format!("{:.0}", given.local_time(facts)?.time())))),
    fact("yearly('12-18', '01-04', 'zone')", "Whether today is in that range of any year. Both days are included, and it may cross the new year.",
        &[Parameter::DayOfYear, Parameter::DayOfYear, Parameter::Zone], Type::Bool, yearly),
    plain("TIME.between('22:00', '06:00')", "Both ends included; the range may cross midnight.",
        &[TIME_OF_DAY, TIME_OF_DAY, TIME_OF_DAY], Type::Bool, |given, _| between(given)),
    plain("quantity('8Gi')", "A size as a number, to compare with `flags.memory` or `flags.cpu`.",
        &[Parameter::Quantity], Type::Number, |given, _| quantity(given.get(0))),
    plain("timestamp('2026-12-20')", "A date, at midnight UTC, or an RFC 3339 time.",
        &[Parameter::Timestamp], Type::Timestamp, |given, _| given.get(0).as_timestamp().map(Value::Timestamp)),
    plain("duration('180d')", "A length of time in `w`, `d`, `h`, `m` and `s`.",
        &[Parameter::Duration], Type::Duration, |given, _| duration(given.text(0)?).map(Value::Duration)),
    plain("double(x)", "Text as a number.",
        &[Parameter::Numeric], Type::Number, |given, _| given.get(0).as_number().map(Value::Number)),
    plain("int(x)", "A number without its fraction.",
        &[Parameter::Numeric], Type::Number, |given, _| Ok(Value::Number(given.get(0).as_number()?.trunc()))),
    plain("string(x)", "A single value as text.",
        &[Parameter::Of(Type::Any)], Type::Text,
        |given, _| match given.get(0) {
            Value::List(_) | Value::Map(_) | Value::Partial(_) => Err("string() takes a single value, not a list or a map".to_owned()),
            value => Ok(given.text(0).map_or_else(|_| Value::text(value.to_string()), Value::text)),
        }),
    fact("size(x)", "The length of text, a list or a map.",
        &[Parameter::Sized], Type::Number, |given, _| size(given.get(0))),
    plain("TEXT.mentions('word')", "Like `contains`, but ignores letter case and line wrapping.",
        &[TEXT, TEXT], Type::Bool, |given, _| given.test(|text, part| folded(text).contains(&folded(part)))),
    plain("TEXT.contains('x')", "", &[TEXT, TEXT], Type::Bool, |given, _| given.test(|text, part| text.contains(part))),
    plain("TEXT.startsWith('x')", "", &[TEXT, TEXT], Type::Bool, |given, _| given.test(|text, part| text.starts_with(part))),
    plain("TEXT.endsWith('x')", "", &[TEXT, TEXT], Type::Bool, |given, _| given.test(|text, part| text.ends_with(part))),
    plain("TEXT.matches('regex')", "Whether the regular expression matches anywhere.",
        &[TEXT, Parameter::Pattern], Type::Bool,
        |given, facts| facts.matches(given.text(1)?, given.text(0)?).map(Value::Bool)),
    plain("TEXT.like('release/*')", "Whether the whole text fits a pattern in which `*` is anything.",
        &[TEXT, TEXT], Type::Bool, |given, facts| {
            let pattern = format!("^{}$", regex::escape(given.text(1)?).replace(r"\*", ".*"));
            facts.matches(&pattern, given.text(0)?).map(Value::Bool)
        }),
    plain("TEXT.lowerAscii()", "", &[TEXT], Type::Text, |given, _| Ok(Value::text(given.text(0)?.to_ascii_lowercase()))),
    plain("TEXT.upperAscii()", "", &[TEXT], Type::Text, |given, _| Ok(Value::text(given.text(0)?.to_ascii_uppercase()))),
    plain("TEXT.trim()", "", &[TEXT], Type::Text, |given, _| Ok(Value::text(given.text(0)?.trim()))),
    plain("TEXT.split(',')", "", &[TEXT, TEXT], Type::TextList,
        |given, _| Ok(Value::texts(given.text(0)?.split(given.text(1)?)))),
    plain("LIST.distinct()", "The list without repeats.", &[LIST], Type::List, |given, _| distinct(given.get(0).as_list()?)),
    fact("LIST.sum()", "The total of a list of numbers.", &[LIST], Type::Number, |given, _| sum(given.get(0).as_list()?)),
];

fn zone(name: &str) -> Result<TimeZone, String> {
    // The database that ships in the binary gives every machine the same answer.
    let database = jiff::tz::TimeZoneDatabase::bundled();
    database.get(name).map_err(|_| {
        let names: Vec<String> = database.available().map(|name| name.to_string()).collect();
        let near = words::closest(name, names.iter().map(String::as_str));
        near.map_or("name a time zone such as UTC or Europe/Berlin".to_owned(), |near| {
            format!("did you mean `{near}`?")
        })
    })
}

fn duration(text: &str) -> Result<SignedDuration, String> {
    let span =
        text.parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    span.map_err(|_| "write a duration as 180d or 1h30m, largest unit first".to_owned())
}

fn quantity(written: &Value) -> Result<Value, String> {
    let Value::Text(text) = written else { return written.as_number().map(Value::Number) };
    let amount = value::quantity(text).ok_or_else(|| written.mismatch("a size such as 8Gi"))?;
    Ok(Value::Quantity(amount, text.clone()))
}

fn between(given: &Arguments) -> Result<Value, String> {
    let (time, start, end) = (given.get(0), given.get(1), given.get(2));
    let (after_start, before_end) = (time.compare(start)?.is_ge(), time.compare(end)?.is_le());
    Ok(Value::Bool(if start.compare(end)?.is_le() {
        after_start && before_end
    } else {
        after_start || before_end
    }))
}

/// The month and the day of `12-18`.
fn day_of_year(text: &str) -> Result<(i8, i8), String> {
    match format!("2024-{text}").parse::<jiff::civil::Date>() {
        Ok(in_a_leap_year) if text.len() == "12-18".len() => {
            Ok((in_a_leap_year.month(), in_a_leap_year.day()))
        }
        _ => Err("write the month and then the day, as 12-18".to_owned()),
    }
}

fn yearly(given: &Arguments, facts: &Facts) -> Result<Value, String> {
    let (first, last) = (day_of_year(given.text(0)?)?, day_of_year(given.text(1)?)?);
    let now = facts.world.now().to_zoned_datetime(zone(given.text(2)?)?);
    let today = (now.month(), now.day());
    let (has_begun, has_not_ended) = (today >= first, today <= last);
    Ok(Value::Bool(if first <= last {
        has_begun && has_not_ended
    } else {
        has_begun || has_not_ended
    }))
}

fn size(value: &Value) -> Result<Value, String> {
    let size = match value {
        Value::Text(text) => text.chars().count(),
        Value::List(items) => items.len(),
        Value::Map(fields) => fields.len(),
        Value::Partial(partial) => partial.keys()?.len(),
        other => return Err(other.mismatch("text, a list or a map")),
    };
    Ok(Value::Number(size.into()))
}

fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn distinct(items: &[Value]) -> Result<Value, String> {
    let mut seen = std::collections::HashSet::new();
    Ok(Value::List(items.iter().filter(|item| seen.insert(format!("{item:?}"))).cloned().collect()))
}

fn sum(items: &[Value]) -> Result<Value, String> {
    let add = |total: Decimal, (item, number): (&Value, usize)| {
        let amount =
            item.as_number().map_err(|reason| format!("entry {number} of the sum: {reason}"))?;
        total.checked_add(amount).ok_or_else(|| "the sum is too large".to_owned())
    };
    items.iter().zip(1..).try_fold(Decimal::ZERO, add).map(Value::Number)
}
