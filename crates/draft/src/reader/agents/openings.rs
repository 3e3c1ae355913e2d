//! Reads a sentence about agents together with its heading, its lead-in and its code block.

use super::remarks::{Remark, Side};
use super::{AgentReader, antecedents};
use crate::phrasebook::Unread;
use crate::phrasebook::agents::{Antecedent, Said};
use crate::reader::asides::{Joint, undecorated};
use crate::reader::lead_ins::joined_lists;
use crate::signs::{has_any, is_any};
use crate::tokens::{Token, in_lower_case};

const CROSSES: [char; 4] = ['❌', '🚫', '⛔', '✗'];

/// What stands around a sentence.
#[derive(Debug, Default)]
pub struct Surroundings<'a> {
    /// The nearest first.
    pub headings: Vec<&'a str>,
    pub lead_in: Option<&'a str>,
    /// The sentence before it in its paragraph, or the item or heading that it is under.
    pub earlier: Option<&'a str>,
    pub code: &'a [String],
    /// Whether it starts an item of a list.
    pub is_item: bool,
    /// Whether it leads into a list of its own.
    pub leads_in: bool,
    /// Whether other items stand beside it.
    pub has_siblings: bool,
}

/// A reading, and the words around the sentence that are part of it.
type Outcome = Result<(Said, Vec<String>), Unread>;

impl<'a> Surroundings<'a> {
    /// The heading that an item of a list stands under.
    pub(super) fn list_heading(&self) -> Option<&'a str> {
        if self.is_item { self.headings.first().copied() } else { None }
    }
}

