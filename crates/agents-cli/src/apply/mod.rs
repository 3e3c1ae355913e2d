//! Installs a judged extension in a real project or for the user, confirms that it is live, and
//! takes it out again. On any failure the scope is left as it was.

mod arrange;
mod backup;
mod fit;

use std::path::{Path, PathBuf};

pub use arrange::Override;
use arrange::arrange;
use backup::Backup;
pub use fit::misfits;
use gatewright_exec::files::{self, FileError};
use gatewright_rules::words;
use serde::Serialize;

use crate::error::Error;
use crate::extension::scope::{self, Extension, Scope};
use crate::extension::{self, COPIES, Contents, DATA, LIST, MANIFEST, Manifest, list, seal};
use crate::judge::{self, Report, with_words};
use crate::project;
use crate::runner::{CommandLine, Runner};

#[derive(Debug, Serialize)]
pub struct Applied {
    pub extension: String,
    /// The project, or the folder of the user's scope.
    pub project: PathBuf,
    /// The commands that the CLI was seen to route to the extension.
    pub commands: Vec<String>,
    /// Starter files that were copied to the project.
    pub copied: Vec<String>,
    /// Starter files that the project already had.
    pub kept: Vec<String>,
    /// Whether it took the place of an earlier copy.
    pub updated: bool,
    /// Overrides that now run behind the gate.
    pub chained: Vec<Override>,
    /// Overrides that the earlier copy stood in front of, and this one does not.
    pub restored: Vec<Override>,
}

#[derive(Debug, Serialize)]
pub struct Removed {
    pub extension: String,
    /// The project, or the folder of the user's scope.
    pub project: PathBuf,
    /// Overrides that have their commands back.
    pub restored: Vec<Override>,
}

/// `judged` is the judge's report on `source`.
pub fn apply(
    runner: &mut Runner,
    source: &Path,
    judged: &Report,
    project: &Path,
) -> Result<Applied, Error> {
    let applied = install(runner, source, judged, project, false)?;
    let (copied, kept) = copy_starters(source, project)?;
    Ok(Applied { copied, kept, ..applied })
}

/// Gives the paths of the starter files that were copied, and of those that the project had.
pub fn copy_starters(
    extension: &Path,
    project: &Path,
) -> Result<(Vec<String>, Vec<String>), Error> {
    let (mut copied, mut kept) = (Vec::new(), Vec::new());
    for (path, content) in Contents::read(&extension.join(DATA))?.0 {
        if project.join(&path).symlink_metadata().is_ok() {
            kept.push(path);
        } else {
            files::write_atomic(&project.join(&path), content)?;
            copied.push(path);
        }
    }
    Ok((copied, kept))
}

/// Puts a judged policy in the place of a project's copy of it. The CLI is asked to confirm only
/// if the manifest changes, since nothing else bears on which commands reach the gate.
pub fn renew(
    runner: &mut Runner,
    name: &str,
    contents: &Contents,
    root: &Path,
) -> Result<(), Error> {
    let (scope, copy) = (readable_scope(root)?, root.join(COPIES).join(name));
    if std::fs::read(copy.join(MANIFEST)).ok().as_ref() == contents.0.get(MANIFEST) {
        return replace_copy(&copy, contents);
    }
    let text = String::from_utf8_lossy(contents.0.get(MANIFEST).map_or(&[], Vec::as_slice));
    let manifest: Manifest = extension::reading::parse(&text).map_err(Error::Refused)?;
    let gated: Vec<&str> = manifest.gated().collect();
    Backup::around(&scope, name, || {
        arrange(&scope, name, &gated)?;
        replace_copy(&copy, contents)?;
        refuse_shadows(root, &gated)?;
        let claims: Vec<String> = manifest.claims().map(|(claim, _)| claim.to_owned()).collect();
        confirm(runner, name, &claims, root)
    })
}

/// `extension add` deletes a copy before it renames the new one, and a kill in between would
/// leave the gate off. So a gate that is on is replaced here, with what the CLI would have written.
fn replace_copy(copy: &Path, contents: &Contents) -> Result<(), Error> {
    let mut stamped = contents.clone();
    stamped.0.insert(seal::FILE.to_owned(), seal::of(contents).into_bytes());
    stamped.0.insert(extension::STAMP.to_owned(), contents.stamp().into_bytes());
    Ok(extension::replace_folder(copy, |staged| stamped.write_into(staged))?)
}

/// Like [`apply`], for every project of this user. `scope` is [`project::user_scope`].
pub fn apply_globally(
    runner: &mut Runner,
    source: &Path,
    judged: &Report,
    scope: &Path,
) -> Result<Applied, Error> {
    install(runner, source, judged, scope, true)
}

