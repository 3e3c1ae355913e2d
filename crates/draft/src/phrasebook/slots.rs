//! Recognises the words that can fill a slot of each type.

use std::collections::{BTreeSet, HashMap};

use gatewright_rules::options::OptionTable;
use jiff::civil::Date;

use super::book::Vocabulary;
use super::formula::{Filler, Item};
use super::parser::Recognise;
use super::{amounts, calendar, defined, zones};
use crate::definitions::Definitions;
use crate::tokens::{Quoting, Token, in_lower_case};

const ALWAYS_LISTED: [&str; 3] = ["days", "floating_image_tag", "term_branches"];
const PLACING_FLAGS: [&str; 4] =
    ["--region", "--deployment-target", "--ingress", "--service-account"];
const MAX_ITEMS: usize = 100;

pub struct CiSystem {
    /// As the fact `ci.system` gives it.
    pub id: &'static str,
    names: &'static [&'static str],
    /// Two variables that make an example one of its jobs.
    pub signs: [&'static str; 2],
}

pub const CI_SYSTEMS: [CiSystem; 7] = [
    CiSystem { id: "github", names: &["github actions"], signs: ["GITHUB_ACTIONS", "CI"] },
    CiSystem {
        id: "cloud-build",
        names: &["cloud build", "google cloud build"],
        signs: ["BUILD_ID", "PROJECT_ID"],
    },
    CiSystem { id: "gitlab", names: &["gitlab ci", "gitlab ci/cd"], signs: ["GITLAB_CI", "CI"] },
    CiSystem { id: "circleci", names: &["circleci"], signs: ["CIRCLECI", "CI"] },
    CiSystem { id: "jenkins", names: &["jenkins"], signs: ["JENKINS_URL", "BUILD_NUMBER"] },
    CiSystem { id: "buildkite", names: &["buildkite"], signs: ["BUILDKITE", "CI"] },
    CiSystem { id: "azure", names: &["azure pipelines"], signs: ["TF_BUILD", "CI"] },
];

/// From words in lower case to the options, or the choice, that they name.
pub struct OptionWords {
    options: HashMap<String, BTreeSet<String>>,
    choices: HashMap<String, String>,
}

pub struct Recogniser<'a> {
    pub vocabulary: &'a Vocabulary,
    pub table: &'a OptionTable,
    pub words: &'a OptionWords,
    pub definitions: &'a Definitions,
    /// The one zone that the sentence itself names, which all its times are in.
    pub zone: Option<String>,
    /// An abbreviation in the sentence, such as `CST`, that leaves its zone open.
    pub vague_zone: Option<String>,
}

/// How many tokens were taken, and what they say.
pub type Found = Vec<(usize, String)>;

impl OptionWords {
    pub fn new(vocabulary: &Vocabulary, table: &OptionTable) -> Self {
        let spaced = |name: &str| name.trim_start_matches('-').replace(['-', '_'], " ");
        let mut words = Self { options: HashMap::new(), choices: HashMap::new() };
        for option in table.commands.values().flat_map(|command| command.options.values()) {
            for flag in option.names.iter().filter(|name| name.starts_with("--")) {
                words.options.entry(spaced(flag)).or_default().insert(flag.clone());
            }
            words
                .choices
                .extend(option.choices.iter().map(|choice| (spaced(choice), choice.clone())));
        }
        for (flag, names) in &vocabulary.option_words {
            for name in names {
                words.options.entry(name.clone()).or_default().insert(flag.clone());
            }
        }
        for (choice, names) in &vocabulary.choice_words {
            words.choices.extend(names.iter().map(|name| (name.clone(), choice.clone())));
        }
        words
    }
}

impl Recognise for Recogniser<'_> {
    fn fillers(
        &self,
        slot_type: &str,
        listed: bool,
        tokens: &[Token],
        start: usize,
    ) -> Vec<(usize, Filler)> {
        let listed = listed || ALWAYS_LISTED.contains(&slot_type);
        let mut found = Vec::new();
        // A list so far: where its next item starts, its items, and its conjunction if it had one.
        let mut open: Vec<(usize, Vec<Item>, Option<bool>)> = vec![(start, Vec::new(), None)];
        while found.len() < MAX_ITEMS * 4
            && let Some((place, before, any)) = open.pop()
        {
            // As in "the tests and the linter".
            let repeats_article = !before.is_empty()
                && tokens
                    .get(place)
                    .is_some_and(|token| ["a", "an", "the"].iter().any(|word| token.is_word(word)));
            let place = place + usize::from(repeats_article);
            for (length, new) in self.items(slot_type, tokens.get(place..).unwrap_or_default()) {
                let (end, items) = (place + length, [before.clone(), new].concat());
                found.push((end, Filler { items: items.clone(), any: any == Some(true) }));
                if listed
                    && let Some((length, next)) = separator(tokens.get(end..).unwrap_or_default())
                    && (any.is_none() || next == any)
                {
                    open.push((end + length, items, next));
                }
            }
        }
        // "The feature branches" are no branch called "feature".
        found.retain(|(_, filler)| !slot_type.ends_with("_branches") || filler.items.len() > 1);
        found
    }
}

