use super::*;

const WAIVE: [&str; 6] =
    ["waive", "region", "--reason", "Migration: week #1", "--until", "2999-01-31"];

fn log_of(scratch: &Scratch) -> String {
    std::fs::read_to_string(scratch.home().join(".gatewright/decisions.jsonl")).unwrap()
}

#[test]
fn a_waiver_is_recorded_reported_logged_and_expires() {
    let mut scratch = drafted("Only deploy to europe-west1.");
    scratch.set("USER", "tester").run(&WAIVE).exits(0);
    check(&scratch, "deploy")
        .exits(0)
        .says("WAIVED region")
        .says("until 2999-01-31 by tester: Migration: week #1");
    scratch
        .run(&["check", "--at", "2999-02-01T00:00:00Z", "--", "deploy"])
        .exits(1)
        .says("expired after 2999-01-31");
    let first = &scratch.run(&["log", "--json"]).json()["records"][0];
    assert_eq!(
        (&first["outcome"], &first["rules"][0]["waiver"]["by"]),
        (&"warn".into(), &"tester".into())
    );
}

#[test]
fn a_waiver_needs_a_waivable_rule_a_reason_and_a_date_to_come() {
    let scratch = drafted("Only deploy to europe-west1.");
    let with = |place: usize, word| {
        let mut arguments = WAIVE;
        arguments[place] = word;
        scratch.run(&arguments)
    };
    with(1, "regoin").exits(1).says("did you mean `region`?");
    with(3, " ").exits(2);
    with(5, "2020-01-01").exits(1).says("has passed");
    edit(&scratch, RULES, "level: block", "waivable: false");
    scratch.run(&WAIVE).exits(1).says("not waivable");
    assert!(!scratch.path("policy.waivers.yaml").exists());
}

#[test]
fn the_log_shows_what_a_warning_would_have_blocked_and_no_secret() {
    let scratch =
        drafted("Warn when a deploy has no team label.\n\nDeploy memory must be at most 8Gi.");
    for command in
        ["deploy --env-vars A=hunter2", "deploy --labels team=ml", "deploy --memory 16Gi"]
    {
        check(&scratch, command);
    }
    assert!(
        !log_of(&scratch).contains("hunter2")
            && log_of(&scratch).contains("\"rules_digest\":\"sha256:")
    );
    let summary = &scratch.run(&["log", "--summary", "--json"]).json()["summary"];
    assert_eq!(
        (&summary["rules"]["labels"]["warned"], &summary["rules"]["memory"]["blocked"]),
        (&2.into(), &1.into())
    );
    scratch
        .run(&["log", "--rule", "labels", "--outcome", "warn", "--since", "1h", "--project", "."])
        .exits(0)
        .says("2 decisions");
    scratch.run(&["log", "--outcome", "block"]).says("memory is 16Gi").says("1 decision,");
    scratch.run(&["log", "--since", "2999-01-01"]).says("0 decisions");
}

#[test]
fn fifty_gates_at_once_lose_and_tear_no_line() {
    let scratch = drafted("Deploys must not use more than 1 max instances.");
    let start = |count: u32| {
        let mut gate = scratch.command();
        gate.args(["gate", "--", "deploy", "--max-instances", &count.to_string()])
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut gate in (2..52).map(start).collect::<Vec<_>>() {
        assert_eq!(gate.wait().unwrap().code(), Some(1));
    }
    let command = |line: &str| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["command"].to_string()
    };
    assert_eq!(
        log_of(&scratch).lines().map(command).collect::<std::collections::HashSet<_>>().len(),
        50
    );
}
