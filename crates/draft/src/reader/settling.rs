//! What can only be told once the whole document has been read.

use std::collections::{BTreeSet, HashSet};

use super::clauses::Clauses;
use super::units::Unit;
use super::{Finding, Statement, may_except_from_rule_on};
use crate::outline::Form;
use crate::proposal::{self, Proposal};
use crate::scope::Scope;
use crate::signs::has_any;
use crate::tokens::tokenize;

/// How many rules are compared with each other. More than that are not written by hand.
const MAX_COMPARED: usize = 500;

pub fn settled(
    mut statements: Vec<Statement>,
    units: &[Unit],
    clauses: &Clauses,
) -> Vec<Statement> {
    release_permissions(&mut statements, clauses);
    release_explanations(&mut statements, units, clauses);
    decline_contradictions(&mut statements, clauses);
    without_plain_headings(statements, units)
}

/// A heading is a rule only where nothing below it says the rule in full.
fn without_plain_headings(statements: Vec<Statement>, units: &[Unit]) -> Vec<Statement> {
    let is_said = |statement: &Statement| {
        matches!(statement.finding, Finding::Rules { .. } | Finding::Declined(_))
    };
    let spoken_for: HashSet<usize> = statements
        .iter()
        .zip(units)
        .filter(|(statement, unit)| is_said(statement) || unit.passage.form == Form::Heading)
        .filter_map(|(_, unit)| unit.passage.heading)
        .collect();
    let is_kept = |statement: &Statement, unit: &Unit| match &statement.finding {
        _ if unit.passage.form != Form::Heading => true,
        Finding::Definition(read_back) => read_back.contains(" means "),
        Finding::Rules { .. } => !spoken_for.contains(&unit.at) || !unit.passage.code.is_empty(),
        Finding::Declined(declined) => {
            let is_a_sentence = has_any(
                tokenize(&statement.sentence.text).get(..1).unwrap_or_default(),
                "never don't",
            );
            !spoken_for.contains(&unit.at)
                && (declined.question.is_some() || is_a_sentence && declined.is_checkable)
        }
        Finding::Prose | Finding::Background => false,
    };
    statements
        .into_iter()
        .zip(units)
        .filter(|(statement, unit)| is_kept(statement, unit))
        .map(|(statement, _)| statement)
        .collect()
}

/// A rule that a permission may be an exception to.
struct Standing<'a> {
    scope: Scope,
    line: usize,
    topics: BTreeSet<&'a str>,
    is_about_agents: bool,
}

/// "Staging may use any branch" needs no rule, unless it is an exception to one.
fn release_permissions(statements: &mut [Statement], clauses: &Clauses) {
    let signs = clauses.labels.signs;
    let rules: Vec<Standing> = statements
        .iter()
        .filter_map(|statement| match &statement.finding {
            Finding::Rules { additions, .. } => Some(Standing {
                scope: statement.scope.clone(),
                line: statement.sentence.line,
                topics: signs.topics(&tokenize(&statement.sentence.text)),
                is_about_agents: additions.rules.is_empty(),
            }),
            _ => None,
        })
        .take(MAX_COMPARED)
        .collect();
    if rules.is_empty() {
        return;
    }
    for statement in statements {
        let words = tokenize(&statement.sentence.text);
        let Finding::Declined(declined) = &mut statement.finding else { continue };
        if !signs.is_permission(&words) || declined.question.is_some() {
            continue;
        }
        let (named, _) = clauses.labels.scope_in(&words);
        let (scope, topics) = (named.within(&statement.scope), signs.topics(&words));
        let is_about_agents = has_any(&words, "asking");
        let conflict = rules.iter().find(|rule| {
            let shares_a_topic = !rule.topics.is_disjoint(&topics);
            // With no environment named, "Hotfixes may go out on any day" could lift any rule.
            let may_lift = shares_a_topic
                || (!is_about_agents
                    && (topics.is_empty() || rule.topics.is_empty() || !scope.narrows_projects()));
            rule.scope.overlaps(&scope) && rule.is_about_agents == is_about_agents && may_lift
        });
        match conflict {
            Some(rule) => declined.reason = may_except_from_rule_on(rule.line),
            None => statement.finding = Finding::Background,
        }
    }
}

/// "We need to know which commit is live." only explains the rule beside it.
fn release_explanations(statements: &mut [Statement], units: &[Unit], clauses: &Clauses) {
    for (second, _) in units.iter().enumerate().skip(1).filter(|(_, unit)| unit.passage.continues) {
        for places in [[second - 1, second], [second, second - 1]] {
            let Ok([rule, other]) = statements.get_disjoint_mut(places) else { continue };
            let is_about_deploys = matches!(&rule.finding, Finding::Rules { additions, .. } if !additions.rules.is_empty());
            let is_open =
                matches!(&other.finding, Finding::Declined(declined) if !declined.is_final);
            if is_about_deploys
                && is_open
                && clauses.labels.goes_with(&other.sentence.text, &rule.sentence.text)
            {
                other.finding = Finding::going_with_rule_on(rule.sentence.line);
            }
        }
    }
}

/// "Production may use 50 instances" does not lift "At most 10 instances", so it would not hold.
fn decline_contradictions(statements: &mut [Statement], clauses: &Clauses) {
    let rules_of = |statement: &Statement| match &statement.finding {
        Finding::Rules { additions, .. } => additions.rules.clone(),
        _ => Vec::new(),
    };
    let everywhere = statements
        .iter()
        .filter(|statement| !statement.scope.narrows_projects())
        .take(MAX_COMPARED);
    let general: Vec<(usize, Proposal)> = everywhere
        .flat_map(|statement| {
            rules_of(statement).into_iter().map(|rule| (statement.sentence.line, rule))
        })
        .collect();
    for statement in statements
        .iter_mut()
        .filter(|statement| !statement.scope.environments.is_empty())
        .take(MAX_COMPARED)
    {
        if !has_any(&tokenize(&statement.sentence.text), "may can up gets allowed max") {
            continue;
        }
        let own = rules_of(statement);
        let lifted = general
            .iter()
            .find(|(_, wide)| own.iter().any(|narrow| is_lifted(wide, narrow, clauses)));
        if let Some((line, _)) = lifted {
            let reason = format!(
                "it allows what line {line} forbids everywhere; say there which environments it holds for"
            );
            statement.finding = Finding::finally_declined(reason);
        }
    }
}

/// Whether the wide rule objects to what the narrow one, on the same subject, allows at its limit.
fn is_lifted(wide: &Proposal, narrow: &Proposal, clauses: &Clauses) -> bool {
    if wide.rule.script.is_some()
        || wide.rule.level != narrow.rule.level
        || !narrow.rule.id.ends_with(&format!("-{}", wide.rule.id))
    {
        return false;
    }
    let Ok(policy) = proposal::alone(&wide.rule, clauses.language.table) else { return false };
    // The last example is the one outside the scope.
    let inside = narrow.rule.examples.split_last().map(|(_, inside)| inside).unwrap_or_default();
    let mut allowed = inside.iter().filter(|example| !example.expect.objects());
    allowed.any(|example| policy.try_example(&wide.rule.id, example, &proposal::stand_in).objects())
}
