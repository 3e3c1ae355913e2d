//! Which words fill the slots of a sentence about agents.

use super::book::Vocabulary;
use super::{Context, message_slots, shapes};
use crate::definitions::Basis;
use crate::phrasebook::formula::{Filler, Item};
use crate::phrasebook::is_usual_check;
use crate::phrasebook::parser::Recognise;
use crate::phrasebook::slots::prefixes;
use crate::signs::is_any;
use crate::tokens::{Quoting, Token};

const MAX_FREE_WORDS: usize = 6;
const MAX_PURPOSE_WORDS: usize = 14;
const AFTER_A_PURPOSE: &str =
    "if when whenever unless until except but only never don't before after ; - : « »";
/// The `kind` of an item that an earlier part of the text names.
pub const POINTED: &str = "pointed";

pub struct AgentSlots<'a> {
    pub words: &'a Vocabulary,
    pub context: &'a Context<'a>,
}

/// How many words were taken, and what they say.
pub type Found = Vec<(usize, Vec<String>)>;

impl Recognise for AgentSlots<'_> {
    fn fillers(
        &self,
        slot_type: &str,
        _: bool,
        tokens: &[Token],
        start: usize,
    ) -> Vec<(usize, Filler)> {
        let tokens = tokens.get(start..).unwrap_or_default();
        let filler = |(length, texts): (usize, Vec<String>), kind: &str, basis: Option<Basis>| {
            let item =
                |text| Item { text, quoted: false, kind: kind.to_owned(), basis: basis.clone() };
            (start + length, Filler { items: texts.into_iter().map(item).collect(), any: false })
        };
        if slot_type.starts_with("its_") {
            return Vec::from_iter(
                self.pointed(slot_type).map(|texts| filler((0, texts), POINTED, None)),
            );
        }
        if let Some(defined) = self.defined(slot_type, tokens) {
            let each = defined.into_iter();
            return each
                .map(|(length, text, basis)| filler((length, vec![text]), slot_type, Some(basis)))
                .collect();
        }
        let found =
            self.found(slot_type, tokens).into_iter().filter(|(_, texts)| !texts.is_empty());
        found.map(|found| filler(found, slot_type, None)).collect()
    }
}

