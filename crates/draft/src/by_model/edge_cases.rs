//! The cases that code adds to a model's: each fact missing, and both sides of each limit.
//!
//! Limits are found by trying values, so they show where the rule really turns. A reviewer sees
//! them in the rules file, and a redraft that moves one is reported as a flip.

use gatewright_rules::format::Example;

const MAX_NUMBERS: usize = 8;
const MAX_LIMITS: usize = 2;
const FAR: i64 = 1_000_000_000;

/// Variations on a case that passes, each with whether the rule objects to it.
pub fn around(
    passing: &Example,
    find_limits: bool,
    objects: &dyn Fn(&Example) -> bool,
) -> Vec<(Example, bool)> {
    let missing = without_each_fact(passing).into_iter().filter(objects).map(|case| (case, true));
    let numbers = numbers(passing).into_iter().take(if find_limits { MAX_NUMBERS } else { 0 });
    let limits = numbers
        .flat_map(|number| [FAR, 0].map(|far| number.limit(far, objects)))
        .flatten()
        .take(MAX_LIMITS);
    missing.chain(limits.flatten()).collect()
}

fn without_each_fact(case: &Example) -> Vec<Example> {
    let changed = |change: &dyn Fn(&mut Example)| {
        let mut case = case.clone();
        change(&mut case);
        case
    };
    let files = case.files.keys().map(|path| changed(&|case| drop(case.files.shift_remove(path))));
    let variables = case.env.keys().map(|name| changed(&|case| drop(case.env.shift_remove(name))));
    files
        .chain(variables)
        .chain(case.git.as_ref().map(|_| changed(&|case| case.git = None)))
        .collect()
}

/// A number in a case's command line or in one of its files.
struct Number<'a> {
    case: &'a Example,
    file: Option<&'a String>,
    before: &'a str,
    after: &'a str,
    /// The number in units of its last digit, and how many digits follow its point.
    units: i64,
    places: usize,
}

fn numbers(case: &Example) -> Vec<Number<'_>> {
    let mut found = Vec::new();
    for (file, text) in std::iter::once((None, &case.run))
        .chain(case.files.iter().map(|(path, text)| (Some(path), text)))
    {
        let starts = text.match_indices([' ', ':', '=']).map(|(place, _)| place + 1);
        for (before, rest) in starts.filter_map(|start| text.split_at_checked(start)) {
            let (digits, after) = rest.split_at(
                rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()),
            );
            // Not the parts of a date, a time or a version.
            let stands_alone = !after.starts_with(['-', ':'])
                && !before.trim_end_matches(':').ends_with(|c: char| c.is_ascii_digit())
                && digits.matches('.').count() < 2;
            let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            if let Some(units) =
                digits.replace('.', "").parse().ok().filter(|units| stands_alone && *units < FAR)
            {
                found.push(Number { case, file, before, after, units, places });
            }
        }
    }
    found
}

impl Number<'_> {
    fn set_to(&self, units: i64) -> Example {
        let digits = format!("{units:0width$}", width = self.places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.places);
        let text =
            [self.before, whole, if fraction.is_empty() { "" } else { "." }, fraction, self.after]
                .concat();
        let mut case = self.case.clone();
        match self.file {
            Some(path) => drop(case.files.insert(path.clone(), text)),
            None => case.run = text,
        }
        case
    }

    /// The last value that passes on the way to `far`, and the first that does not.
    fn limit(&self, far: i64, objects: &dyn Fn(&Example) -> bool) -> Option<[(Example, bool); 2]> {
        let (mut passing, mut failing) =
            (self.units, Some(far).filter(|far| objects(&self.set_to(*far)))?);
        while passing.abs_diff(failing) > 1 {
            let middle = passing.midpoint(failing);
            if objects(&self.set_to(middle)) {
                failing = middle;
            } else {
                passing = middle;
            }
        }
        Some([(self.set_to(passing), false), (self.set_to(failing), true)])
    }
}
