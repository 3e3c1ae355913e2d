//! Spells one forbidden situation as a rule: its last condition is the requirement, turned
//! round, and the conditions before it are the scope.

use gatewright_rules::format::{Expect, Level, Rule};
use gatewright_rules::options::OptionTable;
use gatewright_rules::words;

use super::book::{Kind, Phrasebook, Scene};
use super::fill::{Filling, Parts, Unfit};
use super::formula::Literal;
use super::slots::Recogniser;
use crate::proposal::Proposal;

/// A condition with its slots checked.
struct Condition<'a> {
    kind: &'a Kind,
    /// One for each item of a list.
    parts: Vec<Parts>,
    any: bool,
    /// Whether it is true in the forbidden situation.
    holds: bool,
}

impl Condition<'_> {
    /// "Not all" is "any not", and the other way round.
    fn is_choice(&self, holds: bool) -> bool {
        self.any == holds
    }

    fn cel(&self, holds: bool) -> String {
        let one = |parts: &Parts| match (&self.kind.fails, parts.fill(&self.kind.holds, true)) {
            (_, cel) if holds => cel,
            (Some(fails), _) => parts.fill(fails, true),
            (None, cel)
                if cel.starts_with("flags.") && !cel.contains("&&") && cel.contains(" == ") =>
            {
                cel.replacen(" == ", " != ", 1)
            }
            (None, cel) => format!("!({cel})"),
        };
        join_cel(self.parts.iter().map(one).collect(), self.is_choice(holds))
    }

    fn says(&self, holds: bool) -> String {
        let each: Vec<String> =
            self.parts.iter().map(|parts| parts.fill(&self.kind.says, holds)).collect();
        words::listing(&each, if self.is_choice(holds) { "or" } else { "and" })
    }

    /// One line for a whole list: what the items' lines share is said once.
    fn line(&self, template: &str, holds: bool) -> String {
        let conjunction = if self.is_choice(holds) { "or" } else { "and" };
        Parts::merged(&self.parts, conjunction).fill(template, holds)
    }

    /// In a list's scenes, every item is true or every item is false.
    fn scenes(&self) -> Vec<Scene> {
        let merged = |scene: &Scene| {
            self.parts.iter().map(|parts| scene.filled(parts)).reduce(|all, next| all.with(&next))
        };
        self.kind.examples.iter().filter_map(merged).collect()
    }

    fn scene(&self, holds: bool) -> Option<Scene> {
        self.scenes().into_iter().find(|scene| scene.holds == holds.to_string())
    }
}

fn join_cel(mut parts: Vec<String>, any: bool) -> String {
    if !any && parts.len() > 1 {
        parts
            .iter_mut()
            .filter(|part| part.contains("||"))
            .for_each(|part| *part = format!("({part})"));
    }
    parts.join(if any { " || " } else { " && " })
}

pub struct Builder<'a> {
    pub book: &'a Phrasebook,
    pub recogniser: &'a Recogniser<'a>,
    pub table: &'a OptionTable,
}

impl Builder<'_> {
    pub fn rule(
        &self,
        commands: &[String],
        situation: &[Literal],
        level: Level,
    ) -> Result<Proposal, Unfit> {
        let mut conditions = Vec::new();
        // Every command must suit the slots. What the templates say is the same for each.
        for command in commands.iter().rev() {
            conditions = situation
                .iter()
                .map(|literal| self.condition(command, literal))
                .collect::<Result<_, _>>()?;
        }
        let command = commands.first().ok_or(Unfit::Mismatch)?;
        let named = words::listing(
            &commands.iter().map(|command| words::typed(command)).collect::<Vec<_>>(),
            "and",
        );
        let (verb, objection) = if level == Level::Warn {
            ("Warns about", Expect::Warn)
        } else {
            ("Blocks", Expect::Block)
        };
        let mut rule = Rule { commands: commands.to_vec(), level, ..Rule::default() };
        let Some((last, scope)) = conditions.split_last() else {
            rule.id = format!("no-{}", slug(command));
            rule.means = Some(format!("{verb} {named}, always."));
            rule.require = Some("false".to_owned());
            rule.message = Some(format!("{named} is not allowed"));
            rule.fix = Some("ask the owners of the policy".to_owned());
            rule.examples.extend(Scene::default().example(command, objection));
            return Ok(Proposal::new("phrasebook", rule));
        };

        let said: Vec<String> =
            conditions.iter().map(|condition| condition.says(condition.holds)).collect();
        let can_be_unknown = last.kind.examples.iter().any(|scene| scene.holds == "unknown");
        rule.id = slug(&last.line(&last.kind.id, true));
        rule.means = Some(format!(
            "{verb} {named} when {}{}.",
            said.join(", and "),
            if can_be_unknown { ", or when that cannot be checked" } else { "" }
        ));
        rule.when = (!scope.is_empty()).then(|| {
            join_cel(scope.iter().map(|condition| condition.cel(condition.holds)).collect(), false)
        });
        rule.require = Some(last.cel(!last.holds));
        rule.message = Some(last.line(&last.kind.message, !last.holds));
        rule.fix = Some(last.line(&last.kind.fix, !last.holds));

        let setting = |inside: bool| {
            scope
                .iter()
                .filter_map(|condition| condition.scene(condition.holds == inside))
                .fold(Scene::default(), |all, next| all.with(&next))
        };
        let mut starters = Vec::new();
        for scene in last.scenes() {
            let objects = scene.holds != (!last.holds).to_string();
            // A starter that passed would let a project meet the rule with made-up figures.
            if objects && scene.starter && starters.is_empty() {
                starters.extend(scene.data.clone());
            }
            rule.examples.extend(
                scene
                    .with(&setting(true))
                    .example(command, if objects { objection } else { Expect::Allow }),
            );
        }
        let outside = last
            .scene(last.holds)
            .filter(|_| !scope.is_empty())
            .map(|scene| setting(false).with(&scene));
        rule.examples.extend(outside.and_then(|scene| scene.example(command, Expect::Allow)));
        let forbids = conditions.iter().map(|condition| condition.cel(condition.holds)).collect();
        Ok(Proposal { starters, forbids, ..Proposal::new("phrasebook", rule) })
    }

    fn condition(&self, command: &str, literal: &Literal) -> Result<Condition<'_>, Unfit> {
        let kind = self.book.kinds.get(literal.atom.kind).ok_or(Unfit::Mismatch)?;
        let (command, spec) = self.table.command(command).ok_or_else(|| {
            Unfit::Reason(format!("this agents-cli has no command {}", words::typed(command)))
        })?;
        let parts = Filling { book: self.book, recogniser: self.recogniser, command, spec }
            .parts(kind, &literal.atom)?;
        Ok(Condition { kind, parts, any: literal.atom.any == Some(true), holds: literal.holds })
    }
}

/// Lower-case words joined by hyphens, fit to be an id.
pub fn slug(text: &str) -> String {
    let words =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(6);
    let slug = format!("{:.60}", words.collect::<Vec<_>>().join("-").to_lowercase());
    if slug.is_empty() { "rule".to_owned() } else { slug }
}
