//! Plans as JSON.

use serde_json::{Value, json};

use super::*;

fn service(address: &str, action: &str, region: &str, unknown: &Value) -> Value {
    let after = json!({"name": "shop", "project": "acme", "location": region,
        "template": [{"containers": [{"image": "a/b:1", "resources": [{"limits": {"memory": "1Gi"}}]}]}]});
    json!({"address": address, "mode": "managed", "type": "google_cloud_run_v2_service",
        "change": {"actions": [action], "after": after, "after_unknown": unknown}})
}

fn check(scratch: &Scratch, changes: &[Value]) -> Ran {
    scratch.write(
        "plan.json",
        json!({"format_version": "1.2", "resource_changes": changes}).to_string(),
    );
    run(scratch, "check -- terraform apply plan.json")
}

#[test]
fn each_service_that_a_plan_writes_is_decided_and_named_by_its_address() {
    let (scratch, known) = (drafted(POLICY), json!({}));
    let good = service("module.a.google_cloud_run_v2_service.it", "create", "europe-west1", &known);
    let gone = service("google_cloud_run_v2_service.old", "delete", "us-east1", &known);
    let same = service("google_cloud_run_v2_service.same", "no-op", "us-east1", &known);
    check(&scratch, &[good.clone(), gone, same]).exits(0);

    let moved =
        service(r#"module.b["x"].google_cloud_run_v2_service.it"#, "update", "us-east1", &known);
    check(&scratch, &[good.clone(), moved])
        .exits(1)
        .says(r#"module.b["x"]"#)
        .never_says("module.a");
    let later = service("google_cloud_run_v2_service.it", "create", "", &json!({"location": true}));
    check(&scratch, &[later]).exits(1).says("known only after apply");
    let open = json!({"address": "google_cloud_run_v2_service_iam_member.all", "type": "google_cloud_run_v2_service_iam_member",
        "change": {"actions": ["create"], "after": {"name": "shop", "member": "allUsers", "role": "roles/run.invoker"}}});
    check(&scratch, &[good, open]).exits(1).says("iam_member.all").says("authentication");
}

#[test]
fn what_is_no_plan_is_refused_with_what_to_do() {
    let scratch = drafted(POLICY);
    run(&scratch, "check -- tofu -chdir=infra apply -var size=2 -auto-approve")
        .exits(1)
        .says("`tofu -chdir=infra plan -var size=2 -out=tfplan`")
        .says("`gatewright gate -- tofu -chdir=infra apply");
    scratch.write("state.json", r#"{"version": 4, "resources": []}"#).write("broken.json", "{\n[");
    run(&scratch, "check -- terraform apply state.json").exits(1).says("no plan");
    run(&scratch, "check -- terraform apply broken.json").exits(1).says("line 2");
    run(&scratch, "check -- terraform apply absent").exits(1).says("cannot read absent");
    run(&scratch, "check -- terraform plan").exits(0);
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_the_coverage_table_says_which_tool_can_decide_a_rule() {
    let scratch = drafted("Only deploy to europe-west1.\n\nThe Dockerfile must not run as root.\n");
    let coverage = &scratch.run(&["compile", "--json"]).exits(0).json()["coverage"];
    assert_eq!(
        coverage[0]["holds"],
        json!({"agents-cli": "yes", "gcloud": "yes", "terraform": "yes"})
    );
    assert_eq!(coverage[1]["holds"]["terraform"], "unknown");
    let plan = service("google_cloud_run_v2_service.it", "create", "europe-west1", &json!({}));
    check(&scratch, &[plan]).exits(1).says("container-user");
}
