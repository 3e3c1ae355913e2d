//! The policies' files in the folder that the page works on. No other file there is written.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gatewright_agents_cli::project;
use gatewright_exec::files;
use gatewright_rules::format::{RULES_FILE, RULES_FILES};
use serde::Deserialize;

use super::line_ends;
use super::text::Text;

/// Under its own name, serde would try to borrow it from the request.
type FileName = &'static str;

/// The names of a document and of its rules file. A request can name no others.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Pair {
    pub policy: FileName,
    pub rules: FileName,
}

impl Pair {
    pub fn all() -> impl Iterator<Item = Self> {
        RULES_FILES.into_iter().map(|(rules, policy)| Self { policy, rules })
    }

    /// Each file's name, with its part of `text`.
    pub fn with(self, text: &Text) -> [(&'static str, &str); 2] {
        [(self.policy, &text.policy), (self.rules, &text.rules)]
    }
}

impl Default for Pair {
    fn default() -> Self {
        Self { policy: "policy.md", rules: RULES_FILE }
    }
}

impl TryFrom<String> for Pair {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let found = Self::all().find(|pair| pair.policy == name);
        found.ok_or_else(|| format!("`{name}` is no document that the page opens"))
    }
}

pub struct Folder {
    pub path: PathBuf,
    /// The root of the agents-cli project that it is in.
    pub project: Option<PathBuf>,
}

impl Folder {
    /// The folder whose policy `compile` would read here, else the project's root.
    pub fn here() -> Result<Self> {
        let here = std::env::current_dir()?;
        let project = project::find_root(&here);
        let path = match &project {
            Some(root) if !here.join(Pair::default().policy).exists() => root.clone(),
            _ => here,
        };
        Ok(Self { path, project })
    }

    /// The project's root, whether or not agents-cli knows it.
    pub fn top(&self) -> &Path {
        self.project.as_ref().unwrap_or(&self.path)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    pub fn read(&self, pair: Pair) -> Result<Text> {
        let read = |name| -> Result<String> {
            Ok(line_ends::plain(&files::read_optional(&self.path.join(name))?.unwrap_or_default()))
        };
        Ok(Text { policy: read(pair.policy)?, rules: read(pair.rules)? })
    }

    /// The text as the file of this name would hold it.
    pub fn spelled(&self, name: &str, text: &str) -> Vec<u8> {
        let path = self.path.join(name);
        let Ok(old) = files::read_text(&path) else { return text.into() };
        line_ends::encoded_like(&fs::read(path).unwrap_or_default(), &line_ends::like(&old, text))
    }

    /// Writes the files that differ from `disk`, which is what they hold now.
    pub fn write(&self, pair: Pair, disk: &Text, text: &Text) -> Result<()> {
        let both = pair.with(text).into_iter().zip(pair.with(disk));
        let changed: Vec<_> = both.filter(|(new, old)| new != old).map(|(new, _)| new).collect();
        changed.iter().try_for_each(|(name, _)| self.check_link(&self.path.join(name)))?;
        for (name, text) in changed {
            files::write_atomic(&self.path.join(name), self.spelled(name, text))?;
        }
        Ok(())
    }

    /// CLAUDE.md is often a link to AGENTS.md, but a link that came with a clone may lead anywhere.
    fn check_link(&self, path: &Path) -> Result<()> {
        let Ok(real) = path.canonicalize() else { return Ok(()) };
        let top = self.top().canonicalize()?;
        ensure!(
            real.starts_with(top) && real.extension() == path.extension(),
            "nothing was saved, because {} is a link to {}, which is no policy of this project",
            path.display(),
            real.display()
        );
        Ok(())
    }
}
