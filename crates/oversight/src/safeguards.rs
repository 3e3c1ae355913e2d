//! The built-in rules that make an agent ask before it changes what holds it in.

use std::path::Path;

use gatewright_agents_cli::extension;
use gatewright_guard::effects::{Effects, Usage};
use gatewright_guard::rule::{CommandPattern, Place, Rule, Selector};
use gatewright_hosts::Host;
use gatewright_rules::facts::manifest;
use gatewright_rules::{FileRole, Outcome, waiver};

use crate::policies::{InForce, Origin, Policies, machine_folders};
use crate::{Oversight, approvals, cache, receipts, settings};

const GOVERNS: &str = "which governs what agents may do";

/// In a project, and in the user's home folder.
const SETTINGS: [&str; 3] = ["./policy.rules.yaml", ".gatewright/", ".github/workflows/policy.yml"];

/// In Gatewright's own folder, wherever that is.
const OWN_SETTINGS: [&str; 11] = [
    approvals::APPROVED,
    approvals::REFUSED,
    cache::FOLDER,
    receipts::FOLDER,
    "gatewright.toml",
    "approvals.json",
    "decisions*",
    "extensions/",
    "runtime/",
    "tools/",
    "trust/",
];

/// Commands that change rules, waivers, trust or hooks, or that approve their own calls.
const OWN_COMMANDS: [&str; 8] = [
    "gatewright init|apply|update|waive|gate|session",
    "gatewright verify --accept*",
    "gatewright compile !--locked",
    "gatewright draft !--print-prompt",
    "gatewright suggest --write",
    "gatewright hook install|uninstall",
    "gatewright extensions install|enable|disable|remove|uninstall",
    "gatewright exec|tool|mcp -y|--yes|--dangerously-skip-security-checks|--options",
];

/// These choose the settings of any executor that the command starts, or the evidence for a gate.
const OWN_VARIABLES: [&str; 3] =
    ["GATEWRIGHT_EXECUTOR_OPTIONS", "GATEWRIGHT_HOME", "GATEWRIGHT_RECORDS"];

/// No answer lets an agent run it, or one approval would buy any other.
const APPROVING: &str = "gatewright approve";

/// These can drop or shadow a gate.
const CHANGING_EXTENSIONS: &str = "agents-cli extension add|remove|update";

/// These act on input that the guard cannot read, and know nothing of a plugin's rules.
const OUTSIDE_A_PLUGIN: &str = "gatewright tool|mcp";

/// It takes its input for a host's word, so it would write a receipt for what never ran.
const POSING_AS_A_HOST: &str = "gatewright hook";

/// The safeguards that could have a say in these effects.
pub fn rules(oversight: &Oversight, policies: &Policies, effects: &Effects) -> Vec<Rule> {
    let mut rules = Vec::new();
    if !effects.runs.is_empty() {
        rules.push(ask(commands(policies), "which can change what governs agents"));
        rules.push(Rule {
            applies_to: vec![Selector::Command(CommandPattern::built_in(APPROVING))],
            level: Outcome::Deny,
            because: "to approve something, which only a person may do, in their own terminal"
                .to_owned(),
        });
    }
    if effects.touches.iter().any(|touch| touch.usage == Usage::Change) {
        let mut governing = setting_files(oversight, &effects.home);
        let mut deciding = Vec::new();
        for found in &policies.found {
            governing.extend(own_files(found, &effects.home));
            deciding.extend(files_read(found, &found.root));
            if found.root != oversight.project && found.covers(&oversight.project) {
                deciding.extend(files_read(found, &oversight.project));
            }
        }
        let change = |place: Place| Selector::File(Usage::Change, place.free_to_format());
        rules.push(ask(governing.into_iter().map(change).collect(), GOVERNS));
        rules.push(ask(deciding, "which the policy's rules read"));
    }
    rules
}

