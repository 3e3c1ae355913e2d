//! `list_directory`.

use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::sync::Arc;
use std::time::SystemTime;

use gatewright_exec::files::FileError;
use gatewright_exec::process::Cancel;
use gatewright_rules::glob::Glob;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::{Action, Context, Work};
use crate::Failure;
use crate::output::Output;
use crate::workspace::{Target, Workspace};

const MAX_ENTRIES: usize = 1_000_000;
const MAX_DEPTH: usize = 256;

/// Lists a folder in name order, depth first. Links are not followed. A long listing is cut, and
/// `truncated` says so.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Input {
    /// The folder.
    path: String,
    /// Include names that start with a dot.
    #[serde(default)]
    show_hidden: bool,
    /// List the folders inside too.
    #[serde(default)]
    recursive: bool,
    /// How many levels of inner folders a recursive listing opens.
    #[serde(default = "number::<10>")]
    max_depth: usize,
    /// A glob for names, such as `*.ts`; with a slash, for paths below the folder.
    pattern: Option<String>,
    /// Include each entry's size and times.
    #[serde(default)]
    include_stats: bool,
    /// The most entries to return.
    #[serde(default = "number::<10_000>")]
    max_entries: usize,
}

fn number<const VALUE: usize>() -> usize {
    VALUE
}

/// The output of `list_directory`.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The folder that was listed.
    pub path: String,
    /// What it holds.
    pub entries: Vec<Entry>,
    /// The number of entries.
    pub count: usize,
    /// Whether the folders inside it were listed too.
    pub recursive: bool,
    /// Whether there were more than `maxEntries`.
    pub truncated: bool,
    /// How many inner folders were not opened: unreadable, or below `maxDepth`.
    pub unopened: usize,
}

/// One name in a [`Listing`].
#[derive(Debug)]
pub struct Entry {
    /// Ends in a separator. Shared, because a listing may have a million entries.
    folder: Arc<str>,
    /// The last part of its path.
    pub name: String,
    /// A link is never followed to tell this.
    pub kind: EntryKind,
    /// Present if the call asked for it.
    pub stats: Option<Box<Stats>>,
}

impl Entry {
    /// Its whole path.
    pub fn path(&self) -> String {
        [&*self.folder, &self.name].concat()
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { folder, name, kind, stats } = self;
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("name", name)?;
        fields.serialize_entry("path", &format_args!("{folder}{name}"))?;
        fields.serialize_entry("type", kind)?;
        if *kind == EntryKind::File {
            let dot = name.bytes().rposition(|byte| byte == b'.').filter(|&dot| dot > 0);
            fields
                .serialize_entry("extension", dot.and_then(|dot| name.get(dot..)).unwrap_or(""))?;
        }
        if let Some(stats) = stats {
            fields.serialize_entry("size", &stats.size)?;
            fields.serialize_entry("modifiedAt", &stats.modified_at)?;
            fields.serialize_entry("createdAt", &stats.created_at)?;
        }
        fields.end()
    }
}

/// What an entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// A plain file.
    File,
    /// A folder.
    Directory,
    /// A symbolic link.
    Symlink,
    /// A device, a socket or a pipe.
    Other,
}

/// An entry's size and age.
#[derive(Debug)]
#[non_exhaustive]
pub struct Stats {
    /// In bytes.
    pub size: u64,
    /// Absent where the system does not say.
    pub modified_at: Option<Timestamp>,
    /// Absent where the file system does not keep it.
    pub created_at: Option<Timestamp>,
}

impl Work for Input {
    fn action(&self, workspace: &Workspace) -> Result<Action, Failure> {
        workspace.target(&self.path).map(Action::Read)
    }

    fn run(self: Box<Self>, target: &Target, context: &Context) -> Result<Output, Failure> {
        let pattern = self.pattern.as_deref().filter(|pattern| !pattern.is_empty());
        let mut walk = Walk {
            input: &self,
            glob: pattern.map(glob).transpose()?,
            root: &target.real,
            cancel: &context.controls.cancel,
            listing: Listing {
                path: target.text(),
                recursive: self.recursive,
                ..Listing::default()
            },
        };
        let shown = target.text();
        walk.folder(&target.real, shown.trim_end_matches(MAIN_SEPARATOR_STR), 0)
            .map_err(FileError::of("list", &target.shown))?;
        Ok(Output::Listing(Listing { count: walk.listing.entries.len(), ..walk.listing }))
    }
}

fn glob(pattern: &str) -> Result<String, Failure> {
    let anywhere = if pattern.contains('/') { "" } else { "**/" };
    let glob = format!("{anywhere}{}", pattern.trim_start_matches("./"));
    Glob::path(&glob).check().map_err(|error| Failure::Invalid(format!("pattern: {error}")))?;
    Ok(glob)
}

struct Walk<'a> {
    input: &'a Input,
    glob: Option<String>,
    root: &'a Path,
    cancel: &'a Cancel,
    listing: Listing,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, shown: &str, depth: usize) -> io::Result<()> {
        let named = |entry: DirEntry| (entry.file_name(), entry);
        let mut found: Vec<(OsString, DirEntry)> =
            fs::read_dir(folder)?.map(|entry| entry.map(named)).collect::<io::Result<_>>()?;
        found.retain(|(name, _)| {
            self.input.show_hidden || !name.as_encoded_bytes().starts_with(b".")
        });
        found.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));

        let folder: Arc<str> = [shown, MAIN_SEPARATOR_STR].concat().into();
        for (name, found) in found {
            let wanted = self.matches(&found);
            let full = self.listing.entries.len() >= self.input.max_entries.min(MAX_ENTRIES);
            self.listing.truncated |= wanted && full || self.cancel.is_cancelled();
            if self.listing.truncated {
                break;
            }
            let entry = Entry {
                folder: Arc::clone(&folder),
                name: name.into_string().unwrap_or_else(|name| name.display().to_string()),
                kind: kind(&found),
                stats: if wanted && self.input.include_stats { stats(&found) } else { None },
            };
            let inner =
                (self.input.recursive && entry.kind == EntryKind::Directory).then(|| entry.path());
            if wanted {
                self.listing.entries.push(entry);
            }
            if let Some(shown) = inner
                && (depth >= self.input.max_depth.min(MAX_DEPTH)
                    || self.folder(&found.path(), &shown, depth + 1).is_err())
            {
                self.listing.unopened += 1;
            }
        }
        Ok(())
    }

    fn matches(&self, found: &DirEntry) -> bool {
        self.glob.as_ref().is_none_or(|glob| {
            found.path().strip_prefix(self.root).is_ok_and(|path| {
                Glob::path(glob).matches(&path.to_string_lossy().replace(MAIN_SEPARATOR_STR, "/"))
            })
        })
    }
}

fn kind(found: &DirEntry) -> EntryKind {
    match found.file_type() {
        Ok(kind) if kind.is_file() => EntryKind::File,
        Ok(kind) if kind.is_dir() => EntryKind::Directory,
        Ok(kind) if kind.is_symlink() => EntryKind::Symlink,
        _ => EntryKind::Other,
    }
}

fn stats(found: &DirEntry) -> Option<Box<Stats>> {
    let metadata = found.metadata().ok()?;
    let time = |time: io::Result<SystemTime>| {
        Timestamp::from_millisecond(Timestamp::try_from(time.ok()?).ok()?.as_millisecond()).ok()
    };
    let (modified_at, created_at) = (time(metadata.modified()), time(metadata.created()));
    Some(Box::new(Stats { size: metadata.len(), modified_at, created_at }))
}
