//! One check's answer to a request, and which check that was.

use gatewright_rules::{Outcome, RuleResult};

use crate::Unreadable;
use crate::policies::InForce;

/// Each with the policy that it comes from, if it comes from one.
pub(crate) type Findings<'a> = Vec<(Option<&'a InForce>, Finding)>;

/// Whose policy a rule belongs to. No layer can lift another's rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// Applied for all of the user's projects.
    User,
    /// Given to the hook by a host's plugin.
    Plugin,
    /// Written elsewhere, and extended or applied in the project under this name.
    Inherited(String),
    /// In a folder above the project.
    Repository,
    /// The project's own rules files, and their applied copy.
    Project,
    /// In the administrator's folder, for every user of the machine.
    Machine,
}

impl Layer {
    /// What comes before the slash in `user/region`.
    pub fn name(&self) -> &str {
        match self {
            Self::Machine => "machine",
            Self::User => "user",
            Self::Plugin => "plugin",
            Self::Inherited(name) => name,
            Self::Repository => "repository",
            Self::Project => "project",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A policy's rule.
    Rule {
        layer: Layer,
        id: String,
        /// The id, or `LAYER/ID` where the id alone could mean something else.
        name: String,
    },
    /// The guard's own knowledge of what does harm.
    Guard,
    /// The user's allow list or block list.
    List,
    /// A change to what holds the agent in.
    Safeguard,
    /// A deploy that goes round the gate, or cannot be decided.
    DeployGate,
    /// A policy that cannot be read, and so may forbid anything.
    UnreadablePolicy,
    /// The executor's roots.
    Roots,
    Sandbox,
    /// A variable that makes a shell run other code.
    Variables,
    SkippedChecks,
    /// The package format's own deny list.
    ImmutableList,
    /// A package's permission lists.
    PackagePolicy,
    PackageHook,
    /// A package approved the call in the user's place.
    PackageApproval,
    /// An answer that the user gave earlier.
    Remembered,
    /// The session's mode.
    Mode,
    /// A check that an embedding program added.
    Other(String),
}

/// The names in the log of every source but a rule. Remembered answers hold them too.
const NAMES: [(Source, &str); 15] = [
    (Source::Guard, "guard"),
    (Source::List, "guard"),
    (Source::Safeguard, "safeguard"),
    (Source::DeployGate, "deploy-gate"),
    (Source::UnreadablePolicy, "policy"),
    (Source::Roots, "roots"),
    (Source::Sandbox, "sandbox"),
    (Source::Variables, "variables"),
    (Source::SkippedChecks, "skip-checks"),
    (Source::ImmutableList, "immutable"),
    (Source::PackagePolicy, "package-policy"),
    (Source::PackageHook, "hook"),
    (Source::PackageApproval, "waiver"),
    (Source::Remembered, "remembered"),
    (Source::Mode, "mode"),
];

impl Source {
    /// What the log calls it.
    pub fn name(&self) -> &str {
        match self {
            Self::Rule { name, .. } | Self::Other(name) => name,
            _ => NAMES.iter().find(|(source, _)| source == self).map_or("", |(_, name)| name),
        }
    }

    pub(crate) fn is_built_in(name: &str) -> bool {
        NAMES.iter().any(|(_, own)| *own == name)
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    pub source: Source,
    /// `Allow` for a rule that is met, and for a remark of the guard's.
    pub outcome: Outcome,
    /// A sentence that stands alone, with secrets masked.
    pub reason: String,
    /// For a rule with conditions: the values that it compared, and any excuse.
    pub result: Option<RuleResult>,
}

impl Finding {
    pub fn new(source: Source, outcome: Outcome, reason: impl Into<String>) -> Self {
        Self { source, outcome, reason: reason.into(), result: None }
    }

    /// About a command that may deploy.
    pub(crate) fn cannot_check(subject: &str, cause: &str) -> Self {
        let reason = format!("{subject} cannot be checked against the policy: {cause}");
        Self::new(Source::DeployGate, Outcome::Ask, reason)
    }

    pub(crate) fn unreadable(fault: &Unreadable) -> Self {
        Self::new(Source::UnreadablePolicy, Outcome::Ask, fault.briefly())
    }

    /// Whether the guard gave it, from its knowledge or from the user's lists.
    pub fn is_the_guards(&self) -> bool {
        matches!(self.source, Source::Guard | Source::List)
    }
}