impl AgentSlots<'_> {
    /// All that was named before must be of the one type.
    fn pointed(&self, slot_type: &str) -> Option<Vec<String>> {
        let (words, named) = (self.words, self.context.antecedent);
        let as_type = |span: &String| match slot_type {
            "its_paths" if !named.is_code => words.path(span),
            "its_branches" if words.path(span).is_none() && words.sure_line(span).is_none() => {
                words.branch(span)
            }
            "its_lines" | "its_code" | "its_checks" if named.is_code => words.line(span),
            "its_lines" => words.sure_line(span),
            "its_tools" => words.tool(span),
            "its_checks" if named.is_near => {
                words.sure_line(span).filter(|line| words.is_check(line))
            }
            _ => None,
        };
        named.spans.iter().map(as_type).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
    }

    fn defined(&self, slot_type: &str, tokens: &[Token]) -> Option<Vec<(usize, String, Basis)>> {
        let definitions = self.context.definitions;
        let bare = tokens.iter().take_while(|token| token.quoting == Quoting::Bare).count();
        let names = prefixes(tokens, false).take(bare.min(3));
        let command = |(length, name): (usize, String)| {
            let (command, basis) = definitions.command(&name);
            (matches!(basis, Basis::Defined(_)) || is_usual_check(&name))
                .then_some((length, command, basis))
        };
        Some(match slot_type {
            "named_check" => names.filter_map(command).collect(),
            "verb_check" => {
                let verbs =
                    names.take(1).filter(|(_, verb)| self.words.checking_verbs.contains(verb));
                verbs.filter_map(command).collect()
            }
            "environment" => {
                let environment = |(length, name): (usize, String)| {
                    let (key, basis) = definitions.environment(&name)?;
                    Some((length, key, basis))
                };
                prefixes(tokens, false).take(2).filter_map(environment).collect()
            }
            _ => return None,
        })
    }

    fn found(&self, slot_type: &str, tokens: &[Token]) -> Found {
        let (words, Some(first)) = (self.words, tokens.first()) else { return Vec::new() };
        let (text, is_bare) = (first.text.as_str(), first.quoting == Quoting::Bare);
        let one = |found: Option<String>| vec![(1, Vec::from_iter(found))];

        match slot_type {
            "line" | "sure_line" if is_bare => self.bare_line(tokens),
            "line" => one(words.line(text)),
            "sure_line" => one(words.sure_line(text)),
            "needed" if is_bare => {
                let is_check =
                    |(_, line): &(usize, Vec<String>)| line.iter().all(|line| words.is_check(line));
                self.bare_line(tokens).into_iter().filter(is_check).collect()
            }
            "needed" | "spelled" if !is_bare => one(words.line(text)),
            "git_line" => {
                let verb = text
                    .strip_prefix("git ")
                    .filter(|verb| ["commit", "push", "push --force"].contains(verb));
                one(verb.map(str::to_owned))
            }
            "remote" if !is_bare && ["origin", "upstream"].contains(&text) => {
                one(Some(format!("git push {text}")))
            }
            "rivals" => vec![(1, words.rivals.get(&first.lower).cloned().unwrap_or_default())],
            "reading_program" => one(words
                .reading_subcommands
                .contains_key(&first.lower)
                .then(|| first.lower.clone())),
            "subcommand" => {
                let is_reading = |line: &String| line.split(' ').next() == Some(text);
                let is_known = words.reading_subcommands.values().flatten().any(is_reading);
                one(if is_bare { is_known.then(|| text.to_owned()) } else { words.line(text) })
            }
            "option" => one(shapes::is_option(text).then(|| text.to_owned())),
            "force_option" => {
                one((text.contains("--force") || text.ends_with("-f")).then(|| text.to_owned()))
            }
            "branch" if words.host(text).is_none() => {
                one(words.branch(text).filter(|name| !is_bare || words.branches.contains(name)))
            }
            "branch_pattern" => one(shapes::branch_pattern(text)),
            "tool" if !is_bare || text.contains("__") || text.starts_with("Web") => {
                one(words.tool(text))
            }
            "server" if words.servers.has(first) || !is_bare && !text.contains([' ', '_']) => {
                one(Some(format!("mcp__{}", first.lower)))
            }
            "host" => one(words.host(text)),
            "program" if !is_bare && words.is_program(text) => one(Some(text.to_owned())),
            "long_line" if !is_bare => one(words.sure_line(text).filter(|line| line.contains(' '))),
            "check_line" if !is_bare => {
                one(words.sure_line(text).filter(|line| words.is_check(line)))
            }
            _ => self
                .wording(slot_type, tokens)
                .or_else(|| self.paths(slot_type, tokens))
                .unwrap_or_else(|| message_slots::found(words, slot_type, first)),
        }
    }

    /// The slots for words that name no value. `None` if the slot is of another type.
    fn wording(&self, slot_type: &str, tokens: &[Token]) -> Option<Found> {
        let (words, first) = (self.words, tokens.first()?);
        let is_general = |token: &Token| {
            words.general.contains(&token.lower) || words.languages.contains_key(&token.lower)
        };
        let is_of_a_purpose = |token: &Token| {
            let is_command = token.span.is_some() && words.sure_line(&token.text).is_some();
            !is_command && !is_any(token, AFTER_A_PURPOSE)
        };
        Some(match slot_type {
            "words" => self.free(tokens).collect(),
            "general" => run_of(tokens, MAX_PURPOSE_WORDS, is_general).collect(),
            "purpose" if words.purposes.has(first) => {
                run_of(tokens, MAX_PURPOSE_WORDS, is_of_a_purpose).collect()
            }
            "checking_verb" if words.checking_verbs.has(first) => self.free(tokens).collect(),
            "check_words" => {
                let ends_as_one = |(length, _): &(usize, Vec<String>)| {
                    tokens.get(length - 1).is_some_and(|last| words.check_nouns.has(last))
                };
                let is_a_verb = words.advising.has(first) && !words.check_nouns.has(first)
                    || is_any(first, "always ensure");
                if is_a_verb { Vec::new() } else { self.free(tokens).filter(ends_as_one).collect() }
            }
            _ => return None,
        })
    }

    fn paths(&self, slot_type: &str, tokens: &[Token]) -> Option<Found> {
        let (words, first) = (self.words, tokens.first()?);
        let (text, is_bare) = (first.text.as_str(), first.quoting == Quoting::Bare);
        let is_word = is_bare && !text.contains(['/', '.', '*', '_']) && first.lower == text;
        let is_wide =
            |folder: &String| words.wide_folders.contains(folder.trim_end_matches(['/', '*']));
        let one = |found: Option<String>| vec![(1, Vec::from_iter(found))];
        Some(match slot_type {
            "path" if !is_word && text != "/" => one(words.path(text)),
            "file" => one(words.path(text).filter(|path| words.has_extension(path))),
            "folder" => one(self.folder(first)),
            "folder_name" => {
                let is_name = !is_word
                    || !(words.turning.has(first)
                        || is_any(
                            first,
                            "the a any this that these those its same other root current parent home project whole entire",
                        ));
                one(if is_name { words.folder(text) } else { None })
            }
            "generated_folder" => one(self.folder(first).filter(|folder| !is_wide(folder))),
            "wide_folder" => one(self.folder(first).filter(is_wide)),
            "sort" if !is_word || words.languages.contains_key(text) => vec![(1, words.sort(text))],
            "ending" => one((text.starts_with(['.', '_', '-']) && !text.contains(['/', ' ']))
                .then(|| format!("*{text}"))),
            "lock_files" => vec![(0, words.lock_files.clone())],
            "sort_in_folder" => Vec::from_iter(self.sort_in_folder(tokens)),
            "described_folder" => self.described_folder(tokens),
            _ => return None,
        })
    }

    fn folder(&self, token: &Token) -> Option<String> {
        let is_marked =
            token.quoting != Quoting::Bare || token.text.contains('/') && token.text.len() > 1;
        if !is_marked
            || self.words.branches.contains(&token.text)
            || self.words.host(&token.text).is_some()
        {
            return None;
        }
        self.words.folder(&token.text)
    }

    /// "Ruby files under `app/`".
    fn sort_in_folder(&self, tokens: &[Token]) -> Option<(usize, Vec<String>)> {
        let [sort, noun, under, folder, ..] = tokens else { return None };
        if !is_any(noun, "file files code") || !is_any(under, "in under inside") {
            return None;
        }
        let folder = self.folder(folder)?;
        let names = self.words.sort(&sort.text).into_iter().filter(|name| !name.contains('/'));
        Some((
            4,
            names
                .map(|name| format!("{}/**/{name}", folder.trim_end_matches(['/', '*'])))
                .collect(),
        ))
    }

    /// "The migrations in `db/migrations/`" is all of that folder. "The snapshots in `tests/`" is not.
    fn described_folder(&self, tokens: &[Token]) -> Found {
        let described = |(length, _): (usize, Vec<String>)| {
            let (description, [under, folder, ..]) = tokens.split_at_checked(length)? else {
                return None;
            };
            if !is_any(under, "in under inside at") {
                return None;
            }
            let folder = self.folder(folder)?;
            let mut nouns = description.iter().filter(|word| !is_any(word, "file files code"));
            let is_all_of_it = nouns.clone().next().is_some()
                && nouns.all(|noun| {
                    let stem = noun.lower.trim_end_matches('s');
                    stem.len() > 2 && folder.to_lowercase().contains(stem)
                        || is_any(noun, "database db sql ci github vendored third-party dependencies libraries build output artifacts")
                });
            is_all_of_it.then(|| (length + 2, vec![folder]))
        };
        self.free(tokens).filter_map(described).collect()
    }

    /// With no backticks, each word must be one that commands use, so that "in production" is
    /// never taken for arguments.
    fn bare_line(&self, tokens: &[Token]) -> Found {
        let (words, Some(program)) = (self.words, tokens.first()) else { return Vec::new() };
        let (mut line, mut length) = (program.lower.clone(), 1);
        for (previous, token) in tokens.iter().zip(tokens.iter().skip(1)) {
            // The tokenizer splits `--name=value` in two.
            let is_value = token.quoting == Quoting::Quotes
                && token.span.is_none()
                && previous.text.starts_with("--");
            let is_argument = words.command_words.has(token)
                || token.quoting == Quoting::Bare
                    && token.text.len() > 1
                    && token.text.starts_with(['-', '/', '~']);
            if !is_value && !is_argument {
                break;
            }
            line.extend([if is_value { "=" } else { " " }, &token.text]);
            length += 1;
        }
        if program.text.ends_with(".sh") {
            return vec![(1, Vec::from_iter(words.line(&program.text)))];
        }
        let is_english =
            words.also_english.has(program) && (length == 1 || !words.programs.has(program));
        if !program.lower.starts_with(char::is_alphabetic)
            || !words.is_program(&program.lower)
            || is_english
        {
            return Vec::new();
        }
        vec![(length, vec![line])]
    }

    /// Words that can change no rule.
    fn free<'t>(&'t self, tokens: &'t [Token]) -> impl Iterator<Item = (usize, Vec<String>)> + 't {
        run_of(tokens, MAX_FREE_WORDS, |token| {
            token.quoting == Quoting::Bare
                && token.lower.starts_with(char::is_alphabetic)
                && !self.words.turning.has(token)
        })
    }
}

/// Each start of the words that fit.
fn run_of(
    tokens: &[Token],
    most: usize,
    fits: impl Fn(&Token) -> bool,
) -> impl Iterator<Item = (usize, Vec<String>)> {
    let count = tokens.iter().take(most).take_while(|token| fits(token)).count();
    (1..=count).map(|length| {
        let words: Vec<&str> =
            tokens.iter().take(length).map(|token| token.text.as_str()).collect();
        (length, vec![words.join(" ")])
    })
}
