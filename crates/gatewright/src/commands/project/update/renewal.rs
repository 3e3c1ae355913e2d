//! Moves one policy's pin, and renews all that was compiled from it. All of that changes, or none.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gatewright_agents_cli::extension::{self, BINARY, COPIES, Contents, Manifest, Recorded};
use gatewright_agents_cli::judge::{Judge, Proved};
use gatewright_agents_cli::{apply, render, verify};
use gatewright_exec::files;
use gatewright_inherit::Fetcher;
use gatewright_rules::Policy;
use gatewright_rules::compare::{self, Change};
use gatewright_rules::format::{RULES_FILE, RulesFile};
use gatewright_rules::front_matter::FrontMatter;
use gatewright_rules::inherit::Pin;
use indexmap::IndexMap;
use serde::Serialize;

use crate::drafting::{PolicyOption, ReadingOptions, Sources};
use crate::exit::refused;
use crate::inheriting;
use crate::judging::{Cli, CliOptions};

#[derive(Serialize)]
pub struct Renewed {
    #[serde(rename = "changed")]
    pub is_changed: bool,
    /// For each layer, from which commit to which.
    pub moves: Vec<String>,
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
}

/// What many projects share: the fetched sources, the CLI, and what it has judged.
pub struct Renewal<'a> {
    cli: Cli<'a>,
    to: Option<&'a str>,
    is_a_trial: bool,
    fetcher: Fetcher,
    proved: Proved,
}

/// A folder with an extension that was compiled from the policy.
struct Output {
    name: String,
    /// The project, if this is the copy that is applied there.
    applied_in: Option<PathBuf>,
    before: Contents,
    after: Contents,
}

/// An update failed, and so did taking it back, for this reason.
#[derive(Debug, thiserror::Error)]
#[error("it is left half updated ({0:#}), so restore it from git. The update failed")]
pub struct HalfDone(anyhow::Error);

impl<'a> Renewal<'a> {
    pub fn new(options: &'a CliOptions, to: Option<&'a str>, is_a_trial: bool) -> Self {
        Self {
            cli: Cli::new(options),
            to,
            is_a_trial,
            fetcher: Fetcher::default(),
            proved: Proved::default(),
        }
    }

    pub fn renew(&mut self, policy: &Path) -> Result<Renewed> {
        let mut sources =
            PolicyOption { policy: policy.to_owned() }.read(&ReadingOptions::default())?;
        let old = RulesFile::parse(
            &sources.rules_path.to_string_lossy(),
            sources.rules.as_deref().unwrap_or("version: 1"),
        )?;
        let extends = self.move_reference(&mut sources, &old.extends)?;
        sources.options.inherited =
            Some(inheriting::layers(&mut self.fetcher, &extends, policy, &[], &mut self.cli)?);
        let mut drafted = sources.draft_plainly(&mut self.cli)?;
        if let Some(sentence) = drafted
            .not_enforced()
            .find(|it| old.not_enforced.iter().all(|known| known.source != it.text))
        {
            let reason = sentence.reason.as_deref().unwrap_or_default();
            return Err(refused(format!(
                "its own sentence on line {} would not be enforced: {reason}",
                sentence.line
            )));
        }
        sources.stamp(&mut drafted);
        let Some(new) = sources.checked(&drafted)? else { bail!("no rule would be left") };
        let moves =
            new.file().extends.iter().map(|pin| described_move(&old.extends, pin)).collect();
        let mut renewed = Renewed {
            is_changed: drafted.is_changed,
            moves,
            changes: compare::changes(&old, new.file()),
            notes: drafted.notes,
        };
        if !self.is_a_trial && renewed.is_changed {
            let outputs = self.outputs(&sources, &old, &new, &mut renewed.notes)?;
            self.judge(&new, &outputs)?;
            self.write(&sources, &drafted.text, &outputs, &mut renewed.notes)?;
        }
        Ok(renewed)
    }

    /// Gives `extends` as it then stands.
    fn move_reference(&self, sources: &mut Sources, pins: &[Pin]) -> Result<Vec<String>> {
        let extends = FrontMatter::read(&sources.policy).map_err(refused)?.extends;
        let Some(to) = self.to else { return Ok(extends) };
        let (old, reference) = match (to.split_once('#'), extends.as_slice()) {
            (None, [only]) => (only, to),
            (None, _) => {
                return Err(refused(format!(
                    "it extends several policies, so name one: --to LAYER#{to}"
                )));
            }
            (Some((layer, reference)), _) => {
                let is_meant = |pin: &&Pin| pin.layer == layer && extends.contains(&pin.source);
                let Some(pin) = pins.iter().find(is_meant) else {
                    return Err(refused(format!("its `extends` names no layer {layer}")));
                };
                (&pin.source, reference)
            }
        };
        let new = gatewright_inherit::moved(old, reference);
        sources.policy = sources.policy.replacen(old, &new, 1);
        let moved = FrontMatter::read(&sources.policy).map_err(refused)?.extends;
        if !moved.contains(&new) {
            return Err(refused(format!(
                "its front matter is not laid out so that it can be edited; change `extends` to {new}"
            )));
        }
        Ok(moved)
    }

