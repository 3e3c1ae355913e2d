//! From drafted rules to a judged extension on disk.

use std::path::PathBuf;

use anyhow::Result;
use gatewright_agents_cli::extension::Contents;
use gatewright_agents_cli::judge::{Event, Judge, Report};
use gatewright_agents_cli::scripts::Confine;
use gatewright_agents_cli::{Session, render};
use gatewright_draft::Drafted;
use gatewright_guard::agent_rules;
use gatewright_rules::format::RulesFile;
use serde::Serialize;

use crate::drafting::Sources;
use crate::exit::Exit;
use crate::packaging::Packaged;

pub struct Compilation<'a> {
    pub sources: &'a Sources,
    pub name: &'a str,
    /// The extension's own folder.
    pub folder: PathBuf,
    pub allow_partial: bool,
    /// Write nothing, and fail if anything would have been written.
    pub locked: bool,
    /// The gatewright to put in the extension, if its gates are not to use the one on `PATH`.
    pub binary: Option<PathBuf>,
    pub confine: Confine,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Verdict {
    Accepted,
    Rejected,
    /// Nothing is wrong, but the tool that could prove it is absent, or has nothing to do.
    NotJudged,
    NotEnforced,
    OutOfStep,
}

#[derive(Serialize)]
pub struct Compiled {
    pub verdict: Verdict,
    pub rules: PathBuf,
    /// The extension's folder, if it now holds this policy.
    pub extension: Option<PathBuf>,
    /// Under `--locked`, the files that compiling would change.
    pub out_of_step: Vec<PathBuf>,
    pub draft: Drafted,
    pub judge: Option<Report>,
    /// Where rules about agents and their examples disagree.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub agent_rule_faults: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hosts: Vec<Packaged>,
}

impl Verdict {
    pub fn is_usable(self) -> bool {
        self.exit() == Exit::DONE
    }

    pub fn exit(self) -> Exit {
        match self {
            Self::Accepted | Self::NotJudged => Exit::DONE,
            Self::Rejected | Self::OutOfStep => Exit::REFUSED,
            Self::NotEnforced => Exit::NOT_ENFORCED,
        }
    }
}

impl Compiled {
    /// The fields of the `done` event.
    pub fn conclusion(&self) -> impl Serialize {
        let by_hosts = self.hosts.iter().flat_map(|packaged| &packaged.report.reasons);
        let by_cli = self.judge.iter().flat_map(|report| &report.reasons);
        let reasons: Vec<&String> = by_cli.chain(&self.agent_rule_faults).chain(by_hosts).collect();
        serde_json::json!({"verdict": self.verdict, "reasons": reasons, "extension": self.extension, "out_of_step": self.out_of_step})
    }
}

impl Compilation<'_> {
    /// Without a `session`, agents-cli is no target, and only the rules themselves are checked.
    pub fn run(
        self,
        draft: Drafted,
        session: Option<&mut Session>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Compiled> {
        let policy = self.sources.checked(&draft)?;
        let rendered = policy
            .as_ref()
            .filter(|policy| session.is_some() && policy.file().concerns_the_cli())
            .map(|policy| match &self.binary {
                Some(binary) => render::render_vendored(policy, self.name, binary),
                None => render::render(policy, self.name),
            })
            .transpose()?;
        let out_of_step =
            if self.locked { self.out_of_step(&draft, rendered.as_ref())? } else { Vec::new() };
        let reserved =
            draft.sentences.iter().find_map(|sentence| sentence.reserved_command.as_deref());
        let reserved = reserved.filter(|_| !self.allow_partial || policy.is_none());
        let judge = match (session.filter(|_| out_of_step.is_empty()), reserved, &rendered) {
            (Some(session), Some(command), _) => {
                Some(Judge::new(session, self.confine, on_event)?.reserved(command)?)
            }
            (Some(session), None, Some(contents)) => {
                Some(Judge::new(session, self.confine, on_event)?.rendered(contents, self.name)?)
            }
            _ => None,
        };
        let agent_rule_faults = faults_of_agent_rules(&draft.file);
        let is_whole =
            policy.is_some() && (self.allow_partial || draft.not_enforced().next().is_none());
        let verdict = match &judge {
            _ if !out_of_step.is_empty() => Verdict::OutOfStep,
            _ if !agent_rule_faults.is_empty() => Verdict::Rejected,
            Some(report) if !report.is_accepted() => Verdict::Rejected,
            _ if !is_whole => Verdict::NotEnforced,
            Some(_) => Verdict::Accepted,
            None => Verdict::NotJudged,
        };
        // Only now, because with `--out extensions` this folder is the live gate.
        if let Some(contents) = rendered.filter(|_| verdict == Verdict::Accepted && !self.locked) {
            render::write(&contents, &self.folder)?;
        }
        let extension = (verdict == Verdict::Accepted).then_some(self.folder);
        let rules = self.sources.rules_path.clone();
        Ok(Compiled {
            verdict,
            rules,
            extension,
            out_of_step,
            draft,
            judge,
            agent_rule_faults,
            hosts: Vec::new(),
        })
    }

    fn out_of_step(&self, draft: &Drafted, rendered: Option<&Contents>) -> Result<Vec<PathBuf>> {
        if draft.is_changed {
            return Ok(vec![self.sources.rules_path.clone()]);
        }
        let on_disk = Contents::read(&self.folder)?;
        Ok(rendered
            .iter()
            .flat_map(|rendered| rendered.differences(&on_disk))
            .map(|path| self.folder.join(path))
            .collect())
    }
}

fn faults_of_agent_rules(file: &RulesFile) -> Vec<String> {
    let reports = file.agent_rules.iter().map(agent_rules::test);
    reports
        .flat_map(|report| {
            report.faults().into_iter().map(move |fault| format!("{}: {fault}", report.id))
        })
        .collect()
}