impl Recogniser<'_> {
    fn items(&self, slot_type: &str, tokens: &[Token]) -> Vec<(usize, Vec<Item>)> {
        if let Some(found) = defined::items(self, slot_type, tokens) {
            return found.into_iter().map(|(length, item)| (length, vec![item])).collect();
        }
        let Some(first) = tokens.first() else { return Vec::new() };
        let (kind, found) = match slot_type {
            "option_value" => self.option_value(first, tokens),
            "date_before_year" => ("date", calendar::date_before_year(tokens)),
            "start_time" => ("time", calendar::time_or_midnight(tokens, "00:00")),
            "end_time" => ("time", calendar::time_or_midnight(tokens, "23:59")),
            _ => (slot_type, self.found(slot_type, first, tokens)),
        };
        let item = |text: &str| Item {
            text: text.to_owned(),
            quoted: first.quoting != Quoting::Bare,
            kind: kind.to_owned(),
            basis: None,
        };
        // One word may name several days or commands.
        let items = |text: &str| {
            if matches!(kind, "days" | "command") {
                text.split(' ').map(item).collect()
            } else {
                vec![item(text)]
            }
        };
        found.into_iter().map(|(length, text)| (length, items(&text))).collect()
    }

    /// `first` is the first of the tokens.
    fn found(&self, slot_type: &str, first: &Token, tokens: &[Token]) -> Found {
        let options_where = |is_wanted: &dyn Fn(&String) -> bool| -> Found {
            self.options(tokens).into_iter().filter(|(_, flag)| is_wanted(flag)).collect()
        };
        match slot_type {
            "command" => self.commands(tokens),
            "dashed_flag" => dashed(first),
            "present_flag" => {
                let named =
                    options_where(&|flag| self.vocabulary.options_by_presence.contains(flag));
                [dashed(first), named].concat()
            }
            "placing_flag" => options_where(&|flag| PLACING_FLAGS.contains(&flag.as_str())),
            _ if slot_type.ends_with("_flag") => [dashed(first), self.options(tokens)].concat(),
            "choice" => self.choices(tokens, None),
            "target" => self.choices(tokens, Some("deployment_target")),
            "runner" => self.choices(tokens, Some("cicd_runner")),
            "number" => Vec::from_iter(amounts::number(first).map(|number| (1, number))),
            "percent" => amounts::percent(tokens),
            "amount" => amounts::amount(tokens),
            "days" => calendar::days(tokens),
            "time" => calendar::time(tokens),
            "date" => calendar::date(tokens),
            "day_of_year" => calendar::day_of_year(tokens),
            "day" => {
                calendar::days(tokens).into_iter().filter(|(_, days)| !days.contains(' ')).collect()
            }
            // These two take no word, so that the end of the range can be read from the same words.
            "same_day" => unconsumed(calendar::day_of_year(tokens)),
            "month_start" => unconsumed(calendar::month(tokens, Date::first_of_month)),
            "month_end" => calendar::month(tokens, Date::last_of_month),
            "zone" => zones::zone(tokens),
            "region_group" => {
                [self.region_groups(tokens), self.word("region_pattern", tokens)].concat()
            }
            "outside_region_group" => self.region_groups(&defined::after_non(first)),
            "ci_system" => ci_systems(tokens),
            "several_branches" | "term_branches" => self.word("branch", tokens),
            _ => self.word(slot_type, tokens),
        }
    }

    /// Which option the value belongs to, and so which words are fit, is known only later.
    fn option_value(&self, first: &Token, tokens: &[Token]) -> (&'static str, Found) {
        let choices = self.choices(tokens, None);
        if !choices.is_empty() {
            return ("choice", choices);
        }
        let is_grammar = first.quoting == Quoting::Bare
            && (self.is_never_a_name(&first.text) || first.text == ",");
        let is_a_value = !is_grammar && !first.text.starts_with("--");
        ("any", Vec::from_iter(is_a_value.then(|| (1, first.text.clone()))))
    }

    fn is_never_a_name(&self, word: &str) -> bool {
        self.vocabulary.never_a_name.0.is_match(word)
    }

    /// Whether some text is a word of this type.
    pub fn fits(&self, word_type: &str, text: &str, quoted: bool) -> bool {
        let Some(spec) = self.vocabulary.word_types.get(word_type) else { return false };
        let shape = if quoted { &spec.quoted } else { &spec.bare };
        shape.as_ref().is_some_and(|shape| shape.0.is_match(text))
            && spec.having.as_ref().is_none_or(|part| part.0.is_match(text))
            && spec.lacking.as_ref().is_none_or(|part| !part.0.is_match(text))
            && (quoted || word_type.ends_with("image_tag") || !self.is_never_a_name(text))
            && !text.starts_with("--")
            && !text.contains("${")
    }

    fn word(&self, word_type: &str, tokens: &[Token]) -> Found {
        let Some(first) = tokens.first() else { return Vec::new() };
        let (length, text) = match &first.span {
            Some((length, code))
                if *length > 1 && !(word_type == "assigned_variable" && code.contains('=')) =>
            {
                (*length, code)
            }
            _ => (1, &first.text),
        };
        if !self.fits(word_type, text, first.quoting != Quoting::Bare) {
            return Vec::new();
        }
        let text = match word_type {
            _ if word_type.ends_with("variable") => text.trim_start_matches('$').to_owned(),
            _ if word_type.ends_with("image_tag") => text.trim_start_matches(':').to_owned(),
            "registry" => format!("{}/", text.trim_end_matches('*').trim_end_matches('/')),
            _ => text.clone(),
        };
        vec![(length, text)]
    }

    fn region_groups(&self, tokens: &[Token]) -> Found {
        let named = |(length, words): (usize, String)| {
            let mut groups = self.vocabulary.region_groups.iter();
            let (name, _) = groups.find(|(_, group)| group.names.contains(&words))?;
            // "Us" is a pronoun.
            (words != "us" || tokens.first()?.text == "US").then(|| (length, name.clone()))
        };
        prefixes(tokens, false).filter_map(named).collect()
    }

    /// "agents-cli eval run", "eval run" or "`lint`". A group stands for all its commands.
    fn commands(&self, tokens: &[Token]) -> Found {
        let skipped = usize::from(tokens.first().is_some_and(|token| token.is_word("agents-cli")));
        let in_code = tokens.first().is_some_and(|token| token.quoting != Quoting::Bare);
        let named = |(length, words): (usize, String)| {
            let name = words.replace(' ', ".");
            // "Run", "build" and "update" are ordinary words unless marked as commands.
            let is_marked = skipped == 1
                || in_code
                || name.contains('.')
                || tokens.get(length).is_some_and(|next| next.is_word("command"));
            let own = self.table.command(&name).map(|(own, _)| own.to_owned());
            let group: Vec<&str> = self
                .table
                .commands
                .keys()
                .map(String::as_str)
                .filter(|own| own.starts_with(&format!("{name}.")))
                .collect();
            let is_plain =
                ["deploy", "create", "login", "lint", "playground"].contains(&name.as_str());
            let found = own.or_else(|| (!group.is_empty()).then(|| group.join(" ")));
            (is_marked || is_plain).then_some((skipped + length, found?))
        };
        Vec::from_iter(
            prefixes(tokens.get(skipped..).unwrap_or_default(), false).filter_map(named).last(),
        )
    }

    fn options(&self, tokens: &[Token]) -> Found {
        let named = |(length, words): (usize, String)| {
            self.words
                .options
                .get(&words)
                .into_iter()
                .flatten()
                .map(move |flag| (length, flag.clone()))
        };
        prefixes(tokens, true).flat_map(named).collect()
    }

    fn choices(&self, tokens: &[Token], option: Option<&str>) -> Found {
        let belongs = |choice: &&String| {
            let options =
                || self.table.commands.values().filter_map(|command| command.options.get(option?));
            option.is_none()
                || (!["none", "skip"].contains(&choice.as_str())
                    && options().any(|option| option.choices.contains(choice)))
        };
        prefixes(tokens, true)
            .filter_map(|(length, words)| {
                Some((length, self.words.choices.get(&words).filter(belongs)?.clone()))
            })
            .collect()
    }
}

