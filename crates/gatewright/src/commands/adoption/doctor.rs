//! `gatewright doctor`

use anyhow::Result;
use clap::Args;
use gatewright_agents_cli::{Error, Installation, Runner, Start};
use gatewright_exec::sandbox;
use gatewright_hosts::Host;
use gatewright_hosts::health::{self, Health};
use gatewright_rules::words;
use gatewright_runtime::Node;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;

use crate::exit::Exit;
use crate::model::ModelOptions;
use crate::output::{self, BAD, CAUTION, GOOD, printable};
use crate::settings;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelOptions,
}

#[derive(Serialize)]
struct Finding {
    status: Status,
    detail: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// The rest works without it.
    Missing,
    /// It is set up, and does not work.
    Broken,
}

impl Status {
    fn because(self, detail: impl ToString) -> Finding {
        Finding { status: self, detail: detail.to_string() }
    }
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let broken = |error: anyhow::Error| Status::Broken.because(format!("{error:#}"));
    let findings = IndexMap::from([
        ("gatewright", own_program()),
        ("agents-cli", cli().unwrap_or_else(broken)),
        ("model", model(&arguments.model).unwrap_or_else(broken)),
        ("sandbox", confinement()),
        ("fences", fences()),
        ("node", node().unwrap_or_else(broken)),
        ("hosts", hosts()),
        ("hooks", hooks().unwrap_or_else(broken)),
        ("policy", policy().unwrap_or_else(broken)),
    ]);
    let is_healthy = findings.values().all(|finding| finding.status != Status::Broken);
    if json {
        output::json(&json!({"healthy": is_healthy, "checks": findings}));
        return Ok(Exit::done_if(is_healthy));
    }
    for (name, Finding { status, detail }) in &findings {
        let (style, word) = match status {
            Status::Ok => (GOOD, "ok"),
            Status::Missing => (CAUTION, "missing"),
            Status::Broken => (BAD, "BROKEN"),
        };
        say!(
            "{style}{word:8}{style:#}{name:12}{}",
            printable(detail).replace('\n', &format!("\n{:20}", ""))
        );
    }
    Ok(Exit::done_if(is_healthy))
}

fn own_program() -> Finding {
    let version = env!("CARGO_PKG_VERSION");
    match which::which("gatewright") {
        Ok(path) => {
            Status::Ok.because(format!("{version}; gates and plugins will run {}", path.display()))
        }
        Err(_) => Status::Missing
            .because(format!("{version}, but not on PATH, where gates and plugins look for it")),
    }
}

fn cli() -> Result<Finding> {
    let home = settings::home()?;
    let installation = match Installation::find(&home) {
        Err(error @ Error::Missing(_)) => return Ok(Status::Missing.because(error)),
        found => found?,
    };
    let program = installation.program.clone();
    let table = Runner::new(installation, &home, Start::Warm)?.surface()?.table();
    Ok(Status::Ok.because(format!("{} at {}", table.version, program.display())))
}

fn model(options: &ModelOptions) -> Result<Finding> {
    let Some(client) = options.endpoint()? else {
        let remedy = match gatewright_model::installed_agent() {
            Some(agent) => format!("`draft --with {}` uses your coding agent", agent.name()),
            None => "GATEWRIGHT_BASE_URL and GATEWRIGHT_MODEL name one".to_owned(),
        };
        return Ok(Status::Missing
            .because(format!("none is set, and the phrasebook needs none; {remedy}")));
    };
    let name = client.model();
    Ok(match client.models()? {
        listed if listed.is_empty() || listed.iter().any(|own| bare(own) == bare(name)) => {
            Status::Ok.because(format!("{name}, and its endpoint answers"))
        }
        listed => {
            let help = words::suggestion(name, listed.iter().map(String::as_str));
            Status::Missing
                .because(format!("the endpoint answers, but does not list {name}; {help}"))
        }
    })
}

/// Gemini lists `models/NAME`, and Ollama `NAME:latest`. Both take the name alone.
fn bare(model: &str) -> &str {
    model.trim_start_matches("models/").trim_end_matches(":latest")
}

fn confinement() -> Finding {
    match sandbox::probe() {
        found if found.files && found.network => {
            Status::Ok.because("Landlock and seccomp can confine files and the network")
        }
        found => Status::Missing
            .because(format!("at best {found}; the full sandbox needs Linux with Landlock")),
    }
}

fn fences() -> Finding {
    if sandbox::Fences::are_possible() {
        Status::Ok.because("a mount namespace can hold the policy's path rules")
    } else {
        Status::Missing.because(sandbox::Fences::IMPOSSIBLE)
    }
}

fn node() -> Result<Finding> {
    Ok(match Node::find(&settings::home()?) {
        Ok(node) => Status::Ok.because(format!("{} at {}", node.version, node.program.display())),
        Err(reason) => Status::Missing.because(reason),
    })
}

fn policy() -> Result<Finding> {
    Ok(match gatewright_oversight::stale_policies(&std::env::current_dir()?) {
        Ok(stale) if stale.is_empty() => Status::Ok.because("the rules in force here can be read"),
        Ok(stale) => Status::Broken.because(stale.join("\n")),
        Err(gatewright_oversight::Error::NoPolicy(_)) => {
            Status::Missing.because("none is in force here; `gatewright init` starts one")
        }
        Err(error) => return Err(error.into()),
    })
}

fn hooks() -> Result<Finding> {
    let here = std::env::current_dir()?;
    let (project, watch) = (settings::project_root(&here), gatewright_oversight::watch_in(&here));
    let installed: Vec<Health> =
        Host::all().filter_map(|host| health::of(host, &project, &watch)).collect();
    let line = |health: &Health| {
        let name = health.host.name();
        match health.faults.is_empty() {
            true if health.host.can_be_judged() => {
                format!("{name} will run it, with every event and tool that the rules need")
            }
            true => format!("{name} should run it, by its documents; that host is not judged"),
            false => health.faults.join("\n"),
        }
    };
    let mut lines: Vec<String> = installed.iter().map(line).collect();
    let lacks_one = |host: &Host| host.is_present() && installed.iter().all(|it| it.host != *host);
    let without: Vec<&str> = Host::all().filter(lacks_one).map(Host::name).collect();
    if installed.is_empty() {
        lines.push(
            "none is in your settings or the project's; `gatewright hook install` adds one"
                .to_owned(),
        );
    } else if !without.is_empty() {
        lines.push(format!("there is none in the settings of {}", words::listing(&without, "or")));
    }
    let status = match installed.iter().any(|health| !health.faults.is_empty()) {
        true => Status::Broken,
        false if installed.is_empty() => Status::Missing,
        false => Status::Ok,
    };
    Ok(status.because(lines.join("\n")))
}

fn hosts() -> Finding {
    let judges = Host::all().filter(|host| host.can_be_judged() && *host != Host::Autohand);
    let names: Vec<&str> = judges.map(Host::program).collect();
    let found: Vec<&str> =
        names.iter().copied().filter(|name| which::which(name).is_ok()).collect();
    match found.join(", ").as_str() {
        "" => Status::Missing.because(format!(
            "none of {} is on PATH, so their packages cannot be judged",
            names.join(", ")
        )),
        list => Status::Ok.because(list),
    }
}
