//! One row a project, then each finding once, with the projects that have it.

use std::path::Path;

use gatewright_agents_cli::verify::{Finding, Severity, State, Verified};
use gatewright_rules::words;
use indexmap::IndexMap;

use crate::output::{BAD, CAUTION, FAINT, GOOD, STRONG, count, one_line, printable};

/// How many projects are named under a finding. The rows name the findings of all.
const NAMED: usize = 5;

/// With `says_why`, a project's state is the reason that it is not live.
pub fn print(projects: &[Verified], here: &Path, says_why: bool) {
    let states = if says_why { "MISSING FROM CI" } else { "NOT LIVE" }.len();
    let name =
        |project: &Verified| one_line(&super::shortened(&project.project, here).to_string_lossy());
    let rows: Vec<[String; 3]> =
        projects.iter().map(|project| [name(project), gates(project), ids(project)]).collect();
    let width = |cell: fn(&[String; 3]) -> &String, title: &str| {
        rows.iter().map(|row| cell(row).chars().count()).fold(title.len(), usize::max)
    };
    let (names, policies) =
        (width(|[name, ..]| name, "PROJECT"), width(|[_, gates, _]| gates, "GATES"));
    let mut lines = vec![format!(
        "{STRONG}{:names$}  {:states$}  {:policies$}  FINDINGS{STRONG:#}",
        "PROJECT", "STATE", "GATES"
    )];
    let mut findings: IndexMap<&Finding, Vec<&str>> = IndexMap::new();
    for (project, [name, gates, ids]) in projects.iter().zip(&rows) {
        let (style, state) = match project.state {
            State::Live => (GOOD, "live"),
            _ if !says_why => (BAD, "NOT LIVE"),
            State::MissingFromCi => (BAD, "MISSING FROM CI"),
            State::Behind => (BAD, "BEHIND"),
            State::Off => (BAD, "OFF"),
        };
        lines.push(format!(
            "{name:names$}  {style}{state:states$}{style:#}  {gates:policies$}  {ids}"
        ));
        project.findings.iter().for_each(|finding| findings.entry(finding).or_default().push(name));
    }
    findings.sort_by_key(|finding, _| finding.check.severity);
    for (finding, names) in &findings {
        lines.push(describe(finding, if projects.len() > 1 { names } else { &[] }));
    }
    let live = projects.iter().filter(|project| project.live).count();
    say!(
        "{}\n\nThe policy is live in {live} of {}.",
        lines.join("\n"),
        count(projects.len(), "project")
    );
}

fn gates(project: &Verified) -> String {
    let policies = project.policies.iter().map(|policy| {
        let scope = if policy.scope == "user" { " (user)" } else { "" };
        format!("{}{scope}: {}", policy.extension, words::typed(&policy.commands.join(", ")))
    });
    or_dash(one_line(&policies.collect::<Vec<_>>().join("; ")))
}

fn ids(project: &Verified) -> String {
    let ids: indexmap::IndexSet<&str> =
        project.findings.iter().map(|finding| finding.check.id).collect();
    or_dash(Vec::from_iter(ids).join(", "))
}

fn or_dash(cell: String) -> String {
    if cell.is_empty() { "-".to_owned() } else { cell }
}

fn describe(finding: &Finding, projects: &[&str]) -> String {
    let (style, severity) = match finding.check.severity {
        Severity::Error => (BAD, "error"),
        Severity::Warning => (CAUTION, "warning"),
        Severity::Note => (FAINT, "note"),
    };
    let cause = printable(&finding.cause).replace('\n', "\n       ");
    let mut text = format!("\n{style}{severity}[{}]{style:#}: {cause}", finding.check.id);
    if !projects.is_empty() {
        let mut named: Vec<String> =
            projects.iter().take(NAMED).map(|name| (*name).to_owned()).collect();
        named.extend((projects.len() > NAMED).then(|| format!("{} more", projects.len() - NAMED)));
        text += &format!("\n   in: {}", words::listing(&named, "and"));
    }
    if let Some(file) = &finding.file {
        let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
        text += &format!("\n   at: {}{line}", one_line(&file.to_string_lossy()));
    }
    text + &format!("\n  fix: {}", one_line(&finding.fix))
}
