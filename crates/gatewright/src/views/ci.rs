//! Results in the forms that CI systems read.

use std::path::{Path, PathBuf};

use super::Format;
use crate::output::printable;

/// One thing that was checked.
pub struct Check {
    group: &'static str,
    name: String,
    state: State,
    /// The file, and the line if there is one.
    place: Option<(PathBuf, Option<usize>)>,
    seconds: f64,
}

pub enum State {
    Passed,
    /// A shortfall that was allowed.
    Skipped(String),
    Failed(String),
}

impl Check {
    pub fn new(group: &'static str, name: impl Into<String>, state: State) -> Self {
        Self { group, name: name.into(), state, place: None, seconds: 0.0 }
    }

    pub fn failed(group: &'static str, name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::new(group, name, State::Failed(reason.into()))
    }

    pub fn at(self, file: &Path, line: Option<usize>) -> Self {
        Self { place: Some((file.to_owned(), line)), ..self }
    }

    pub fn taking(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }
}

/// Prints the checks if the format is one of CI's.
pub fn print(format: Format, checks: &[Check]) {
    match format {
        Format::Junit => say!("{}", junit(checks)),
        Format::Github => checks.iter().filter_map(annotation).for_each(|line| say!("{line}")),
        Format::Text | Format::Json | Format::Events => {}
    }
}

fn junit(checks: &[Check]) -> String {
    let xml = |text: &str| {
        let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
    };
    let mut cases = String::new();
    let (mut failures, mut skipped) = (0, 0);
    for check in checks {
        let inside = match &check.state {
            State::Passed => String::new(),
            State::Skipped(reason) => {
                skipped += 1;
                format!("<skipped message=\"{}\"/>", xml(reason))
            }
            State::Failed(reason) => {
                failures += 1;
                format!(
                    "<failure message=\"{}\">{}</failure>",
                    xml(reason.lines().next().unwrap_or_default()),
                    xml(reason)
                )
            }
        };
        let (group, name, seconds) = (check.group, xml(&check.name), check.seconds);
        cases.push_str(&format!("    <testcase classname=\"{group}\" name=\"{name}\" time=\"{seconds}\">{inside}</testcase>\n"));
    }
    let counts = format!(
        "tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"",
        checks.len()
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"gatewright\" {counts}>\n{cases}  </testsuite>\n</testsuites>"
    )
}

/// GitHub places an annotation from the top of the repository, wherever the step runs.
fn from_the_top(file: &Path) -> PathBuf {
    let whole = std::path::absolute(file).unwrap_or_default();
    let top = whole.ancestors().find(|folder| folder.join(".git").exists());
    top.and_then(|top| whole.strip_prefix(top).ok()).unwrap_or(file).to_owned()
}

fn annotation(check: &Check) -> Option<String> {
    let message = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| message(text).replace(':', "%3A").replace(',', "%2C");
    let (level, reason) = match &check.state {
        State::Passed => return None,
        State::Skipped(reason) => ("warning", reason),
        State::Failed(reason) => ("error", reason),
    };
    let place = check.place.as_ref().map(|(file, line)| {
        format!(
            "file={},{}",
            property(&from_the_top(file).to_string_lossy()),
            line.map(|line| format!("line={line},")).unwrap_or_default()
        )
    });
    Some(format!(
        "::{level} {}title={}::{}",
        place.unwrap_or_default(),
        property(&check.name),
        message(reason)
    ))
}
