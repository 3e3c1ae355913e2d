//! The sixteen accidental ways past a gate, numbered as in docs/reference/verify.md. Each test first shows
//! what the real CLI does.

use gatewright_testkit::Ran;

use crate::fixture::*;

#[test]
fn accident_01_a_missing_copy_is_detected() {
    let project = Project::gated();
    project.cli(&["run"]).exits(1).says(BLOCKED);
    assert_eq!(project.findings(), NOTHING);
    project.delete("extensions");
    project.cli(&["run"]).says(BUILT_IN);
    project.run(&["verify"]).exits(1).says("error[missing]").says("gatewright apply out/policy");
}

#[test]
fn accident_01_a_copy_that_git_ignores_is_detected_before_it_is_cloned() {
    let project = Project::gated();
    project.write(".gitignore", "/extensions/\n");
    project.git(&["init"]);
    project.git(&["add", "--all"]);
    project.git(&["commit", "--message", "all"]);
    assert_eq!(project.findings(), ["git-ignored"]);
    project.git(&["clone", ".", "../clone"]);
    project.cli_in("../clone", &["run"]).says(BUILT_IN);
    project.git(&["add", "--force", "extensions"]);
    assert_eq!(project.findings(), NOTHING);
}

#[test]
fn accident_02_a_failed_update_leaves_the_gate_standing() {
    let project = Project::gated();
    // The judge takes this extension. The project does not, where `lint` has an owner.
    project.write_framework(".", &["lint", "run"]);
    project.edit(
        "out/policy/agents-cli-extension.yaml",
        "  override:\n",
        "  override:\n    lint: {run: [\"true\"]}\n",
    );
    let before = project.files();
    project.run(&["apply", "out/policy", "--allow-unconfined-scripts"]).exits(1).says("conflict");
    assert_eq!(project.files(), before);
    project.delete(MANIFEST);
    project.cli(&["run"]).exits(1).says(BLOCKED);
}

#[test]
fn accident_03_an_unknown_key_or_a_merge_marker_is_detected() {
    let project = Project::gated();
    project.edit("extensions/policy/agents-cli-extension.yaml", "requires:", "reqires:");
    project.cli(&["run"]).says(BUILT_IN);
    assert_eq!(project.findings(), ["edited"]);

    let project = Project::gated();
    project.edit(
        LIST,
        "  sha: local\n",
        "<<<<<<< HEAD\n  sha: local\n=======\n  sha: other\n>>>>>>> topic\n",
    );
    project.cli(&["run"]).says(BUILT_IN);
    project.run(&["verify"]).exits(1).says("error[unparsable]").says("line 5 is a merge marker");
}

#[test]
fn accident_04_an_edited_copy_is_detected_and_apply_repairs_it() {
    let project = Project::gated();
    project.edit(RULES, "level: block", "level: warn");
    project.cli(&["run"]).exits(1).says(BLOCKED);
    project.delete("policy.rules.yaml");
    project.cli(&["run"]).says(BUILT_IN);
    project.run(&["verify"]).exits(1).says("error[edited]").says(RULES);
    project.run(&["apply", "out/policy"]).exits(0).says("in place of the earlier copy");
    assert_eq!(project.findings(), NOTHING);
}

#[test]
fn accident_05_a_users_gate_behind_a_projects_gate_still_decides() {
    let project = Project::gated();
    project.edit("out/policy/policy.rules.yaml", "FROZEN", "EMBARGO");
    project.run(&["apply", "--global", "out/policy"]).exits(0);
    project.cli(&["run"]).exits(1).says(BLOCKED);
    project.delete("FROZEN");
    project.cli(&["run"]).says(BUILT_IN);
    project.write("EMBARGO", "");
    project.cli(&["run"]).exits(1).says("EMBARGO must not exist");
    project.run(&["verify"]).exits(0).says("policy: run; policy (user): run");
}

#[test]
fn accident_05_a_users_gate_behind_another_extension_is_detected() {
    let project = Project::compiled();
    project.write("FROZEN", "");
    project.add("out/policy", &["--global"]);
    project.write_framework("other", &["run"]);
    project.add("other", &[]);
    project.cli(&["run"]).says("framework got");
    assert_eq!(project.findings(), ["shadowed"]);
}

#[test]
fn accident_06_a_root_manifest_is_detected_and_apply_gets_in_front_of_it() {
    let project = Project::gated();
    project.write_framework(".", &["run"]);
    project.cli(&["run"]).says("framework got");
    assert_eq!(findings_of(&mut project.command(), &["--live"]), ["shadowed", "not-live"]);
    project.run(&["apply", "out/policy"]).exits(0);
    project.cli(&["run"]).exits(1).says(BLOCKED).never_says("framework got");
    assert_eq!(findings_of(&mut project.command(), &["--live"]), NOTHING);
}

