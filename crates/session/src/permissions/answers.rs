//! The answers that the user asked to have remembered. Those for a project are kept in the home
//! folder too, so that a clone cannot bring its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use gatewright_exec::files::{self, FileError};
use gatewright_executor::Subject;
use gatewright_rules::secrets::mask_text;
use serde::{Deserialize, Serialize};

use super::target::Target;
use crate::{Error, Span};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remembered {
    pub allowed: bool,
    /// What it is about, with secrets masked.
    pub call: String,
    /// `None` for every project.
    pub project: Option<String>,
    /// Matched in place of the call itself, which may hold a secret.
    sha256: String,
    #[serde(skip)]
    pub is_for_session: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    answers: Vec<Remembered>,
}

pub struct Answers {
    file: PathBuf,
    project: String,
    for_session: Vec<Remembered>,
}

impl Answers {
    pub fn new(home: &Path, project: &Path) -> Self {
        Self {
            file: home.join("approvals.json"),
            project: project.display().to_string(),
            for_session: Vec::new(),
        }
    }

    /// Those that hold here. The file is read each time, since other sessions write it too.
    pub fn all(&self) -> Result<Vec<Remembered>, Error> {
        let mut all = self.saved()?;
        all.retain(|one| one.project.as_ref().is_none_or(|project| *project == self.project));
        all.extend(self.for_session.clone());
        Ok(all)
    }

    /// Why the call is denied, if it is. A file that cannot be read may hold any denial.
    pub fn denial(&self, target: &Target) -> Option<String> {
        let all = match self.all() {
            Ok(all) => all,
            Err(error) => return Some(error.to_string()),
        };
        let texts = target.commands().into_iter().chain([target.text()]);
        let digests: Vec<String> = texts.map(|text| denial_digest(target, &text)).collect();
        let denied = all.iter().find(|one| !one.allowed && digests.contains(&one.sha256))?;
        Some(format!("the user has denied `{}`; see /permissions", denied.call))
    }

    pub fn approves(&self, target: &Target, askers: &[&str]) -> bool {
        let wanted = self.approval_digest(target, askers);
        self.all().is_ok_and(|all| all.iter().any(|one| one.allowed && one.sha256 == wanted))
    }

    pub fn remember(
        &mut self,
        target: &Target,
        askers: &[&str],
        allowed: bool,
        span: Span,
    ) -> Result<(), Error> {
        let call = match target.subject {
            Subject::Run { .. } => mask_text(&target.text()),
            Subject::File { .. } => format!("{} {}", verb(target), target.text()),
        };
        let sha256 = if allowed {
            self.approval_digest(target, askers)
        } else {
            denial_digest(target, &denied_text(target))
        };
        let project = (span != Span::User).then(|| self.project.clone());
        let answer = Remembered { allowed, call, project, sha256, is_for_session: false };
        let for_session = Remembered { is_for_session: true, ..answer.clone() };
        if span == Span::Session {
            self.for_session.push(for_session);
            return Ok(());
        }
        // An answer that cannot be saved still holds until the session ends.
        self.change(|all| all.push(answer)).inspect_err(|_| self.for_session.push(for_session))
    }

    pub fn forget(&mut self, answers: &[Remembered]) -> Result<(), Error> {
        self.for_session.retain(|one| !answers.contains(one));
        self.change(|all| all.retain(|one| !answers.contains(one)))
    }

    /// An approval is for this very call, in this folder of the project, and for the objections
    /// that were shown with it.
    fn approval_digest(&self, target: &Target, askers: &[&str]) -> String {
        let surroundings = match target.subject {
            Subject::Run { cwd, env, .. } => {
                Some((cwd.strip_prefix(&self.project).unwrap_or(cwd).to_string_lossy(), env))
            }
            Subject::File { .. } => None,
        };
        digest(&(verb(target), target.text(), surroundings, askers))
    }

    fn saved(&self) -> Result<Vec<Remembered>, Error> {
        let text = files::read_optional(&self.file)?.unwrap_or_default();
        let fault = |reason| Error::Answers { file: self.file.display().to_string(), reason };
        match serde_json::from_str(&text) {
            _ if text.trim().is_empty() => Ok(Vec::new()),
            Ok(Saved { version: VERSION, answers }) => Ok(answers),
            Ok(Saved { version, .. }) => {
                Err(fault(format!("it has version {version}, and this Gatewright reads {VERSION}")))
            }
            Err(error) => Err(fault(error.to_string())),
        }
    }

    fn change(&self, change: impl FnOnce(&mut Vec<Remembered>)) -> Result<(), Error> {
        // Two sessions that answer at once must not lose either answer.
        let beside = self.file.with_extension("lock");
        let take_turn = || {
            fs::create_dir_all(beside.parent().unwrap_or(&beside))?;
            File::create(&beside).and_then(|lock| lock.lock().map(|()| lock))
        };
        let _turn = take_turn().map_err(FileError::of("lock", &beside))?;
        let mut saved = Saved { version: VERSION, answers: self.saved()? };
        change(&mut saved.answers);
        Ok(files::write_atomic(
            &self.file,
            serde_json::to_string_pretty(&saved).unwrap_or_default() + "\n",
        )?)
    }
}

fn verb(target: &Target) -> &'static str {
    match target.subject {
        Subject::Run { .. } => "run",
        Subject::File { writes: true, .. } => "write",
        Subject::File { writes: false, .. } => "read",
    }
}

/// A lone command is denied as it was parsed, so that other quoting changes nothing.
fn denied_text(target: &Target) -> String {
    let text = target.text();
    match target.commands().as_slice() {
        [only] if !only.contains('…') && !text.contains(['<', '>']) => only.clone(),
        _ => text,
    }
}

fn denial_digest(target: &Target, text: &str) -> String {
    digest(&(verb(target), text))
}

fn digest(value: &impl Serialize) -> String {
    gatewright_rules::digest(serde_json::to_vec(value).unwrap_or_default())
}
