//! The audit: records from several runners, and what can be asked of them.

use serde_json::Value;

use crate::*;

/// A job on a runner with a home of its own.
fn job(org: &Organisation, run: u32) -> String {
    let folder = org.0.path("runs").display().to_string();
    format!(
        "GITHUB_ACTIONS=true GITHUB_ACTOR='=bot' GITHUB_RUN_ID={run} GATEWRIGHT_HOME={folder}/{run} GITHUB_STEP_SUMMARY={folder}/{run}.md"
    )
}

#[test]
fn records_leave_their_runners_and_answer_an_audit() {
    let org = Organisation::with(POLICY);
    for name in ["shop", "desk"] {
        org.project(name, "").exits(0);
        org.commit(name);
    }
    let ran = org
        .deploy(
            "shop",
            &job(&org, 1),
            "--project shop-prod --memory 4Gi --env-vars TOKEN=hunter2",
            0,
        )
        .exits(0)
        .never_says("hunter2");
    let lines: Vec<Value> =
        ran.stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let [line] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!(
        [&line["severity"], &line["git"]["repository"], &line["ci"]["run"]],
        ["NOTICE", "acme/shop", "1"]
    );
    assert_eq!(line["git"]["commit"], org.shell("shop", "git rev-parse HEAD").stdout.trim());
    assert_eq!(
        [&line["deployments"][0]["environment"], &line["deployments"][0]["settings"]["memory"]],
        ["production", "4Gi"]
    );
    org.deploy("desk", &job(&org, 2), "--memory 4Gi", 7).exits(7);
    org.deploy("desk", &job(&org, 2), "--memory 1Gi", 0).exits(0);
    org.deploy("desk", &job(&org, 3), "--region '<b>|'", 0).exits(1);
    assert!(
        org.0.read("runs/3.md").contains("| acme/region | deny |")
            && !org.0.read("runs/3.md").contains("<b>")
    );

    let log = |more: &str| org.run(".", &format!("log {more} --from runs runs/1/decisions.jsonl"));
    log("").says("4 decisions").says("by =bot in acme/desk").says("ended with exit code 7");
    log("--environment production").says("1 decision,");
    log("--cloud-project shop-dev --project acme/desk").says("3 decisions");
    let table = log("--csv").exits(0).stdout;
    assert!(
        table.lines().count() == 5 && table.contains(",'=bot,") && !table.contains("hunter2"),
        "{table}"
    );
    if cfg!(target_os = "linux") {
        log("--csv >/dev/full").exits(2).says("cannot write the CSV");
    }

    org.publish(
        "acme",
        &format!("{}- The file `OK` must exist.\n", POLICY.replace("8Gi", "2Gi")),
        "v2",
    );
    let replayed = log("--replay acme/policy.rules.yaml").exits(0);
    replayed
        .says("memory: 3 of 4 deploys, in 2 projects")
        .says("0 of 4 deploys; 4 unknown")
        .says("stop 2 that went ahead");

    log("--verify").exits(0).says("Head: ").says("cannot show");
    org.edit(
        "runs/3/decisions.jsonl",
        r#""outcome":"deny","rules""#,
        r#""outcome":"allow","rules""#,
    );
    log("--verify").exits(1).says("3/decisions.jsonl:1: this record was edited");

    org.run("shop", &format!("check --at 2020-01-01T00:00:00Z -- {DEPLOY}")).exits(0);
    org.run("shop", "log").says("made-up time 2020-01-01");
}

#[test]
fn production_waits_for_the_same_commit_on_staging() {
    let sentence = "- Before deploying to production, the same commit must already have been deployed to staging.";
    let org = Organisation::with(&format!("{POLICY}{sentence}"));
    org.project("shop", "").exits(0);
    org.run("shop", "compile").exits(0).says("ACCEPTED");
    org.commit("shop");
    let collected = format!("GATEWRIGHT_RECORDS={}", org.0.path("runs").display());
    let to_production = |variables: &str| org.deploy("shop", variables, "--project shop-prod", 0);

    org.check("shop", "--project shop-stg").exits(0);
    org.deploy("shop", "", "--project shop-stg", 1).exits(1);
    org.deploy("shop", "", "--project shop-stg --no-wait", 0).exits(0);
    org.deploy("shop", &job(&org, 1), "--project shop-stg", 0).exits(0);
    to_production("").exits(1).says("acme/production-staging-first");
    to_production(&collected).exits(0);
    org.commit("shop");
    to_production(&collected).exits(1);
}

#[test]
fn a_signal_reaches_the_deploy_and_its_ending_is_recorded() {
    let org = Organisation::with(POLICY);
    org.0.write_script("cloud", "kill -TERM $PPID; exec sleep 60");
    let ran = org.shell(
        "acme",
        &format!(
            "AGENTS_CLI_BIN={} gatewright gate -- {DEPLOY}; echo ended $?",
            org.0.path("cloud").display()
        ),
    );
    ran.says("ended 143");
    org.run("acme", "log").says("ended with exit code 143");
}
