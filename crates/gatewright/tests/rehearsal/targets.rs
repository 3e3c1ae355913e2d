//! Each target, taken to success.

use std::fs::File;

use serde_json::{Value, json};

use super::{calls, commit_everything, install, rehearse, rules, scaffold};

const ON_THE_FACTS: &str = r#"
  - id: released
    commands: [deploy]
    require: git.branch == 'release' && !git.dirty
  - id: ticket
    commands: [deploy]
    require: env.TICKET == 'OPS-7' && env.CI == 'pipeline' && env.LANG == ''
  - id: installed
    commands: [deploy]
    require: exists('.venv/bin/python') && data('limits.json').replicas == 3
  - id: excused
    commands: [deploy]
    require: flags.region == 'europe-west1'
  - id: scripted
    commands: [deploy]
    script:
      bash: |
        [[ $(git log -1 --format=%s) == "Ship it" && $APPROVER == ops && ! -e .venv/pyvenv.cfg ]]
        [[ -e weights.bin && ! -s weights.bin && -e key.json && ! -s key.json ]]
"#;

const WAIVER: &str = "version: 1\nwaivers:\n  \
    - {rule: excused, reason: migration, by: ops, granted: 2026-01-01, until: 2999-01-01}\n";

#[test]
fn cloud_run_passes_an_applied_gate_on_the_facts_of_the_original() {
    let mut scratch = scaffold("cloud_run");
    install(&scratch, ON_THE_FACTS, &[]);
    scratch.write("agent/policy.waivers.yaml", WAIVER).write("limits.json", r#"{"replicas": 3}"#);
    std::os::unix::fs::symlink("../limits.json", scratch.path("agent/limits.json")).unwrap();
    scratch.write("agent/.venv/pyvenv.cfg", "").write("agent/.venv/bin/python", "");
    commit_everything(&scratch);
    // Only the user's own ignore file keeps these from making the repository dirty.
    scratch.write("../home/.config/git/ignore", "weights.bin\nkey.json\n");
    scratch.write("agent/key.json", "canary");
    File::create(scratch.path("agent/weights.bin")).unwrap().set_len(3 << 30).unwrap();
    scratch.set("TICKET", "OPS-7").set("CI", "pipeline").set("LANG", "").set("APPROVER", "ops");
    scratch.set("GOOGLE_APPLICATION_CREDENTIALS", "key.json");

    rehearse(&scratch, "-- deploy --project acme --env-vars EXTRA=canary-typed")
        .exits(0)
        .says("running 'deploy' via extension 'policy'")
        .says("WAIVED excused")
        .says("weights.bin (too large)")
        .says("GET https://us-east1-run.googleapis.com/v2/projects/acme/locations/us-east1/services/agent")
        .says("gcloud run deploy agent --project acme --region us-east1 --source . --memory 4Gi")
        .says("HOSTS=***,LINK=***,DB_PASSWORD=***,SHORT=***,EXTRA=***")
        .says("REHEARSED: the gate allowed the deploy, which made 4 calls");
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_agent_runtime_gets_its_identity_and_roles_under_rules_that_are_not_applied() {
    let scratch = scaffold("agent_runtime");
    let rule = "  - {id: small, commands: [deploy], require: \"flags.region == 'us-east1'\"}";
    scratch.write("agent/policy.rules.yaml", rules(rule));

    let ran = rehearse(&scratch, "--json -- deploy --project acme --build-args PIN=cnry");
    let report = ran.exits(0).says("is not applied").says("Deployment successful").json();
    assert_eq!(
        [&report["verdict"], &report["policy"], &report["gate"]],
        ["REHEARSED", "staged", "allow"]
    );
    let mut writes = calls(&report);
    writes.retain(|call| !call.starts_with("GET") && call != "POST token");
    assert_eq!(
        writes,
        [
            "POST reasoningEngines",
            "gRPC GetIamPolicy",
            "gRPC SetIamPolicy",
            "PATCH 1234567890123456789"
        ]
    );
    let body = |name: &str| {
        &report["calls"][calls(&report).iter().position(|call| call == name).unwrap()]["body"]
    };
    assert_eq!(body(&writes[2])["policy"]["bindings"][0]["role"], "roles/aiplatform.user");
    let spec = &body(&writes[3])["spec"];
    let variables = spec["deployment_spec"]["env"].as_array().unwrap();
    assert!(variables.contains(&json!({"name": "SHORT", "value": "***"})));
    let source = spec["source_code_spec"]["inline_source"]["source_archive"].as_str().unwrap();
    assert!(source.ends_with("bytes of source)"), "{source}");
}

#[test]
fn an_engine_on_record_is_updated_and_calls_stream_as_events() {
    let scratch = scaffold("agent_runtime");
    let id = "projects/7/locations/us-east1/reasoningEngines/42";
    scratch.write(
        "agent/deployment_metadata.json",
        json!({"remote_agent_runtime_id": id}).to_string(),
    );

    let ran = rehearse(&scratch, "--events -- deploy --project acme").exits(0).says("as an update");
    let events: Vec<Value> = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    let done = events.last().unwrap();
    assert_eq!(calls(done), ["POST token", "GET 42", "GET 42", "PATCH 42", "GET 1", "GET 42"]);
    assert_eq!(events.iter().filter(|event| event["type"] == "call").count(), 6);
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_gke_is_rehearsed_without_a_policy_and_says_so() {
    let scratch = scaffold("gke");
    let ran = rehearse(&scratch, "--json -- deploy --no-confirm-project").exits(0);
    let report = ran.says("has no policy").says("-var=project_id=rehearsal-project").json();
    assert_eq!([&report["policy"], &report["gate"]], [&json!("none"), &Value::Null]);
    let terraform = "terraform -chdir=deployment/terraform/single-project";
    let gcloud = ["gcloud container", "gcloud builds", "gcloud builds"];
    let kubectl = ["kubectl set", "kubectl get", "kubectl set", "kubectl rollout"];
    assert_eq!(calls(&report), [&[terraform; 2][..], &gcloud, &kubectl].concat());
}
