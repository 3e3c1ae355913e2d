//! Fetches the policies that another extends, and gives them as pinned layers. This is the only
//! step of inheriting that needs the network. What it gives is kept in the heir's own rules file.

mod fetch;
mod source;

use std::collections::HashMap;
use std::path::Path;

use gatewright_rules::Policy;
use gatewright_rules::drafted_from::DraftedFrom;
use gatewright_rules::format::RulesFile;
use gatewright_rules::front_matter::FrontMatter;
use gatewright_rules::inherit::Pin;
use gatewright_rules::secrets::mask_text;

pub use self::fetch::Fetched;
use self::source::Source;
pub use self::source::moved;

/// Why a policy could not be inherited.
#[derive(Debug, thiserror::Error)]
#[error("cannot inherit from {written}: {cause}")]
pub struct Error {
    written: String,
    cause: String,
}

/// Gives the rules of a source whose own rules file is missing, or older than its policy.
pub type Drafter<'a> = &'a mut dyn FnMut(&Fetched) -> Result<RulesFile, String>;

/// Reads each source once, however many policies extend it.
#[derive(Default)]
pub struct Fetcher {
    known: HashMap<String, (RulesFile, Pin)>,
    /// What the user should know of the sources that were read.
    pub notes: Vec<String>,
}

impl Fetcher {
    /// The layers that `extends` names for the policy `heir`. A source that is among `pinned` is
    /// read at the commit that it has there.
    pub fn layers(
        &mut self,
        extends: &[String],
        heir: &Path,
        pinned: &[Pin],
        drafter: Drafter,
    ) -> Result<RulesFile, Error> {
        let mut all = RulesFile::default();
        for written in extends {
            let error = |cause| Error { written: mask_text(written), cause };
            let pin = pinned.iter().find(|pin| pin.through.is_none() && pin.source == *written);
            let (file, pin) = self
                .read(written, heir, pin.and_then(|pin| pin.commit.as_deref()), drafter)
                .map_err(error)?;
            let more = file.into_layers(Pin { source: written.clone(), ..pin });
            merge(&mut all, more).map_err(error)?;
        }
        Ok(all)
    }

    fn read(
        &mut self,
        written: &str,
        heir: &Path,
        commit: Option<&str>,
        drafter: Drafter,
    ) -> Result<(RulesFile, Pin), String> {
        let mut source = Source::parse(written)?;
        source.reference = commit.map(str::to_owned).or(source.reference);
        let heir = std::path::absolute(heir).map_err(|error| error.to_string())?;
        let (folder, wanted) = (
            heir.parent().unwrap_or(&heir),
            heir.file_name().unwrap_or_default().to_string_lossy(),
        );
        let real = folder.join(&source.place).canonicalize().ok().filter(|_| !source.is_a_url());
        let path = real.map_or(source.place.clone(), |real| real.to_string_lossy().into_owned());
        let key = format!("{path}//{}#{:?} {wanted}", source.inside, source.reference);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }

        let fetched = fetch::fetch(&source, folder, &wanted)?;
        let file = self.rules_of(written, &fetched, drafter)?;
        if !file.enforces_anything() && file.definitions.is_empty() {
            return Err("it has no rules".to_owned());
        }
        let name = FrontMatter::read(fetched.policy.as_deref().unwrap_or_default())?.name;
        let layer = source.layer(name.as_deref(), &path);
        self.notes.extend(
            file.not_enforced.iter().map(|sentence| {
                format!("{layer} does not enforce its sentence: {}", sentence.source)
            }),
        );
        let read = (file, Pin { layer, commit: fetched.commit, ..Pin::default() });
        self.known.insert(key, read.clone());
        Ok(read)
    }

    /// The source's own rules if they are as new as its policy, and otherwise the drafter's.
    fn rules_of(
        &mut self,
        written: &str,
        fetched: &Fetched,
        drafter: Drafter,
    ) -> Result<RulesFile, String> {
        let Fetched { policy, rules, document, .. } = fetched;
        let is_current = |rules: &&str| {
            let stamped = DraftedFrom::read(rules).zip(policy.as_deref());
            stamped.is_none_or(|(stamp, policy)| stamp.matches(policy))
        };
        if let Some(rules) = rules.as_deref().filter(is_current) {
            let parsed = Policy::parse("its rules file", rules);
            return Ok(parsed.map_err(|invalid| invalid.to_string())?.file().clone());
        }
        self.notes.push(format!(
            "{written} has no rules that were drafted from its {document}, so the phrasebook read it here."
        ));
        drafter(fetched)
    }
}

/// Adds the layers of one source, the last of which is the source itself.
fn merge(all: &mut RulesFile, more: RulesFile) -> Result<(), String> {
    for (place, pin) in more.extends.iter().enumerate() {
        let mut earlier = all.extends.iter().chain(more.extends.iter().take(place));
        if earlier.any(|other| other.layer == pin.layer && other.digest != pin.digest) {
            return Err(format!(
                "two different policies would be the layer `{}`; inherit one version of it, or give one another `name` in its front matter",
                pin.layer
            ));
        }
    }
    let direct = more.extends.last().cloned();
    all.cli = more.cli.clone();
    all.add_layers(more);
    // The source may have come already through another layer, and is now extended directly.
    if let Some(direct) = direct {
        for pin in all.extends.iter_mut().filter(|pin| pin.layer == direct.layer) {
            pin.source.clone_from(&direct.source);
            pin.commit.clone_from(&direct.commit);
            pin.through = None;
        }
    }
    Ok(())
}
