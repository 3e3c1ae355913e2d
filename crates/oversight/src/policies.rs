//! The one search for the policies that are in force.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use gatewright_agents_cli::extension::{self, Recorded};
use gatewright_agents_cli::project;
use gatewright_exec::files::{self, FileError};
use gatewright_hosts::Watch;
use gatewright_rules::drafted_from::DraftedFrom;
use gatewright_rules::format::{RULES_FILE, RULES_FILES, RulesFile};
use gatewright_rules::{Policy, digest, words};

use crate::cache::Cache;
use crate::{Error, Layer, Rules, Source, Unreadable};

/// Each `*.rules.yaml` here holds for every user and project of the machine.
pub const MACHINE_FOLDER: &str =
    if cfg!(windows) { r"C:\ProgramData\Gatewright" } else { "/etc/gatewright" };
/// Names one more such folder. It cannot take the first away.
const MACHINE_VARIABLE: &str = "GATEWRIGHT_MACHINE_POLICY";

pub fn machine_folders() -> impl Iterator<Item = PathBuf> {
    let added = std::env::var_os(MACHINE_VARIABLE).filter(|folder| !folder.is_empty());
    [PathBuf::from(MACHINE_FOLDER)].into_iter().chain(added.map(PathBuf::from))
}

/// A rules file that has been read. Its conditions are compiled only when a request needs them.
pub struct InForce {
    pub rules: RulesFile,
    text: String,
    pub digest: String,
    compiled: OnceCell<Policy>,
    pub file: PathBuf,
    /// The folder that its paths start from.
    pub root: PathBuf,
    pub origin: Origin,
    /// The projects beneath it that have applied these very rules, and have none of their own.
    adopted_by: Vec<PathBuf>,
    /// Whether some of its `rules` hold only for an agent, so that no gate knows of them.
    pub has_lowered_bans: bool,
}

#[derive(Clone, PartialEq)]
pub enum Origin {
    /// A rules file in a folder, drafted from the document of this name.
    Folder(&'static str),
    /// An extension that agents-cli has in a project, so its gate runs too. It has a name here
    /// unless it is the copy of that project's own rules.
    Applied(Option<String>),
    /// The same, for all of the user's projects.
    AppliedEverywhere,
    Machine,
    Plugin,
    /// Named on the command line.
    Given,
}

impl InForce {
    fn read(
        file: &Path,
        root: &Path,
        origin: Origin,
        cache: Option<&Cache>,
    ) -> Result<Self, Unreadable> {
        let text = files::read_text(file)?.replace("\r\n", "\n");
        let digest = format!("sha256:{}", digest(&text));
        let rules = match cache {
            Some(cache) => cache.parse(file, &text, &digest),
            None => RulesFile::parse(&file.to_string_lossy(), &text),
        };
        let rules = rules.map_err(|cause| Unreadable::Invalid { file: file.to_owned(), cause })?;
        let (file, root) = (file.to_owned(), root.to_owned());
        let found = Self {
            rules,
            text,
            digest,
            compiled: OnceCell::new(),
            file,
            root,
            origin,
            adopted_by: Vec::new(),
            has_lowered_bans: false,
        };
        if !found.rules.has_sound_agent_rules() {
            found.policy()?;
        }
        Ok(found)
    }

    /// The rules, checked whole and compiled.
    pub fn policy(&self) -> Result<&Policy, Unreadable> {
        if let Some(policy) = self.compiled.get() {
            return Ok(policy);
        }
        let policy = Policy::compile(&self.file.to_string_lossy(), &self.text, self.rules.clone())
            .map_err(|cause| Unreadable::Invalid { file: self.file.clone(), cause })?;
        Ok(self.compiled.get_or_init(|| policy))
    }

    /// Its layer, as seen from a project.
    pub fn layer(&self, project: &Path) -> Layer {
        match &self.origin {
            Origin::AppliedEverywhere => Layer::User,
            Origin::Machine => Layer::Machine,
            Origin::Plugin => Layer::Plugin,
            _ if self.adopted_by.iter().any(|root| root == project) => Layer::Project,
            _ if self.root != project && project.starts_with(&self.root) => Layer::Repository,
            Origin::Applied(Some(name)) => Layer::Inherited(name.clone()),
            _ => Layer::Project,
        }
    }

    /// Whether its rules for agents-cli hold in a folder.
    pub fn covers(&self, folder: &Path) -> bool {
        matches!(
            self.origin,
            Origin::AppliedEverywhere | Origin::Machine | Origin::Plugin | Origin::Given
        ) || folder.starts_with(&self.root)
    }

