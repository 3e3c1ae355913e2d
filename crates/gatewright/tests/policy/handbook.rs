//! The example handbook, from its Markdown to the real `agents-cli deploy`.

use super::*;

const HANDBOOK: &str = include_str!("../../../../examples/handbook.md");

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_the_example_handbook_stops_a_production_breach_and_lets_staging_through() {
    let scratch = project();
    scratch.write("policy.md", HANDBOOK).write("run-tests.sh", "true\n");
    let compiled = scratch.run(&["compile"]).exits(0).says("ACCEPTED");
    assert!(compiled.stdout.lines().count() < 70, "{}", compiled.stdout);
    scratch.run(&["apply", "out/policy"]).exits(0);
    git(&scratch, &["init", "--quiet", "--initial-branch", "experiment"]);

    let deploy = |project| {
        let arguments = [
            "deploy",
            "--project",
            project,
            "--region",
            "europe-west4",
            "--deployment-target",
            "cloud_run",
            "--dry-run",
        ];
        Ran::offline(&mut scratch.agents_cli(&arguments))
    };
    deploy("tern-prod").exits(1).says("production-branch").never_says("gcloud run deploy");
    deploy("tern-stg").exits(0).says("gcloud run deploy");
}

#[test]
fn the_report_is_short_and_verbose_lists_the_background() {
    let scratch = project();
    scratch.write("policy.md", HANDBOOK);
    scratch.run(&["draft"]).exits(0).says("Set aside").never_says("Last spring");
    scratch.run(&["draft", "--verbose"]).exits(0).says("background policy.md:7 Last spring");
    scratch.run(&["draft", "--strict"]).exits(3);
    scratch.write("policy.md", "").run(&["draft"]).exits(1).says("was left as it is");
    assert!(scratch.read(RULES).contains("production-branch"));
}

#[test]
fn at_a_terminal_a_missing_definition_is_asked_for_and_added() {
    let scratch = project();
    scratch.write("policy.md", "No deploys on Fridays.\r\nNo deploys after 18:00.\r\n");
    scratch.run(&["draft"]).exits(3).says("2 sentences wait for a time zone");
    let draft = |keys| scratch.at_a_terminal("gatewright draft", keys);
    assert!(draft("CST\n").contains("does not settle it"));
    assert!(draft("Europe/Oslo\n").contains("exit 0"));
    assert!(scratch.read("policy.md").ends_with("18:00.\r\n\r\nTimes are Europe/Oslo.\r\n"));
}
