//! gcloud's commands for Cloud Run services.

mod line;
mod options;
mod properties;
mod table;

use gatewright_rules::service::{Fact, OPEN, SOURCE, Service};

use self::line::Line;
use crate::document::Node;
use crate::platform::{self, CLOUD_RUN};
use crate::{Invocation, Reading, Tool, Unread, shapes};

const DEPLOY: &str = "run deploy";
const REPLACE: &str = "run services replace";
const ADD_BINDING: &str = "run services add-iam-policy-binding";
const SET_POLICY: &str = "run services set-iam-policy";

pub static TOOL: Tool = Tool {
    name: "gcloud",
    programs: &["gcloud"],
    is_read: true,
    blind_to: &["framework"],
    has_option: |option| table::takes_value(None, option).is_some(),
    deploying,
    read,
};

/// The command, and whether it may deploy.
fn command(arguments: &[String]) -> (String, bool) {
    let (command, wants_help) = line::command(arguments);
    let is_known = table::commands().chain(table::UNREAD).any(|own| own == command);
    (command, is_known && !wants_help)
}

fn deploying(arguments: &[String]) -> Option<String> {
    let (command, deploys) = command(arguments);
    let names_someone = |word: &String| {
        let member = word.trim_start_matches("--member=");
        ["user:", "group:", "domain:", "serviceAccount:", "principal"]
            .iter()
            .any(|it| member.starts_with(it))
    };
    let opens = command != ADD_BINDING || !arguments.iter().any(names_someone);
    (deploys && opens && arguments.iter().all(|word| word != "--dry-run")).then_some(command)
}

fn read(invocation: &Invocation) -> Result<Reading, Unread> {
    let words = line::expanded(invocation);
    let (command, deploys) = match &words {
        Ok(words) => command(&words.iter().map(line::text).collect::<Vec<_>>()),
        Err(_) => command(invocation.arguments),
    };
    if !deploys {
        return Ok(Reading::of(command, Vec::new(), invocation));
    }
    let line =
        words.and_then(|words| Line::parse(&command, words)).map_err(Unread::of(&command))?;
    let unjudged =
        table::UNREAD.contains(&&*command).then(|| format!("what `gcloud {command}` deploys"));
    let services = services(&command, &line, invocation).map_err(Unread::of(&command))?;
    let asks = command == DEPLOY && options::opens(&line).is_none();
    let prompt = asks.then_some((OPEN, "CLOUDSDK_CORE_DISABLE_PROMPTS"));
    Ok(Reading { prompt, unjudged, ..Reading::of(command, services, invocation) })
}

fn services(command: &str, line: &Line, invocation: &Invocation) -> Result<Vec<Service>, String> {
    let platform = properties::value("run", "platform", line, invocation);
    let is_elsewhere = platform.is_ok_and(|it| it.is_some_and(|it| it != "managed"));
    let unknown = |reason: &str| Service::new(Fact::Unknown(reason.to_owned()));
    if is_elsewhere && command.starts_with("run ") {
        return Ok(vec![unknown("the platform is not `managed`, so it goes to a cluster")]);
    }
    let operand = |place: usize| line.operands.get(place).map(String::as_str);
    let services = match command {
        _ if table::UNREAD.contains(&command) => {
            vec![unknown(&format!("the options of `gcloud {command}` are not read"))]
        }
        ADD_BINDING => opened(line.last("--member").map(Fact::Given)),
        SET_POLICY => {
            let file = operand(1).ok_or("name the service and its policy's file")?;
            opened(platform::members_of(&line::read_yaml(file, invocation)?))
        }
        REPLACE => described(operand(0).unwrap_or("service.yaml"), invocation)?,
        _ if line.has("--preset") => {
            let mut base = unknown("--preset may set it");
            base.set("deployment_target", Fact::Given("cloud_run".to_owned()));
            options::services(&base, line, invocation)?
        }
        DEPLOY => {
            let mut base = CLOUD_RUN.service();
            base.set(SOURCE, Fact::Unknown("gcloud would ask for it; pass --source".to_owned()));
            base.set("framework", Fact::Unknown("gcloud has no such option".to_owned()));
            options::services(&base, line, invocation)?
        }
        _ => {
            let mut base = CLOUD_RUN.existing();
            base.set("update_only", Fact::Given("true".to_owned()));
            options::services(&base, line, invocation)?
        }
    };
    Ok(placed(services, command, line, invocation))
}

/// The services in each of their regions, with their project and name.
fn placed(
    services: Vec<Service>,
    command: &str,
    line: &Line,
    invocation: &Invocation,
) -> Vec<Service> {
    let located = |section, name| match properties::value(section, name, line, invocation) {
        Ok(Some(value)) => Fact::Given(value),
        Ok(None) => {
            Fact::Unknown(format!("no option, variable or configuration gives it; pass --{name}"))
        }
        Err(reason) => Fact::Unknown(format!("{reason}, or pass --{name}")),
    };
    let typed = line.last("--regions").or(line.last("--region")).filter(|it| !it.is_empty());
    let mut regions: Vec<Fact> = typed
        .iter()
        .flat_map(|list| list.split(','))
        .map(|it| Fact::Given(it.to_owned()))
        .collect();
    let is_described = services.iter().any(|it| matches!(it.get("region"), Some(Fact::Given(_))));
    if regions.is_empty() && !is_described && command.starts_with("run ") {
        regions.push(located("run", "region"));
    }
    let mut services = platform::in_each(&regions, services);
    let project = located("core", "project");
    for service in &mut services {
        service.set("project", project.clone());
        if command != REPLACE && !table::UNREAD.contains(&command) {
            let asked = || Fact::Unknown("gcloud would ask for it; name the service".to_owned());
            service.set(
                "service_name",
                line.operands.first().cloned().map_or_else(asked, Fact::Given),
            );
        }
        platform::follow_full_name(service);
        for (name, option) in [("no_wait", "--async"), ("dry_run", "--dry-run")] {
            if line.has(option) {
                service.set(name, Fact::Given("true".to_owned()));
            }
        }
    }
    services
}

/// The service, if a grant to these members opens it to everyone.
fn opened(members: impl IntoIterator<Item = Fact>) -> Vec<Service> {
    let service = platform::opened_by(members).map(|open| {
        let mut service = CLOUD_RUN.existing();
        service.set(OPEN, open);
        service
    });
    Vec::from_iter(service)
}

fn described(path: &str, invocation: &Invocation) -> Result<Vec<Service>, String> {
    let file = line::read_yaml(path, invocation)?;
    let node = Node::known(&file);
    if node.at("spec template spec containers").items().next().is_none() {
        return Err(format!(
            "{path} describes no service: it has no spec.template.spec.containers"
        ));
    }
    let mut services = shapes::KNATIVE.services(node);
    for service in &mut services {
        (service.address, service.names) = (Some(path.to_owned()), shapes::KNATIVE.names());
        service.names.retain(|(name, _)| *name != "region");
    }
    Ok(services)
}
