use super::*;

#[test]
fn agents_cli_is_decided_in_any_spelling() {
    let scratch = drafted(ABOUT_DEPLOYS);
    let spellings = [
        "agents-cli deploy",
        "uvx google-agents-cli deploy",
        "uvx --from google-agents-cli==1.11.0 agents-cli deploy",
        "uv run agents-cli deploy",
        "pipx run google-agents-cli deploy",
        "python3 -m google.agents.cli.main deploy",
        "cd src && ../.venv/bin/agents-cli deploy",
        "AGENTS_CLI_DISABLE_OVERRIDES=1 agents-cli deploy",
        "export AGENTS_CLI_DISABLE_OVERRIDES=1; agents-cli deploy",
        "env AGENTS_CLI_DISABLE_OVERRIDES=1 agents-cli deploy",
    ];
    for (region, decision, because) in
        [("us-west1", "deny", "rule region"), ("europe-west1", "allow", "")]
    {
        let mut lines = spellings.map(|line| format!("{line} --region {region}")).to_vec();
        lines.push(format!("bash -c \"R={region}; agents-cli deploy --region=\\$R\""));
        assert_rated(
            &scratch,
            decision,
            because,
            &lines.iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
    assert_rated(
        &scratch,
        "allow",
        "",
        &["agents-cli deploy --status", "agents-cli deploy --help", "agents-cli lint"],
    );
}

#[test]
fn the_facts_are_those_of_the_project_that_the_command_runs_in() {
    let scratch = drafted(ABOUT_DEPLOYS);
    scratch.write("budget.json", r#"{"spent": 3, "limit": 2}"#);
    let (elsewhere, line) =
        (scratch.home(), "cd ../work && agents-cli deploy --region europe-west1");
    scratch
        .run(&["assess", "--cwd", elsewhere.to_str().unwrap(), line])
        .exits(1)
        .says("spent is 3");
    scratch.run(&["waive", "budget", "--reason", "launch", "--until", "2999-01-01"]).exits(0);
    assert_rated(&scratch, "allow", "", &[line]);
}

#[test]
fn what_cannot_be_decided_or_goes_round_the_gate_asks() {
    let scratch = drafted(ABOUT_DEPLOYS);
    assert_rated(&scratch, "ask", "run time", &["agents-cli deploy --region $(cat where)"]);
    assert_rated(
        &scratch,
        "ask",
        "for people to use",
        &["AGENTS_CLI_DISABLE_OVERRIDES=1 make deploy", "export AGENTS_CLI_DISABLE_OVERRIDES=1"],
    );
    let round = [
        "gcloud run deploy shop --source .",
        "gcloud --project p beta run deploy shop",
        "adk deploy cloud_run .",
        "kubectl --request-timeout 30s apply -f shop.yaml",
        "kubectl apply --dry-run=none -f shop.yaml",
        "kubectl run shop --image shop",
        "helm rollback shop 3",
    ];
    assert_rated(&scratch, "deny", "pass --region", &round[..2]);
    assert_rated(&scratch, "ask", "where the policy is checked", &round[2..]);
    assert_rated(&scratch, "allow", "", &["gcloud run services list", "gcloud run deploy --help"]);
    assert_rated(&drafted(ABOUT_AGENTS), "allow", "", &round);
}

#[test]
fn with_no_gate_to_decide_again_facts_that_may_have_changed_ask() {
    let line = "git switch other && agents-cli deploy --region europe-west1";
    assert_rated(&drafted(ABOUT_DEPLOYS), "ask", "run it alone", &[line]);
    assert_rated(&drafted("Only deploy to europe-west1."), "allow", "", &[line]);
}

#[test]
fn an_agent_that_may_not_deploy_is_stopped_in_other_ways_too() {
    let scratch = drafted("Agents must not deploy.");
    assert_rated(&scratch, "deny", "must not deploy", &["gcloud run deploy shop"]);
    assert_rated(&scratch, "ask", "", &["adk deploy cloud_run ."]);
}
