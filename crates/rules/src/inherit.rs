//! Inherited layers. Their entries stand among a file's own, with ids such as `acme/region`, so
//! whatever reads a rules file holds them too. A [`Pin`] says where each layer came from.

use std::mem::take;
use std::ops::Not;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::format::RulesFile;
use crate::value::doubt::is_project_number;
use crate::yaml::inline_list;
use crate::{digest, glob, words};

/// The terms that a policy defines. Those that inherit it may use them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Definitions {
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub environments: IndexMap<String, Environment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// Shell commands, by the name of the check that each runs.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub commands: IndexMap<String, String>,
    /// Named windows and lists, with the words that each stands for.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub terms: IndexMap<String, String>,
}

/// Some cloud projects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    /// Project ids, and patterns in which `*` is anything.
    #[serde(serialize_with = "inline_list")]
    pub projects: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "inline_list")]
    pub numbers: Vec<String>,
}

/// One inherited layer. Written by `draft` and `update`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// What comes before the slash in its ids.
    pub layer: String,
    /// As `extends` has it.
    pub source: String,
    /// The layer whose `extends` that is, unless it is this policy's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
    /// Absent for a folder that was read as it stood.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Of the layer's rules, limits, approvers and definitions. It tells an edited copy.
    pub digest: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub gate_infra: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub approvers: Vec<String>,
    #[serde(default, skip_serializing_if = "Definitions::is_empty")]
    pub definitions: Definitions,
    /// The names of the added commands that came with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "inline_list")]
    pub added_commands: Vec<String>,
    /// The paths of the starter files that did.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "inline_list")]
    pub data: Vec<String>,
}

/// The layer of an inherited entry.
pub fn layer_of(id: &str) -> Option<&str> {
    id.split_once('/').map(|(layer, _)| layer)
}

impl Definitions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds what an outer layer defines and this does not.
    pub fn fill_from(&mut self, outer: &Self) {
        fn fill<T: Clone>(own: &mut IndexMap<String, T>, outer: &IndexMap<String, T>) {
            for (name, meaning) in outer {
                own.entry(name.clone()).or_insert_with(|| meaning.clone());
            }
        }
        fill(&mut self.environments, &outer.environments);
        fill(&mut self.commands, &outer.commands);
        fill(&mut self.terms, &outer.terms);
        self.zone = self.zone.take().or_else(|| outer.zone.clone());
    }
}

impl Environment {
    pub fn spellings(&self) -> impl Iterator<Item = &String> {
        self.projects.iter().chain(&self.numbers)
    }

    pub fn described(&self) -> String {
        format!("project {}", words::listing(&self.spellings().collect::<Vec<_>>(), "or"))
    }

    pub fn holds(&self, project: &str) -> bool {
        self.spellings().any(|pattern| glob::matches(&pattern.to_lowercase(), project))
    }

    /// A project's number may stand for any id.
    pub fn may_hold(&self, project: &str) -> bool {
        self.holds(project) || is_project_number(project)
    }
}

impl RulesFile {
    /// The name of the environment that a cloud project is in. The outermost layer has the say.
    pub fn environment_of(&self, project: &str) -> Option<&str> {
        let layers = self.extends.iter().map(|pin| &pin.definitions).chain([&self.definitions]);
        let mut all = layers.flat_map(|definitions| &definitions.environments);
        all.find(|(_, environment)| environment.holds(project)).map(|(name, _)| name.as_str())
    }

    /// Who may approve under the rule or limit with this id: those that its own layer lists, or a
    /// layer which that one inherits. So no team can name approvers for what it inherits.
    pub fn approvers_for(&self, id: &str) -> Vec<&str> {
        let layer = layer_of(id);
        let is_within = |pin: &&Pin| {
            let heir =
                |pin: &&Pin| self.extends.iter().find(|it| Some(&it.layer) == pin.through.as_ref());
            let mut line = std::iter::successors(Some(*pin), heir).take(self.extends.len());
            layer.is_none_or(|layer| line.any(|it| it.layer == layer))
        };
        let own = self.approvers.iter().filter(|_| layer.is_none());
        self.extends
            .iter()
            .filter(is_within)
            .flat_map(|pin| &pin.approvers)
            .chain(own)
            .map(String::as_str)
            .collect()
    }

    /// The whole file as another inherits it: its own entries become the layer that `pin` names.
    pub fn into_layers(mut self, pin: Pin) -> Self {
        let mut all = self.take_inherited();
        for outer in all.extends.iter_mut().filter(|outer| outer.through.is_none()) {
            outer.through = Some(pin.layer.clone());
        }
        let ids = (self.rules.iter_mut().map(|it| &mut it.id))
            .chain(self.agent_rules.iter_mut().map(|it| &mut it.id))
            .chain(self.waiver_limits.iter_mut().map(|it| &mut it.id));
        ids.for_each(|id| *id = format!("{}/{id}", pin.layer));
        let mut pin = Pin {
            gate_infra: self.gate_infra,
            approvers: take(&mut self.approvers),
            definitions: take(&mut self.definitions),
            added_commands: self
                .added_commands
                .iter()
                .map(|command| command.name.clone())
                .collect(),
            data: self.data.keys().cloned().collect(),
            ..pin
        };
        pin.digest = self.digest_of(&pin);
        all.cli = take(&mut self.cli);
        self.extends = vec![pin];
        all.add_layers(self);
        all
    }

