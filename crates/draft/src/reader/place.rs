//! What headings, lead-ins and labels say about the sentences under them.

use crate::definitions::Definitions;
use crate::phrasebook::{Entry, Setting, wording};
use crate::scope::Scope;
use crate::signs::{Signs, has_any, is_any, is_listed, is_region, is_value};
use crate::tokens::{Token, tokenize};

const TARGETS: [(&str, &str); 4] = [
    ("cloud run", "cloud_run"),
    ("agent runtime", "agent_runtime"),
    ("agent engine", "agent_runtime"),
    ("gke", "gke"),
];
/// The words that may stand around a scope without adding to it.
const SCOPE_GLUE: &str = "in on for to the and or / , : - only all every any environment environments env project projects \
                          deploy deploys deployment deployments services agents applies apply this non outside except everywhere of";

#[derive(Clone, Debug, Default)]
pub struct Place {
    pub scope: Scope,
    pub entry: Entry,
    /// Whether the subject is a coding agent, when a sentence names none.
    pub is_about_agents: bool,
    /// Whether what a list names is required.
    pub demands: bool,
    /// Whether what a list names is forbidden, as under "Don'ts".
    pub forbids: bool,
    pub warns: bool,
    pub is_story: bool,
    pub is_about_publishing: bool,
    /// Words above that narrow the rules in a way that was not understood, each with its heading.
    pub narrowed_by: Vec<(Token, String)>,
}

/// What reading a label needs.
#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub signs: &'a Signs,
    pub definitions: &'a Definitions,
}

impl Place {
    pub fn setting<'a>(&self, definitions: &'a Definitions) -> Setting<'a> {
        let entry =
            if self.demands && self.entry == Entry::Listed { Entry::Demanded } else { self.entry };
        Setting {
            definitions,
            scope: self.scope.clone(),
            entry: if self.is_story { Entry::Sentence } else { entry },
            warns: self.warns,
            command: if self.is_about_publishing { "publish.gemini-enterprise" } else { "deploy" },
        }
    }

    /// The heading that narrows this sentence. A day or region that the sentence repeats is its own.
    pub fn narrowing(&self, sentence: &[Token]) -> Option<&str> {
        let is_repeated = |word: &Token| {
            is_value(word)
                && sentence
                    .iter()
                    .any(|own| own.lower.trim_end_matches('s') == word.lower.trim_end_matches('s'))
        };
        self.narrowed_by
            .iter()
            .find(|(word, _)| !is_repeated(word))
            .map(|(_, heading)| heading.as_str())
    }
}