    /// The applied copies of the old rules, and the folders that they were compiled to.
    fn outputs(
        &mut self,
        sources: &Sources,
        old: &RulesFile,
        new: &Policy,
        notes: &mut Vec<String>,
    ) -> Result<IndexMap<PathBuf, Output>> {
        let top = std::path::absolute(&sources.policy_path)?.with_file_name("").canonicalize()?;
        let mut outputs = IndexMap::new();
        for (folder, applied_in) in extension_folders(&top)? {
            let Ok(Some(copy)) = extension::rules_of(&folder) else { continue };
            let shown = folder.strip_prefix(&top).unwrap_or(&folder).display();
            let is_related =
                |pin: &Pin| copy.file().extends.iter().any(|own| own.layer == pin.layer);
            let name = Manifest::read(&folder).ok().and_then(|manifest| manifest.name);
            match name.filter(|_| copy.file() == old) {
                Some(name) => {
                    let before = Contents::read(&folder)?;
                    let after = match before.0.contains_key(BINARY) {
                        true => render::render_vendored(new, &name, &folder.join(BINARY))?,
                        false => render::render(new, &name)?,
                    };
                    if applied_in.is_some() {
                        self.proved.add(&copy, &before);
                    }
                    outputs.insert(folder, Output { name, applied_in, before, after });
                }
                None if sources.rules_path.ends_with(RULES_FILE)
                    && old.extends.iter().any(is_related) =>
                {
                    notes.push(format!("{shown} still has the earlier rules; compile it again."));
                }
                None => {}
            }
        }
        Ok(outputs)
    }

    fn judge(&mut self, policy: &Policy, outputs: &IndexMap<PathBuf, Output>) -> Result<()> {
        let confine = self.cli.options.scripts.confine();
        for Output { name, after, .. } in outputs.values() {
            if self.proved.covers(policy, after) {
                continue;
            }
            let report = Judge::new(self.cli.runner()?, confine, &mut |_| {})?
                .knowing(&self.proved)
                .rendered(after, name)?;
            if !report.is_accepted() {
                return Err(refused(format!(
                    "agents-cli rejected the new rules: {}",
                    report.reasons.join("; ")
                )));
            }
            self.proved.add(policy, after);
        }
        Ok(())
    }

    fn write(
        &mut self,
        sources: &Sources,
        rules: &str,
        outputs: &IndexMap<PathBuf, Output>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let documents =
            [(&sources.policy_path, sources.policy.as_str()), (&sources.rules_path, rules)];
        let saved = documents.map(|(path, _)| std::fs::read(path).ok());
        let mut write = || -> Result<()> {
            for (folder, output) in outputs {
                self.put(folder, output, &output.after)?;
            }
            for (path, text) in documents {
                if files::read_optional(path)?.as_deref() != Some(text) {
                    files::write_atomic(path, text)?;
                }
            }
            Ok(())
        };
        if let Err(error) = write() {
            let paths = documents.map(|(path, _)| path);
            return match self.put_back(outputs, paths.into_iter().zip(saved)) {
                Ok(()) => Err(error),
                Err(second) => Err(error.context(HalfDone(second))),
            };
        }
        for (folder, output) in outputs {
            let Some(project) = &output.applied_in else { continue };
            match apply::copy_starters(folder, project) {
                Ok((copied, _)) => {
                    notes.extend(copied.iter().map(|path| {
                        format!("Copied the starter {path}; put your own figures in it.")
                    }))
                }
                Err(error) => notes.push(format!("The starter files were not copied: {error}")),
            }
        }
        Ok(())
    }

    fn put_back<'p>(
        &mut self,
        outputs: &IndexMap<PathBuf, Output>,
        documents: impl Iterator<Item = (&'p PathBuf, Option<Vec<u8>>)>,
    ) -> Result<()> {
        for (folder, output) in outputs {
            if Contents::read(folder).is_ok_and(|now| now != output.before) {
                self.put(folder, output, &output.before)?;
            }
        }
        for (path, saved) in documents {
            if let Some(bytes) = saved
                && std::fs::read(path).ok().as_ref() != Some(&bytes)
            {
                files::write_atomic(path, bytes)?;
            }
        }
        Ok(())
    }

    fn put(&mut self, folder: &Path, output: &Output, contents: &Contents) -> Result<()> {
        match &output.applied_in {
            Some(project) => apply::renew(self.cli.runner()?, &output.name, contents, project)?,
            None => render::write(contents, folder)?,
        }
        Ok(())
    }
}

/// Where an extension may be in and beneath `top`, each with the project that it is applied in.
fn extension_folders(top: &Path) -> Result<IndexMap<PathBuf, Option<PathBuf>>> {
    let mut folders = IndexMap::new();
    for project in [top.to_owned()].into_iter().chain(verify::projects_beneath(top)) {
        for copy in Recorded::all(&project)? {
            if let Some(source) =
                copy.source().filter(|it| it.starts_with(top) && *it != copy.folder)
            {
                folders.insert(source.to_owned(), None);
            }
            folders.insert(copy.folder, Some(project.clone()));
        }
    }
    for name in ["out", COPIES] {
        for entry in top.join(name).read_dir().into_iter().flatten().flatten() {
            folders.entry(entry.path()).or_default();
        }
    }
    Ok(folders)
}

fn described_move(old: &[Pin], new: &Pin) -> String {
    let version = |pin: &Pin| {
        let mark = pin.commit.as_deref().unwrap_or(pin.digest.trim_start_matches("sha256:"));
        pin.source
            .rsplit_once('#')
            .map_or(format!("{mark:.7}"), |(_, reference)| format!("{reference} ({mark:.7})"))
    };
    match old.iter().find(|pin| pin.layer == new.layer) {
        Some(old) if old == new => format!("{} stays at {}", new.layer, version(new)),
        Some(old) => format!("{} from {} to {}", new.layer, version(old), version(new)),
        None => format!("{} to {}", new.layer, version(new)),
    }
}