    /// Takes out all that is inherited, and gives it as a file of its own.
    pub fn take_inherited(&mut self) -> Self {
        let extends = take(&mut self.extends);
        let is_inherited = |id: &str| layer_of(id).is_some();
        let came_along =
            |name: &String| extends.iter().any(|pin| pin.added_commands.contains(name));
        let paths = extends.iter().flat_map(|pin| &pin.data);
        Self {
            rules: self.rules.extract_if(.., |it| is_inherited(&it.id)).collect(),
            agent_rules: self.agent_rules.extract_if(.., |it| is_inherited(&it.id)).collect(),
            waiver_limits: self.waiver_limits.extract_if(.., |it| is_inherited(&it.id)).collect(),
            added_commands: self.added_commands.extract_if(.., |it| came_along(&it.name)).collect(),
            data: paths.filter_map(|path| self.data.shift_remove_entry(path)).collect(),
            extends,
            ..Self::default()
        }
    }

    /// Adds the entries of `more` after its own, less those of the layers that it has already.
    pub fn add_layers(&mut self, mut more: Self) {
        let known: Vec<String> = self.extends.iter().map(|pin| pin.layer.clone()).collect();
        let is_new =
            |id: &str| layer_of(id).is_none_or(|layer| !known.iter().any(|it| it == layer));
        more.extends.retain(|pin| !known.contains(&pin.layer));
        more.added_commands.retain(|it| !self.added_commands.contains(it));
        // Of two starter files with one path, the nearer layer's is kept.
        self.extends.iter_mut().for_each(|pin| {
            pin.data.retain(|path| {
                more.data.get(path).is_none_or(|text| self.data.get(path) == Some(text))
            })
        });
        self.rules.extend(more.rules.into_iter().filter(|it| is_new(&it.id)));
        self.agent_rules.extend(more.agent_rules.into_iter().filter(|it| is_new(&it.id)));
        self.waiver_limits.extend(more.waiver_limits.into_iter().filter(|it| is_new(&it.id)));
        self.added_commands.extend(more.added_commands);
        self.data.extend(more.data);
        self.extends.extend(more.extends);
    }

    /// Puts inherited layers before the file's own entries.
    pub fn put_under(&mut self, mut inherited: Self) {
        inherited.add_layers(self.clone());
        let Self { extends, rules, agent_rules, waiver_limits, added_commands, data, .. } =
            inherited;
        *self =
            Self { extends, rules, agent_rules, waiver_limits, added_commands, data, ..take(self) };
    }

    /// Whether the policies that it extends itself are just these.
    pub fn is_pinned_to(&self, sources: &[String]) -> bool {
        let own: Vec<&String> = self
            .extends
            .iter()
            .filter(|pin| pin.through.is_none())
            .map(|pin| &pin.source)
            .collect();
        sources.iter().all(|it| own.contains(&it)) && own.iter().all(|it| sources.contains(it))
    }

    /// The first layer whose entries are not what was pinned, or that has entries and no pin.
    pub fn edited_layer(&self) -> Option<&str> {
        let edited = self.extends.iter().find(|pin| self.digest_of(pin) != pin.digest);
        let is_pinned = |layer: &&str| self.extends.iter().any(|pin| pin.layer == *layer);
        edited
            .map(|pin| pin.layer.as_str())
            .or_else(|| self.ids().filter_map(layer_of).find(|layer| !is_pinned(layer)))
    }

    /// The id of every rule and limit.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let ids =
            self.rules.iter().map(|it| &it.id).chain(self.agent_rules.iter().map(|it| &it.id));
        ids.chain(self.waiver_limits.iter().map(|it| &it.id)).map(String::as_str)
    }

    fn digest_of(&self, pin: &Pin) -> String {
        let is_its = |id: &str| layer_of(id) == Some(&pin.layer);
        let content = (
            Vec::from_iter(self.rules.iter().filter(|it| is_its(&it.id))),
            Vec::from_iter(self.agent_rules.iter().filter(|it| is_its(&it.id))),
            Vec::from_iter(self.waiver_limits.iter().filter(|it| is_its(&it.id))),
            Vec::from_iter(
                self.added_commands.iter().filter(|it| pin.added_commands.contains(&it.name)),
            ),
            json!([pin.gate_infra, pin.approvers, pin.definitions]),
        );
        format!("sha256:{}", digest(serde_json::to_vec(&content).unwrap_or_default()))
    }
}
