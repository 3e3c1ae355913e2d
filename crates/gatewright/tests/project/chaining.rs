//! A gate in front of another extension's override, and taking it out again.

use gatewright_testkit::Ran;

use crate::fixture::*;

#[test]
fn a_framework_is_started_as_the_cli_starts_it_and_removal_restores_every_byte() {
    let project = Project::compiled();
    project.write_framework(".", &["playground", "run"]);
    project.write("sub/keep", "");
    let before = project.files();
    let run = || project.cli_in("sub", &["run", "two words", "-v"]);
    let alone = run().exits(7).says("[run] [two words] [-v] bypass=1");

    project.run(&["apply", "out/policy"]).exits(0).says("run goes on to framework");
    assert_eq!(run().exits(7).never_says("WARNING").stdout, alone.stdout);
    project.cli(&["playground"]).exits(7);

    let mut under_proof = project.agents_cli(&["run"]);
    under_proof.env("GATEWRIGHT_PROOF", r#"{"rule":null,"at":null,"confine":"always"}"#);
    Ran::offline(&mut under_proof).says("proof stops").never_says("framework got");

    let parked = project.read(MANIFEST);
    project.write(MANIFEST, format!("<<<<<<< HEAD\n{parked}"));
    run().exits(1).says("merge marker").never_says(BUILT_IN);
    project.write(MANIFEST, parked);

    project.run(&["apply", "--remove"]).exits(0).says("run goes straight to framework again");
    assert_eq!(project.files(), before);
    project.run(&["apply", "--remove"]).exits(1).says("no applied policy");
}

#[test]
fn an_update_parks_a_command_under_its_other_name_and_gives_back_what_it_drops() {
    let project = Project::compiled();
    project.write_framework(".", &["run", "publish.gemini"]);
    project.run(&["apply", "out/policy"]).exits(0);
    project.compile(&["publish gemini"], &[]);
    assert_eq!(project.findings(), ["stale", "outdated"]);

    let applied = &project.run(&["apply", "out/policy", "--json"]).exits(0).json()["applied"];
    assert_eq!(applied["chained"][0]["command"], "publish.gemini");
    assert_eq!(applied["restored"][0]["command"], "run");
    project.cli(&["publish", "gemini-enterprise", "--list"]).says("got [publish.gemini] [--list]");
    project.write("FROZEN", "");
    project.cli(&["publish", "gemini"]).exits(1).says(BLOCKED);
    project.cli(&["run"]).exits(7);
}

#[test]
fn an_installed_extension_stays_behind_the_gate_even_when_its_copy_is_restored() {
    let project = Project::compiled();
    project.write_framework("other", &["run"]);
    project.add("other", &[]);
    project.run(&["apply", "out/policy"]).exits(0);
    project.cli(&["run", "x"]).exits(7).says("/extensions/framework").never_says("WARNING");

    project.write_framework("extensions/framework", &["run"]);
    project.cli(&["run", "x"]).exits(7).says("got [run] [x]");
    project.write("FROZEN", "");
    project.cli(&["run", "x"]).exits(1).says(BLOCKED);
    assert_eq!(project.findings(), NOTHING);
}

#[test]
fn a_projects_gate_hands_off_to_the_users_override() {
    let project = Project::gated();
    project.write_framework("other", &["run"]);
    project.add("other", &["--global"]);
    project.cli(&["run", "x"]).exits(1).says(BLOCKED);
    project.delete("FROZEN");
    project.cli(&["run", "x"]).exits(7).says(".config/agents-cli/extensions/framework");
}

#[test]
fn a_wrapper_that_calls_the_gate_is_not_handed_its_own_command() {
    let project = Project::compiled();
    project.write(MANIFEST, "commands:\n  override:\n    run: {run: [sh, ./wrap.sh]}\n");
    project.write("wrap.sh", "exec gatewright gate --rules out/policy/policy.rules.yaml -- run\n");
    project.cli(&["run"]).says(BUILT_IN);
}

#[test]
fn a_manifest_that_cannot_be_parked_is_refused_with_the_remedy() {
    let project = Project::compiled();
    project.write(MANIFEST, "commands: {override: {run: {run: [echo]}}}\n");
    let before = project.files();
    project.run(&["apply", "out/policy"]).exits(1).says(MANIFEST).says("on lines of their own");
    assert_eq!(project.files(), before);
}

#[test]
fn a_second_policy_on_the_same_command_is_refused_with_the_remedy() {
    let project = Project::gated();
    project.edit("out/policy/agents-cli-extension.yaml", "name: policy", "name: second");
    project.run(&["apply", "out/policy"]).exits(1).says("gatewright apply --remove policy");
}

#[test]
fn an_override_left_parked_by_the_clis_own_removal_is_reported_and_given_back() {
    let project = Project::gated();
    let version_1 = "commands:\n  override:\n#gatewright-v1#     run: {run: [echo, mine]}\n";
    project.write(MANIFEST, version_1);
    project.delete("FROZEN");
    project.cli(&["run", "x"]).exits(0).says("mine x");
    project.cli(&["extension", "remove", "policy", "--yes"]).exits(0);
    assert_eq!(project.findings(), ["not-applied", "stranded"]);
    project.run(&["apply", "--remove"]).exits(0);
    project.cli(&["run", "x"]).exits(0).says("mine x");
}

#[cfg(target_os = "linux")]
#[test]
fn the_judge_confines_a_vendored_program_that_is_not_itself() {
    let project = Project::compiled();
    let program = "out/policy/bin/gatewright";
    project.edit("out/policy/agents-cli-extension.yaml", "[gatewright,", "[bin/gatewright,");
    project.write_script(program, &format!("touch {}", project.path("written").display()));
    project.run(&["judge", "out/policy"]).exits(1).says("REJECTED");
    assert!(!project.path("written").exists());
}
