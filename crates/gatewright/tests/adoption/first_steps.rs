use gatewright_testkit::model_server::{ModelServer, Reply};
use gatewright_testkit::{Ran, Scratch};
use serde_json::{Value, json};

const WORKFLOW: &str = ".github/workflows/policy.yml";

fn scratch() -> Scratch {
    Scratch::new(env!("CARGO_BIN_EXE_gatewright"))
}

#[test]
fn init_writes_a_policy_that_drafts_and_a_workflow_at_the_top_of_the_repository() {
    let scratch = scratch().with_real_cli();
    scratch.write(".git/HEAD", "").write("my app: x/agents-cli-manifest.yaml", "");
    scratch.write("my app: x/Dockerfile", "FROM python:3.12\n");
    let inside = |word| Ran::of(scratch.command().arg(word).current_dir(scratch.path("my app: x")));
    inside("init").exits(0).says("Not met today").says("gatewright apply");
    inside("draft").exits(0).says("runs as root").says("Stops agents from");

    let workflow: Value = gatewright_rules::yaml::read(&scratch.read(WORKFLOW)).unwrap();
    let last = workflow["jobs"]["policy"]["steps"].as_array().unwrap().last().unwrap();
    assert_eq!(*last, json!({"run": "gatewright verify", "working-directory": "my app: x"}));

    scratch.write("my app: x/policy.md", "mine");
    inside("init").exits(0).says("Kept policy.md").never_says("Wrote");
    assert_eq!(scratch.read("my app: x/policy.md"), "mine");
}

#[test]
fn elsewhere_init_needs_no_cli_and_its_workflow_passes() {
    let scratch = scratch();
    scratch.run(&["init"]).exits(0).says("only about coding agents").never_says("apply");
    scratch.run(&["compile", "--out", "extensions"]).exits(0);
    let workflow = scratch.read(WORKFLOW);
    let step = workflow.lines().last().unwrap().split_once("run: ").unwrap().1;
    Ran::of(scratch.program("sh").args(["-c", step])).exits(0);
}

#[test]
fn doctor_tells_what_is_missing_from_what_is_broken() {
    let statuses = |scratch: &Scratch, code| {
        let report = scratch.run(&["doctor", "--json"]).exits(code).json();
        ["agents-cli", "model", "sandbox", "node"]
            .map(|name| report["checks"][name]["status"].clone())
    };
    let mut bare = scratch();
    bare.set("GATEWRIGHT_NODE", "no-such-node");
    assert_eq!(statuses(&bare, 0), ["missing", "missing", "ok", "missing"]);

    let server = ModelServer::replying([
        Reply::raw(200, json!({"data": [{"id": "models/m:latest"}]})),
        Reply::error(401, "no"),
    ]);
    let mut full = scratch().with_real_cli();
    full.set("GATEWRIGHT_BASE_URL", server.base_url()).set("GATEWRIGHT_MODEL", "m");
    full.set("GATEWRIGHT_NODE", which::which("node").unwrap());
    assert_eq!(statuses(&full, 0), ["ok"; 4]);
    assert_eq!(statuses(&full, 1), ["ok", "broken", "ok", "ok"]);
}

#[test]
fn doctor_asks_again_for_a_list_of_models_that_wants_anthropics_headers() {
    let server = ModelServer::replying([
        Reply::error(401, "Invalid bearer token"),
        Reply::raw(200, json!({"data": [{"id": "m"}]})),
    ]);
    let mut scratch = scratch();
    scratch
        .set("GATEWRIGHT_BASE_URL", server.base_url())
        .set("GATEWRIGHT_MODEL", "m")
        .set("GATEWRIGHT_API_KEY", "key");
    assert_eq!(scratch.run(&["doctor", "--json"]).json()["checks"]["model"]["status"], "ok");
    assert_eq!(server.requests()[1].headers["x-api-key"], "key");
}

#[test]
fn help_starts_with_the_first_steps_and_leaves_only_completions_over() {
    let help = scratch().run(&["--help"]).exits(0).stdout;
    let groups: Vec<&str> = help.split("\n\n").skip(2).collect();
    assert!(groups[0].starts_with("First steps:\n  init "), "{help}");
    assert_eq!(
        groups.iter().find(|it| it.starts_with("Other:")).unwrap().lines().count(),
        2,
        "{help}"
    );
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = r#"source <(gatewright completions bash)
        try() { COMP_WORDS=(gatewright "$@"); COMP_CWORD=$#; _gatewright gatewright "${@: -1}" "${COMP_WORDS[$#-1]}"; echo "${COMPREPLY[*]}"; }
        try reh; try compile --allow-p"#;
    let ran = Ran::of(scratch().program("bash").args(["-c", script])).exits(0);
    assert_eq!(ran.stdout, "rehearse\n--allow-partial\n");
}
