//! What became of each sentence of a policy.

use std::path::Path;

use gatewright_draft::{Drafted, ReadBack, SentenceReport, SentenceStatus};
use gatewright_rules::inherit::layer_of;
use gatewright_rules::words;

use crate::output::{BAD, CAUTION, FAINT, GOOD, count, one_line, printable};

/// How many lines are named where several sentences are summed up.
const LINES_NAMED: usize = 8;

/// Which sentences are listed, besides those that need attention.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    /// Those whose rules were drafted in this run.
    New,
    /// Rules and definitions.
    Read,
    Everything,
}

/// A file for agents is mostly advice, so there only what looks checkable needs attention.
pub fn print(drafted: &Drafted, policy: &Path, listing: Listing, is_for_agents: bool) {
    let is_advice = |sentence: &SentenceReport| {
        is_for_agents && !sentence.is_checkable && sentence.keeps.is_empty()
    };
    let is_listed = |sentence: &&SentenceReport| match sentence.status {
        _ if listing == Listing::Everything => true,
        SentenceStatus::Enforced => sentence.is_new || listing == Listing::Read,
        SentenceStatus::Definition => {
            !is_for_agents && (drafted.is_changed || listing == Listing::Read)
        }
        SentenceStatus::NotEnforced => sentence.question.is_none() && !is_advice(sentence),
        SentenceStatus::Prose | SentenceStatus::Background => false,
    };
    // What needs attention comes last, where it is seen without scrolling.
    let (open, settled): (Vec<_>, Vec<_>) =
        drafted.sentences.iter().filter(is_listed).partition(|sentence| sentence.reason.is_some());
    settled.into_iter().chain(open).for_each(|sentence| print_sentence(sentence, policy));
    for (question, lines) in drafted.questions() {
        let verb = if lines.len() == 1 { "waits" } else { "wait" };
        let waiting = format!("{} {verb} for {}", count(lines.len(), "sentence"), question.about);
        say!(
            "{BAD}NOT ENFORCED{BAD:#} {FAINT}{}:{}{FAINT:#} {}.",
            policy.display(),
            named(&lines),
            one_line(&waiting)
        );
        say!("    Add a line such as: {}", one_line(&question.line));
    }
    for pin in &drafted.file.extends {
        let number = drafted.file.ids().filter(|id| layer_of(id) == Some(&pin.layer)).count();
        let commit =
            pin.commit.as_ref().map(|commit| format!(", at {commit:.7}")).unwrap_or_default();
        say!(
            "{GOOD}inherited{GOOD:#} {} of {}, from {}{commit}",
            count(number, "rule"),
            pin.layer,
            one_line(&pin.source)
        );
    }
    print_changes(drafted);
    let advice = drafted.not_enforced().filter(|sentence| is_advice(sentence)).count();
    say!("\n{}", tally(drafted, advice, listing));
}

fn print_changes(drafted: &Drafted) {
    for note in &drafted.notes {
        say!("{}", one_line(note));
    }
    for flip in &drafted.flips {
        let change = if flip.now_objects {
            "was allowed, and is now blocked"
        } else {
            "was blocked, and is now allowed"
        };
        say!(
            "{CAUTION}flips{CAUTION:#} {}: `{}` {change} ({})",
            flip.rule,
            one_line(&flip.run),
            one_line(&flip.message)
        );
    }
}

