//! The spelling of registered names.

use regex::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::reserved;

fn checked<'de, D: Deserializer<'de>>(
    from: D,
    fits: impl Fn(&str) -> bool,
    fault: &str,
) -> Result<String, D::Error> {
    let text = String::deserialize(from)?;
    if fits(&text) { Ok(text) } else { Err(D::Error::custom(format!("{text:?} {fault}"))) }
}

pub fn matching(pattern: &str) -> impl Fn(&str) -> bool {
    move |text| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

pub fn filled<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    checked(from, |text| !text.trim().is_empty(), "is blank")
}

pub fn command<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    checked(from, matching("^/[a-z][a-z0-9-]*$"), "is not a command's name, such as /my-command")
}

pub fn view_id<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    checked(
        from,
        matching(r"^[a-z][a-z0-9-]*(\.[a-z0-9-]+)+$"),
        "is not a view's id, such as acme.picker",
    )
}

pub fn provider_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let pattern = r"^extension:[a-z][a-z0-9-]*(\.[a-z0-9-]+)*$";
    checked(from, matching(pattern), "is not a provider's name, such as extension:acme")
}

pub fn event<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let event = checked(from, reserved::is_event, "is not a hook event")?;
    Ok(if event == "post-response" { "stop".to_owned() } else { event })
}