/// The first one to five words, in lower case. `loosely` reads `-` and `_` as spaces.
pub fn prefixes(tokens: &[Token], loosely: bool) -> impl Iterator<Item = (usize, String)> {
    (1..=tokens.len().min(5)).map(move |length| {
        let words = in_lower_case(tokens.get(..length).unwrap_or_default());
        (length, if loosely { words.replace(['-', '_'], " ") } else { words })
    })
}

/// A comma, "and" or "or" between items: its length, and whether it means "any".
fn separator(tokens: &[Token]) -> Option<(usize, Option<bool>)> {
    let comma = usize::from(tokens.first()?.is_word(","));
    match tokens.get(comma)? {
        token if token.is_word("and") => Some((comma + 1, Some(false))),
        token if token.is_word("or") || token.is_word("nor") || token.is_word("/") => {
            Some((comma + 1, Some(true)))
        }
        _ => (comma == 1).then_some((1, None)),
    }
}

fn unconsumed(found: Found) -> Found {
    found.into_iter().map(|(_, text)| (0, text)).collect()
}

fn ci_systems(tokens: &[Token]) -> Found {
    let named = |(length, words): (usize, String)| {
        let system = CI_SYSTEMS.iter().find(|system| system.names.contains(&words.as_str()))?;
        Some((length, system.id.to_owned()))
    };
    prefixes(tokens, false).filter_map(named).collect()
}

fn dashed(token: &Token) -> Found {
    let is_flag = token.text.trim_start_matches('-').starts_with(char::is_alphabetic)
        && token.text.starts_with('-');
    Vec::from_iter(is_flag.then(|| (1, token.text.clone())))
}
