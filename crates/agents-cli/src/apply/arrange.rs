//! Parks the overrides that stand where a gate must, and gives back those that no gate needs.

use std::path::PathBuf;

use gatewright_exec::files;
use gatewright_rules::words;
use serde::Serialize;

use crate::error::Error;
use crate::extension::scope::{Extension, Scope, names_of};
use crate::extension::{MANIFEST, parking};

/// Another extension's override of a gated command.
#[derive(Debug, Serialize)]
pub struct Override {
    pub command: String,
    pub extension: String,
    pub manifest: PathBuf,
}

#[derive(Default)]
pub struct Arranged {
    pub parked: Vec<Override>,
    pub restored: Vec<Override>,
}

/// Suits the scope's other manifests to the policy `name`, which from now on gates `gated`.
pub fn arrange(scope: &Scope, name: &str, gated: &[&str]) -> Result<Arranged, Error> {
    let others =
        scope.extensions.iter().filter(|other| other.record.is_none() || other.name != name);
    let (policies, others): (Vec<_>, Vec<_>) = others.partition(|other| other.is_policy());
    for policy in &policies {
        if let Some(command) = gated.iter().find(|own| policy.manifest.override_of(own).is_some()) {
            return Err(Error::Refused(format!(
                "nothing was changed, because the policy `{0}` already gates `{1}`, and the CLI takes \
                 one extension a command in each scope. Have one policy name the other in `extends`, or first run \
                 `gatewright apply --remove {0}`",
                policy.name,
                words::typed(command),
            )));
        }
    }
    let taken = policies.iter().flat_map(|policy| policy.manifest.gated());
    let taken: Vec<&str> = taken.chain(gated.iter().copied()).flat_map(names_of).collect();

    let mut arranged = Arranged::default();
    for other in others {
        let manifest = other.folder.join(MANIFEST);
        if !other.text.is_empty()
            && let Some(fault) = other.fault.as_ref()
        {
            return Err(Error::Refused(format!(
                "nothing was changed; first mend {}, because {fault}",
                manifest.display()
            )));
        }
        let overrides = other.as_written().commands.iter().flat_map(|all| all.overrides.keys());
        let (park, keep): (Vec<&str>, Vec<&str>) =
            overrides.map(String::as_str).partition(|command| taken.contains(command));
        let text = with_parked(other, &park)?;
        if text != other.text {
            files::write_atomic(&manifest, text)?;
        }
        let described = |command: &str| Override {
            command: command.to_owned(),
            extension: other.name.clone(),
            manifest: manifest.clone(),
        };
        let is_ours = |command: &&str| gated.iter().any(|own| names_of(own).contains(command));
        let was_parked = |command: &&str| other.manifest.claims().all(|(own, _)| own != *command);
        arranged.parked.extend(park.into_iter().filter(is_ours).map(described));
        arranged.restored.extend(keep.into_iter().filter(was_parked).map(described));
    }
    Ok(arranged)
}

fn with_parked(extension: &Extension, commands: &[&str]) -> Result<String, Error> {
    let original = parking::unpark(&extension.text);
    if commands.is_empty() {
        return Ok(original);
    }
    parking::park(&original, commands).ok_or_else(|| {
        Error::Refused(format!(
            "nothing was changed, because {} overrides {}, and a gate cannot be put in front of it as \
             it is laid out. Write `commands:`, `override:` and each command on lines of their own, \
             without YAML anchors, and apply again",
            extension.folder.join(MANIFEST).display(),
            words::listing(commands, "and"),
        ))
    })
}
