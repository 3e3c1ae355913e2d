//! One deployment that another tool would make, as the facts that rules on `deploy` read.

use indexmap::IndexMap;

/// The settings that rules know as `flags.NAME`, beside the three maps of a [`Service`].
pub const SETTINGS: [&str; 22] = [
    "project",
    "region",
    "service_name",
    "deployment_target",
    "image",
    "memory",
    "cpu",
    "min_instances",
    "max_instances",
    "concurrency",
    "timeout",
    "port",
    "service_account",
    "agent_identity",
    "ingress",
    "iap",
    "key",
    "network_attachment",
    "dns_peering_domain",
    "dns_peering_project",
    "dns_peering_network",
    "framework",
];

/// The options that say how a command goes about it. A tool that lacks one does not do that.
pub const MANNERS: [&str; 11] = [
    "no_wait",
    "dry_run",
    "update_only",
    "remove_labels",
    "clear_labels",
    "build_args",
    "cluster_name",
    "interactive",
    "no_confirm_project",
    "list",
    "status",
];

/// The setting that is `true` where anyone may call the service without being granted that.
pub const OPEN: &str = "open";

/// The setting that holds the folder which the image is built from, seen from the project's root.
pub const SOURCE: &str = "source";

/// What is known of one setting. Text is written as agents-cli's option would take it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Fact {
    Given(String),
    /// What the platform chooses, since the tool does not.
    Default(String),
    #[default]
    Absent,
    /// The service exists, and this is left as it is.
    Kept,
    /// With the reason.
    Unknown(String),
}

impl Fact {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Given(text) | Self::Default(text) => Some(text),
            _ => None,
        }
    }
}

/// Labels, variables or secrets, of which some may be out of sight.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entries {
    /// An absent entry is one that is removed.
    pub named: IndexMap<String, Fact>,
    /// What holds for every other name.
    pub others: Fact,
}

impl Entries {
    pub fn given(pairs: impl IntoIterator<Item = (String, String)>) -> Self {
        let named = pairs.into_iter().map(|(name, value)| (name, Fact::Given(value))).collect();
        Self { named, others: Fact::Absent }
    }

    /// The entries that are certain to be there.
    pub fn present(&self) -> impl Iterator<Item = (&String, &Fact)> {
        self.named.iter().filter(|(_, fact)| **fact != Fact::Absent)
    }
}

/// One container of one service in one region.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Service {
    /// What a finding calls it, where a command can deploy several.
    pub address: Option<String>,
    pub labels: Entries,
    pub variables: Entries,
    /// The variables from Secret Manager, each with its `secret:version`.
    pub secrets: Entries,
    /// The variables whose values the tool itself treats as secret.
    pub sensitive: Vec<String>,
    /// For a tool with no such options: what it calls each setting, for advice.
    pub names: Vec<(&'static str, &'static str)>,
    settings: IndexMap<&'static str, Fact>,
    others: Fact,
}

impl Service {
    /// A service of which `others` is all that is known so far.
    pub fn new(others: Fact) -> Self {
        let entries = Entries { named: IndexMap::new(), others: others.clone() };
        let (labels, variables, secrets) = (entries.clone(), entries.clone(), entries);
        let settings = IndexMap::with_capacity(SETTINGS.len());
        Self { labels, variables, secrets, settings, others, ..Self::default() }
    }

    /// `name` is one of [`SETTINGS`] or [`MANNERS`], [`OPEN`] or [`SOURCE`].
    pub fn set(&mut self, name: &'static str, fact: Fact) {
        self.settings.insert(name, fact);
    }

    /// `None` for an option that only agents-cli has.
    pub fn get(&self, name: &str) -> Option<&Fact> {
        self.settings.get(name).or_else(|| match name {
            _ if MANNERS.contains(&name) => Some(&Fact::Absent),
            _ if SETTINGS.contains(&name) || name == OPEN || name == SOURCE => Some(&self.others),
            _ => None,
        })
    }

    /// The map that rules know as `flags.NAME`.
    pub fn entries(&self, name: &str) -> Option<&Entries> {
        match name {
            "labels" => Some(&self.labels),
            "env_vars" | "update_env_vars" => Some(&self.variables),
            "secrets" => Some(&self.secrets),
            _ => None,
        }
    }
}
