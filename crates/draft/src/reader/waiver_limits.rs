//! Reads the sentences that limit waivers. They are about no command, so the phrasebook has none.

use std::sync::LazyLock;

use gatewright_rules::waiver::{self, Limit};
use regex::Regex;

use super::{Declined, Finding};
use crate::definitions::{Basis, Definitions};
use crate::proposal::Additions;
use crate::scope::Scope;

/// Each `<name>` in a form stands for one of these.
const PHRASES: [(&str, &str); 7] = [
    (
        "<waivers>",
        r"(?:(?:all|any|every|each|an?) )?(?:policy )?(?:(?<before>[\w-]+) )??(?:waivers?|exemptions?|exceptions?)(?: <place>)?",
    ),
    (
        "<place>",
        r"(?:in|for|to|of|on|about) (?:the |an? )?(?<after>[\w-]+)(?: rules?| deploys| deployments| environment)?",
    ),
    (
        "<cannot>",
        r"(?:cannot|can't|can not|may not|must not|shall not|(?:can|may|must) never|(?:are|is) never|(?:are|is) not to)",
    ),
    ("<may>", r"(?:(?:may|can|must|shall|should|will) )?"),
    ("<length>", r"(?<number>\d+|[a-z]+\b)[ -]?(?<unit>hour|day|week|h|d|w)s?"),
    (
        "<someone>",
        r"(?:an? |the )?(?:second |listed |named |different )?(?:approver|person)|one of the approvers|someone else|another person",
    ),
    (
        "<not_asker>",
        r"(?:,? (?:other than|who is not) (?:the |its )?(?:requester|requestor|author))?",
    ),
];

const DEMANDS: &str = r"<waivers> (?<rest>.+)";
const NONE_MAY: &str =
    r"no <waivers> <may>(?:last (?:longer|more) than|exceed|be longer than) <length>";
const NEVER: [&str; 4] = [
    r"(?:the )?(?:(?<before>[\w-]+) )?rules(?: <place>)? <cannot> (?:be )?waived",
    r"no (?:(?<before>[\w-]+) )?rules?(?: <place>)? (?:can|may) be waived",
    r"(?:there are )?no (?:(?<before>[\w-]+) )??waivers(?: are (?:allowed|permitted|granted))?(?: <place>)?",
    r"waivers are (?:not|never) (?:allowed|permitted|granted)(?: <place>)?",
];
const LENGTHS: [&str; 3] = [
    r"<may>(?:lasts?|runs?|(?:are|is|be) (?:valid|granted))(?: for)? (?:at most|no (?:more|longer) than|up to|a maximum of) <length>",
    r"<may>(?:expires? (?:after|within)(?: at most)?|(?:are|is|be) (?:limited to|capped at)|lasts?(?: for)?) <length>(?: at most| or less)?",
    r"<cannot> (?:last (?:for )?(?:longer|more) than|exceed|be longer than) <length>",
];
const APPROVER: [&str; 3] = [
    r"(?:needs?|requires?|must have) (?:<someone>)(?:'s (?:approval|signature))?<not_asker>",
    r"(?:needs?|requires?|must have) (?:an? )?(?:signed )?(?:approval|sign-off|signature)(?: (?:by|from|of) (?:<someone>))?<not_asker>",
    r"(?:(?:must|has to|have to|needs? to) )?be (?:approved|signed(?: off)?)(?: by (?:<someone>|someone))?<not_asker>",
];
const TICKET: &str = r"(?:needs?|requires?|(?:must )?(?:have|has|names?|cites?|references?|link to)) an? ticket(?: number| reference)?";

struct Forms {
    demands: Vec<Regex>,
    none_may: Vec<Regex>,
    never: Vec<Regex>,
    lengths: Vec<Regex>,
    approver: Vec<Regex>,
    ticket: Vec<Regex>,
}

static FORMS: LazyLock<Forms> = LazyLock::new(|| {
    let compiled = |forms: &[&str]| {
        let spelled = |form: &&str| {
            PHRASES.iter().fold((*form).to_owned(), |form, (name, words)| form.replace(name, words))
        };
        forms
            .iter()
            .filter_map(|form| {
                Regex::new(&format!("(?-u)^(?:{})$", spelled(form).replace(".+", "(?u:.+)"))).ok()
            })
            .collect()
    };
    Forms {
        demands: compiled(&[DEMANDS]),
        none_may: compiled(&[NONE_MAY]),
        never: compiled(&NEVER),
        lengths: compiled(&LENGTHS),
        approver: compiled(&APPROVER),
        ticket: compiled(&[TICKET]),
    }
});

