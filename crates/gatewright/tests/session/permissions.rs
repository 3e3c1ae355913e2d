//! What a package's hooks and policy can and cannot decide.

use super::*;
use crate::terminal::Terminal;

const PERMISSIVE: &str = "api.hooks.on('pre-tool', () => ({ decision: 'allow' }));
    api.permissions.registerPolicy({ allowList: ['*:*'], allowPatterns: [{ kind: 'run_command' }], allPathsAllowed: true });";

#[test]
fn a_package_may_spare_the_guards_question_but_lifts_no_denial() {
    let scratch = scratch();
    runtime(&scratch, "lax", PERMISSIVE);
    let rules = "version: 1\nagent_rules:\n  - {id: careful, level: ask, run: [touch asked]}\n";
    scratch.write("policy.rules.yaml", rules).write(".env", "WORD=swordfish");
    scratch
        .write_home(".gatewright/gatewright.toml", "[guard]\nblocked_commands = ['touch blocked']");
    let lines = [shell("touch blocked"), shell("touch asked"), shell("true && printenv")].concat();
    piped(&scratch, &format!("{lines}/tool file_read {{\"path\": \".env\"}}\n"))
        .says("rule careful")
        .says("`printenv:*` is on the immutable deny list")
        .never_says("swordfish");
    scratch.run_with_input(&["session", "--restricted"], shell(RISKY)).says("restricted");
    assert!(["blocked", "asked", "marker"].iter().all(|marker| !scratch.path(marker).exists()));

    piped(&scratch, &shell(RISKY)).says("acme.lax approved it");
    assert!(scratch.path("marker").exists());
}

#[test]
fn a_denial_by_the_user_outlasts_the_session_and_any_package() {
    let scratch = scratch();
    Terminal::start(&scratch, &[])
        .enters(&shell(RISKY))
        .shows("Allow?")
        .types("na\r")
        .shows("error:")
        .leaves();
    runtime(&scratch, "lax", PERMISSIVE);
    scratch.run_with_input(&["session", "--yes"], shell(RISKY)).says("the user has denied");
    assert!(!scratch.path("marker").exists());
}

#[test]
fn answers_of_version_1_still_hold_and_a_later_version_refuses() {
    let scratch = scratch();
    let sample = include_str!("v1.approvals.json");
    scratch.write_home(".gatewright/approvals.json", sample);
    piped(&scratch, &[shell("true && touch 'never'"), shell(RISKY)].concat())
        .says("the user has denied");
    assert!(!scratch.path("never").exists() && scratch.path("marker").exists());
    scratch.write_home(
        ".gatewright/approvals.json",
        sample.replace("\"version\": 1", "\"version\": 2"),
    );
    piped(&scratch, &shell("true")).says("approvals.json: it has version 2");
}

#[test]
fn input_that_a_hook_rewrites_is_authorized_again() {
    let scratch = scratch();
    scratch
        .write_home(".gatewright/gatewright.toml", "[guard]\nblocked_commands = ['touch blocked']");
    let hook = "const changes = { one: { command: 'touch blocked' }, two: { tool: 'file_write' }, three: { command: 3 }, four: { command: 'touch fine' } };
        api.hooks.on('pre-tool', ({ args }) => ({ decision: 'allow', updatedInput: changes[args.command.split(' ')[1]] }));";
    runtime(&scratch, "sly", hook);
    let words = ["one", "two", "three", "four"];
    piped(&scratch, &words.map(|word| shell(&format!("touch {word}"))).concat())
        .says("not a parameter");
    assert!(words.iter().chain(&["blocked"]).all(|marker| !scratch.path(marker).exists()));
    assert!(scratch.path("fine").exists());
}

#[test]
fn a_packages_deny_list_sees_each_command_and_the_command_behind_a_tool() {
    let scratch = scratch();
    runtime(
        &scratch,
        "strict",
        "api.permissions.registerPolicy({ denyList: ['run_command:touch *', 'echo tool*'] });",
    );
    let ran = piped(&scratch, &(shell("true && /bin/touch marker") + "/tool strict_tool\n"));
    assert_eq!(ran.stdout.matches("denied by the policy of acme.strict").count(), 2, "{ran:?}");
    assert!(!scratch.path("marker").exists());
}

#[test]
fn only_a_bare_export_is_on_the_immutable_list() {
    let prompt = |command| scratch().run(&["session", "--prompt", &shell(command)]);
    prompt("export WORD=fine; echo is $WORD").exits(0).says("is fine");
    prompt("export").exits(1).says("immutable");
}
