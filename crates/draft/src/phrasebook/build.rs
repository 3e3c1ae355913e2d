//! Spells one forbidden situation as a rule: its last condition is the requirement, turned
//! round, and the conditions before it are the scope.

use std::collections::BTreeSet;

use gatewright_rules::format::{Expect, Level, Rule, Script};
use gatewright_rules::options::OptionTable;
use gatewright_rules::words;

use super::book::{Check, Phrasebook, Scene};
use super::condition::{Condition, join_cel};
use super::fill::{Filling, Unfit};
use super::formula::Literal;
use super::slots::Recogniser;
use crate::proposal::Proposal;

/// Test suites take longer than the two minutes that a script has by default.
const CHECK_SECONDS: u32 = 1800;

/// Enough to tell two readings apart, however long their lists are.
const MAX_SITUATIONS: usize = 400;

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
        let (conditions, level) = arranged(conditions, level)?;
        let command = commands.first().ok_or(Unfit::Mismatch)?;
        let named: Vec<String> = commands.iter().map(|command| words::typed(command)).collect();
        let named = words::listing(&named, "and");
        let verb = level.verb();
        let said: Vec<String> =
            conditions.iter().map(|condition| condition.says(condition.holds)).collect();
        let when =
            if said.is_empty() { String::new() } else { format!(" when {}", said.join(", and ")) };
        let ending = match conditions.last() {
            None => ", always",
            Some(last) if last.can_be_unknown() => ", or when that cannot be checked",
            Some(_) => "",
        };
        let means = Some(format!("{verb} {named}{when}{ending}."));
        let mut proposal = Proposal::new(
            "phrasebook",
            Rule { commands: commands.to_vec(), level, means, ..Rule::default() },
        );
        proposal.forbids = forbidden_together(&conditions);
        match conditions.split_last() {
            // A person is asked about the whole situation, unless a script has to find it out.
            Some((last, scope)) if level != Level::Ask || last.kind.check == Check::Script => {
                require(&mut proposal, command, scope, last);
            }
            _ => always_object(&mut proposal, command, &conditions, &format!("{named}{when}")),
        }
        Ok(proposal)
    }

    fn condition(&self, command: &str, literal: &Literal) -> Result<Condition<'_>, Unfit> {
        let kind = self.book.kinds.get(literal.atom.kind).ok_or(Unfit::Mismatch)?;
        let (command, spec) = self.table.command(command).ok_or_else(|| {
            Unfit::Reason(format!("this agents-cli has no command {}", words::typed(command)))
        })?;
        let parts = Filling { book: self.book, recogniser: self.recogniser, command, spec }
            .parts(kind, &literal.atom)?;
        let slots = kind.slots.keys().filter(|slot| !["flag", "zone"].contains(&slot.as_str()));
        let values: Vec<&str> = slots
            .filter_map(|slot| literal.atom.slots.get(slot))
            .flat_map(|filler| filler.texts())
            .collect();
        let any = literal.atom.any == Some(true);
        Ok(Condition { kind, parts, any, holds: literal.holds, values: values.join(" ") })
    }
}

/// The same set comes out however a sentence's lists were divided among rules.
fn forbidden_together(conditions: &[Condition]) -> BTreeSet<BTreeSet<String>> {
    let mut situations = BTreeSet::from([BTreeSet::new()]);
    for ways in conditions.iter().map(Condition::ways) {
        let longer = |start: &BTreeSet<String>| -> Vec<BTreeSet<String>> {
            ways.iter().map(|way| start.iter().chain(way).cloned().collect()).collect()
        };
        situations = situations.iter().flat_map(longer).take(MAX_SITUATIONS).collect();
    }
    situations
}

/// Puts environments first and a script last, and turns a missing approval into the level `ask`.
fn arranged(all: Vec<Condition>, mut level: Level) -> Result<(Vec<Condition>, Level), Unfit> {
    let mut conditions: Vec<Condition> = Vec::new();
    for condition in all {
        let is_said = |known: &Condition| known.conjuncts() == condition.conjuncts();
        match condition.kind.check {
            Check::Person | Check::Script if condition.holds => return Err(Unfit::Mismatch),
            Check::Script if condition.any => return Err(Unfit::Mismatch),
            Check::Person if level == Level::Warn => return Err(Unfit::Mismatch),
            Check::Person => level = Level::Ask,
            _ if conditions.iter().any(is_said) => {}
            _ => conditions.push(condition),
        }
    }
    if conditions.iter().filter(|condition| condition.kind.check == Check::Script).count() > 1 {
        return Err(Unfit::Mismatch);
    }
    conditions.sort_by_key(|condition| {
        (!condition.is_environment(), condition.kind.check == Check::Script)
    });
    Ok((conditions, level))
}

