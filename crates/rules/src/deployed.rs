//! A deployment's facts as the log keeps them, from which it can be decided again.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::facts::Facts;
use crate::service::{Entries, Fact, MANNERS, OPEN, SETTINGS, Service};
use crate::value::Value;

pub(crate) const UNRECORDED: &str = "the log does not have it";
const MAPS: [&str; 3] = ["labels", "variables", "secrets"];

/// One service of a deploy. Of its variables and secrets only the names are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Deployed {
    /// What the policy calls the cloud project's environment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    /// Each setting that has a value, by its name in rules.
    pub settings: IndexMap<String, String>,
    /// Those of them that the command left to a default.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<String>,
    /// The settings that could not be told, or that an update left as they were.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub labels: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
}

impl Deployed {
    /// The cloud project.
    pub fn project(&self) -> Option<&str> {
        self.settings.get("project").map(String::as_str)
    }

    pub(crate) fn of_service(service: &Service) -> Self {
        let mut deployed = Self::default();
        for name in SETTINGS.into_iter().chain(MANNERS).chain([OPEN]) {
            deployed.set(name, service.get(name).unwrap_or(&Fact::Absent));
        }
        let maps = [&service.labels, &service.variables, &service.secrets];
        let is_whole = |(name, entries): &(&str, &Entries)| {
            entries.others == Fact::Absent
                && (*name != "labels" || entries.present().all(|(_, fact)| fact.text().is_some()))
        };
        deployed.unknown.extend(
            MAPS.into_iter()
                .zip(maps)
                .filter(|map| !is_whole(map))
                .map(|(name, _)| name.to_owned()),
        );
        let names = |entries: &Entries| entries.present().map(|(name, _)| name.clone()).collect();
        let labels = service
            .labels
            .present()
            .filter_map(|(name, fact)| Some((name.clone(), fact.text()?.to_owned())));
        Self {
            labels: labels.collect(),
            variables: names(&service.variables),
            secrets: names(&service.secrets),
            ..deployed
        }
    }

    /// For `agents-cli deploy`.
    pub(crate) fn of_command(facts: &Facts) -> Self {
        let mut service = Service::new(Fact::Absent);
        for name in SETTINGS.into_iter().chain(MANNERS).filter(|name| *name != "build_args") {
            let fact = match facts.flags.value(name, facts) {
                Ok(None | Some(Value::Bool(false) | Value::List(_) | Value::Map(_))) => {
                    Fact::Absent
                }
                Ok(Some(value)) if facts.flags.typed.last(name).is_some() => {
                    Fact::Given(plain(&value))
                }
                Ok(Some(value)) => Fact::Default(plain(&value)),
                Err(cause) => Fact::Unknown(cause),
            };
            service.set(name, fact);
        }
        let deployment = facts.deployment();
        let deployment = deployment.as_deref().map_err(Clone::clone);
        let is_open = deployment.clone().and_then(|it| it.is_unauthenticated());
        service.set(
            OPEN,
            is_open.map_or_else(Fact::Unknown, |is_open| {
                if is_open { Fact::Given("true".to_owned()) } else { Fact::Absent }
            }),
        );
        let entries = |pairs: Result<Vec<(String, String)>, String>| {
            pairs.map_or_else(
                |cause| Entries { others: Fact::Unknown(cause), ..Entries::default() },
                Entries::given,
            )
        };
        service.labels = entries(facts.flags.value("labels", facts).map(|labels| match labels {
            Some(Value::Map(labels)) => {
                labels.iter().map(|(name, value)| (name, plain(&value))).collect()
            }
            _ => Vec::new(),
        }));
        service.variables =
            entries(deployment.clone().and_then(|it| it.variables()).map(Vec::from_iter));
        let secrets = deployment.and_then(|it| it.secrets());
        service.secrets = entries(
            secrets.map(|names| names.into_iter().map(|name| (name, String::new())).collect()),
        );
        Self::of_service(&service)
    }

    fn set(&mut self, name: &str, fact: &Fact) {
        match fact {
            Fact::Given(text) | Fact::Default(text) => {
                drop(self.settings.insert(name.to_owned(), text.clone()))
            }
            Fact::Kept | Fact::Unknown(_) => self.unknown.push(name.to_owned()),
            Fact::Absent => {}
        }
        self.defaults.extend(matches!(fact, Fact::Default(_)).then(|| name.to_owned()));
    }

    pub(crate) fn as_service(&self) -> Service {
        let unknown = || Fact::Unknown(UNRECORDED.to_owned());
        let is_unknown = |name: &str| self.unknown.iter().any(|it| it == name);
        let mut service = Service::new(Fact::Absent);
        for name in SETTINGS.into_iter().chain(MANNERS).chain([OPEN]) {
            match self.settings.get(name) {
                Some(text) if self.defaults.iter().any(|it| it == name) => {
                    service.set(name, Fact::Default(text.clone()))
                }
                Some(text) => service.set(name, Fact::Given(text.clone())),
                None if is_unknown(name) => service.set(name, unknown()),
                None => {}
            }
        }
        service.set(crate::service::SOURCE, unknown());
        service.set("build_args", unknown());
        service.labels = Entries::given(self.labels.clone());
        service.variables.named =
            self.variables.iter().map(|name| (name.clone(), unknown())).collect();
        service.secrets.named = self.secrets.iter().map(|name| (name.clone(), unknown())).collect();
        for (name, entries) in MAPS.into_iter().zip([
            &mut service.labels,
            &mut service.variables,
            &mut service.secrets,
        ]) {
            entries.others = if is_unknown(name) { unknown() } else { Fact::Absent };
        }
        service
    }
}

/// As an option would take it.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        Value::Doubtful(doubtful) => doubtful.text.to_string(),
        other => other.to_string(),
    }
}
