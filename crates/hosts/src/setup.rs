//! Puts the hook in a host's own files, and takes it out again.

use std::path::{Path, PathBuf};

use gatewright_exec::files::{self, FileError};
use serde_json::json;

use crate::description::{self, Form};
use crate::registration::{self, Settings};
use crate::{Host, Subscription, Watch};

/// The hook's command, as a plugin in JavaScript lists it.
pub(crate) const SCRIPT_WORDS: &str = r#""gatewright", "hook", "--host", "opencode""#;
const SCRIPT_BANNER: &str = "// Written by Gatewright.";

/// Why the hook could not be put in or taken out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    NoPlace(&'static str),
    #[error("{} is left as it is: {cause}", file.display())]
    Unusable { file: PathBuf, cause: String },
    #[error(transparent)]
    File(#[from] FileError),
}

impl Host {
    pub(crate) fn settings(self) -> Result<&'static description::Settings, &'static str> {
        let as_a_package =
            "Autohand takes the hook as a package; run `gatewright compile --target autohand`";
        self.description().settings.as_ref().ok_or(as_a_package)
    }

    /// The file that lists hooks, in a project or else for the user.
    pub fn settings_file(self, project: Option<&Path>) -> Result<PathBuf, &'static str> {
        let settings = self.settings()?;
        match project {
            Some(root) => Ok(root.join(settings.project_file)),
            None => Ok((settings.user_folder)()
                .ok_or("no home folder; set HOME")?
                .join(settings.user_file)),
        }
    }

    /// The file in which an administrator sets hooks for every user, if the host has one.
    pub fn managed_file(self) -> Option<&'static Path> {
        self.settings().ok()?.managed_file.map(Path::new)
    }

    /// Whether its program is on `PATH`, or the user has a folder of its settings.
    pub fn is_present(self) -> bool {
        self.settings().is_ok_and(|settings| {
            let has_settings = |folder: PathBuf| {
                // Antigravity keeps its own folders in Gemini CLI's.
                folder.is_dir()
                    && (self != Self::Gemini || folder.join(settings.user_file).exists())
            };
            which::which(self.program()).is_ok()
                || (settings.user_folder)().is_some_and(has_settings)
        })
    }

    /// Whether this folder has instructions or settings that are meant for it.
    pub fn is_used_in(self, project: &Path) -> bool {
        self.description().project_signs.iter().any(|sign| project.join(sign).exists())
    }

    /// What is left for the user to do once the hook is installed.
    pub fn advice(self) -> Option<&'static str> {
        self.settings().ok()?.advice
    }
}

/// The hook as one file has it.
pub(crate) struct Registered {
    pub program: String,
    pub subscriptions: Vec<Subscription>,
}

/// Has the host run `program` at the events that `watch` needs. With `keeps_others`, it stays
/// registered for what it was before. Tells whether the file changed.
pub fn install(
    host: Host,
    file: &Path,
    program: &str,
    watch: &Watch,
    keeps_others: bool,
) -> Result<bool, Error> {
    if let Form::Script(text) = host.settings().map_err(Error::NoPlace)?.form {
        let words = SCRIPT_WORDS.replacen(r#""gatewright""#, &json!(program).to_string(), 1);
        let script = text.replace(SCRIPT_WORDS, &words);
        let is_due = own_script(file)?.as_ref() != Some(&script);
        if is_due {
            files::write_atomic(file, script)?;
        }
        return Ok(is_due);
    }
    edit(file, |settings| {
        let mut wanted = watch.subscriptions(host);
        let kept =
            if keeps_others { registration::subscriptions(settings, host) } else { Vec::new() };
        for old in kept {
            match wanted.iter_mut().find(|new| new.event == old.event) {
                Some(new) => new.add(old.tools),
                None => wanted.push(old),
            }
        }
        registration::subscribe(settings, host, &command(host, program), &wanted)
    })
}

/// Tells whether the hook was there.
pub fn uninstall(host: Host, file: &Path) -> Result<bool, Error> {
    if host.json_form().is_none() {
        let is_there = own_script(file)?.is_some();
        if is_there {
            std::fs::remove_file(file).map_err(FileError::of("remove", file))?;
        }
        return Ok(is_there);
    }
    edit(file, |settings| {
        registration::remove(settings, host);
        Ok(())
    })
}

/// What an administrator puts in [`Host::managed_file`]. It serves any project's policy.
pub fn managed_settings(host: Host, program: &str) -> serde_json::Value {
    registration::alone(host, &command(host, program), &Watch::everything().subscriptions(host))
}

pub(crate) fn registered(host: Host, file: &Path) -> Option<Registered> {
    if host.json_form().is_none() {
        let script = own_script(file).ok()??;
        let list =
            script.lines().find_map(|line| line.strip_prefix("const [PROGRAM, ...WORDS] = "))?;
        let words: Vec<String> = serde_json::from_str(list.trim_end_matches(';')).ok()?;
        let subscriptions = Watch::everything().subscriptions(host);
        return Some(Registered { program: words.into_iter().next()?, subscriptions });
    }
    let settings = parse(&files::read_text(file).ok()?).ok()?;
    let program = registration::program(&settings, host)?;
    Some(Registered { program, subscriptions: registration::subscriptions(&settings, host) })
}

/// Settings as hosts read them, with comments. They cannot be written back like that.
pub(crate) fn parse(text: &str) -> serde_json::Result<Settings> {
    serde_json::from_reader(json_comments::StripComments::new(text.as_bytes()))
}

fn command(host: Host, program: &str) -> String {
    gatewright_rules::words::shell_line(&[program, "hook", "--host", host.name()])
}

/// The text of our plugin, if the file is there.
fn own_script(file: &Path) -> Result<Option<String>, Error> {
    match files::read_optional(file)? {
        Some(text) if !text.starts_with(SCRIPT_BANNER) => Err(Error::Unusable {
            file: file.to_owned(),
            cause: "Gatewright did not write it. Rename it, and try again".to_owned(),
        }),
        text => Ok(text),
    }
}

/// Writes the file only if the change makes a difference, and tells whether it did.
fn edit(
    file: &Path,
    change: impl FnOnce(&mut Settings) -> Result<(), String>,
) -> Result<bool, Error> {
    let unusable = |cause: String| Error::Unusable { file: file.to_owned(), cause };
    let text = files::read_optional(file)?.filter(|text| !text.trim().is_empty());
    let before: Settings =
        serde_json::from_str(text.as_deref().unwrap_or("{}")).map_err(|error| {
            unusable(format!(
                "{error}. Make it a plain JSON object, with no comments, and try again"
            ))
        })?;
    let mut after = before.clone();
    change(&mut after).map_err(unusable)?;
    if after != before {
        files::write_atomic(file, format!("{:#}\n", json!(after)))?;
    }
    Ok(after != before)
}
