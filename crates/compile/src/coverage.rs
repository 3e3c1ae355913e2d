//! Which sentence of a policy holds in which host, and for which tool that deploys.

use gatewright_deploys::{TOOLS, Tool};
use gatewright_draft::SentenceReport;
use gatewright_hosts::judge::Verdict;
use gatewright_hosts::{Host, Watch};
use gatewright_rules::Policy;
use gatewright_rules::agents::AgentLevel;
use gatewright_rules::format::{Level, RulesFile};
use indexmap::IndexMap;
use serde::Serialize;

use crate::{Compiled, Packaged, Target};

#[derive(Serialize)]
pub struct Row {
    pub line: usize,
    pub sentence: String,
    /// By target.
    pub holds: IndexMap<&'static str, Holds>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Holds {
    Yes,
    /// The host cannot ask, so it refuses.
    Denies,
    /// A hook has no way to warn.
    Logs,
    /// A hook runs no script, and leaves that to the gate.
    ByGate,
    /// The host does not report how a command ended, so it earns no receipt.
    NoResult,
    /// The host does not report the end of a turn.
    NoFinish,
    NoResultOrFinish,
    /// The tool does not show what the rule reads, so the rule objects.
    Unknown,
    No,
    NotJudged,
    Rejected,
}

impl Holds {
    pub fn word(self) -> &'static str {
        match self {
            Self::Yes => "holds",
            Self::Denies => "denies",
            Self::Logs => "logs",
            Self::ByGate => "by gate",
            Self::NoResult => "no result",
            Self::NoFinish => "no end",
            Self::NoResultOrFinish => "neither",
            Self::Unknown => "unknown",
            Self::No => "-",
            Self::NotJudged => "not judged",
            Self::Rejected => "REJECTED",
        }
    }
}

pub fn table(compiled: &Compiled, targets: &[Target]) -> Vec<Row> {
    let has_cli = targets.contains(&Target::AgentsCli);
    let file = &compiled.draft.file;
    let policy = if file.covers_deploy() { Policy::from_draft(file.clone()).ok() } else { None };
    let row = |sentence: &SentenceReport| {
        let in_hosts = compiled.hosts.iter().map(|Packaged { report, .. }| {
            (report.host.name(), as_judged(in_host(report.host, file, sentence), report.verdict))
        });
        let for_tools = policy.iter().flat_map(|policy| {
            let tools = TOOLS.iter().filter(|tool| tool.is_read);
            tools.map(|tool| (tool.name, for_tool(tool, policy, sentence)))
        });
        let by_cli = has_cli.then(|| (Target::AgentsCli.name(), in_cli(compiled, sentence)));
        let holds = by_cli.into_iter().chain(for_tools).chain(in_hosts).collect();
        Row { line: sentence.line, sentence: sentence.text.clone(), holds }
    };
    compiled
        .draft
        .sentences
        .iter()
        .filter(|sentence| sentence.status.is_a_rule())
        .map(row)
        .collect()
}

fn has_rule(sentence: &SentenceReport, id: &str) -> bool {
    sentence.rules.iter().any(|rule| rule.id == id)
}

fn in_cli(compiled: &Compiled, sentence: &SentenceReport) -> Holds {
    let agent_rules = &compiled.draft.file.agent_rules;
    if sentence.rules.is_empty() || agent_rules.iter().any(|rule| has_rule(sentence, &rule.id)) {
        return Holds::No;
    }
    match &compiled.judge {
        Some(report) if report.is_accepted() => Holds::Yes,
        Some(_) => Holds::Rejected,
        None => Holds::NotJudged,
    }
}

/// What a host's description promises, as far as its verdict bears that out.
fn as_judged(promised: Holds, verdict: Verdict) -> Holds {
    match (promised, verdict) {
        (Holds::No, _) | (_, Verdict::Accepted) => promised,
        // What a host cannot report is known without its verdict.
        (Holds::NoResult | Holds::NoFinish | Holds::NoResultOrFinish, Verdict::NotJudged) => {
            promised
        }
        (_, Verdict::NotJudged) => Holds::NotJudged,
        (_, Verdict::Rejected) => Holds::Rejected,
    }
}

fn for_tool(tool: &Tool, policy: &Policy, sentence: &SentenceReport) -> Holds {
    let read: Vec<_> =
        sentence.rules.iter().filter_map(|rule| policy.settings_read(&rule.id)).collect();
    if read.is_empty() {
        Holds::No
    } else if read.iter().flatten().all(|setting| tool.tells(setting)) {
        Holds::Yes
    } else {
        Holds::Unknown
    }
}

fn in_host(host: Host, file: &RulesFile, sentence: &SentenceReport) -> Holds {
    let own = || file.agent_rules.iter().filter(|rule| has_rule(sentence, &rule.id));
    if own().flat_map(|rule| &rule.tool).any(|entry| host.hides_tool(entry)) {
        return Holds::No;
    }
    let watch = Watch::of(own());
    let lacks_results = watch.results && host.result_events().is_empty();
    match (lacks_results, watch.finish && host.finish_event().is_none()) {
        (true, true) => return Holds::NoResultOrFinish,
        (true, false) => return Holds::NoResult,
        (false, true) => return Holds::NoFinish,
        (false, false) => {}
    }
    if !host.can_ask() && own().any(|rule| rule.level == AgentLevel::Ask) {
        return Holds::Denies;
    }
    match file.rules.iter().find(|rule| has_rule(sentence, &rule.id)) {
        Some(rule) if rule.script.is_some() => Holds::ByGate,
        Some(rule) if rule.level == Level::Warn => Holds::Logs,
        Some(rule) if rule.level == Level::Ask && !host.can_ask() => Holds::Denies,
        None if own().next().is_none() => Holds::No,
        _ => Holds::Yes,
    }
}
