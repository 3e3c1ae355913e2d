//! The working trees on this machine, as the rules about agents see them. Git is started only for
//! a fact that a rule asks for, and `git status` at most once for a request.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{SystemTime, UNIX_EPOCH};

use gatewright_agents_cli::project::Project;
use gatewright_agents_cli::scripts::Confine;
use gatewright_guard::rule::{Change, Receipt, Since, Surroundings, Version};
use gatewright_rules::World;

use crate::receipts::{Receipts, Stored};
use crate::snapshot::Status;

const MAX_TEXT_BYTES: u64 = 1 << 20;
const MAX_COMMITS: &str = "--max-count=500";

type Answer = Result<Rc<str>, String>;

/// For one request: it remembers what git said.
pub struct Repositories {
    receipts: Receipts,
    /// When the agent first acted in this turn, if it is ending one.
    turn_began: Option<SystemTime>,
    answers: RefCell<HashMap<(PathBuf, String), Answer>>,
    statuses: RefCell<HashMap<PathBuf, Rc<Status>>>,
    read: RefCell<Vec<Stored>>,
}

impl Repositories {
    /// `home` is Gatewright's own folder.
    pub fn new(home: &Path) -> Self {
        Self {
            receipts: Receipts::new(home),
            turn_began: None,
            answers: RefCell::default(),
            statuses: RefCell::default(),
            read: RefCell::default(),
        }
    }

    pub fn in_turn_begun(self, turn_began: Option<SystemTime>) -> Self {
        Self { turn_began, ..self }
    }

    pub(crate) fn git(&self, top: &Path, arguments: &[&str]) -> Result<Rc<str>, String> {
        let project =
            Project { root: top.to_owned(), now: jiff::Timestamp::now(), confine: Confine::No };
        let mut answers = self.answers.borrow_mut();
        let answer = answers.entry((top.to_owned(), arguments.join("\0")));
        answer.or_insert_with(|| project.git(arguments).map(Rc::from)).clone()
    }

    fn list(&self, top: &Path, arguments: &[&str]) -> Result<Vec<String>, String> {
        let listed = self.git(top, arguments)?;
        let entries = listed.split('\0').map(|entry| entry.trim_start_matches('\n'));
        Ok(entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect())
    }

    pub(crate) fn status(&self, top: &Path) -> Result<Rc<Status>, String> {
        if let Some(known) = self.statuses.borrow().get(top) {
            return Ok(Rc::clone(known));
        }
        let status = Rc::new(Status::parse(&self.git(top, &Status::ARGUMENTS)?));
        self.statuses.borrow_mut().insert(top.to_owned(), Rc::clone(&status));
        Ok(status)
    }

    /// The files that are uncommitted, or in the commits that `range` picks.
    fn changed_in(&self, top: &Path, range: &[&str]) -> Result<Vec<String>, String> {
        let status = self.status(top)?;
        let mut paths: Vec<String> = status.changes.iter().map(|it| it.path.clone()).collect();
        if status.commit.is_some() && !range.is_empty() {
            let log = ["log", MAX_COMMITS, "-z", "--name-only", "--no-renames", "--format="];
            let quiet = ["--no-show-signature", "--ignore-missing", "HEAD"];
            paths.extend(self.list(top, &[&log[..], &quiet, range, &["--"]].concat())?);
        }
        Ok(paths)
    }

    /// What the user had left uncommitted before the turn is not the agent's doing.
    fn changed_in_turn(&self, top: &Path) -> Result<Vec<String>, String> {
        let Some(began) = self.turn_began else { return Ok(Vec::new()) };
        let modified = |path: &Path| path.symlink_metadata().and_then(|it| it.modified()).ok();
        let seconds = began.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let since = format!("--since=@{seconds} +0000");
        let has_moved = modified(&top.join(".git/logs/HEAD")).is_none_or(|moved| moved >= began);
        let mut paths = self.changed_in(top, has_moved.then_some(since.as_str()).as_slice())?;
        // A file that is gone left its mark on the folder that held it.
        paths.retain(|path| top.join(path).ancestors().find_map(modified) >= Some(began));
        Ok(paths)
    }
}

impl Surroundings for Repositories {
    fn top(&self, folder: &Path) -> Option<PathBuf> {
        folder.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
    }