impl AgentReader<'_> {
    pub(super) fn read_in(&self, sentence: &str, around: &Surroundings) -> Outcome {
        let inputs = (sentence, around, self.definitions, self.is_about_agents);
        let read = || self.read_with_opening(sentence, around);
        let (said, context) = self.book.recall("agents' sentence", inputs, read)?;
        match around.headings.iter().find(|heading| self.narrows(heading, &said)) {
            Some(heading) => Err(Unread::narrowed_by(heading)),
            None => Ok((said, context)),
        }
    }

    fn read_with_opening(&self, sentence: &str, around: &Surroundings) -> Outcome {
        let heading = around.list_heading();
        let title = heading.and_then(|heading| self.as_opening(heading));
        let is_crossed = sentence.trim_start().starts_with(CROSSES);
        let lead_in = around.lead_in.map(|lead_in| undecorated(lead_in).trim_end_matches(':'));
        let opening = match lead_in {
            Some(lead_in) => self.as_opening(lead_in).or(Some(lead_in.to_owned())),
            None if is_crossed => Some("never".to_owned()),
            None => title.clone(),
        };
        let alone = self.read_alone(sentence, around);
        let Some(opening) = opening.or(heading.map(|heading| undecorated(heading).to_owned()))
        else {
            return alone;
        };
        let is_forbidding = is_crossed
            || [Some(&opening), title.as_ref()]
                .iter()
                .flatten()
                .any(|words| words.starts_with("never") || words.starts_with("ask"));
        let is_negative = has_any(&self.words(sentence), "never not don't no avoid without ask");
        let stands_alone = |(said, _): &(Said, Vec<String>)| match lead_in {
            _ if is_forbidding => is_negative && opening.starts_with("never"),
            Some(lead_in) => self.is_neutral(lead_in, sentence, said),
            None => true,
        };
        let mut failure = match alone {
            Ok(read) if stands_alone(&read) => return Ok(read),
            Ok(_) => Unread::apart_from(&opening),
            Err(failure) => failure,
        };
        let item = undecorated(sentence);
        let mut joins = vec![format!("{opening}: {item}"), format!("{opening} {item}")];
        // "`make lint`: run the following before committing".
        if !self.subject_of(item).is_empty() {
            joins.push(format!("{item}: {opening}"));
        }
        if let (Some(title), Some(lead_in)) = (&title, lead_in) {
            joins.push(format!("{title}, {lead_in} {item}"));
        }
        let code = antecedents::of_code(around.code).unwrap_or_default();
        for joined in &joins {
            let is_read_together = |said: &Said| !said.set_aside.contains(&opening);
            match self.read(joined, &code) {
                Ok(said) if around.has_siblings && said.is_a_choice() => {
                    failure = Unread::choice_under(&opening);
                }
                Ok(said) if is_read_together(&said) => {
                    let with = said.uses_antecedent.then(|| with(&code));
                    return Ok((
                        said,
                        [format!("after \"{opening}\"")].into_iter().chain(with).collect(),
                    ));
                }
                Err(other @ Unread::Waiting(_)) => failure = other,
                _ => {}
            }
        }
        Err(failure)
    }

    /// A sentence with the items below it as its values, where they cannot be read one by one.
    pub fn read_with_values(
        &self,
        sentence: &str,
        items: &[&str],
        around: &Surroundings,
    ) -> Option<Said> {
        let values =
            items.iter().map(|item| antecedents::only_value(item)).collect::<Option<Vec<_>>>()?;
        let is_lead_in = sentence.ends_with(':');
        let said = if is_lead_in {
            let readings = joined_lists(sentence, &values).into_iter();
            readings
                .filter_map(|joined| self.read(&joined, &Antecedent::default()).ok())
                .find(Said::is_a_choice)?
        } else {
            let lines: Vec<String> =
                values.iter().map(|value| value.trim_matches('`').to_owned()).collect();
            let antecedent = Antecedent { is_code: false, ..antecedents::of_code(&lines)? };
            self.read(sentence, &antecedent).ok().filter(|said| said.uses_antecedent)?
        };
        let is_narrowed = around.headings.iter().any(|heading| self.narrows(heading, &said));
        (!is_narrowed && around.lead_in.is_none()).then_some(said)
    }

    fn read_alone(&self, sentence: &str, around: &Surroundings) -> Outcome {
        let code = antecedents::of_code(around.code);
        let earlier = around.earlier.map(|earlier| self.subject_of(earlier)).unwrap_or_default();
        let antecedent =
            code.clone().unwrap_or(Antecedent { spans: earlier, ..Antecedent::default() });
        let read = self.read(sentence, &antecedent);
        // Under "Before committing", a paragraph says only what to run.
        if let (Err(Unread::Stopped(..)), Some(heading), None) =
            (&read, around.headings.first(), around.lead_in)
            && self.is_phrase("moment_title", undecorated(heading))
            && let Some(moment) = self.as_opening(heading)
            && let Ok(said) = self.read(&format!("{moment}, {sentence}"), &antecedent)
            && !said.set_aside.contains(&moment)
        {
            let with = said.uses_antecedent.then(|| with(&antecedent));
            return Ok((said, [format!("under \"{moment}\"")].into_iter().chain(with).collect()));
        }
        let said = read?;
        let context = Vec::from_iter(said.uses_antecedent.then(|| with(&antecedent)));
        Ok((said, context))
    }

    /// The words that a title puts before each of its items.
    pub(super) fn as_opening(&self, title: &str) -> Option<String> {
        let title = undecorated(title).trim_end_matches(':');
        let verbs = [("forbidding_title", "never"), ("asking_title", "ask before")];
        if let Some((_, opening)) = verbs.iter().find(|(phrase, _)| self.is_phrase(phrase, title)) {
            return Some((*opening).to_owned());
        }
        let words = self.words(title);
        if self.is_phrase("protecting_title", title) {
            let verb = words
                .iter()
                .position(|word| is_any(word, "never not don't"))
                .and_then(|at| words.get(at + 1..))
                .map(in_lower_case);
            return Some(format!("never {}", verb.as_deref().unwrap_or("edit")));
        }
        if !self.is_phrase("moment_title", title) {
            return None;
        }
        let start =
            words.iter().position(|word| is_any(word, "before prior after when whenever if"));
        Some(match start.and_then(|start| words.get(start..)) {
            Some(moment) => {
                let written = |word: &Token| {
                    if word.span.is_some() {
                        format!("`{}`", word.text)
                    } else {
                        word.lower.clone()
                    }
                };
                moment
                    .iter()
                    .take_while(|word| !is_any(word, "« »"))
                    .filter(|word| !is_any(word, "checks checklist"))
                    .map(written)
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            None if has_any(&words, "done") => "before finishing".to_owned(),
            None if has_any(&words, "push pre-push") => "before pushing".to_owned(),
            None if has_any(&words, "pr pre-pr pull") => "before pull requests".to_owned(),
            None => "before committing".to_owned(),
        })
    }

    /// Whether a lead-in leaves its items as they are: "Follow these rules:", "When committing:".
    fn is_neutral(&self, lead_in: &str, sentence: &str, said: &Said) -> bool {
        const GENERAL: &str = "when while you are 're working work making make changes change committing commit commits creating create writing \
            write code contributing using git in on with to this the a repo repository project codebase prs pr pull requests request opening always do \
            follow these following rules rule must should agents agent ai coding all , keep mind remember note important critical please observe obey \
            guidelines conventions constraints apply are mandatory and or messages message for here";
        let words = self.words(lead_in);
        let is_a_moment = self.is_phrase("moment_title", lead_in)
            && said.rules.iter().all(|rule| rule.needs.is_empty() || !rule.before.is_empty());
        let is_about_committing =
            has_any(&words, "commit committing push pushing pr") && is_a_moment;
        let remark = Remark { text: lead_in, joint: Joint::Break, side: Side::Before };
        // "When you work on Prisma migrations:" adds nothing to a ban on `prisma migrate reset`.
        let is_about_its_program = said.rules.iter().all(|rule| {
            let is_named =
                |line: &String| has_any(&words, line.split(' ').next().unwrap_or_default());
            !rule.run.is_empty() && rule.run.iter().all(is_named)
        }) && has_any(&words, "work working using use");
        words.iter().all(|word| is_any(word, GENERAL))
            || is_about_its_program
                && !words
                    .iter()
                    .any(|word| self.is_value(word) || self.vocabulary().parts.has(word))
            || is_about_committing
            || self
                .with_remark(&remark, sentence, said.clone())
                .is_some_and(|with| with.rules == said.rules)
            || self
                .read(lead_in, &Antecedent::default())
                .is_ok_and(|own| own.rules.iter().all(|rule| rule.needs.is_empty()))
    }

    fn narrows(&self, heading: &str, said: &Said) -> bool {
        let (vocabulary, words) = (self.vocabulary(), self.words(heading));
        let is_a_moment = self.is_phrase("moment_title", undecorated(heading));
        // A check that one part of a project needs would nag at work on any other.
        let is_needed_everywhere = said.rules.iter().any(|rule| {
            !rule.needs.is_empty() && rule.after_changing.iter().all(|path| path == "./")
        });
        let names_a_part = has_any(
            &words,
            "frontend front-end backend back-end mobile ios android release releases releasing adding",
        );
        !is_a_moment
            && (vocabulary.narrowing.is_in(&words) && !has_any(&words, "mode")
                || is_needed_everywhere && names_a_part)
    }
}

impl Said {
    /// Whether it allows what it names and nothing else, so that two of its kind would allow nothing.
    fn is_a_choice(&self) -> bool {
        self.rules.iter().any(|rule| match &rule.message {
            Some(message) => !message.starts_with.is_empty() || !message.types.is_empty(),
            None => {
                let named =
                    [&rule.edit, &rule.push_to, &rule.new_branch, &rule.pr_into, &rule.fetch];
                !rule.except.is_empty()
                    && named.iter().any(|names| **names == ["*"] || **names == ["./"])
            }
        })
    }
}

fn with(antecedent: &Antecedent) -> String {
    format!("with `{}`", antecedent.spans.join("`, `"))
}
