//! From drafted rules to a judged extension on disk.

use std::path::PathBuf;

use anyhow::Result;
use gatewright_agents_cli::extension::Contents;
use gatewright_agents_cli::judge::{Event, Judge, Report};
use gatewright_agents_cli::scripts::Confine;
use gatewright_agents_cli::{Session, render};
use gatewright_draft::Drafted;
use serde::Serialize;

use crate::drafting::Sources;
use crate::exit::Exit;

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
}

impl Verdict {
    pub fn exit(self) -> Exit {
        match self {
            Self::Accepted => Exit::DONE,
            Self::Rejected | Self::OutOfStep => Exit::REFUSED,
            Self::NotEnforced => Exit::NOT_ENFORCED,
        }
    }
}

impl Compiled {
    /// The fields of the `done` event.
    pub fn conclusion(&self) -> impl Serialize {
        let reasons = self.judge.as_ref().map_or(&[][..], |report| &report.reasons);
        serde_json::json!({"verdict": self.verdict, "reasons": reasons, "extension": self.extension, "out_of_step": self.out_of_step})
    }
}

impl Compilation<'_> {
    pub fn run(
        self,
        draft: Drafted,
        session: &mut Session,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Compiled> {
        let rendered = self
            .sources
            .checked(&draft)?
            .map(|policy| match &self.binary {
                Some(binary) => render::render_vendored(&policy, self.name, binary),
                None => render::render(&policy, self.name),
            })
            .transpose()?;
        let out_of_step =
            if self.locked { self.out_of_step(&draft, rendered.as_ref())? } else { Vec::new() };
        let reserved =
            draft.sentences.iter().find_map(|sentence| sentence.reserved_command.as_deref());
        let judge =
            match (reserved.filter(|_| !self.allow_partial || rendered.is_none()), &rendered) {
                _ if !out_of_step.is_empty() => None,
                (Some(command), _) => {
                    Some(Judge::new(session, self.confine, on_event)?.reserved(command)?)
                }
                (None, Some(contents)) => Some(
                    Judge::new(session, self.confine, on_event)?.rendered(contents, self.name)?,
                ),
                (None, None) => None,
            };
        let verdict = match &judge {
            _ if !out_of_step.is_empty() => Verdict::OutOfStep,
            Some(report) if !report.is_accepted() => Verdict::Rejected,
            Some(_) if self.allow_partial || draft.not_enforced().next().is_none() => {
                Verdict::Accepted
            }
            _ => Verdict::NotEnforced,
        };
        // Only now, because with `--out extensions` this folder is the live gate.
        if let Some(contents) = rendered.filter(|_| verdict == Verdict::Accepted && !self.locked) {
            render::write(&contents, &self.folder)?;
        }
        let extension = (verdict == Verdict::Accepted).then_some(self.folder);
        Ok(Compiled {
            verdict,
            rules: self.sources.rules_path.clone(),
            extension,
            out_of_step,
            draft,
            judge,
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
