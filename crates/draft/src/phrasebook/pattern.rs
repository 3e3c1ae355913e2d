//! The notation in which phrasings are written.

use std::iter::Peekable;

use serde::Deserialize;

#[derive(Clone, Debug, Default)]
pub struct Pattern(pub Vec<Element>);

#[derive(Clone, Debug)]
pub enum Element {
    Word(String),
    /// `push*`: the verb in any of its forms.
    Forms(Vec<String>),
    /// `(a|b)`; `[a]` is the same with an empty choice.
    Choice(Vec<Pattern>),
    /// `{name}`, or `{name:type}` to narrow it. A name that ends in `+` may be filled many times.
    Slot {
        name: String,
        kind: Option<String>,
    },
    /// `{name=value}` fills a slot without taking a word.
    Constant {
        name: String,
        value: String,
    },
    /// `<name>`, or `<name:mood|mood>`.
    Phrase {
        name: String,
        moods: Vec<Mood>,
        role: Role,
    },
    /// `^use`: the verb in any mood.
    Verb(String),
    /// `!`: the words just read say the opposite.
    Negate,
    Mark(Mark),
}

/// What a phrase's condition becomes in the pattern around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Plain,
    /// `!<x>`: negated by a word such as "without".
    Denied,
    /// `~<x>`: demanded, so its opposite is what the sentence forbids.
    Required,
    /// `@<x>`: says which commands the sentence is about.
    Scope,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    And,
    Or,
    /// Several commands may be named.
    Union,
    Warn,
    /// The variables named are those that the service gets.
    Service,
    /// They are those of the person who deploys.
    Shell,
    /// The words are no rule without a condition: "Stop the service" is a step of a runbook.
    Conditional,
    /// The sentence holds in every environment, whatever it stands under.
    Everywhere,
    /// "Only" must narrow a value, so the kinds inside need `restricts`.
    Only,
    /// The phrasing cannot be negated: "must not exist and mention" has no one meaning.
    Whole,
    /// The slots of this phrasing are one thing that an agent does.
    Deed,
    Mood(Mood),
}

/// How a verb is put: "uses", "must use", "may only use", "to use", "use", "using".
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mood {
    Plain,
    Must,
    Only,
    To,
    Base,
    Ing,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut characters = text.chars().peekable();
        let pattern =
            sequence(&mut characters).map_err(|problem| format!("{problem} in `{text}`"))?;
        characters.next().map_or(Ok(pattern), |stray| Err(format!("a stray {stray} in `{text}`")))
    }

    /// Every element, those inside choices too.
    pub fn elements(&self) -> Vec<&Element> {
        self.0
            .iter()
            .flat_map(|element| match element {
                Element::Choice(choices) => choices.iter().flat_map(Self::elements).collect(),
                other => vec![other],
            })
            .collect()
    }
}

type Characters<'a> = Peekable<std::str::Chars<'a>>;

fn sequence(characters: &mut Characters) -> Result<Pattern, String> {
    let mut elements = Vec::new();
    while let Some(first) = characters.next_if(|next| !")]|".contains(*next)) {
        elements.push(match first {
            ' ' => continue,
            '(' => Element::Choice(choices(characters, ')')?),
            '[' => Element::Choice([choices(characters, ']')?, vec![Pattern::default()]].concat()),
            '{' => slot(&until(characters, "}", true)),
            '<' => phrase(characters, Role::Plain)?,
            '!' if characters.next_if_eq(&'<').is_some() => phrase(characters, Role::Denied)?,
            '~' if characters.next_if_eq(&'<').is_some() => phrase(characters, Role::Required)?,
            '@' if characters.next_if_eq(&'<').is_some() => phrase(characters, Role::Scope)?,
            '!' => Element::Negate,
            '^' => Element::Verb(word(characters)),
            '%' => Element::Mark(mark(&word(characters))?),
            _ => literal(&format!("{first}{}", word(characters))),
        });
    }
    Ok(Pattern(elements))
}

