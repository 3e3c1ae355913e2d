use serde_json::Value;

use super::*;

fn judge(manifest: &str) -> Ran {
    let scratch = project();
    scratch.write("hand/agents-cli-extension.yaml", manifest);
    scratch
        .write("hand/scripts/gate.sh", "echo my gate; exec agents-cli lint")
        .write("hand/bare.sh", "true");
    scratch.run(&["judge", "hand"])
}

fn claiming(kind: &str, command: &str, run: &str) -> String {
    format!("name: hand\ncommands:\n  {kind}:\n    {command}:\n      run: {run}\n")
}

#[test]
fn a_sound_hand_written_extension_is_accepted_and_stops_at_the_handoff() {
    judge(&claiming("override", "lint", "[bash, scripts/gate.sh]"))
        .exits(0)
        .says("my gate")
        .says("proof stops at the hand-off: agents-cli lint");
    judge(&claiming("add", "infra.audit", "[echo, audited]")).exits(0).says("audited");
}

#[test]
fn what_the_cli_takes_and_then_skips_is_rejected_in_its_own_words() {
    let echo = "[echo, hello]";
    let cases = [
        (claiming("override", "eval", echo), "cannot override command group"),
        (claiming("override", "deplyo", echo), "overrides unknown command"),
        (claiming("override", "eval.nope", echo), "has no subcommand"),
        (claiming("override", "eval.dataset.synthesize", echo), "only single-level"),
        (claiming("add", "lint", echo), "which is a built-in"),
        (claiming("add", "policy.check", echo), "is not a built-in"),
        (
            claiming("override", "lint", echo) + "  add:\n    lint:\n      run: [echo]\n",
            "claimed by multiple",
        ),
        (claiming("override", "lint", echo) + "    lint:\n      run: [echo]\n", "duplicate"),
        (
            claiming("override", "lint", echo) + "requires: {agents_cli: ^1.5}\n",
            "not a valid version range",
        ),
        (String::new(), "overrides no command"),
    ];
    for (manifest, words) in cases {
        judge(&manifest).exits(1).says("REJECTED").says(words);
    }
}

#[test]
fn what_the_cli_refuses_is_rejected_in_its_own_words() {
    judge(&claiming("override", "login", "[echo]"))
        .exits(1)
        .says("the CLI refused: Extension claims 'login'");
    judge("reqires: {}\n").exits(1).says("unknown key 'reqires'");
    judge(&claiming("override", "lint", "echo hello")).exits(1).says("a valid list");
}

#[test]
fn a_command_that_cannot_start_is_rejected() {
    let cases = [
        ("[bash, scripts/missing.sh]", "is not in the CLI's copy"),
        ("[no-such-program]", "not found"),
        ("[scripts/gate.sh]", "cannot start"),
        ("[bash, bare.sh]", "write ./bare.sh"),
    ];
    for (run, words) in cases {
        judge(&claiming("override", "lint", run)).exits(1).says(words);
    }
}

#[test]
fn rules_that_the_manifest_leaves_open_are_rejected_without_being_run() {
    let scratch = drafted(CARD_POLICY);
    scratch.run(&["compile"]).exits(0);
    edit(&scratch, "out/policy/agents-cli-extension.yaml", "publish.gemini-enterprise:", "lint:");
    scratch
        .run(&["judge", "out/policy"])
        .exits(1)
        .says("the manifest does not gate it")
        .never_says("its example");
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_forking_and_starting_afresh_give_the_same_transcript() {
    let scratch = drafted("Only publish from the main branch.");
    let transcript = |flags: &[&str]| -> Vec<Value> {
        let ran = Ran::of(scratch.command().args(["compile", "--events"]).args(flags)).exits(0);
        let events = ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events
            .map(|mut event| {
                event.as_object_mut().unwrap().shift_remove("seconds");
                event
            })
            .collect()
    };
    // With no cached surface, the warm process also walks the CLI's commands first.
    std::fs::remove_dir_all(scratch.home().join(".gatewright/cache")).unwrap();
    let warm = transcript(&[]);
    assert_eq!(warm, transcript(&["--cold"]));
    let kinds: Vec<&str> = warm.iter().filter_map(|event| event["kind"].as_str()).collect();
    assert_eq!(
        kinds,
        [
            "add", "list", "info", "help", "run", "example", "example", "example", "bypass",
            "refusal"
        ]
    );
    assert_eq!(warm.last().unwrap()["verdict"], "ACCEPTED");
}