#[test]
fn accidents_07_and_08_both_names_of_create_are_gated_and_enhance_is_reported() {
    let project = Project::empty();
    project.compile(&["create"], &[]);
    project.add("out/policy", &[]);
    project.write("FROZEN", "");
    project.cli(&["create", "new"]).exits(1).says(BLOCKED);
    project.cli(&["scaffold", "create", "new"]).exits(1).says(BLOCKED);
    project.cli(&["scaffold", "enhance", "--help"]).exits(0).never_says("via extension");
    project
        .run(&["verify"])
        .exits(0)
        .says("`scaffold enhance` is not gated")
        .says("apply --global");
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_accidents_09_and_10_eval_run_meets_the_gate_on_grade_and_keeps_the_frameworks_generate() {
    let project = Project::empty();
    project.write_framework(".", &["eval.generate"]);
    project.compile(&["eval grade"], &[]);
    project.add("out/policy", &[]);
    project.write("FROZEN", "").write("sub/cases.json", "{}");
    let eval_run = || project.cli_in("sub", &["eval", "run", "--dataset", "cases.json"]);
    eval_run().exits(1).says(BLOCKED).never_says("framework got");
    project.delete("FROZEN");
    eval_run()
        .exits(7)
        .says("framework got [eval.generate] [--dataset]")
        .says("/sub/cases.json] [--output]");
}

#[test]
fn accident_10_a_command_that_the_policy_adds_meets_its_gates() {
    let project = Project::gated();
    let added = "added_commands:\n  - name: smoke\n    description: Try the agent.\n    bash: agents-cli run\n";
    project.write("policy.rules.yaml", project.read("policy.rules.yaml") + added);
    project.compile(&["run"], &["--allow-unconfined-scripts"]);
    project.add("out/policy", &[]);
    let mut smoke = project.agents_cli(&["smoke"]);
    let folders = [smoke.get_program(), env!("CARGO_BIN_EXE_gatewright").as_ref()]
        .map(|program| std::path::Path::new(program).parent().unwrap().display().to_string());
    Ran::offline(smoke.env("PATH", format!("{}:/usr/bin:/bin", folders.join(":"))))
        .exits(1)
        .says(BLOCKED);
}

#[test]
fn accident_11_an_exported_bypass_is_detected() {
    let mut project = Project::gated();
    project.0.set(BYPASS, "1");
    project.cli(&["run"]).says(BUILT_IN);
    project.run(&["verify"]).exits(1).says(&format!("unset {BYPASS}"));
    project.0.set(BYPASS, "true");
    project.cli(&["run"]).says(BLOCKED);
    assert_eq!(project.findings(), NOTHING);
}

#[test]
fn accident_12_a_nested_project_is_detected_from_both_sides() {
    let project = Project::gated();
    project.write(&format!("agents/inner/{PROJECT}"), "").write("agents/inner/FROZEN", "");
    project.cli_in("agents/inner", &["run"]).says(BUILT_IN);
    assert_eq!(project.findings(), ["nested"]);
    assert_eq!(findings_of(&mut project.command(), &["agents/inner"]), ["nested"]);
    project.copy_gated_to("agents/inner");
    assert_eq!(project.findings(), NOTHING);
}

#[test]
fn accident_13_a_folder_outside_any_project_is_detected_and_global_closes_it() {
    let project = Project::gated();
    project.delete(PROJECT);
    project.cli(&["run"]).says(BUILT_IN);
    assert_eq!(project.findings(), ["no-project"]);

    project.delete(LIST);
    project.run(&["apply", "--global", "out/policy"]).exits(0);
    project.cli(&["run"]).exits(1).says(BLOCKED);
    assert_eq!(findings_of(&mut project.command(), &["--live"]), NOTHING);
    project.run(&["apply", "--global", "--remove"]).exits(0);
    project.cli(&["run"]).says(BUILT_IN);
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_accidents_14_to_16_a_scaffolded_project_is_told_of_infra_its_pipelines_and_its_upload() {
    let project = Project::empty();
    project.delete(PROJECT);
    let create =
        ["create", "demo", "-y", "-s", "-d", "cloud_run", "--cicd-runner", "google_cloud_build"];
    project.cli(&create).exits(0);
    project.compile(&["deploy"], &[]);
    let source = format!("local@{}", project.path("out/policy").display());
    project.cli_in("demo", &["extension", "add", &source, "--yes"]).exits(0);
    project.cli_in("demo", &["infra", "cicd", "--help"]).exits(0).never_says("via extension");
    project
        .run(&["verify", "demo"])
        .exits(1)
        .says("`infra single-project` is not gated")
        .says("`infra cicd` is not gated")
        .says("the pipeline runs `deploy`, and has no gatewright")
        .says("at: .cloudbuild/staging.yaml:")
        .says("at: .cloudbuild/deploy-to-prod.yaml:")
        .says("warning[not-uploaded]")
        .never_says("git-ignored");
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_accident_15_a_vendored_gate_runs_in_a_clone_with_no_gatewright() {
    let mut project = Project::gated();
    project.write(
        ".github/workflows/ci.yaml",
        "steps:\n  - run: uvx google-agents-cli@1.11.0 run hello\n",
    );
    project.write(".gitignore", "out/\n");
    project.0.set("PATH", "/usr/bin:/bin");
    project.cli(&["run"]).exits(1).says("'gatewright' not found");
    assert_eq!(project.findings(), ["no-gatewright", "pipeline"]);

    project.compile(&["run"], &["--vendor-binary"]);
    project.run(&["compile", "--policy", "policy.md", "--locked"]).exits(1).says("bin/gatewright");
    project.add("out/policy", &[]);
    project.git(&["init"]);
    project.git(&["-c", "core.compression=0", "add", "--all"]);
    project.git(&["commit", "--message", "all"]);
    project.git(&["clone", ".", "../clone"]);
    project.cli_in("../clone", &["run"]).exits(1).says(BLOCKED);
    assert_eq!(findings_of(&mut project.command(), &["../clone"]), NOTHING);
}