    fn branch(&self, top: &Path) -> Result<Option<String>, String> {
        let name = self.git(top, &["branch", "--show-current"])?;
        Ok(Some(name.trim().to_owned()).filter(|name| !name.is_empty()))
    }

    fn branches(&self, top: &Path) -> Result<Vec<String>, String> {
        self.list(top, &["for-each-ref", "--format=%(refname:lstrip=2)%00", "refs/heads"])
    }

    fn is_tag(&self, top: &Path, name: &str) -> bool {
        let has =
            |kind| self.git(top, &["show-ref", "--verify", &format!("refs/{kind}/{name}")]).is_ok();
        has("tags") && !has("heads")
    }

    fn default_branch(&self, top: &Path) -> Option<String> {
        let name = self.git(top, &["symbolic-ref", "refs/remotes/origin/HEAD"]).ok()?;
        name.trim().strip_prefix("refs/remotes/origin/").map(str::to_owned)
    }

    fn settings(&self, top: &Path) -> Result<Vec<(String, String)>, String> {
        let entries = self.list(top, &["config", "--list", "-z"])?;
        let pairs = entries.iter().filter_map(|entry| entry.split_once('\n'));
        Ok(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }

    fn changes(&self, top: &Path) -> Result<Rc<[Change]>, String> {
        Ok(Rc::clone(&self.status(top)?.changes))
    }

    fn ignored(&self, top: &Path, paths: &[String]) -> Result<Vec<String>, String> {
        let mut arguments =
            vec!["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"];
        arguments.extend(paths.iter().map(|path| if path.is_empty() { "." } else { path }));
        self.list(top, &arguments)
    }

    fn is_ignored(&self, top: &Path, path: &str) -> bool {
        // A pattern for folders fits only a path that is known to be one.
        let is = |path: &str| self.git(top, &["check-ignore", "--quiet", "--", path]).is_ok();
        Path::new(path).starts_with(".git")
            || is(path)
            || !top.join(path).exists() && is(&format!("{path}/"))
    }

    fn is_committed(&self, top: &Path, path: &str) -> bool {
        // Git refuses another user's repository, as in many containers. What is there then counts.
        let is_refused = || self.git(top, &["rev-parse", "--git-dir"]).is_err();
        self.git(top, &["cat-file", "-e", &format!("HEAD:{path}")]).is_ok()
            || top.join(path).exists() && is_refused()
    }

    fn text(&self, top: &Path, path: &str, version: Version) -> Option<String> {
        let object = match version {
            Version::OnDisk => return start_of(&top.join(path)),
            Version::Staged => format!(":0:{path}"),
            Version::Committed => format!("HEAD:{path}"),
        };
        self.git(top, &["cat-file", "blob", &object]).ok().map(|text| text.to_string())
    }

    fn changed(&self, top: &Path, since: Since) -> Result<Vec<String>, String> {
        match since {
            Since::Turn => self.changed_in_turn(top),
            Since::Pushed => self.changed_in(top, &["--not", "--remotes"]),
            Since::Merged => self.changed_in(
                top,
                &["--not", "origin/HEAD", "origin/main", "origin/master", "main", "master"],
            ),
            Since::Receipt(receipt) => match self.read.borrow().get(receipt.number) {
                Some(stored) => stored.files.changes_since(top, self),
                None => Err("its receipt is gone".to_owned()),
            },
        }
    }

    fn receipts(&self, top: &Path, command: &str) -> Vec<Receipt> {
        let mut read = self.read.borrow_mut();
        let keep = |stored: Stored| {
            let receipt = Receipt { folder: stored.folder.clone(), number: read.len() };
            read.push(stored);
            receipt
        };
        self.receipts.find(top, command).into_iter().map(keep).collect()
    }

    fn world(&self, folder: &Path) -> Option<Box<dyn World + '_>> {
        Some(Box::new(Project { root: folder.to_owned(), ..Project::around(folder) }))
    }
}

/// `None` for anything but a file of text. Opening a named pipe would wait for ever.
fn start_of(file: &Path) -> Option<String> {
    fs::metadata(file).ok().filter(fs::Metadata::is_file)?;
    let mut bytes = Vec::new();
    File::open(file).ok()?.take(MAX_TEXT_BYTES).read_to_end(&mut bytes).ok()?;
    (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).into_owned())
}