fn literal(written: &str) -> Element {
    let word = |word: &str| Element::Word(word.to_owned());
    if let Some(verb) = written.strip_suffix('*').filter(|verb| !verb.is_empty()) {
        return Element::Forms(forms(verb));
    }
    match (written, written.strip_suffix('+')) {
        // Angle brackets belong to the notation.
        ("GT", _) => word(">"),
        ("LT", _) => word("<"),
        ("GE", _) => word(">="),
        ("LE", _) => word("<="),
        (_, None | Some("")) => word(written),
        (_, Some(one)) => {
            Element::Choice(vec![Pattern(vec![word(one)]), Pattern(vec![word(&with_s(one))])])
        }
    }
}

/// Some of these are no English, and are then never met.
fn forms(verb: &str) -> Vec<String> {
    const IRREGULAR: [(&str, &str); 8] = [
        ("write", "written"),
        ("overwrite", "overwritten"),
        ("rewrite", "rewritten"),
        ("make", "made"),
        ("give", "given"),
        ("tell", "told"),
        ("say", "said"),
        ("send", "sent"),
    ];
    let stem = verb.strip_suffix('e').unwrap_or(verb);
    let doubled: String = verb.chars().chain(verb.chars().last()).collect();
    let mut forms = vec![verb.to_owned(), with_s(verb)];
    forms.extend(
        [stem, &doubled].iter().flat_map(|stem| [format!("{stem}ing"), format!("{stem}ed")]),
    );
    forms.extend(verb.strip_suffix('y').map(|stem| format!("{stem}ied")));
    forms.extend(
        IRREGULAR.iter().filter(|(own, _)| *own == verb).map(|(_, form)| (*form).to_owned()),
    );
    forms
}

/// A noun's plural, or a verb's third person.
pub fn with_s(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x', 'o']) || word.ends_with("ch") || word.ends_with("sh") => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}

fn choices(characters: &mut Characters, closer: char) -> Result<Vec<Pattern>, String> {
    let mut choices = vec![sequence(characters)?];
    while characters.next_if_eq(&'|').is_some() {
        choices.push(sequence(characters)?);
    }
    characters.next_if_eq(&closer).map(|_| choices).ok_or_else(|| format!("a missing {closer}"))
}

fn until(characters: &mut Characters, ends: &str, take_end: bool) -> String {
    let text = std::iter::from_fn(|| characters.next_if(|next| !ends.contains(*next))).collect();
    characters.next_if(|_| take_end);
    text
}

fn word(characters: &mut Characters) -> String {
    until(characters, " ()[]|", false)
}

fn slot(inside: &str) -> Element {
    match (inside.split_once('='), inside.split_once(':')) {
        (Some((name, value)), _) => {
            Element::Constant { name: name.to_owned(), value: value.to_owned() }
        }
        (_, Some((name, kind))) => {
            Element::Slot { name: name.to_owned(), kind: Some(kind.to_owned()) }
        }
        _ => Element::Slot { name: inside.to_owned(), kind: None },
    }
}

fn phrase(characters: &mut Characters, role: Role) -> Result<Element, String> {
    let inside = until(characters, ">", true);
    let (name, moods) = inside.split_once(':').unwrap_or((&inside, ""));
    let moods = moods.split_terminator('|').map(mood).collect::<Result<_, _>>()?;
    Ok(Element::Phrase { name: name.to_owned(), moods, role })
}

fn mood(name: &str) -> Result<Mood, String> {
    serde_json::from_value(name.into()).map_err(|_| format!("an unknown mood or mark, {name},"))
}

fn mark(name: &str) -> Result<Mark, String> {
    Ok(match name {
        "and" => Mark::And,
        "or" => Mark::Or,
        "union" => Mark::Union,
        "warn" => Mark::Warn,
        "service" => Mark::Service,
        "shell" => Mark::Shell,
        "conditional" => Mark::Conditional,
        "everywhere" => Mark::Everywhere,
        "only" => Mark::Only,
        "whole" => Mark::Whole,
        "deed" => Mark::Deed,
        other => Mark::Mood(mood(other)?),
    })
}