fn install(
    runner: &mut Runner,
    source: &Path,
    judged: &Report,
    root: &Path,
    is_global: bool,
) -> Result<Applied, Error> {
    let (Some(name), true) = (judged.extension.clone(), judged.is_accepted()) else {
        return Err(Error::Refused(
            "the extension was rejected, so the project is unchanged".to_owned(),
        ));
    };
    let source = source.canonicalize().map_err(FileError::of("find", source))?;
    let manifest = Manifest::read(&source)?;
    let gated: Vec<&str> = manifest.gated().collect();
    let scope = readable_scope(root)?;

    // The user's scope is proved from the judge's empty project, where nothing outranks it.
    let folder = if is_global { runner.stage.project() } else { root.to_owned() };
    // The CLI records the source as typed, and a path within the project also holds in a clone.
    let inside = folder.canonicalize().ok().and_then(|folder| source.strip_prefix(folder).ok());
    let mut add = judge::add(inside.unwrap_or(&source));
    add.arguments.extend(is_global.then(|| "--global".to_owned()));

    let recorded = match inside {
        None if !is_global => extension::recorded::from_elsewhere(&name),
        _ => format!("local@{}", inside.unwrap_or(&source).display()),
    };
    let is_local = |old: &Extension| {
        old.record
            .as_ref()
            .and_then(|it| it.source.as_ref())
            .is_some_and(|it| it.starts_with("local@"))
    };
    let is_live = !gated.is_empty()
        && scope.extensions.iter().any(|old| old.name == name && old.is_policy() && is_local(old));

    let arranged = Backup::around(&scope, &name, || {
        let arranged = arrange(&scope, &name, &gated)?;
        if is_live {
            replace_copy(&root.join(COPIES).join(&name), &Contents::read(&source)?)?;
        } else {
            let added = runner.run(&add.for_user().inside(&folder))?;
            if added.code != 0 {
                let reason = "the project is unchanged, because the CLI refused";
                return Err(Error::Refused(with_words(reason, &added)));
            }
        }
        if !gated.is_empty() {
            // Should an update bring back a parked override, the gate still comes first.
            list::put_first(root, &name)?;
            list::set_source(root, &name, &recorded)?;
            let copy = root.join(COPIES).join(&name);
            files::write_atomic(&copy.join(seal::FILE), seal::of(&Contents::read(&copy)?))?;
        }
        refuse_shadows(root, &gated)?;
        confirm(runner, &name, &judged.commands, &folder)?;
        Ok(arranged)
    })?;
    Ok(Applied {
        updated: scope.extensions.iter().any(|old| old.record.is_some() && old.name == name),
        extension: name,
        project: root.to_owned(),
        commands: judged.commands.clone(),
        copied: Vec::new(),
        kept: Vec::new(),
        chained: arranged.parked,
        restored: arranged.restored,
    })
}

fn readable_scope(root: &Path) -> Result<Scope, Error> {
    let scope = Scope::load(root);
    match &scope.list_fault {
        Some(cause) => Err(Error::Refused(format!(
            "nothing was changed; first mend {}: {cause}",
            root.join(LIST).display()
        ))),
        None => Ok(scope),
    }
}

/// An extension of the user's can hold a command by its other name, and is not ours to park.
fn refuse_shadows(root: &Path, gated: &[&str]) -> Result<(), Error> {
    let user = project::user_scope().map(|user| Scope::load(&user)).unwrap_or_default();
    let own = Scope::load(root);
    match gated.iter().find_map(|command| Some((command, scope::shadow(&[&own, &user], command)?)))
    {
        Some((command, shadow)) => Err(Error::Refused(format!(
            "nothing was changed, because `agents-cli {}` would go to `{}` and not to the gate. In {}, \
             claim it as `{command}` under `override:`, and apply again",
            words::typed(shadow.typed),
            shadow.by.name,
            shadow.by.folder.join(MANIFEST).display(),
        ))),
        None => Ok(()),
    }
}

fn confirm(
    runner: &mut Runner,
    name: &str,
    commands: &[String],
    folder: &Path,
) -> Result<(), Error> {
    for command in commands {
        let help = runner.run(&CommandLine::help(command).for_user().inside(folder))?;
        // The CLI lets an update take a command from an extension that is recorded after it.
        let is_contested = help.stderr.contains(&format!("'{command}' claimed by multiple"));
        if is_contested || !help.is_via(name) {
            return Err(Error::Refused(format!(
                "nothing was changed, because of a conflict: another extension claims `agents-cli {}`; \
                 remove that claim from its {MANIFEST}. The CLI said: {}",
                words::typed(command),
                help.stderr.trim(),
            )));
        }
    }
    Ok(())
}

/// Removes the policy `name`, or the only one, from a project or from the user's scope. It needs
/// no CLI, and also clears up after a copy that was deleted by other means.
pub fn remove(root: &Path, name: Option<&str>) -> Result<Removed, Error> {
    let scope = readable_scope(root)?;
    let is_removable =
        |copy: &&Extension| copy.record.is_some() && (copy.is_policy() || !copy.folder.exists());
    let policies: Vec<&str> =
        scope.extensions.iter().filter(is_removable).map(|copy| copy.name.as_str()).collect();
    let has_leftovers =
        policies.is_empty() && scope.extensions.iter().any(|other| other.unparked.is_some());
    let name = match (name, policies.as_slice()) {
        (Some(name), _) if policies.contains(&name) => name,
        (None, [only]) => only,
        (name, _) if has_leftovers => {
            name.filter(|name| extension::is_safe_name(name)).unwrap_or("policy")
        }
        (_, []) => return Err(Error::Refused(format!("{} has no applied policy", root.display()))),
        _ => {
            let choices = words::listing(&policies, "or");
            return Err(Error::Refused(format!("name the policy to remove: {choices}")));
        }
    };
    let restored = Backup::around(&scope, name, || {
        let recorded = policies.contains(&name);
        let arranged = arrange(&scope, if recorded { name } else { "" }, &[])?;
        if recorded {
            list::remove(root, name)?;
            backup::delete_copy(&root.join(COPIES).join(name))?;
        }
        Ok(arranged.restored)
    })?;
    Ok(Removed { extension: name.to_owned(), project: root.to_owned(), restored })
}
