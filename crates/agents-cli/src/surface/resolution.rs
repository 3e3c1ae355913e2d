//! How the CLI's own code fills in and reads its options, after Click has parsed them.

use gatewright_rules::options::{CommandSpec, Fallback, OptionKind, OptionSpec};

use super::{Command, Parameter};

pub(super) fn spec_of(command: &Command) -> (String, CommandSpec) {
    // An override of the longest name covers the others, in old releases too.
    let name = command.names.iter().max_by_key(|name| name.len()).cloned().unwrap_or_default();
    let mut spec = CommandSpec {
        aliases: command.names.iter().filter(|alias| **alias != name).cloned().collect(),
        ..CommandSpec::default()
    };
    for parameter in &command.parameters {
        let long = parameter.names.iter().find_map(|spelling| spelling.strip_prefix("--"));
        let key = long.unwrap_or(&parameter.name).replace('-', "_");
        let mut option = OptionSpec {
            names: parameter.names.clone(),
            opposites: parameter.opposites.clone(),
            kind: kind_of(&key, parameter),
            choices: parameter.choices.clone(),
            fallback: parameter.variables.iter().map(|name| env(name)).collect(),
        };
        option.fallback.extend(
            fallbacks(&name, &key)
                .unwrap_or_else(|| declared_default(&option, parameter).into_iter().collect()),
        );
        spec.options.insert(key, option);
    }
    // The CLI keeps this old spelling as a hidden option of its own.
    if spec.options.contains_key("gemini_app_id")
        && let Some(old) = spec.options.shift_remove("gemini_enterprise_app_id")
        && let Some(current) = spec.options.get_mut("gemini_app_id")
    {
        current.names.extend(old.names);
    }
    let (runs, read_only): (&[&str], &[&str]) = match name.as_str() {
        "deploy" => (&[], &["--list", "--status"]),
        "publish.gemini-enterprise" => (&[], &["--list"]),
        "eval.run" => (&["eval.generate", "eval.grade"], &[]),
        _ => (&[], &[]),
    };
    spec.runs = runs.iter().map(|step| (*step).to_owned()).collect();
    spec.read_only = read_only
        .iter()
        .filter(|switch| spec.spelled(switch).is_some())
        .map(|switch| (*switch).to_owned())
        .collect();
    (name, spec)
}

fn kind_of(key: &str, parameter: &Parameter) -> OptionKind {
    match key {
        _ if parameter.is_flag => OptionKind::Switch,
        _ if parameter.multiple => OptionKind::Repeated,
        _ if parameter.kind.starts_with("integer") || parameter.kind.starts_with("float") => {
            OptionKind::Number
        }
        "memory" | "cpu" => OptionKind::Quantity,
        "labels" | "secrets" | "build_args" => OptionKind::Pairs,
        "env_vars" | "update_env_vars" => OptionKind::Variables,
        "remove_labels" | "metrics" => OptionKind::List,
        "region" | "project" | "project_id" => OptionKind::Name,
        _ if key.ends_with("_project") => OptionKind::Name,
        _ => OptionKind::Text,
    }
}

/// Click's default, or for sizes the one that the help ends with: "Default: 4Gi."
fn declared_default(option: &OptionSpec, parameter: &Parameter) -> Option<Fallback> {
    let from_help =
        || parameter.help.rsplit_once("Default: ").map(|(_, value)| value.trim_end_matches('.'));
    match (option.kind, parameter.default.as_deref()) {
        (OptionKind::Switch, on) => (on == Some("True")).then(|| default("true")),
        (OptionKind::Number | OptionKind::Quantity, None) => {
            from_help().filter(|value| gatewright_rules::quantity(value).is_some()).map(default)
        }
        (_, value) => value.filter(|value| !value.is_empty()).map(default),
    }
}

fn fallbacks(command: &str, key: &str) -> Option<Vec<Fallback>> {
    let manifest = |path: &str| Fallback::Manifest { manifest: path.to_owned() };
    let implied = |switch: &str, gives: &str| Fallback::Implied {
        switch: switch.to_owned(),
        gives: gives.to_owned(),
    };
    let unknown = |source: &str| Fallback::Unknown { unknown: source.to_owned() };
    // `create` prompts for these unless told to take the defaults.
    let unless_asked =
        |gives: &str| vec![implied("--adk", gives), implied("--yes", gives), unknown("a prompt")];
    Some(match (command, key) {
        (
            "deploy" | "eval.grade" | "eval.run" | "eval.submit" | "eval.results" | "eval.analyze",
            "project",
        ) => {
            vec![env("GOOGLE_CLOUD_PROJECT"), unknown("gcloud's settings")]
        }
        ("infra.single-project", "project") => vec![unknown("Terraform's variables")],
        (
            "infra.cicd",
            "region" | "dev_project" | "staging_project" | "prod_project" | "cicd_project",
        ) => {
            vec![unknown("Terraform's variables or a prompt")]
        }
        ("publish.gemini-enterprise", "project_id") => vec![unknown("the deployment's metadata")],
        ("publish.gemini-enterprise", "gemini_app_id") => {
            vec![env("GEMINI_APP_ID"), env("ID"), env("GEMINI_ENTERPRISE_APP_ID")]
        }
        ("deploy", "region") => vec![manifest("region"), default("us-east1")],
        ("deploy", "deployment_target") => vec![manifest("create_params.deployment_target")],
        ("deploy", "service_name") => vec![manifest("name"), default("agent")],
        ("deploy", "framework") => vec![manifest("framework"), default("google-adk")],
        ("deploy", "timeout") => vec![default("300")],
        ("eval.grade" | "eval.run", "region") => vec![default("global")],
        ("eval.grade" | "eval.run", "config") => vec![default("tests/eval/eval_config.yaml")],
        ("eval.generate" | "eval.run", "dataset") => {
            vec![default("tests/eval/datasets/basic-dataset.json")]
        }
        ("scaffold.create", "agent") => unless_asked("adk"),
        ("scaffold.create", "session_type") => unless_asked("in_memory"),
        ("scaffold.create", "cicd_runner") => {
            [vec![implied("--prototype", "skip")], unless_asked("skip")].concat()
        }
        ("scaffold.create", "deployment_target") => [
            vec![implied("--adk", "agent_runtime"), implied("--prototype", "none")],
            unless_asked("agent_runtime").split_off(1),
        ]
        .concat(),
        _ => return None,
    })
}

fn env(name: &str) -> Fallback {
    Fallback::Env { env: name.to_owned() }
}

fn default(value: &str) -> Fallback {
    Fallback::Default { default: value.to_owned() }
}