    pub fn is_applied(&self) -> bool {
        matches!(self.origin, Origin::Applied(_) | Origin::AppliedEverywhere)
    }

    /// Whether a script decides the rule of this id.
    pub fn is_script(&self, id: &str) -> bool {
        self.rules.rules.iter().any(|rule| rule.id == id && rule.script.is_some())
    }

    fn has_rule(&self, id: &str) -> bool {
        self.rules.rules.iter().any(|rule| rule.id == id)
            || self.rules.agent_rules.iter().any(|rule| rule.id == id)
    }

    /// What to tell the user, if the document was edited after these rules were drafted.
    fn staleness(&self) -> Option<String> {
        let Origin::Folder(_) = self.origin else { return None };
        let drafted = DraftedFrom::read(&self.text)?;
        let document = self.root.join(drafted.file);
        if drafted.matches(&files::read_text(&document).ok()?) {
            return None;
        }
        let command = match drafted.file {
            "policy.md" => "gatewright draft".to_owned(),
            other => words::shell_line(&["gatewright", "draft", "--policy", other]),
        };
        Some(format!(
            "{} was edited after its rules were drafted, so the edit is not enforced; run `{command}`",
            document.display()
        ))
    }
}

/// The policies found so far. Each folder is looked at once.
#[derive(Default)]
pub struct Policies {
    pub found: Vec<InForce>,
    pub unreadable: Vec<Unreadable>,
    searched: HashSet<PathBuf>,
    cache: Option<Cache>,
}

impl Policies {
    /// Those that hold anywhere in a project: its own, those above it, the user's and the machine's.
    pub fn around(project: &Path, cache: Option<Cache>) -> Self {
        let mut policies = Self { cache, ..Self::default() };
        policies.search_from(project);
        if let Some(scope) = project::user_scope() {
            policies.add_applied(&scope, project, true);
        }
        machine_folders().for_each(|folder| policies.add_machine(&folder, project));
        policies
    }

