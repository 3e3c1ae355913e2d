//! Keeps one project's drafts, their earlier versions and the page's choices in Gatewright's home.

use std::fs::{self, DirBuilder, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gatewright_exec::files;
use gatewright_rules::digest;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::text::Text;

const VERSION: u64 = 1;
const CHOICES: &str = "choices.json";
/// How many earlier versions each draft keeps.
const MAX_EARLIER: usize = 100;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    #[serde(flatten)]
    pub text: Text,
    /// What the project's files held when they were last read.
    pub base: Text,
}

#[derive(Serialize, Deserialize)]
pub struct Earlier {
    pub time: Timestamp,
    /// What was about to happen to it.
    pub why: String,
    #[serde(flatten)]
    pub text: Text,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Choices {
    /// The draft that was open last.
    pub open: Option<String>,
    /// Empty for the phrasebook alone.
    pub model: Option<String>,
    /// The hosts that judge too.
    pub hosts: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Stored<'a, T> {
    version: u64,
    /// For a person who looks through the folder.
    project: &'a str,
    #[serde(flatten)]
    content: &'a T,
}

/// No other tab or server reads or writes the project's drafts while this lives.
pub struct Drafts {
    folder: PathBuf,
    project: String,
    lock: Option<File>,
    /// A sentence for each damaged file that was moved out of the way.
    pub notices: Vec<String>,
}

impl Drafts {
    pub fn open(home: &Path, project: &Path) -> Self {
        let name = digest(project.as_os_str().as_encoded_bytes());
        let folder = home.join("drafts").join(format!("{name:.16}"));
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        // A home that cannot be written still shows a policy. The first edit then meets the cause.
        let lock = builder.recursive(true).create(&folder).and_then(|()| {
            let lock = File::create(folder.join("lock"))?;
            lock.lock().map(|()| lock)
        });
        let project = project.to_string_lossy().into_owned();
        Self { folder, project, lock: lock.ok(), notices: Vec::new() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.json"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn draft(&mut self, name: &str) -> Result<Option<Draft>> {
        self.read(&self.path(name))
    }

    pub fn put(&self, name: &str, draft: &Draft) -> Result<()> {
        self.write(&self.path(name), draft)
    }

    /// How long ago the draft was last changed.
    pub fn rest(&self, name: &str) -> Option<Duration> {
        self.path(name).metadata().ok()?.modified().ok()?.elapsed().ok()
    }

    pub fn choices(&mut self) -> Result<Choices> {
        Ok(self.read(&self.folder.join(CHOICES))?.unwrap_or_default())
    }

    pub fn choose(&self, choices: &Choices) -> Result<()> {
        self.write(&self.folder.join(CHOICES), choices)
    }

    /// The newest first.
    fn earlier_files(&self, name: &str) -> Vec<PathBuf> {
        let entries = self.folder.join("earlier").join(name).read_dir().into_iter().flatten();
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
        paths.sort_by(|a, b| b.cmp(a));
        paths
    }

    /// The newest first.
    pub fn earlier(&mut self, name: &str) -> Result<Vec<Earlier>> {
        self.earlier_files(name).iter().filter_map(|path| self.read(path).transpose()).collect()
    }

    /// Adds an earlier version, unless it is empty or the newest one already.
    pub fn set_aside(&mut self, name: &str, text: &Text, why: &str) -> Result<()> {
        let paths = self.earlier_files(name);
        let newest: Option<Earlier> = paths.first().map_or(Ok(None), |path| self.read(path))?;
        if *text == Text::default() || newest.is_some_and(|newest| newest.text == *text) {
            return Ok(());
        }
        let time = Timestamp::now();
        let file = format!("earlier/{name}/{}.json", time.as_nanosecond());
        let earlier = Earlier { time, why: why.to_owned(), text: text.clone() };
        self.write(&self.folder.join(file), &earlier)?;
        for oldest in paths.iter().skip(MAX_EARLIER - 1) {
            fs::remove_file(oldest).ok();
        }
        Ok(())
    }

    fn read<T: DeserializeOwned>(&mut self, path: &Path) -> Result<Option<T>> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        if !path.exists() {
            return Ok(None);
        }
        let bytes = fs::read(path).map_err(files::FileError::of("read", path))?;
        let version = serde_json::from_slice(&bytes).map_or(0, |it: Versioned| it.version);
        ensure!(
            version <= VERSION,
            "{} has format version {version}, and this gatewright reads version {VERSION}; upgrade gatewright",
            path.display()
        );
        if let Ok(content) = serde_json::from_slice(&bytes) {
            return Ok(Some(content));
        }
        let aside = path.with_extension(format!("damaged-{}", Timestamp::now().as_millisecond()));
        fs::rename(path, &aside).with_context(|| format!("{} is damaged", path.display()))?;
        self.notices
            .push(format!("A stored file was damaged. It is kept as `{}`.", aside.display()));
        Ok(None)
    }

    fn write<T: Serialize>(&self, path: &Path, content: &T) -> Result<()> {
        let stored = Stored { version: VERSION, project: &self.project, content };
        Ok(files::write_atomic(path, serde_json::to_vec_pretty(&stored)?)?)
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread is starting shares the file.
        self.lock.as_ref().map(File::unlock);
    }
}