fn tally(drafted: &Drafted, advice: usize, listing: Listing) -> String {
    let having =
        |status| drafted.sentences.iter().filter(|sentence| sentence.status == status).count();
    // Advice is counted as not enforced, as it is in the last line and by the exit code.
    let not_enforced = match advice {
        0 => "not enforced".to_owned(),
        1 => "not enforced (1 is advice that names nothing to check)".to_owned(),
        _ => format!("not enforced ({advice} are advice that names nothing to check)"),
    };
    let parts = [
        (having(SentenceStatus::Enforced), "enforced"),
        (having(SentenceStatus::NotEnforced), not_enforced.as_str()),
        (having(SentenceStatus::Definition), "defining"),
        (having(SentenceStatus::Background), "background"),
        (having(SentenceStatus::Prose), "marked as prose"),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, what)| format!("{number} {what}"))
        .collect();
    let has_unlisted =
        listing != Listing::Everything && advice + having(SentenceStatus::Background) > 0;
    let more = if has_unlisted { " --verbose lists them all." } else { "" };
    let colon = if parts.is_empty() { "" } else { ": " };
    format!("{}{colon}{}.{more}", count(drafted.sentences.len(), "sentence"), parts.join(", "))
}

fn named(lines: &[usize]) -> String {
    let mut named: Vec<String> = lines.iter().take(LINES_NAMED).map(usize::to_string).collect();
    named.dedup();
    named.join(",") + if lines.len() > LINES_NAMED { ",…" } else { "" }
}

fn print_sentence(sentence: &SentenceReport, policy: &Path) {
    let (style, status) = match sentence.status {
        SentenceStatus::Enforced => (GOOD, "enforced"),
        SentenceStatus::NotEnforced => (BAD, "NOT ENFORCED"),
        SentenceStatus::Definition => (GOOD, "definition"),
        SentenceStatus::Background => (FAINT, "background"),
        SentenceStatus::Prose => (FAINT, "prose"),
    };
    let place = format!("{}:{}", policy.display(), sentence.line);
    say!("{style}{status}{style:#} {FAINT}{place}{FAINT:#} {}", one_line(&sentence.text));
    sentence.rules.iter().for_each(print_rule);
    if let Some(defines) = &sentence.defines {
        say!("    {}", one_line(defines));
    }
    if !sentence.set_aside.is_empty() {
        let quoted: Vec<String> =
            sentence.set_aside.iter().map(|words| format!("\"{words}\"")).collect();
        say!("    {FAINT}Set aside: {}{FAINT:#}", one_line(&quoted.join(", ")));
    }
    if let Some(reason) = &sentence.reason {
        say!("    Why: {}.", one_line(reason).trim_end_matches('.'));
    }
    for hint in &sentence.nearest {
        say!("    This would compile: {}", one_line(hint));
    }
}

fn print_rule(rule: &ReadBack) {
    let author = if rule.by == "phrasebook" { String::new() } else { format!(" (by {})", rule.by) };
    say!("    {}{author}: {}", rule.id, one_line(&rule.means));
    if let Some(logic) = &rule.logic {
        say!("    That is: {}", one_line(logic));
    }
    for (what, files) in
        [("must ask to change", &rule.safeguards), ("may still edit", &rule.inspects)]
    {
        if !files.is_empty() {
            say!(
                "    {FAINT}Coding agents {what} {}.{FAINT:#}",
                one_line(&words::listing(files, "and"))
            );
        }
    }
    // The phrasebook's script is the writer's own command, which the read-back has shown.
    if rule.by != "phrasebook"
        && let Some(script) = &rule.script
    {
        print_script(script);
    }
}

/// A script that its reader did not write.
pub fn print_script(script: &str) {
    say!("    {CAUTION}REVIEW{CAUTION:#} this script; it will run with each user's own rights:");
    script.lines().for_each(|line| say!("      | {}", printable(line)));
}

/// "1 sentence is not enforced".
pub fn shortfall(drafted: &Drafted) -> Option<String> {
    match drafted.not_enforced().count() {
        0 => None,
        1 => Some("1 sentence is not enforced".to_owned()),
        several => Some(format!("{} are not enforced", count(several, "sentence"))),
    }
}

pub fn remedies() -> String {
    format!("{REMEDIES}\n  - {}", crate::model::hint())
}

const REMEDIES: &str = "\
For each one, you can:
  - reword it (`gatewright phrasebook` shows what can be said);
  - put <!-- prose --> after it, if it is not a rule;
  - write its rule by hand, with the sentence as the rule's `source`;";
