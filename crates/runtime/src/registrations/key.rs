//! A key with its modifiers, however it was spelled.

use std::fmt;

use serde::Deserialize;

use super::text::matching;

const PATTERN: &str =
    r"^((ctrl|meta|alt|shift)\+)+([a-z0-9]|tab|space|up|down|left|right|f[1-9]|f1[0-2])$";

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub struct Key {
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
    /// A letter, a digit, `tab`, `space`, an arrow's direction, or `f1` to `f12`.
    pub name: String,
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let text = written.to_lowercase();
        let Some((held, name)) = text.rsplit_once('+').filter(|_| matching(PATTERN)(&text)) else {
            return Err(format!(
                "{written:?} is reserved, or is not a key with a modifier, such as ctrl+k"
            ));
        };
        let alt = held.contains("alt") || held.contains("meta");
        Ok(Self {
            ctrl: held.contains("ctrl"),
            alt,
            shift: held.contains("shift"),
            name: name.to_owned(),
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (is_held, word) in [(self.ctrl, "ctrl+"), (self.alt, "alt+"), (self.shift, "shift+")] {
            formatter.write_str(if is_held { word } else { "" })?;
        }
        formatter.write_str(&self.name)
    }
}
