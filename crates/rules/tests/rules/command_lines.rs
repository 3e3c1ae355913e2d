use super::*;

#[test]
fn options_are_read_as_the_cli_reads_them() {
    let cases = [
        ("deploy --region=europe-west1", "flags.region == 'europe-west1'"),
        ("deploy --region europe-west1 --region us-west1", "flags.region == 'us-west1'"),
        ("deploy --region ' US-Central1'", "flags.region == 'us-central1'"),
        ("deploy --region ''", "flags.region == 'us-east1'"),
        ("deploy -ndcloud_run", "flags.dry_run && flags.deployment_target == 'cloud_run'"),
        ("deploy --service-name --dry-run", "!flags.dry_run && flags.service_name == '--dry-run'"),
        ("deploy --service-name --list", "!flags.list"),
        ("deploy --max-instances 1_000", "flags.max_instances == 1000"),
        (
            "deploy",
            "flags.max_instances == 10 && flags.memory == quantity('4096Mi') && !has(flags.service_name)",
        ),
        (
            "deploy --labels a=1 --update-labels ' b = 2 ,b=3'",
            "flags.labels == {'b': '3'} && passed('--labels')",
        ),
        ("deploy --remove-labels 'a, ,b'", "flags.remove_labels == ['a', 'b']"),
        (
            "deploy --agent-identity --no-agent-identity",
            "passed('--no-agent-identity') && !passed('--agent-identity')",
        ),
        ("deploy -- --dry-run", "!flags.dry_run"),
    ];
    for (run, require) in cases {
        assert_eq!(holds(require, &scene(run, &[])), Ok(true), "{run}");
    }
}

#[test]
fn aliases_positionals_and_implied_values_resolve() {
    let require = "flags.project_name == 'x' && flags.agent_directory == 'app' && flags.deployment_target == 'agent_runtime'";
    let on_create = || Rule { commands: vec!["create".into()], ..rule(require) };
    for run in ["create x -y -dir app", "scaffold create -dir=app --yes x"] {
        assert_eq!(attempt(on_create(), &scene(run, &[])).status, Some(Status::Pass), "{run}");
    }
    assert!(
        attempt(on_create(), &scene("create x -dir app", &[]))
            .message
            .contains("would come from a prompt")
    );
    assert_eq!(attempt(on_create(), &scene("deploy", &[])).status, None);
}

#[test]
fn absent_options_fall_back_to_the_manifest_the_environment_and_dotenv() {
    let manifest = [(
        "agents-cli-manifest.yaml",
        "region: 'europe-west4' # here\ncreate_params:\n  deployment_target: gke\n",
    )];
    assert_eq!(
        holds(
            "flags.region == 'europe-west4' && flags.deployment_target == 'gke'",
            &scene("deploy", &manifest)
        ),
        Ok(true)
    );
    let legacy = [("pyproject.toml", "[tool.agents-cli]\nregion = 'asia-east1'\n")];
    assert_eq!(holds("flags.region == 'asia-east1'", &scene("deploy", &legacy)), Ok(true));
    let mut exported = scene(
        "deploy --env-vars B=flag",
        &[(".env", "A=file\nB=file\nGOOGLE_CLOUD_PROJECT=ignored")],
    );
    exported.env.insert("GOOGLE_CLOUD_PROJECT".into(), "shop-dev".into());
    assert_eq!(
        holds(
            "flags.project == 'shop-dev' && flags.env_vars.A == 'file' && flags.env_vars.B == 'flag'",
            &exported
        ),
        Ok(true)
    );
}

#[test]
fn a_command_line_that_cannot_be_read_blocks() {
    for (run, cause) in [
        ("deploy --regoin x", "did you mean --region?"),
        ("deploy --region", "needs a value"),
        ("deploy --dry-run=1", "takes no value"),
        ("deploy --reg x", "no option --reg"),
    ] {
        assert!(holds("true", &scene(run, &[])).unwrap_err().contains(cause), "{run}");
    }
    assert!(
        holds("flags.memory < quantity('8Gi')", &scene("deploy --memory lots", &[]))
            .unwrap_err()
            .contains("must be a size")
    );
}

#[test]
fn only_commands_that_change_nothing_skip_the_rules() {
    for run in ["deploy --list", "deploy --status", "deploy --help"] {
        assert_eq!(attempt(rule("false"), &scene(run, &[])).status, None, "{run}");
    }
    assert_eq!(attempt(rule("false"), &scene("deploy --dry-run", &[])).status, Some(Status::Block));
}

#[test]
fn a_rule_on_a_step_covers_the_command_that_runs_it() {
    let on_grade = Rule { commands: vec!["eval grade".into()], ..rule("has(flags.traces)") };
    assert_eq!(attempt(on_grade, &scene("eval run", &[])).status, Some(Status::Block));
}

#[test]
fn an_unknown_scope_blocks_only_when_the_requirement_is_unmet() {
    let scoped =
        |require| Rule { when: Some("flags.project == 'shop-prod'".into()), ..rule(require) };
    assert_eq!(attempt(scoped("true"), &scene("deploy", &[])).status, Some(Status::Pass));
    assert_eq!(
        attempt(scoped("false"), &scene("deploy --project shop-dev", &[])).status,
        Some(Status::Skip)
    );
    let unknown = attempt(scoped("false"), &scene("deploy", &[]));
    assert!(unknown.objects() && unknown.message.contains("pass --project"), "{unknown:?}");
}
