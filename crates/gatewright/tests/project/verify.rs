//! What `verify` reads, and how it reports.

use serde_json::json;

use crate::fixture::*;

const CHECKSUMS: &str = "extensions/policy/checksums.txt";

#[test]
fn a_folder_of_projects_is_reported_as_a_table_json_and_sarif() {
    let fleet = Project::empty();
    fleet.delete(PROJECT);
    ["good", "team a/edited", "team a/edited too"]
        .iter()
        .for_each(|folder| fleet.copy_gated_to(folder));
    for folder in ["team a/edited", "team a/edited too"] {
        fleet.edit(&format!("{folder}/{RULES}"), "level: block", "level: warn");
    }
    assert_eq!(
        fleet.run(&["verify"]).exits(1).stdout,
        "\
PROJECT            STATE     GATES        FINDINGS
good               live      policy: run  -
team a/edited      NOT LIVE  policy: run  edited
team a/edited too  NOT LIVE  policy: run  edited

error[edited]: the copy of `policy` was edited: policy.rules.yaml is not what was judged
   in: team a/edited and team a/edited too
   at: extensions/policy/policy.rules.yaml
  fix: restore it from git, or compile the policy and run `gatewright apply out/policy`

The policy is live in 1 of 3 projects.
"
    );

    let report = fleet.run(&["verify", "--json", "good", "good/out", "absent"]).exits(1).json();
    assert_eq!(report["projects"].as_array().unwrap().len(), 2);
    assert_eq!((&report["live"], &report["projects"][0]["live"]), (&json!(false), &json!(true)));
    assert_eq!(report["projects"][0]["policies"][0]["commands"], json!(["run"]));
    assert_eq!(report["projects"][1]["findings"][0]["id"], "no-project");

    let log = fleet.run(&["verify", "--format", "sarif"]).exits(1).json();
    let result = &log["runs"][0]["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("edited"), &json!("error")));
    let place = &result["locations"][0]["physicalLocation"]["artifactLocation"];
    assert_eq!(place["uri"], format!("team%20a/edited/{RULES}"));
}

#[test]
fn the_manual_explains_every_kind_of_finding() {
    let manual = include_str!("../../../../docs/reference/verify.md");
    for check in gatewright_agents_cli::verify::CHECKS {
        assert!(manual.contains(&format!("| `{}` |", check.id)), "{}", check.id);
    }
}

#[test]
fn each_kind_of_damage_is_named() {
    let found_after = |damage: &dyn Fn(&Project)| {
        let project = Project::gated();
        damage(&project);
        project.findings()
    };
    let overwritten =
        |path: &str, content: &[u8]| found_after(&|project| _ = project.write(path, content));
    assert_eq!(found_after(&|project| project.delete(RULES)), ["missing"]);
    assert_eq!(found_after(&|project| project.delete(LIST)), ["not-applied"]);
    assert_eq!(found_after(&|project| project.delete(CHECKSUMS)), ["edited"]);
    assert_eq!(overwritten(CHECKSUMS, b""), ["edited"]);
    assert_eq!(overwritten(LIST, b"extensions: policy"), ["unparsable"]);
    assert_eq!(overwritten(LIST, b"\xff\xfee\0:\0"), ["unparsable"]);
    assert_eq!(overwritten(LIST, b"extensions:\n- name: policy\t\n"), ["unparsable"]);
    assert_eq!(overwritten(MANIFEST, b"commands: ["), ["unparsable"]);
    assert_eq!(overwritten("extensions/policy/agents-cli-extension.yaml", b""), ["edited"]);
    assert_eq!(overwritten("extensions/policy/.DS_Store", b""), NOTHING);
    assert_eq!(Project::empty().findings(), ["not-applied"]);
}

#[test]
fn a_checkout_with_windows_line_ends_is_not_an_edit() {
    let project = Project::gated();
    for path in project.files().0.keys() {
        project.write(path, format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")));
    }
    project.cli(&["run"]).exits(1).says(BLOCKED);
    assert_eq!(project.findings(), NOTHING);
}

#[test]
fn checksums_of_version_1_are_a_header_and_the_lines_of_sha256sum() {
    let project = Project::gated();
    let line = |name: &str| {
        format!(
            "{}  {name}\n",
            gatewright_rules::digest(project.read(&format!("extensions/policy/{name}")))
        )
    };
    let sample = format!(
        "# gatewright checksums, version 1\n{}{}",
        line(MANIFEST),
        line("policy.rules.yaml")
    );
    assert_eq!(project.read(CHECKSUMS), sample);
}

#[test]
fn a_copy_without_checksums_is_compared_with_the_clis_stamp() {
    let project = Project::compiled();
    project.delete("out/policy/checksums.txt");
    project.write("out/policy/data/a/x.json", "1").write("out/policy/data/a-b/x.json", "2");
    project.add("out/policy", &[]);
    assert_eq!(project.findings(), NOTHING);
    project.edit(RULES, "level: block", "level: warn");
    assert_eq!(project.findings(), ["edited"]);
}

#[test]
fn ignore_patterns_count_as_git_counts_them() {
    let project = Project::gated();
    project.write(".gitignore", "*.rules.yaml\r\n");
    assert_eq!(project.findings(), ["git-ignored"], "before there is a repository");
    project.write(".gitignore", "*.rules.yaml\n!policy.rules.yaml\n");
    project.git(&["init"]);
    assert_eq!(project.findings(), NOTHING);
    project.write(".git/info/exclude", "checksums.*\n");
    assert_eq!(project.findings(), ["git-ignored"]);
    project.delete(".git/info/exclude");
    project.delete(".gitignore");
    project.write("../home/.config/git/ignore", "extensions\n");
    assert_eq!(project.findings(), ["git-ignored"]);
}

#[test]
fn rules_that_changed_since_they_were_applied_are_an_error_and_comments_are_not() {
    let project = Project::gated();
    project.edit("policy.rules.yaml", "version: 1\n", "version: 1 # reviewed\n");
    assert_eq!(project.findings(), NOTHING);
    project.write("../central.yaml", project.read(RULES).replace("FROZEN", "EMBARGO"));
    assert_eq!(findings_of(&mut project.command(), &["--rules", RULES]), NOTHING);
    assert_eq!(findings_of(&mut project.command(), &["--rules", "../central.yaml"]), ["stale"]);
    project.edit("policy.rules.yaml", "FROZEN", "EMBARGO");
    assert_eq!(project.findings(), ["stale"]);
}

#[test]
fn waivers_are_reported_and_do_not_fail() {
    let project = Project::gated();
    let waive = |until: &str| {
        let waiver = format!(
            "{{rule: frozen, reason: incident, by: ops, granted: 2020-01-01, until: {until}}}"
        );
        project.write("policy.waivers.yaml", format!("version: 1\nwaivers: [{waiver}]\n"));
        project.run(&["verify"]).exits(0)
    };
    waive("2999-01-01").says("warning[waived]: frozen is waived until 2999-01-01 by ops: incident");
    waive("2020-01-02").says("note[dead-waiver]").says("expired after 2020-01-02");
    waive("soon").says("no waiver counts");
}

#[test]
fn a_cli_out_of_range_is_detected_without_starting_it() {
    let project = Project::compiled();
    project.add("out/policy", &[]);
    project.delete("extensions/policy/checksums.txt");
    project.edit("extensions/policy/agents-cli-extension.yaml", "<2", "<1.6");
    project.cli(&["run"]).exits(1).says("requires agents-cli");
    project
        .run(&["verify"])
        .exits(1)
        .says("error[cli-version]: the installed agents-cli is version 1.11.0");
}

#[test]
fn pipelines_are_read_for_pins_bypasses_and_gatewright() {
    let project = Project::gated();
    let found_with = |steps: &str| {
        project.write(".github/workflows/ci.yml", format!("jobs:\n  ci:\n    steps:\n{steps}"));
        project.findings()
    };
    let install = "      - run: pipx install gatewright\n";
    let run = "      - run: uvx google-agents-cli@1.11.0 run hello\n";
    assert_eq!(found_with(run), ["pipeline"]);
    assert_eq!(found_with(&run.replace("run hello", "lint")), NOTHING);
    assert_eq!(found_with(&format!("{install}{run}")), NOTHING);
    assert_eq!(
        found_with(&format!("{install}{}", run.replace("1.11.0", "1.4.2"))),
        ["cli-version"]
    );
    assert_eq!(found_with(&format!("{install}{run}        env: {{{BYPASS}: 1}}\n")), ["bypass"]);
}

#[test]
fn a_monorepos_pipeline_counts_for_the_project_that_it_names() {
    let repository = Project::empty();
    repository.delete(PROJECT);
    repository.git(&["init"]);
    ["agents/one", "agents/two"].iter().for_each(|folder| repository.copy_gated_to(folder));
    repository
        .write(".gitlab-ci.yml", "try:\n  script:\n    - cd agents/one && agents-cli run hello\n");
    assert_eq!(findings_of(&mut repository.command(), &["agents/one"]), ["pipeline"]);
    assert_eq!(findings_of(&mut repository.command(), &["agents/two"]), NOTHING);
}
