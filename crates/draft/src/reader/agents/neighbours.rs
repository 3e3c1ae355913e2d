//! What the sentences around a rule about agents add to it, and the rule's id and examples.

use gatewright_guard::agent_rules;
use gatewright_rules::agents::AgentRule;

use super::AgentReader;
use super::remarks::{Remark, Side};
use crate::phrasebook::agents::Said;
use crate::reader::asides::Joint;
use crate::reader::units::Unit;
use crate::reader::{Declined, Finding, Statement, may_except_from_rule_on};

pub fn settle(statements: &mut [Statement], units: &[Unit], reader: &AgentReader) {
    for place in 0..statements.len() {
        let continues = |at: usize| units.get(at).is_some_and(|unit| unit.passage.continues);
        let mut next = place + 1;
        while continues(next) && take_in(statements, place, next, reader) {
            next += 1;
        }
        if continues(place) {
            take_in(statements, place, place - 1, reader);
        }
    }
    let complete = |rule: AgentRule| {
        reader.book.recall("examples", &rule, || agent_rules::complete(rule.clone()))
    };
    for statement in statements {
        let Finding::Rules { additions, .. } = &mut statement.finding else { continue };
        match additions.agent_rules.drain(..).map(complete).collect() {
            Ok(rules) => additions.agent_rules = rules,
            Err(fault) => statement.finding = Finding::Declined(Declined::because(fault)),
        }
    }
}

/// "Use a pull request instead." belongs to the ban beside it. Says whether it did.
fn take_in(statements: &mut [Statement], place: usize, other: usize, reader: &AgentReader) -> bool {
    let Ok([statement, neighbour]) = statements.get_disjoint_mut([place, other]) else {
        return false;
    };
    let Finding::Rules { additions, .. } = &mut statement.finding else { return false };
    if additions.agent_rules.is_empty()
        || !matches!(neighbour.finding, Finding::Declined(_) | Finding::Background)
    {
        return false;
    }
    let (text, line) = (&neighbour.sentence.text, statement.sentence.line);
    let said = Said { rules: additions.agent_rules.clone(), ..Said::default() };
    let remark = Remark { text, joint: Joint::Break, side: Side::Beside };
    let asking = if other > place { reader.as_a_question(&remark, &said) } else { None };
    let Some(said) = asking.or_else(|| reader.with_remark(&remark, &statement.sentence.text, said))
    else {
        if other > place && reader.vocabulary().excepting.is_in(&reader.words(text)) {
            let reason = may_except_from_rule_on(line);
            neighbour.finding = Finding::Declined(Declined::because(reason));
        }
        return false;
    };
    if said.rules != additions.agent_rules {
        additions.agent_rules = said.rules;
        let context = statement.context.iter().cloned().chain([format!("beside \"{text}\"")]);
        statement.context = Some(context.collect::<Vec<_>>().join("; "));
    } else if matches!(neighbour.finding, Finding::Background) {
        return true;
    }
    neighbour.finding = Finding::going_with_rule_on(line);
    true
}
