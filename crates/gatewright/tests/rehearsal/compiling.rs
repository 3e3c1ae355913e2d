//! `compile --rehearse`

use gatewright_testkit::Scratch;

fn with_policy(text: &str) -> Scratch {
    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
    scratch.write("policy.md", text);
    scratch
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_the_rehearsed_example_meets_every_rule_even_during_a_freeze() {
    let scratch = with_policy(
        "- Only deploy to europe-west1 or europe-west4.\n\
         - The deploy region must be listed in allowed_regions in regions.yaml.\n\
         - Every deploy must have an owner label.\n\
         - Only deploy from the main branch.\n\
         - No deploys from 2026-02-01 to 2099-01-01 UTC.\n",
    );
    let ran = scratch.run(&["compile", "--rehearse", "--json"]).exits(0);
    let compiled = ran.says("--update-labels").json();
    let rehearsal = &compiled["rehearsal"];
    assert_eq!([&compiled["verdict"], &rehearsal["verdict"]], ["ACCEPTED", "REHEARSED"]);
    let output = rehearsal["output"].as_str().unwrap();
    assert!(output.contains("deploy is allowed. It meets 5 rules."), "{output}");
    assert_eq!(super::calls(rehearsal).last().unwrap(), "gcloud run");
    assert!(output.contains("--region europe-west"), "{output}");
}

#[test]
fn a_policy_that_allows_no_deploy_names_the_rule_in_the_way() {
    with_policy("- Only deploy to europe-west1.\n- Only deploy to us-east1.\n")
        .run(&["compile", "--rehearse"])
        .exits(1)
        .says("ACCEPTED")
        .says("no deploy that the whole policy allows; give region");
}
