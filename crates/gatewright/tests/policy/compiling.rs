use super::*;

#[test]
fn the_example_compiles_applies_blocks_and_then_lets_the_builtin_run() {
    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
    scratch.write("policy.md", include_str!("../../../../examples/policy.md"));
    scratch
        .run(&["compile", "--policy", "policy.md", "--out", "out"])
        .exits(0)
        .says("ACCEPTED")
        .says("steps passed; --verbose shows them")
        .never_says("$ agents-cli");
    assert_eq!(scratch.read(RULES), include_str!("../../../../examples/policy.rules.yaml"));

    Ran::offline(&mut scratch.agents_cli(&["create", "demo", "-y", "-s", "-d", "cloud_run"]))
        .exits(0);
    Ran::of(scratch.command().current_dir(scratch.path("demo")).args(["apply", "../out/policy"]))
        .exits(0)
        .says("budget.json");
    let deploy =
        || Ran::offline(scratch.agents_cli(&["deploy"]).current_dir(scratch.path("demo/app")));
    deploy().exits(1).says("projected_spend is 612.4; it must be at most monthly_budget, 500");
    edit(&scratch, "demo/budget.json", "612.4", "420");
    deploy().says("deploy is allowed").says("Could not determine GCP project");
}

#[test]
fn the_gate_hands_the_same_words_to_the_cli_that_started_it_and_passes_on_its_exit_code() {
    let scratch =
        drafted("Only run `agents-cli eval compare` when the environment variable TICKET is set.");
    scratch.run(&["compile"]).exits(0);
    scratch.run(&["apply", "out/policy"]).exits(0);
    scratch.write("sub/a b.json", r#"{"score": 1}"#).write("sub/$(c).json", r#"{"score": 2}"#);
    let compare = |second: &str| {
        let mut command = scratch.agents_cli(&["eval", "compare", "a b.json", second]);
        // Neither PATH nor a setting leads to the CLI, and the files are named from a subfolder.
        Ran::offline(
            command
                .env_remove("AGENTS_CLI_BIN")
                .env("TICKET", "1")
                .current_dir(scratch.path("sub")),
        )
    };
    assert!(compare("$(c).json").exits(0).says("eval compare is allowed").stdout.contains("score"));
    compare("missing.json").exits(2).says("does not exist");
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_the_same_input_gives_the_same_bytes_and_names_cover_aliases_and_steps() {
    let policy = "New projects must use --cicd-runner github_actions.\n\nPublishing requires CARD.md to exist.\n\n\
                  `agents-cli eval grade` must not use --traces.\n\n`agents-cli eval dataset synthesize` must use --model.\n";
    let [first, second] = [policy.to_owned(), format!("\u{feff}{}", policy.replace('\n', "\r\n"))]
        .map(|policy| {
            let scratch = project();
            scratch.write("policy.md", policy).run(&["compile"]).exits(0);
            ["agents-cli-extension.yaml", RULES]
                .map(|name| scratch.read(&format!("out/policy/{name}")))
        });
    assert_eq!(first, second);
    for part in [
        "scaffold.create:",
        "publish.gemini-enterprise:",
        "eval.grade:",
        "eval.run:",
        "eval.dataset:",
        ">=1.5.0,<2",
    ] {
        assert!(first[0].contains(part), "{part} in {}", first[0]);
    }
}

#[test]
fn a_flag_that_old_releases_lack_raises_the_version_required() {
    let scratch = drafted("`agents-cli eval generate` must use --mode adk.");
    scratch.run(&["compile"]).exits(0);
    let manifest = scratch.read("out/policy/agents-cli-extension.yaml");
    assert!(manifest.contains(">=1.11.0,<2") && manifest.contains("eval.run:"), "{manifest}");
}

#[test]
fn an_unenforced_sentence_stops_the_extension_unless_that_is_allowed() {
    let scratch = project();
    scratch.write("policy.md", format!("{CARD_POLICY}\nBe kind to users.\n"));
    scratch
        .run(&["compile", "--verbose"])
        .exits(3)
        .says("NOT ENFORCED")
        .says("extension add")
        .says("cannot be overridden")
        .never_says("ACCEPTED");
    assert!(!scratch.path("out").exists());
    scratch.run(&["compile", "--allow-partial"]).exits(0).says("Partial");
    assert!(scratch.read("out/policy/policy.rules.yaml").contains("Be kind to users."));
}

#[test]
fn a_policy_that_claims_a_reserved_command_meets_the_real_refusal() {
    for policy in [
        "Replace the login command with our own sign-on.",
        "Refuse `agents-cli info` when there are uncommitted changes.",
    ] {
        let scratch = project();
        scratch.write("policy.md", policy).run(&["draft"]).exits(3).says("reserves");
        scratch.run(&["compile"]).exits(1).says("REJECTED").says("cannot be overridden");
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn a_wrong_example_is_rejected_and_leaves_the_last_good_extension() {
    let scratch = drafted(CARD_POLICY);
    scratch.run(&["compile", "--out", "extensions"]).exits(0);
    scratch.run(&["apply", "extensions/policy"]).exits(0);
    let good = scratch.read("extensions/policy/policy.rules.yaml");
    edit(&scratch, RULES, "expect: block", "expect: allow");
    scratch.run(&["compile", "--out", "extensions"]).exits(1).says("FAILED").says("REJECTED");
    assert_eq!(scratch.read("extensions/policy/policy.rules.yaml"), good);
    Ran::offline(&mut scratch.agents_cli(&["publish", "gemini"]))
        .exits(1)
        .says("CARD.md must exist");
}

#[test]
fn apply_never_overwrites_data_and_says_when_gatewright_is_not_on_path() {
    let scratch = drafted("Refuse publishing when used in quota.yaml exceeds limit.");
    scratch.run(&["compile"]).exits(0);
    scratch.write("quota.yaml", "used: 1\nlimit: 2\n");
    Ran::of(scratch.command().env("PATH", "/usr/bin:/bin").args(["apply", "out/policy"]))
        .exits(0)
        .says("gatewright is not on PATH");
    assert_eq!(scratch.read("quota.yaml"), "used: 1\nlimit: 2\n");
}

#[test]
fn somebody_elses_folder_is_never_replaced() {
    let scratch = drafted(CARD_POLICY);
    scratch
        .write("out/policy/notes.txt", "mine")
        .run(&["compile"])
        .exits(1)
        .says("choose another --out");
    assert_eq!(scratch.read("out/policy/notes.txt"), "mine");
}

#[test]
fn without_the_cli_there_is_no_verdict_only_the_way_to_get_one() {
    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright"));
    scratch.write("policy.md", CARD_POLICY);
    let compile = |flags: &[&str]| {
        Ran::of(scratch.command().env("PATH", "").arg("compile").args(flags)).exits(2)
    };
    compile(&[]).says("pip install google-agents-cli==1.11.0");
    assert_eq!(compile(&["--json"]).json()["exit_code"], 2);
    assert_eq!(compile(&["--events"]).json()["type"], "done");
}

#[test]
fn locked_fails_on_any_drift_and_writes_nothing() {
    let scratch = drafted(CARD_POLICY);
    let locked = |format: &str| scratch.run(&["compile", "--locked", "--format", format]);
    locked("text").exits(1).says("OUT OF STEP");
    assert!(!scratch.path("out").exists());
    scratch.run(&["compile"]).exits(0);
    assert_eq!(locked("json").exits(0).json()["verdict"], "ACCEPTED");
    locked("junit").exits(0).says(r#"failures="0""#);

    edit(&scratch, "out/policy/policy.rules.yaml", "level: block", "level: warn");
    locked("github").exits(1).says("::error file=out/policy/policy.rules.yaml,");
    let rules = scratch.read(RULES);
    scratch.write("policy.md", format!("{CARD_POLICY}\nKeep \"x\" < 100% & more, always.\n"));
    locked("github")
        .exits(1)
        .says("::error file=policy.md,line=3,title=Keep \"x\" < 100%25 & more%2C always.::");
    locked("junit")
        .exits(1)
        .says("name=\"Keep &quot;x&quot; &lt; 100% &amp; more, always.\"")
        .says(r#"failures="2""#);
    assert_eq!(scratch.read(RULES), rules);
}
