//! What Cloud Run and Agent Runtime make of a service's settings, whichever tool gives them.

use gatewright_rules::quantity;
use gatewright_rules::service::{Entries, Fact, OPEN, Service};

use crate::document::Node;

pub struct Platform {
    target: &'static str,
    defaults: &'static [(&'static str, &'static str)],
}

pub static CLOUD_RUN: Platform = Platform {
    target: "cloud_run",
    defaults: &[
        ("memory", "512Mi"),
        ("cpu", "1"),
        ("min_instances", "0"),
        ("max_instances", "100"),
        ("timeout", "300"),
        ("port", "8080"),
        ("ingress", "all"),
        (OPEN, "false"),
    ],
};

pub static AGENT_RUNTIME: Platform = Platform {
    target: "agent_runtime",
    defaults: &[
        ("memory", "4Gi"),
        ("cpu", "4"),
        ("min_instances", "1"),
        ("max_instances", "100"),
        ("concurrency", "9"),
        // An engine has no such setting, and agents-cli's rules see this value for it too.
        ("timeout", "300"),
        (OPEN, "false"),
    ],
};

/// Other spellings of a setting's values, and agents-cli's.
const SPELLINGS: [(&str, &str, &str); 7] = [
    ("ingress", "ingress_traffic_all", "all"),
    ("ingress", "ingress_traffic_unspecified", "all"),
    ("ingress", "ingress_traffic_internal_only", "internal"),
    ("ingress", "ingress_traffic_internal_load_balancer", "internal-and-cloud-load-balancing"),
    ("agent_identity", "agent_identity", "true"),
    ("agent_identity", "agent-identity", "true"),
    (OPEN, "true", "true"),
];

impl Platform {
    /// A new service that is given no setting.
    pub fn service(&self) -> Service {
        let mut service = Service::new(Fact::Absent);
        service.set("deployment_target", Fact::Given(self.target.to_owned()));
        for name in ["project", "region", "service_name", "framework"] {
            service.set(name, Fact::Unknown("the description does not give it".to_owned()));
        }
        for (name, value) in self.defaults {
            service.set(name, Fact::Default((*value).to_owned()));
        }
        service
    }

    /// A service that is there already, and is given no setting.
    pub fn existing(&self) -> Service {
        let mut service = Service::new(Fact::Kept);
        service.set("deployment_target", Fact::Given(self.target.to_owned()));
        service
    }

    /// Sets what the tool gave for a setting, in agents-cli's spelling.
    pub fn give(&self, service: &mut Service, name: &'static str, fact: Fact) {
        let Fact::Given(text) = &fact else {
            if fact != Fact::Absent {
                service.set(name, fact);
            }
            return;
        };
        let is_spelled = |(own, theirs, _): &&(&str, &str, &str)| {
            *own == name && theirs.eq_ignore_ascii_case(text)
        };
        let fact = match (name, text.as_str()) {
            _ if let Some((.., ours)) = SPELLINGS.iter().find(is_spelled) => {
                Fact::Given((*ours).to_owned())
            }
            ("min_instances" | "max_instances" | "concurrency" | "port", "default")
            | ("max_instances" | "concurrency", "0") => {
                self.service().get(name).cloned().unwrap_or_default()
            }
            ("agent_identity", other) if other != "true" => Fact::Given("false".to_owned()),
            ("timeout", length) => seconds(length).map_or(fact, Fact::Given),
            _ => fact,
        };
        service.set(name, fact);
    }
}

/// Cloud Run's default depends on the number of CPUs.
pub fn default_concurrency(service: &mut Service) {
    if service.get("concurrency") != Some(&Fact::Absent) {
        return;
    }
    let cpus = service.get("cpu").and_then(Fact::text).and_then(quantity);
    let count = cpus.and_then(|cpus| cpus.trunc().checked_mul(80.into()));
    let unknown = || Fact::Unknown("it depends on the number of CPUs".to_owned());
    let default = count.map(|count| Fact::Default(count.max(1.into()).normalize().to_string()));
    service.set("concurrency", default.unwrap_or_else(unknown));
}

fn seconds(length: &str) -> Option<String> {
    let length: jiff::SignedDuration = length.to_lowercase().parse().ok()?;
    Some(length.as_secs_f64().to_string())
}

/// The largest of the values that are given.
pub fn largest(facts: impl IntoIterator<Item = Fact>) -> Fact {
    let rank = |fact: &Fact| (*fact != Fact::Absent, fact.text().map(quantity));
    facts.into_iter().max_by(|one, other| rank(one).cmp(&rank(other))).unwrap_or_default()
}

/// The services once for each region, or as they are if there is none.
pub fn in_each(regions: &[Fact], services: Vec<Service>) -> Vec<Service> {
    let there = |region: &Fact| {
        let mut services = services.clone();
        services.iter_mut().for_each(|service| service.set("region", region.clone()));
        services
    };
    if regions.is_empty() { services } else { regions.iter().flat_map(there).collect() }
}

/// Gives each container the variables of the others too, since a rule is about the whole service.
pub fn share_variables(containers: &mut [Service]) {
    let add = |entries: &mut Entries, more: &Entries| {
        for (name, fact) in more.present() {
            entries.named.entry(name.clone()).or_insert_with(|| fact.clone());
        }
    };
    if containers.len() > 1 {
        let originals = containers.to_vec();
        for other in originals {
            for container in containers.iter_mut() {
                add(&mut container.variables, &other.variables);
                add(&mut container.secrets, &other.secrets);
            }
        }
    }
}

/// The setting [`OPEN`] for a grant to these members.
pub fn opened_by(members: impl IntoIterator<Item = Fact>) -> Option<Fact> {
    let is_everyone = |name: &str| {
        ["allUsers", "allAuthenticatedUsers"]
            .iter()
            .any(|all| all.eq_ignore_ascii_case(name.trim()))
    };
    let mut unknown = None;
    for member in members {
        match member {
            Fact::Given(name) if is_everyone(&name) => return Some(Fact::Given("true".to_owned())),
            Fact::Unknown(_) => unknown = Some(member),
            _ => {}
        }
    }
    unknown
}

/// The members of every binding of an IAM policy.
pub fn members_of(policy: &serde_json::Value) -> Vec<Fact> {
    let bindings = Node::known(policy).at("bindings").items();
    bindings.flat_map(|binding| binding.at("members").items()).map(Node::fact).collect()
}

/// A name such as `projects/P/locations/R/services/S` says where the service is.
pub fn follow_full_name(service: &mut Service) {
    let name = service.get("service_name").and_then(Fact::text).unwrap_or_default().to_owned();
    let parts: Vec<&str> = name.split('/').collect();
    let [.., _, own] = parts[..] else { return };
    service.set("service_name", Fact::Given(own.to_owned()));
    for pair in parts.windows(2) {
        let (setting, value) = match pair {
            ["projects" | "namespaces", project] => ("project", project),
            ["locations", region] => ("region", region),
            _ => continue,
        };
        let fact = match service.get(setting) {
            Some(Fact::Given(other)) if other != value => {
                Fact::Unknown(format!("it is {other}, but the service's name says {value}"))
            }
            _ => Fact::Given((*value).to_owned()),
        };
        service.set(setting, fact);
    }
}
