//! "Production is the project `shop-prod`."

use super::Definition;
use crate::definitions::{Environment, environment_key, is_usual_environment};
use crate::phrasebook::Language;
use crate::signs::{Signs, has_any, is_any, is_listed, is_region};
use crate::tokens::{Quoting, Token};

/// With only these between a name and an id, the id is a project even if nothing says so.
const PLAIN_GLUE: &str = "is are means mean = : - → -> , ; / the our and or both by we in this document page policy handbook here \
    refers refer to maps map corresponds i.e. a.k.a. aka environment environments env envs have there two three four \
    counts count as lives live when say call id ids number numbers no. throughout below note";
const PROJECT_GLUE: &str = "project projects gcp google cloud a an any every all its own called named name names whose that which with \
    runs run works work uses use hosted hosts host deploys deploy deployed goes go sits consists of covers includes include spans also \
    matching matches match like pattern team teams under on for has workloads services agents anything everything \
    ends end ending suffix starts start starting begins beginning prefix prefixed one single these following target targets into";
const ALSO_USUAL: &str = "live test testing demo preview canary integration perf lab playground";

pub fn is_project(token: &Token, language: &Language) -> bool {
    language.is_a("project_pattern", token)
        && token.text.contains(|c: char| c.is_ascii_digit() || "-*".contains(c))
        && !is_usual_environment(&token.text)
        && !is_region(token)
        && !token.text.starts_with("cloud-run")
}

fn is_number(token: &Token) -> bool {
    (9..=14).contains(&token.text.len()) && token.text.chars().all(|c| c.is_ascii_digit())
}

enum Part {
    Name(String),
    Project(String),
    Number(String),
}

pub fn defined(
    tokens: &[Token],
    heading: Option<&str>,
    language: &Language,
    signs: &Signs,
) -> Option<Vec<Definition>> {
    let says_project = has_any(tokens, "project projects");
    let mut parts = parts(tokens, says_project, language, signs)?;
    if !parts.iter().any(|part| matches!(part, Part::Name(_))) {
        if !says_project {
            return None;
        }
        parts.insert(0, Part::Name(heading?.to_owned()));
    }
    let is_known = |name: &str| {
        is_usual_environment(name) || is_listed(name, ALSO_USUAL) || heading == Some(name)
    };
    let may_coin_names = says_project || has_any(tokens, "environment environments");
    // Names and their projects alternate, whichever comes first.
    let is_name = |part: &Part| matches!(part, Part::Name(_));
    let runs: Vec<&[Part]> = parts.chunk_by(|one, next| is_name(one) == is_name(next)).collect();
    let mut definitions = Vec::new();
    for pair in runs.chunks(2) {
        let (mut names, mut environment) = (Vec::new(), Environment::default());
        for part in pair.iter().copied().flatten() {
            match part {
                Part::Name(name) if !is_known(name) && !may_coin_names => return None,
                Part::Name(name) => names.push(environment_key(name)),
                Part::Project(project) => environment.projects.push(project.clone()),
                Part::Number(number) => environment.numbers.push(number.clone()),
            }
        }
        names.dedup();
        // "Production and staging are `a` and `b`" leaves open which is which.
        if pair.len() < 2
            || (names.len() > 1
                && (environment.projects.len() > 1 || !names.iter().all(|name| is_known(name))))
        {
            return None;
        }
        definitions.extend(
            names.into_iter().map(|name| Definition::Environment(name, environment.clone())),
        );
    }
    Some(definitions)
}

fn parts(
    tokens: &[Token],
    says_project: bool,
    language: &Language,
    signs: &Signs,
) -> Option<Vec<Part>> {
    let (mut parts, mut affix, mut is_in_a_name) = (Vec::new(), ("", ""), false);
    for (place, token) in tokens.iter().enumerate() {
        let follows = |words| {
            place
                .checked_sub(1)
                .and_then(|before| tokens.get(before))
                .is_some_and(|before| is_any(before, words))
        };
        let is_quoted = token.quoting != Quoting::Bare;
        let affixed =
            Token { text: format!("{}{}{}", affix.0, token.text, affix.1), ..token.clone() };
        let is_glue = !is_quoted
            && (is_any(token, PLAIN_GLUE) || (says_project && is_any(token, PROJECT_GLUE)));
        // "Live" is a verb in "we live in", and a name in "live is".
        let is_live_a_name = token.is_word("live") && (place == 0 || follows("the and , : ;"));
        let was_in_a_name = std::mem::take(&mut is_in_a_name);
        if is_glue && !is_live_a_name {
            if is_any(token, "ends end ending suffix") {
                affix = ("*", "");
            } else if is_any(token, "starts start starting begins beginning prefix prefixed") {
                affix = ("", "*");
            } else if !is_any(token, "in with or and , the") {
                affix = ("", "");
            }
        } else if is_number(token) {
            parts.push(Part::Number(token.text.clone()));
        } else if is_project(&affixed, language)
            || (is_quoted && follows("project") && language.is_a("project_word", token))
        {
            parts.push(Part::Project(affixed.text));
        } else if !may_be_a_name(token, signs) {
            return None;
        } else if let (true, Some(Part::Name(name))) = (was_in_a_name, parts.last_mut()) {
            // A name has two words at most, and "production traffic" is production.
            if is_usual_environment(name) || is_usual_environment(&token.lower) {
                return None;
            }
            *name = format!("{name} {}", token.lower);
        } else {
            parts.push(Part::Name(token.lower.clone()));
            is_in_a_name = true;
        }
    }
    Some(parts)
}

fn may_be_a_name(token: &Token, signs: &Signs) -> bool {
    let word = std::slice::from_ref(token);
    let is_usual = is_usual_environment(&token.lower) || is_any(token, ALSO_USUAL);
    let is_signal = [
        &signs.obliging,
        &signs.limiting,
        &signs.permitting,
        &signs.past,
        &signs.qualifying,
        &signs.imperatives,
    ]
    .iter()
    .any(|words| words.has(token));
    let is_word = token.lower.chars().all(|c| c.is_alphanumeric() || c == '-')
        && token.lower.starts_with(char::is_alphabetic);
    is_usual
        || (is_word
            && !is_signal
            && signs.topics(word).is_empty()
            && !is_any(token, "default other you it they closed locked retired off"))
}

/// "Deploys to production (`shop-prod`) need approval" defines production on its way.
pub fn in_passing(tokens: &[Token], language: &Language) -> Vec<Definition> {
    let defined_at = |start: usize| {
        let (name, rest) = tokens
            .get(start..)?
            .split_first()
            .filter(|(name, _)| is_usual_environment(&name.lower))?;
        let mut rest = rest.iter().skip_while(|token| is_any(token, "environment project"));
        rest.next().filter(|opening| opening.is_word(","))?;
        let inside = rest
            .take_while(|token| !token.is_word(","))
            .filter(|token| !is_any(token, "the gcp project id i.e. and or"));
        let projects: Vec<&Token> = inside.collect();
        if projects.is_empty() || !projects.iter().all(|token| is_project(token, language)) {
            return None;
        }
        let projects = projects.into_iter().map(|token| token.text.clone()).collect();
        Some(Definition::Environment(
            environment_key(&name.lower),
            Environment { projects, numbers: Vec::new() },
        ))
    };
    (0..tokens.len()).filter_map(defined_at).collect()
}
