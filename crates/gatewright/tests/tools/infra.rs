//! The ways round the gate on `deploy`: agents-cli's own `infra`, and pipelines.

use super::terraform::{FOLDER, scaffold};
use super::*;

const RULES: &str = "policy.rules.yaml";
const INFRA: &str = "infra single-project --apply --project acme";

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_after_init_the_plan_of_infra_meets_the_rules_in_the_real_cli_and_in_a_rehearsal() {
    let scratch = scaffold("cloud_run", POLICY);
    let rehearse =
        || scratch.run(&Vec::from_iter(["rehearse", "--"].into_iter().chain(INFRA.split(' '))));
    // Rules from before get no new gate.
    scratch.run(&["init"]).exits(0);
    assert!(!scratch.read(RULES).contains("gate_infra"));
    rehearse().exits(0).says("does not gate `infra`");

    std::fs::remove_file(scratch.path(RULES)).unwrap();
    scratch.run(&["init"]).exits(0);
    scratch.run(&["compile", "--out", "extensions"]).exits(0).says("infra single-project");
    scratch.run(&["apply", "extensions/policy"]).exits(0);
    let infra = || Ran::offline(&mut scratch.agents_cli(&Vec::from_iter(INFRA.split(' '))));
    let objection = "google_cloud_run_v2_service.app: region is us-east1";
    infra().exits(1).says(objection).never_says("applied").never_says("retrying");
    rehearse().exits(1).says(objection).says("BLOCKED");

    scratch.write(&format!("{FOLDER}/terraform.tfvars"), "region = \"europe-west1\"\n");
    infra().exits(0).says("applied");
    rehearse().exits(0).says("terraform apply").says("REHEARSED");

    scratch.run(&["verify"]).exits(0).never_says("through Terraform");
    let step = |line: &str| {
        scratch
            .write(".gitlab-ci.yml", format!("ship:\n  script:\n    - {line}\n"))
            .run(&["verify"])
    };
    step("gcloud run deploy shop --source .")
        .exits(1)
        .says(".gitlab-ci.yml:3")
        .says("with no gate");
    step("gatewright gate -- gcloud run deploy shop --source .").exits(0);
    step("[gcloud").exits(0).says("not valid YAML");
}