/// A ban, or a request for approval, wherever the conditions hold.
fn always_object(proposal: &mut Proposal, command: &str, scope: &[Condition], what: &str) {
    let rule = &mut proposal.rule;
    let (id, message, fix) = match rule.level {
        Level::Ask => (
            "approval".to_owned(),
            format!("a person must approve {what}"),
            "run it at a terminal, and answer the question",
        ),
        _ => (
            format!("no-{command}"),
            format!("{what} is not allowed"),
            "ask the owners of the policy",
        ),
    };
    rule.when = scope_cel(scope);
    rule.require = Some("false".to_owned());
    // `${` would start a value in a message.
    (rule.message, rule.fix) = (Some(message.replace("${", "$${")), Some(fix.to_owned()));
    rule.examples.extend(setting(scope, true).example(command, rule.level.objection()));
    if !scope.is_empty() {
        rule.examples.extend(setting(scope, false).example(command, Expect::Allow));
    }
    name(proposal, &id, scope, "");
}

fn require(proposal: &mut Proposal, command: &str, scope: &[Condition], last: &Condition) {
    let rule = &mut proposal.rule;
    rule.when = scope_cel(scope);
    rule.fix = Some(last.line(&last.kind.fix, !last.holds));
    if last.kind.check == Check::Script {
        let lines: Vec<String> =
            last.parts.iter().map(|parts| parts.fill(&last.kind.holds, true)).collect();
        let tools =
            last.scene(true).map(|scene| scene.tools.into_keys().collect()).unwrap_or_default();
        // Under `set -e`, a failure to the left of `&&` ends a script only on its last line.
        let lines = lines.iter().map(|line| {
            if lines.len() > 1 && line.contains("&&") { format!("({line})") } else { line.clone() }
        });
        let bash = lines.collect::<Vec<_>>().join("\n");
        rule.script = Some(Script { tools, timeout_seconds: Some(CHECK_SECONDS), bash });
    } else {
        rule.require = Some(last.cel(!last.holds));
        rule.message = Some(last.line(&last.kind.message, !last.holds));
    }
    for scene in last.scenes() {
        let objects = scene.holds != (!last.holds).to_string();
        // A starter that passed would let a project meet the rule with made-up figures.
        if objects && scene.starter && proposal.starters.is_empty() {
            proposal.starters.extend(scene.data.clone());
        }
        let expect = if objects { rule.level.objection() } else { Expect::Allow };
        rule.examples.extend(scene.with(&setting(scope, true)).example(command, expect));
    }
    if !scope.is_empty() {
        let outside = last.scene(last.holds).map(|scene| setting(scope, false).with(&scene));
        rule.examples.extend(outside.and_then(|scene| scene.example(command, Expect::Allow)));
    }
    name(proposal, &last.line(&last.kind.id, !last.holds), scope, &last.values);
    let environments =
        scope.iter().filter(|condition| condition.is_environment() && condition.holds);
    let words: Vec<&str> = environments
        .map(|condition| condition.values.as_str())
        .chain([last.kind.kind.as_str()])
        .collect();
    // A kind with no slots has no values to tell its rule from another.
    if last.values.is_empty() || last.kind.slots.contains_key("zone") {
        proposal.longer_ids.insert(1, slug(&words.join(" ")));
    }
}

/// An environment is always part of an id. The rest is added if another rule has the id already.
fn name(proposal: &mut Proposal, subject: &str, scope: &[Condition], values: &str) {
    let named = |condition: &Condition| match (condition.is_environment(), condition.holds) {
        (_, true) if !condition.values.is_empty() => condition.values.clone(),
        (true, _) => format!("outside {}", condition.values),
        (false, holds) => condition.line(&condition.kind.id, holds),
    };
    let (environments, others): (Vec<_>, Vec<_>) =
        scope.iter().partition(|condition| condition.is_environment());
    let [environments, others] = [environments, others]
        .map(|conditions| conditions.into_iter().map(named).collect::<Vec<_>>().join(" "));
    let command = proposal.rule.commands.iter().find(|command| *command != "deploy");
    proposal.rule.id = slug(&format!("{environments} {subject}"));
    proposal.longer_ids = vec![
        slug(&format!("{environments} {} {others} {subject}", command.map_or("", String::as_str))),
        slug(&format!("{environments} {others} {subject} {values}")),
    ];
}

fn scope_cel(scope: &[Condition]) -> Option<String> {
    let each: Vec<String> = scope.iter().map(|condition| condition.cel(condition.holds)).collect();
    (!each.is_empty()).then(|| join_cel(each, false))
}

/// A scene inside the scope, or outside it.
fn setting(scope: &[Condition], inside: bool) -> Scene {
    let scenes = scope.iter().filter_map(|condition| condition.scene(condition.holds == inside));
    scenes.fold(Scene::default(), |all, next| all.with(&next))
}

/// Lower-case words joined by hyphens, fit to be an id.
pub fn slug(text: &str) -> String {
    let words =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(8);
    let slug = format!("{:.60}", words.collect::<Vec<_>>().join("-").to_lowercase());
    if slug.is_empty() { "rule".to_owned() } else { slug }
}
