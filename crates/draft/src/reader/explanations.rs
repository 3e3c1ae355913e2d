//! Tells the words that only explain a rule about deploys from those that may add to it.

use super::asides::{Joint, Split, undecorated};
use super::place::Labels;
use crate::signs::{has_any, is_any, is_value};
use crate::tokens::{Token, tokenize};

pub const DEPLOYING: &str = "deploy deploys deploying deployed deployment deployments ship ships shipping shipped \
    release releases releasing released rollout rollouts promote promoted";
const PRONOUNS: &str = "we you it they this that nobody people there anyone someone everyone";
const AUXILIARIES: &str =
    "will won't would wouldn't isn't aren't can can't cannot couldn't doesn't don't hasn't haven't";
/// With one of these, a statement may set a limit or lift one.
const RULING: &str = "only never always may more less extra higher lower anyway instead either neither nor than \
    max maximum min minimum most least before after first every each ; - : , require requires expect expects";

impl Labels<'_> {
    /// "We need to know which commit is live": a statement that says nothing of deploying, and names
    /// nothing that the rule does not.
    pub(super) fn is_an_explanation(&self, aside: &[Token], core: &[Token]) -> bool {
        let signs = self.signs;
        // "…, or builds won't be reproducible."
        let words = match aside {
            [or, rest @ ..] if or.is_word("or") && has_any(rest, "will won't") => rest,
            _ => aside,
        };
        let [first, rest @ ..] = words else { return false };
        let is_verb = |word: &Token| signs.finite_verbs.has(word) || is_any(word, AUXILIARIES);
        let is_a_statement = rest.len() > 1
            && !signs.is_imperative(words)
            && !is_any(first, "and or not other in on at for to from with")
            && (is_any(first, PRONOUNS) || rest.iter().any(is_verb))
            || matches!(words, [no, _, there] if no.is_word("no") && there.is_word("there"));
        let may_rule = words.iter().enumerate().any(|(place, word)| {
            let following = words.get(place + 1..).unwrap_or_default();
            let is_followed_by = |words| following.first().is_some_and(|next| is_any(next, words));
            let demands =
                is_any(word, "need needs") || is_any(word, "have has") && is_followed_by("to");
            word.is_word("can")
                && !is_followed_by("move change read see cause leak take break cost")
                || demands && !has_any(following, "know able")
                || is_value(word) && !core.iter().any(|own| own.lower == word.lower)
                || is_any(word, RULING)
                || is_any(word, DEPLOYING)
                || [&signs.narrowing, &signs.qualifying, &signs.obliging]
                    .iter()
                    .any(|list| list.has(word))
                || signs.permitting.has(word) && !word.is_word("can")
        });
        is_a_statement && !may_rule && signs.topics(words).is_subset(&signs.topics(core))
    }

    /// "(half-year close)", after some dates.
    pub(super) fn names_an_occasion(&self, aside: &[Token], core: &[Token]) -> bool {
        let signs = self.signs;
        let is_a_date = |word: &Token| {
            crate::spelled::month(&word.lower).is_some() && !word.is_word("may")
                || word.lower.starts_with("20") && word.lower.matches('-').count() == 2
        };
        let is_plain = |word: &Token| {
            word.lower.starts_with(char::is_alphabetic)
                && (!is_value(word) || is_any(word, "friday monday"))
                && !is_any(word, "and or nor the in on at for to from")
                && ![&signs.narrowing, &signs.limiting, &signs.deployed_things]
                    .iter()
                    .any(|list| list.has(word))
        };
        core.iter().any(is_a_date)
            && aside.len() <= 4
            && aside.iter().all(is_plain)
            && signs.topics(aside).iter().all(|topic| *topic == "time")
            && !has_any(aside, "hours morning afternoon evening night overnight")
    }

    /// The rule in "`shop-old` is being retired; don't deploy there", with its place spelled out.
    pub(super) fn after_an_explanation(&self, split: &Split) -> Option<String> {
        if !matches!(split.joint, Joint::Break | Joint::So | Joint::Comma) {
            return None;
        }
        let (subject, _) = split.head.split_once(" is ").or(split.head.split_once(" has "))?;
        let tail = undecorated(split.tail);
        let rule = match (tail.strip_suffix(" there"), tail.strip_suffix(" it")) {
            (Some(start), _) => format!("{start} to {subject}"),
            (_, Some(start)) => format!("{start} {subject}"),
            _ => return None,
        };
        self.is_an_explanation(&tokenize(split.head), &tokenize(&rule)).then_some(rule)
    }

    /// Whether a sentence only explains the rule beside it, or says what to use instead.
    pub(super) fn goes_with(&self, sentence: &str, rule: &str) -> bool {
        let (words, core) = (tokenize(undecorated(sentence)), tokenize(rule));
        let is_advice = words.first().is_some_and(|first| first.is_word("use"))
            && !self.signs.topics(&words).is_empty()
            && self.is_safe(sentence, Joint::Break, rule);
        self.scope_in(&words).0.environments.is_empty()
            && (self.is_an_explanation(&words, &core)
                || is_advice
                || is_an_alternative(&words, &core))
    }
}

/// "All other projects are non-production" says what the word means anyway.
pub fn names_the_rest(words: &[Token]) -> bool {
    const GLUE: &str = "all any every other project projects everything anything else is are counts count as considered treated";
    matches!(words, [start @ .., last] if is_any(last, "non-production non-prod nonprod")
        && has_any(start, "other else")
        && start.iter().all(|word| is_any(word, GLUE)))
}

/// "Use Cloud Run instead" after a ban, or "don't rely on the default" after a demand.
pub fn is_an_alternative(aside: &[Token], core: &[Token]) -> bool {
    let shuns_a_default = has_any(aside.get(..2).unwrap_or_default(), "never not don't")
        && has_any(aside, "rely trust")
        && has_any(aside, "default defaults gcloud")
        && !aside.iter().any(is_value)
        && core
            .iter()
            .any(|word| word.lower.starts_with("--") || is_any(word, "explicit explicitly"));
    shuns_a_default
        || matches!(aside, [verb, between @ .., instead] if verb.is_word("use") && instead.is_word("instead")
        && !has_any(between, "never not only if when unless for in on , ; -"))
            && has_any(core, "never not no don't forbidden banned prohibited")
}
