//! `init` on the real CLI's scaffolds, and in a monorepo.

use gatewright_testkit::{Ran, Scratch};

const SOURCE: &str = "https://git.example.com/tools/gatewright.git";

fn scratch() -> Scratch {
    Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli()
}

fn run_in(scratch: &Scratch, folder: &str, arguments: &[&str]) -> Ran {
    Ran::of(scratch.command().args(arguments).current_dir(scratch.path(folder)))
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_a_scaffold_is_live_once_its_pipelines_are_edited_and_keeps_every_line() {
    let scratch = scratch();
    scratch.write("policy.md", "Memory is capped at 8Gi.").run(&["compile"]).exits(0);
    for (runner, file) in [
        ("github_actions", ".github/workflows/staging.yaml"),
        ("google_cloud_build", ".cloudbuild/staging.yaml"),
    ] {
        let name = &runner[..6];
        Ran::offline(&mut scratch.agents_cli(&[
            "create",
            name,
            "-y",
            "-s",
            "-d",
            "cloud_run",
            "--cicd-runner",
            runner,
        ]))
        .exits(0);
        let (run, read) = (
            |words: &[&str]| run_in(&scratch, name, words),
            || scratch.read(&format!("{name}/{file}")),
        );
        run(&["apply", "../out/policy"]).exits(0);
        run(&["verify"]).exits(1).says("init --pipelines");
        let before = read();

        run(&["init", "--pipelines", "--source", &format!("{SOURCE}#v0.0.1")])
            .exits(0)
            .says("Edited");
        run(&["init", "--pipelines", "--source", SOURCE]).exits(0).says("Edited");
        let edited = read();
        run(&["init", "--pipelines", "--source", SOURCE]).exits(0).never_says("Edited");
        run(&["verify"]).exits(0);
        assert!(
            edited == read() && edited.matches(SOURCE).count() == 1 && !edited.contains("v0.0.1"),
            "{edited}"
        );
        let mut lines = edited.lines();
        assert!(before.lines().all(|old| lines.any(|line| line == old)), "{edited}");

        // It only inherits, so it gets no policy of its own, and its workflow only verifies.
        let workflow = scratch.read(&format!("{name}/.github/workflows/policy.yml"));
        assert!(
            !scratch.path(name).join("policy.md").exists()
                && !workflow.contains("compile --locked")
        );
    }
}

#[test]
fn a_pipeline_that_cannot_be_edited_is_left_alone_and_named() {
    let scratch = scratch();
    let text = "jobs: {deploy: {steps: [{run: agents-cli deploy}]}}\r\n";
    scratch.write(".github/workflows/deploy.yml", text);
    scratch.run(&["init", "--pipelines"]).exits(1).says("by hand to .github/workflows/deploy.yml");
    assert_eq!(scratch.read(".github/workflows/deploy.yml"), text);
    scratch.write(".github/workflows/deploy.yml", "jobs:\n\tdeploy: {run: agents-cli deploy}\n");
    scratch.run(&["init", "--pipelines"]).exits(1).says("it is not valid YAML");
    scratch
        .run(&["init", "--source", "https://me:secret@example.com/a"])
        .exits(2)
        .never_says("secret@");
}

#[test]
fn each_project_of_a_monorepo_gets_its_steps_and_its_annotations() {
    let scratch = scratch();
    scratch.write(".git/HEAD", "");
    for name in ["agents/shop", "agents/desk"] {
        scratch.write(&format!("{name}/agents-cli-manifest.yaml"), "");
        run_in(&scratch, name, &["init", "--extends", "../../common"]).exits(0);
    }
    let workflow = scratch.read(".github/workflows/policy.yml");
    assert_eq!(
        ["agents/shop", "agents/desk", "pipx"].map(|text| workflow.matches(text).count()),
        [2, 2, 1]
    );

    scratch.write("common/policy.md", "Agents may not read .env.");
    scratch.write(
        "agents/desk/policy.md",
        scratch.read("agents/desk/policy.md") + "Deploys must feel right.",
    );
    run_in(&scratch, "agents/desk", &["compile", "--format", "github"])
        .says("file=agents/desk/policy.md,line=4");
}