impl Labels<'_> {
    /// The place under a heading or a label.
    pub fn under(&self, outer: &Place, label: &str) -> Place {
        let (signs, tokens) = (self.signs, words_of(label));
        let (scope, others) = self.scope_in(&tokens);
        let is_everywhere =
            ["all environments", "every environment", "any environment", "everywhere"]
                .iter()
                .any(|words| has_words(&tokens, words));
        let mut place = outer.clone();
        if is_everywhere {
            place.scope = Scope { targets: place.scope.targets, ..Scope::default() };
        }
        let names_an_environment = !scope.environments.is_empty();
        place.scope = scope.within(&place.scope);
        place.demands |= signs.demanding.is_in(&tokens) || names_an_environment;
        // "Dos and don'ts" forbids only some of its items, which then say so themselves.
        let topics = signs.topics(&tokens);
        place.forbids =
            signs.forbidding.is_in(&others) && !has_any(&tokens, "and") && topics.is_empty()
                || (outer.forbids && !has_any(&tokens, "do dos always"));
        // "Warning" alone, or before a colon, is said to the reader and not to the gate.
        let opening = label.split(':').next().unwrap_or_default();
        let is_a_call_out =
            opening.trim_matches(|c: char| !c.is_alphabetic()).eq_ignore_ascii_case("warning");
        place.warns |= signs.warning.is_in(&tokens) && !is_a_call_out;
        place.is_story = tokens.first().is_some_and(|first| signs.storytelling.has(first));
        place.is_about_agents |= self.is_about_agents(&tokens);
        place.is_about_publishing = (outer.is_about_publishing
            || has_any(&tokens, "publish publishing"))
            && !tokens.iter().any(|token| token.lower.starts_with("deploy"));
        let narrowing = self.narrowing_words(&tokens, &others, &place.scope);
        place.narrowed_by.extend(narrowing.into_iter().map(|word| (word, label.to_owned())));
        place
    }

    /// The scope that some words give, if they say nothing else, as in "(production only)".
    pub fn pure_scope(&self, words: &str) -> Option<Scope> {
        let (scope, others) = self.scope_in(&words_of(words));
        (!scope.is_everywhere() && others.iter().all(|token| is_any(token, SCOPE_GLUE)))
            .then_some(scope)
    }

    /// The environments and targets that are named, and the other words.
    pub fn scope_in(&self, tokens: &[Token]) -> (Scope, Vec<Token>) {
        let (mut scope, mut others, mut rest) = (Scope::default(), Vec::<Token>::new(), tokens);
        while let Some((first, after_first)) = rest.split_first() {
            let target = TARGETS
                .iter()
                .find_map(|(words, target)| Some((target, wording::after(rest, words)?)));
            if let Some((target, after)) = target {
                scope.targets.push((*target).to_owned());
                rest = after;
            } else if let Some((name, is_non, after)) = self.environment_at(rest, tokens.len()) {
                // In "everywhere except Research", the word that excludes is part of the scope.
                let excluding = others
                    .iter()
                    .rposition(|word| is_any(word, "except outside excluding non but than"));
                scope.is_outside |= is_non || excluding.map(|place| others.remove(place)).is_some();
                if !scope.environments.contains(&name) {
                    scope.environments.push(name);
                }
                rest = after;
            } else {
                let mut known = self
                    .definitions
                    .environments
                    .values()
                    .flat_map(|environment| environment.spellings());
                let is_known = known.any(|project| *project == first.text);
                match first.lower.as_str() {
                    _ if is_known && !scope.environments.is_empty() => {}
                    _ if is_known || is_project(first, others.last()) => {
                        scope.projects.push(first.text.clone())
                    }
                    _ => others.push(first.clone()),
                }
                rest = after_first;
            }
        }
        (scope, others)
    }

    /// An environment's name, whether "non-" stands before it, and the words after it.
    fn environment_at<'t>(
        &self,
        tokens: &'t [Token],
        label_length: usize,
    ) -> Option<(String, bool, &'t [Token])> {
        let first = tokens.first()?;
        let after_non = first.lower.strip_prefix("non").map(|rest| rest.trim_start_matches('-'));
        let two_words = tokens.get(1).map(|second| format!("{} {}", first.lower, second.lower));
        let says_environment = tokens.get(1).is_some_and(|next| is_any(next, "environment env"));
        let candidates = [
            (two_words.as_deref(), 2, false),
            (Some(first.lower.as_str()), 1, false),
            (after_non, 1, true),
        ];
        for (name, length, is_non) in candidates {
            // "Stage 2" is a step.
            let is_a_step = name == Some("stage") && label_length > 1 && !says_environment;
            if !is_a_step
                && let Some((key, _)) = name.and_then(|name| self.definitions.environment(name))
            {
                return Some((key, is_non, tokens.get(length..)?));
            }
        }
        let is_unknown_one = says_environment
            && !self.signs.wide_words.has(first)
            && !is_any(first, "per one this that and by");
        let is_usual_one = label_length == 1 && is_any(first, "live demo");
        let is_variables = tokens.get(2).is_some_and(|next| next.lower.starts_with("var"));
        ((is_unknown_one && !is_variables) || is_usual_one)
            .then(|| (first.lower.clone(), false, tokens.get(1..).unwrap_or_default()))
    }

    fn is_about_agents(&self, tokens: &[Token]) -> bool {
        let names_one =
            self.signs.coding_agents.is_in(tokens) && !has_any(tokens, "enterprise models model");
        names_one
            || [
                "coding agent",
                "coding agents",
                "ai tools",
                "ai coding",
                "for agents",
                "agent rules",
                "agent instructions",
            ]
            .iter()
            .any(|words| has_words(tokens, words))
                && !tokens.iter().any(|token| {
                    token.lower.starts_with("deploy") || token.lower.starts_with("releas")
                })
    }

    fn narrowing_words(&self, tokens: &[Token], others: &[Token], scope: &Scope) -> Vec<Token> {
        let signs = self.signs;
        // "When to deploy" asks a question, and "When deploying" narrows nothing.
        let is_plain_when = |place: usize| {
            let is_general = |word: &Token| {
                is_any(word, "to we you can may not it 's is safe , : and where how a an the")
                    || word.lower.starts_with("deploy")
                    || is_any(
                        word,
                        "ship shipping release releasing releases happen allowed service agent",
                    )
            };
            others.iter().skip(place + 1).all(is_general)
        };
        let mut words = Vec::new();
        for (place, word) in others.iter().enumerate() {
            let is_condition =
                signs.narrowing.has(word) && !(word.is_word("when") && is_plain_when(place));
            let is_day_or_region = is_region(word)
                || (is_value(word) && word.lower.trim_end_matches('s').ends_with("day"))
                || is_any(word, "weekend weekends");
            let is_kind_of_thing =
                others.get(place + 1).is_some_and(|next| signs.deployed_things.has(next))
                    && !signs.wide_words.has(word)
                    && !signs.demanding.has(word)
                    && !signs.forbidding.has(word)
                    && word.lower.starts_with(char::is_alphabetic)
                    && !is_any(word, "deploy deployment release production")
                    && others
                        .get(place + 2)
                        .is_none_or(|after| !is_any(after, "policy handbook guide runbook"));
            // "Limits for `shop-search`" may mean a project or a service.
            let is_a_name = word.lower.contains('-')
                && word.lower.starts_with(char::is_alphabetic)
                && word.lower != "agents-cli"
                && place
                    .checked_sub(1)
                    .and_then(|before| others.get(before))
                    .is_some_and(|before| is_any(before, "for in to"));
            if is_condition || is_day_or_region || is_kind_of_thing || is_a_name {
                words.push(word.clone());
            }
        }
        // "From staging to production" is about the second only.
        if scope.environments.len() > 1 && has_any(tokens, "from vs vs. versus → ->") {
            words.extend(tokens.first().cloned());
        }
        words
    }
}

/// A label's words, with `dev/staging` as two.
fn words_of(label: &str) -> Vec<Token> {
    let spaced = if label.contains('`') { label.to_owned() } else { label.replace('/', " / ") };
    tokenize(spaced.trim_end_matches([':', '?']))
}

fn has_words(tokens: &[Token], words: &str) -> bool {
    (0..tokens.len())
        .any(|start| tokens.get(start..).and_then(|rest| wording::after(rest, words)).is_some())
}

/// "Project `shop-prod`", or `shop-prod` alone.
fn is_project(token: &Token, previous: Option<&Token>) -> bool {
    let (start, end) = token.text.rsplit_once('-').unwrap_or_default();
    let is_id = !start.is_empty()
        && token.text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    is_id
        && (previous.is_some_and(|word| word.is_word("project"))
            || is_listed(end, "prod production prd live staging stg dev qa uat sandbox"))
}
