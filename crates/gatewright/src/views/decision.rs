//! A decision: the rules that need attention, and a summary.

use gatewright_rules::{Decision, Outcome, RuleResult, Status, words};

use crate::output::{BAD, CAUTION, FAINT, GOOD, count, one_line};

/// `gaps` counts the sentences that no rule enforces. `verbose` adds the rules that pass or do not apply.
pub fn text(decision: &Decision, gaps: usize, verbose: bool) -> String {
    let shown =
        || decision.rules.iter().filter(|rule| verbose || rule.status.outcome() != Outcome::Allow);
    let width = shown().map(|rule| rule.id.len()).max().unwrap_or_default();
    let mut lines = Vec::new();
    for rule in shown() {
        let style = match rule.status {
            Status::Pass => GOOD,
            Status::Skip => FAINT,
            Status::Block => BAD,
            Status::Warn | Status::Ask | Status::Waived | Status::Overridden => CAUTION,
        };
        lines.push(format!(
            "{style}{:6}{style:#} {:width$}  {}",
            rule.status.word(),
            rule.id,
            one_line(&rule.message)
        ));
        lines.extend(
            details(rule)
                .into_iter()
                .map(|detail| format!("{:6} {:width$}  {}", "", "", one_line(&detail))),
        );
    }
    lines.extend(decision.notes.iter().map(|note| format!("note: {}", one_line(note))));
    if gaps > 0 {
        lines.push(format!(
            "note: this leaves out {} of the policy; see not_enforced in the rules file",
            count(gaps, "sentence")
        ));
    }

    lines.push(summary(decision));
    lines.join("\n")
}

fn summary(decision: &Decision) -> String {
    let command = words::typed(&decision.command);
    // A rule has a result for each service that it objects to.
    let tally = |outcome| {
        let results = decision.rules.iter().filter(|rule| rule.status.outcome() == outcome);
        results.map(|rule| &rule.id).collect::<std::collections::HashSet<_>>().len()
    };
    let verdict = match decision.outcome {
        Outcome::Allow => format!("{GOOD}{command} is allowed.{GOOD:#}"),
        Outcome::Warn => format!(
            "{CAUTION}{command} is allowed, with {}.{CAUTION:#}",
            count(tally(Outcome::Warn), "warning")
        ),
        Outcome::Ask => format!("{CAUTION}{command} needs a person's approval.{CAUTION:#}"),
        Outcome::Deny => {
            format!("{BAD}{command} is blocked by {}.{BAD:#}", count(tally(Outcome::Deny), "rule"))
        }
    };
    match decision.rules.iter().filter(|rule| rule.status == Status::Pass).count() {
        0 => verdict,
        passed => format!("{verdict} It meets {}.", count(passed, "rule")),
    }
}

fn details(rule: &RuleResult) -> Vec<String> {
    if let Some(waiver) = &rule.waiver {
        let ticket =
            waiver.ticket.as_ref().map(|ticket| format!(" ({ticket})")).unwrap_or_default();
        return vec![format!(
            "NOT MET, but waived until {} by {}: {}{ticket}",
            waiver.last(),
            waiver.by,
            waiver.reason
        )];
    }
    if let Some(flag) = &rule.overridden_by {
        return vec![format!("WARNING: NOT MET, but overridden by {flag}")];
    }
    let source = if rule.status.objects() { rule.source.as_ref() } else { None };
    let source = source.into_iter().map(|source| format!("policy: {source}"));
    source.chain(rule.fix.iter().map(|fix| format!("fix: {fix}"))).collect()
}
