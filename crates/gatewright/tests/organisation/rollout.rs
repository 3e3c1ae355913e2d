//! Five projects, from the first apply through an update.

use gatewright_agents_cli::extension::Contents;
use serde_json::Value;

use crate::*;

fn states(org: &Organisation, tag: &str) -> Vec<Value> {
    let report = org
        .run(
            ".",
            &format!(
                "verify --json --requires '{}' shop strict loose mono",
                org.source("acme", tag)
            ),
        )
        .json();
    report["projects"].as_array().unwrap().iter().map(|project| project["state"].clone()).collect()
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_an_organisation_rolls_out_verifies_and_updates() {
    let org = Organisation::with(POLICY);
    org.project("shop", "").exits(0);
    org.run("shop", "compile").exits(0).says("ACCEPTED");
    org.run("shop", "apply out/policy").exits(0);
    org.shell(".", "cp -r shop strict && cp -r shop loose && mkdir -p mono/a mono/b && cp shop/policy.* mono && cp -r shop/out mono").exits(0);
    org.project("strict", "Memory is capped at 1Gi.").exits(0);
    org.run("strict", "compile --out extensions").exits(0);
    org.shell("strict", "rm -r out && gatewright apply extensions/policy").exits(0);
    org.0.write(&format!("mono/a/{PROJECT}"), "").write(&format!("mono/b/{PROJECT}"), "");
    org.run("mono", "apply out/policy").exits(0);
    let scratch = org.0.path("").display().to_string();
    assert!(!org.0.read("mono/a/agents-cli-extensions.yaml").contains(&scratch));
    assert_eq!(states(&org, "v1"), ["live"; 5]);

    let script = "- `make lint` must pass before deploying.\n";
    org.publish("acme", &(POLICY.replace("8Gi", "2Gi") + script), "v2");
    assert_eq!(states(&org, "v2"), ["behind"; 5]);
    org.run("shop", &format!("verify --requires '{}'", org.source("acme", "v2")))
        .exits(1)
        .says("acme/memory: 8Gi to 2Gi");

    // A sentence of its own that the new layer leaves unread makes one project fail.
    org.0.write(
        "loose/policy.md",
        org.0.read("loose/policy.md") + "Deploys must feel right to the team.",
    );
    let before = Contents::read(&org.0.path("loose")).unwrap();
    org.run(".", "update shop --to v2 --dry-run").exits(0).says("would move");
    assert!(org.0.read("shop/policy.md").contains("#v1"));
    let updated = org.run(".", "update shop loose strict mono --to v2").exits(1);
    updated
        .says("acme/memory: 8Gi to 2Gi")
        .says("| make lint")
        .says("loose/policy.md is as it was")
        .says("3 projects done, 1 failed");
    assert_eq!(Contents::read(&org.0.path("loose")).unwrap(), before);
    assert_eq!(states(&org, "v2"), ["live", "live", "behind", "live", "live"]);
    org.run("shop", "compile --locked").exits(0);
    org.run("shop", "verify --live").exits(0).never_says("outdated");
    let through_the_cli = Ran::offline(
        org.0.agents_cli(&["deploy", "--memory", "4Gi"]).current_dir(org.0.path("mono/b")),
    );
    through_the_cli.exits(1).says("acme/memory");
    org.run(".", "update shop").exits(0).says("up to date");

    org.0.write(
        "shop/.github/workflows/deploy.yml",
        "jobs:\n  deploy:\n    steps:\n      - run: agents-cli deploy\n",
    );
    org.shell("strict", "gatewright apply --remove").exits(0);
    assert_eq!(states(&org, "v2"), ["missing-from-ci", "off", "behind", "live", "live"]);
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_an_accepted_warning_becomes_a_note_and_an_error_cannot_be_accepted() {
    let org = Organisation::with("Memory is capped at 8Gi.");
    org.0.write(&format!("acme/{PROJECT}"), "");
    org.shell("acme", "gatewright compile && gatewright apply out/policy").exits(0);
    org.run("acme", "verify").exits(0).says("warning[open-route]");
    let accepted =
        org.run("acme", "verify --accept open-route --reason 'Nobody has the role for infra'");
    accepted.exits(0).says("note[accepted]").says("Nobody has the role").never_says("warning[");
    org.shell(
        "acme",
        "AGENTS_CLI_DISABLE_OVERRIDES=1 gatewright verify --accept bypass --reason no",
    )
    .exits(1)
    .says("never can be");
}
