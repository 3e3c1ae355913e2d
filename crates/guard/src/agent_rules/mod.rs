//! Holds what a command line would do to a policy's rules about agents.

mod place;

use std::path::Path;

use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::Expect;
use gatewright_rules::{ExampleResult, Outcome, RuleReport, Status};
pub use place::Place;

use crate::effects::{Effects, Objection, Usage};
use crate::{Context, Options, Shell, analysis};

/// Examples are read in a project that is not there, so that they give the same result anywhere.
const EXAMPLE_PROJECT: &str = "/nonexistent/project";
const EXAMPLE_HOME: &str = "/nonexistent/home";

/// What a rule has against a command line. Its paths start from `root`.
pub fn objection(rule: &AgentRule, root: &Path, effects: &Effects) -> Option<Objection> {
    let object = |outcome, deed: String| {
        let words = rule.source.clone().unwrap_or_else(|| rule.means());
        let message = format!("{deed}, and the policy's rule {} says: {words}", rule.id);
        Objection {
            id: rule.id.clone(),
            outcome,
            message: message.trim_end_matches('.').to_owned(),
        }
    };
    let by_command = rule.run.iter().find_map(|entry| {
        let run = effects.runs.iter().find(|run| run.is(entry))?;
        let subject = run.subject();
        let subject = if subject == format!("`{entry}`") { "The command" } else { &subject };
        Some(object(rule.level.outcome(), format!("{subject} runs {entry}")))
    });
    let paths = [(Usage::Change, &rule.edit), (Usage::Read, &rule.read)];
    let by_path = paths.into_iter().flat_map(|(usage, paths)| {
        paths.iter().filter_map(move |path| {
            let (deed, is_certain) =
                reach(effects, usage, &Place::new(path, root, &effects.home), path)?;
            Some(object(if is_certain { rule.level.outcome() } else { Outcome::Ask }, deed))
        })
    });
    by_command.into_iter().chain(by_path).max_by_key(|objection| objection.outcome)
}

/// Says which command uses a place in this way, and whether that is certain.
pub fn reach(effects: &Effects, usage: Usage, place: &Place, name: &str) -> Option<(String, bool)> {
    let touches =
        effects.touches.iter().filter(|touch| touch.usage == usage && place.is_reached_by(touch));
    let touch = touches.min_by_key(|touch| !touch.is_certain)?;
    let verb = match (usage, touch.is_certain) {
        (Usage::Read, true) => "reads",
        (Usage::Read, false) => "may read",
        (Usage::Change, true) => "changes",
        (Usage::Change, false) => "may change",
    };
    Some((format!("{} {verb} {name}", touch.subject()), touch.is_certain))
}

/// The path of one file that a rule's path covers.
pub fn example_file(path: &str) -> String {
    let inside = if path.ends_with('/') { "example.txt" } else { "" };
    format!("{path}{inside}").replace("**", "*").replace('*', "example")
}

/// What this rule alone says to an example.
pub fn try_example(rule: &AgentRule, command: &str) -> Option<Objection> {
    let context = Context::new(Shell::Bash, EXAMPLE_PROJECT, EXAMPLE_HOME);
    let effects =
        analysis::analyse(analysis::Subject::Command(command), &context, &Options::default())
            .effects;
    objection(rule, Path::new(EXAMPLE_PROJECT), &effects)
}

/// Reads a rule's examples. None is run.
pub fn test(rule: &AgentRule) -> RuleReport {
    let result = |command: &String, expect: Expect| {
        let objection = try_example(rule, command);
        ExampleResult {
            run: command.clone(),
            expect,
            status: Some(if objection.is_some() { Status::Block } else { Status::Pass }),
            ok: objection.is_some() == expect.objects(),
            message: objection
                .map_or_else(|| "the rule does not cover it".to_owned(), |found| found.message),
            undecided: false,
        }
    };
    let stops = rule.stops.iter().map(|command| result(command, Expect::Block));
    let examples: Vec<_> =
        stops.chain(rule.allows.iter().map(|command| result(command, Expect::Allow))).collect();
    let doubt = (rule.stops.is_empty() || rule.allows.is_empty())
        .then_some("needs examples both ways; list commands under `stops` and `allows`");
    let ok = doubt.is_none() && examples.iter().all(|example| example.ok);
    RuleReport { id: rule.id.clone(), examples, doubt, ok }
}