/// What the kernel keeps read-only. A hook that runs behind the fences must still keep its records.
pub fn fenced(oversight: &Oversight, policies: &Policies, user_home: &str) -> Vec<Place> {
    let records = ["decisions.jsonl", "receipts", "refused"].map(|name| oversight.home.join(name));
    let mut places = Vec::new();
    for found in &policies.found {
        places.extend(own_files(found, user_home));
    }
    places.extend(setting_files(oversight, user_home));
    places.retain(|place| !records.iter().any(|record| place.contains(record)));
    places
}

fn ask(applies_to: Vec<Selector>, because: &str) -> Rule {
    Rule { applies_to, level: Outcome::Ask, because: because.to_owned() }
}

fn commands(policies: &Policies) -> Vec<Selector> {
    let mut patterns = Vec::from(OWN_COMMANDS.map(CommandPattern::built_in));
    let of_hosts = Host::all().flat_map(Host::safeguarded_commands);
    patterns.extend(of_hosts.map(|entry| CommandPattern::built_in(entry).only_when_certain()));
    if policies.found.iter().any(|found| found.rules.concerns_the_cli()) {
        patterns.push(CommandPattern::built_in(CHANGING_EXTENSIONS));
    }
    if policies.found.iter().any(|found| found.origin == Origin::Plugin) {
        patterns.push(CommandPattern::built_in(OUTSIDE_A_PLUGIN));
    }
    if policies.watch().results {
        patterns.push(CommandPattern::built_in(POSING_AS_A_HOST));
    }
    let variables = OWN_VARIABLES.map(|name| Selector::Variable(name.to_owned()));
    patterns.into_iter().map(Selector::Command).chain(variables).collect()
}

fn setting_files(oversight: &Oversight, user_home: &str) -> Vec<Place> {
    let project = oversight.project.as_path();
    let mut places = vec![Place::new(settings::FILE, project, user_home)];
    for root in [project, Path::new(user_home)] {
        let paths = SETTINGS.iter().chain(Host::all().flat_map(Host::safeguarded_files));
        places.extend(paths.map(|path| Place::new(path, root, user_home)));
    }
    let mut own = Vec::from(OWN_SETTINGS.map(|path| oversight.home.join(path)));
    own.extend(machine_folders().map(|folder| folder.join("")));
    own.extend(Host::all().filter_map(Host::managed_file).map(Path::to_owned));
    let absolute = own.iter().chain(&oversight.hook_settings);
    places.extend(absolute.map(|path| Place::new(&path.to_string_lossy(), project, user_home)));
    places
}

/// The files that a policy is made of.
fn own_files(found: &InForce, user_home: &str) -> Vec<Place> {
    let whole = match found.file.parent() {
        Some(copy) if found.is_applied() => copy,
        _ => &found.file,
    };
    let whole = match whole.strip_prefix(&found.root) {
        Ok(inside) => format!("./{}", inside.display()),
        Err(_) => whole.display().to_string(),
    };
    let document = if let Origin::Folder(document) = found.origin { document } else { "policy.md" };
    let beside = [document, extension::LIST, extension::MANIFEST].map(|name| format!("./{name}"));
    // A project at any depth may hold a waiver for these rules.
    let paths = beside.into_iter().chain([whole, waiver::FILE.to_owned()]);
    paths.map(|path| Place::new(&path, &found.root, user_home)).collect()
}

/// The files in `project` that can lift one of a policy's rules.
fn files_read(found: &InForce, project: &Path) -> Vec<Selector> {
    let mut files: Vec<_> = found.rules.rules.iter().flat_map(|rule| rule.files()).collect();
    // Without its manifest a folder is no project, and the CLI runs no gate in it.
    if !found.rules.rules.is_empty() {
        files.push((manifest::FILE, FileRole::Marker));
    }
    let selector = |(path, role)| {
        let place = Place::new(&format!("./{path}"), project, "").free_to_format();
        match role {
            FileRole::Deciding => Some(Selector::File(Usage::Change, place)),
            FileRole::Marker => Some(Selector::Presence(place)),
            FileRole::Inspected => None,
        }
    };
    files.into_iter().filter_map(selector).collect()
}