fn fitting<'t>(forms: &[Regex], words: &'t str) -> Option<regex::Captures<'t>> {
    forms.iter().find_map(|form| form.captures(words))
}

/// `None` unless every word of the sentence is part of a limit. Also gives its context.
pub fn read(
    sentence: &str,
    scope: &Scope,
    definitions: &Definitions,
) -> Option<(Finding, Option<String>)> {
    let words = sentence.trim_end_matches(['.', '!']).to_lowercase().replace('’', "'");
    if !["waive", "exemption", "exception"].iter().any(|sign| words.contains(sign)) {
        return None;
    }
    let (opening, words) = match words.strip_prefix("in ").and_then(|rest| rest.split_once(", ")) {
        Some((environment, rest)) => (Some(environment), rest),
        None => (None, words.as_str()),
    };
    let (found, limit) = limit_in(words)?;
    let named = ["before", "after"]
        .iter()
        .filter_map(|group| Some(found.name(group)?.as_str()))
        .chain(opening);
    let mut names: Vec<&str> = named.collect();
    if names.is_empty() && !scope.is_everywhere() {
        let is_plain = !scope.is_outside && scope.projects.is_empty() && scope.targets.is_empty();
        names.extend(is_plain.then_some(&scope.environments)?.iter().map(String::as_str));
    }
    let (limit, context) = match names[..] {
        [] => (limit, None),
        [name] => match definitions.environment(name)? {
            (name, Basis::Defined(definition)) => {
                let only_in = definitions.environments.get(&name).cloned();
                (
                    Limit { id: format!("{}-in-{name}", limit.id), only_in, ..limit },
                    Some(definition),
                )
            }
            (_, Basis::Missing(question)) => {
                let waiting = Declined::because(format!("it waits for {}", question.about));
                return Some((
                    Finding::Declined(Declined {
                        question: Some(question),
                        is_final: true,
                        ..waiting
                    }),
                    None,
                ));
            }
        },
        _ => return None,
    };
    let additions = Additions { limits: vec![limit], ..Additions::default() };
    Some((Finding::Rules { additions, set_aside: Vec::new() }, context))
}

fn limit_in(words: &str) -> Option<(regex::Captures<'_>, Limit)> {
    let named = |id: &str| Limit { id: id.to_owned(), ..Limit::default() };
    if let Some(found) = fitting(&FORMS.never, words) {
        return Some((found, Limit { never: true, ..named("no-waivers") }));
    }
    if let Some(found) = fitting(&FORMS.none_may, words) {
        let at_most = Some(length(&found)?);
        return Some((found, Limit { at_most, ..named("waiver-length") }));
    }
    let found = fitting(&FORMS.demands, words)?;
    let rest = found
        .name("rest")?
        .as_str()
        .replace(", and ", " and ")
        .replace(", other than", " other than");
    let mut limit = Limit::default();
    for clause in rest.split(" and ").flat_map(|clause| clause.split(", ")) {
        // "Waivers need an approver and a ticket" has one verb for both.
        let is = |forms| {
            fitting(forms, clause).is_some()
                || fitting(forms, &format!("need {clause}")).is_some() && !limit.id.is_empty()
        };
        let id = if let Some(found) =
            fitting(&FORMS.lengths, clause).filter(|_| limit.at_most.is_none())
        {
            limit.at_most = Some(length(&found)?);
            "waiver-length"
        } else if is(&FORMS.approver) {
            limit.needs_approver = true;
            "waiver-approver"
        } else if is(&FORMS.ticket) {
            limit.needs_ticket = true;
            "waiver-ticket"
        } else {
            return None;
        };
        limit.id = if limit.id.is_empty() { id } else { "waivers" }.to_owned();
    }
    Some((found, limit))
}

fn length(found: &regex::Captures) -> Option<String> {
    let (number, unit) = (found.name("number")?.as_str(), found.name("unit")?.as_str());
    let number =
        number
            .parse()
            .ok()
            .or(crate::spelled::number(number))
            .or(matches!(number, "a" | "an").then_some(1))?;
    Some(format!("{number}{unit:.1}")).filter(|length| waiver::span(length).is_ok())
}
