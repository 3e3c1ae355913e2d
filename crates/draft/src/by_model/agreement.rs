//! Holds a model's rules to cases that were written without sight of them.

use gatewright_rules::format::{Example, Expect, Rule};
use gatewright_rules::options::OptionTable;
use gatewright_rules::{ExampleResult, Policy, ScriptRunner, Status};

use super::candidate::Candidate;
use super::edge_cases;
use crate::proposal;

const MAX_CASES: usize = 16;

/// Whether cases can test anything at all. The error is for their writer to repair.
pub fn check_spread(cases: &[Example]) -> Result<(), String> {
    let goes_both_ways = [true, false]
        .iter()
        .all(|objects| cases.iter().any(|case| case.expect.objects() == *objects));
    if !goes_both_ways || cases.len() > MAX_CASES {
        return Err(format!(
            "it needs a case that is allowed and one that is not, and at most {MAX_CASES} in all"
        ));
    }
    Ok(())
}

/// Whether each case is a command of agents-cli in a project that could be set up.
pub fn check_commands(cases: &[Example], table: &OptionTable) -> Result<(), String> {
    for case in cases {
        let argv = case.argv();
        let (command, _) = table
            .split(&argv)
            .ok_or_else(|| format!("`{}` does not start with a command of agents-cli", case.run))?;
        let harmless = Rule {
            id: "case".to_owned(),
            commands: vec![command.to_owned()],
            require: Some("true".to_owned()),
            examples: vec![case.clone()],
            ..Rule::default()
        };
        proposal::alone(&harmless, table)?;
    }
    Ok(())
}

/// Gives each rule its examples, or says where rules and cases part.
pub fn reconcile(
    mut candidate: Candidate,
    cases: &[Example],
    table: &OptionTable,
    scripts: ScriptRunner,
) -> Result<Candidate, String> {
    let policy = candidate.policy(table)?;
    let rules = &policy.file().rules;
    // One row a case, and one column a rule.
    let results: Vec<Vec<ExampleResult>> = cases
        .iter()
        .map(|case| rules.iter().map(|rule| policy.try_example(&rule.id, case, scripts)).collect())
        .collect();
    for (case, row) in cases.iter().zip(&results) {
        check_verdict(case, row)?;
    }

    for (column, proposal) in candidate.additions.rules.iter_mut().enumerate() {
        let rule = &mut proposal.rule;
        let tried: Vec<(&Example, &ExampleResult)> =
            cases.iter().zip(results.iter().filter_map(|row| row.get(column))).collect();
        let passes = tried.iter().any(|(_, result)| result.status == Some(Status::Pass));
        if !tried.iter().any(|(_, result)| result.objects() && !result.undecided)
            || !(passes || rule.is_ban())
        {
            return Err(format!(
                "no case written from the sentence shows {} both passing and objecting to a value; does the sentence ask for it?",
                rule.id
            ));
        }
        fails_closed(&policy, rule, &tried, scripts)?;
        let objection = rule.level.objection();
        let labelled = |case: Example, objects: bool| Example {
            expect: if objects { objection } else { Expect::Allow },
            ..case
        };
        let own = tried.iter().map(|(case, result)| labelled((*case).clone(), result.objects()));
        let passing = tried
            .iter()
            .filter(|(_, result)| result.status == Some(Status::Pass))
            .map(|(case, _)| *case);
        let objects = |case: &Example| policy.try_example(&rule.id, case, scripts).objects();
        let added = passing
            .take(1)
            .flat_map(|case| edge_cases::around(case, rule.script.is_none(), &objects))
            .map(|(case, objects)| labelled(case, objects));
        for example in own.chain(added).collect::<Vec<_>>() {
            if !rule.examples.contains(&example) {
                rule.examples.push(example);
            }
        }
    }
    Ok(candidate)
}

/// Whether the rules, of which `row` has each one's result, together say what the case expects.
fn check_verdict(case: &Example, row: &[ExampleResult]) -> Result<(), String> {
    let strictest = row
        .iter()
        .max_by_key(|result| result.status.map(Status::outcome))
        .ok_or("there is no rule")?;
    let got = match strictest.status {
        Some(Status::Block) => Expect::Block,
        Some(Status::Ask) => Expect::Ask,
        Some(Status::Warn) => Expect::Warn,
        _ => Expect::Allow,
    };
    // A flag that the sentence names lets the command through, whatever the writer calls that.
    let is_forced = strictest.status == Some(Status::Overridden) && case.expect == Expect::Warn;
    if (got != case.expect && !is_forced)
        || strictest.message.starts_with(gatewright_rules::NOT_CHECKED)
    {
        return Err(format!(
            "the rule and a case written from the sentence disagree: for {} the rule says {}: {}",
            serde_json::json!(case),
            serde_json::json!(got),
            strictest.message
        ));
    }
    Ok(())
}

/// Deleting a data file must not get a blocked command through, unless a case says that it may.
fn fails_closed(
    policy: &Policy,
    rule: &Rule,
    tried: &[(&Example, &ExampleResult)],
    scripts: ScriptRunner,
) -> Result<(), String> {
    let is_data = |path: &&String| {
        let reads = |code: &str| {
            [format!("data('{path}')"), format!("data(\"{path}\")")]
                .iter()
                .any(|call| code.contains(call))
        };
        rule.require.as_deref().is_some_and(reads)
    };
    let is_optional = |path: &String| {
        tried.iter().any(|(case, result)| {
            result.status == Some(Status::Pass) && !case.files.contains_key(path)
        })
    };
    for (case, _) in tried.iter().filter(|(_, result)| result.objects()) {
        for path in case.files.keys().filter(is_data).filter(|path| !is_optional(path)) {
            let mut without = (*case).clone();
            without.files.shift_remove(path);
            if !policy.try_example(&rule.id, &without, scripts).objects() {
                return Err(format!(
                    "{} passes when {path} is missing; a missing file must block",
                    rule.id
                ));
            }
        }
    }
    Ok(())
}