    fn add_machine(&mut self, folder: &Path, project: &Path) {
        let entries = match folder.read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()),
            Err(_) if !folder.exists() => return,
            Err(cause) => return self.unreadable.push(FileError::of("read", folder)(cause).into()),
        };
        let is_rules =
            |file: &PathBuf| file.to_string_lossy().to_lowercase().ends_with(".rules.yaml");
        for file in entries.filter(is_rules).collect::<BTreeSet<_>>() {
            self.add(&file, project, Origin::Machine);
        }
    }

    /// Those that a person's command meets in `folder`, and the project that it runs in.
    pub fn for_person(folder: &Path, rules: &Rules) -> Result<(Self, PathBuf), Error> {
        let (mut policies, root) = match rules {
            Rules::Only(_) => (Self::default(), project::Project::around(folder).root),
            _ => {
                let root = deploy_root(folder);
                let mut policies = Self::around(&root, None);
                policies.search_from(folder);
                (policies, root)
            }
        };
        if let Rules::With(file) | Rules::Only(file) = rules {
            let real = file.canonicalize().ok();
            if policies.found.iter().all(|found| found.file.canonicalize().ok() != real) {
                policies.add(file, &root, Origin::Given);
            }
        }
        // The CLI runs no gate for a missing copy, so that alone stops nobody.
        let is_fatal = |fault: &Unreadable| !matches!(fault, Unreadable::MissingCopy(_));
        if let Some(place) = policies.unreadable.iter().position(is_fatal) {
            return Err(policies.unreadable.swap_remove(place).into());
        }
        if policies.found.is_empty() {
            return Err(policies.unreadable.pop().map_or(Error::NoPolicy(root), Error::from));
        }
        Ok((policies, root))
    }

    /// Adds those in `start` and in each folder above it.
    pub fn search_from(&mut self, start: &Path) {
        for folder in start.ancestors() {
            if !self.searched.insert(folder.to_owned()) {
                break;
            }
            for (name, document) in RULES_FILES {
                let file = folder.join(name);
                if file.symlink_metadata().is_ok() {
                    self.add(&file, folder, Origin::Folder(document));
                }
            }
            self.add_applied(folder, folder, false);
        }
    }

    pub fn add(&mut self, file: &Path, root: &Path, origin: Origin) {
        match InForce::read(file, root, origin, self.cache.as_ref()) {
            Ok(mut found) => {
                let is_copy = |other: &&InForce| {
                    other.origin == Origin::Applied(None)
                        && other.rules == found.rules
                        && !other.root.join(RULES_FILE).exists()
                };
                found.adopted_by =
                    self.found.iter().filter(is_copy).map(|copy| copy.root.clone()).collect();
                self.found.push(found);
            }
            Err(fault) => self.unreadable.push(fault),
        }
    }

    fn add_applied(&mut self, scope: &Path, root: &Path, is_everywhere: bool) {
        if !scope.join(extension::LIST).is_file() {
            return;
        }
        let copies = match Recorded::all(scope) {
            Ok(copies) => copies,
            Err(fault) => return self.unreadable.push(fault.into()),
        };
        for copy in copies {
            let file = copy.folder.join(RULES_FILE);
            if file.symlink_metadata().is_err() {
                if copy.may_be_a_policy() {
                    self.unreadable.push(Unreadable::MissingCopy(copy.folder));
                }
                continue;
            }
            match InForce::read(&file, root, Origin::AppliedEverywhere, self.cache.as_ref()) {
                Ok(found) if is_everywhere => self.found.push(found),
                Ok(found) => {
                    let own = self.found.iter().find(|own| own.file == root.join(RULES_FILE));
                    let is_own = own.is_none_or(|own| copy.is_copy_of(&found.rules, &own.rules));
                    let origin = Origin::Applied(if is_own { None } else { Some(copy.name) });
                    self.found.push(InForce { origin, ..found });
                }
                Err(fault) => self.unreadable.push(fault),
            }
        }
    }

    /// How a rule of one of these policies is known in a project.
    pub fn source(&self, policy: &InForce, id: &str, project: &Path) -> Source {
        if let Some((layer, bare)) = id.split_once('/') {
            let layer = Layer::Inherited(layer.to_owned());
            return Source::Rule { layer, id: bare.to_owned(), name: id.to_owned() };
        }
        let layer = policy.layer(project);
        let is_shared =
            || self.found.iter().any(|other| other.has_rule(id) && other.layer(project) != layer);
        let name = if Source::is_built_in(id) || layer != Layer::Project && is_shared() {
            format!("{}/{id}", layer.name())
        } else {
            id.to_owned()
        };
        Source::Rule { layer, id: id.to_owned(), name }
    }

    /// For an agent, a rule with `deploy` is decided with the rules about deploys.
    pub fn lower_deploy_bans(&mut self) {
        let has_ban =
            |found: &&mut InForce| found.rules.agent_rules.iter().any(|it| it.deploy.is_some());
        for found in self.found.iter_mut().filter(has_ban) {
            found.rules.lower_deploy_bans();
            found.has_lowered_bans = true;
            found.compiled.take();
        }
    }

    /// What a hook must be told of, for these rules to hold.
    pub fn watch(&self) -> Watch {
        Watch::of(self.found.iter().flat_map(|found| &found.rules.agent_rules))
    }

    /// A sentence for each document that was edited and not drafted again.
    pub fn stale(&self) -> Vec<String> {
        self.found.iter().filter_map(InForce::staleness).collect()
    }
}

/// The project that a deploy from `folder` belongs to: agents-cli's, else the nearest folder with
/// a rules file of its own, else the folder itself.
pub fn deploy_root(folder: &Path) -> PathBuf {
    let has_rules = || folder.ancestors().find(|above| above.join(RULES_FILE).exists());
    project::find_root(folder).unwrap_or_else(|| has_rules().unwrap_or(folder).to_owned())
}

/// For the policies in force in a folder: what cannot be read, and what must be drafted again.
pub fn stale_policies(folder: &Path) -> Result<Vec<String>, Error> {
    let (mut policies, _) = Policies::for_person(folder, &Rules::InForce)?;
    for found in &policies.found {
        found.policy()?;
    }
    policies.unreadable.pop().map_or_else(|| Ok(policies.stale()), |fault| Err(fault.into()))
}

/// What a hook must be told of, for the policies in force in a folder to hold.
pub fn watch_in(folder: &Path) -> Watch {
    Policies::around(folder, None).watch()
}

/// The rules file that a folder is most closely held to.
pub fn nearest_rules(folder: &Path) -> Result<PathBuf, Error> {
    let root = deploy_root(folder);
    // It counts even if it cannot be read, since that is what its author needs to hear.
    if root.join(RULES_FILE).exists() {
        return Ok(root.join(RULES_FILE));
    }
    let (policies, root) = Policies::for_person(folder, &Rules::InForce)?;
    policies.found.into_iter().next().map(|nearest| nearest.file).ok_or(Error::NoPolicy(root))
}
