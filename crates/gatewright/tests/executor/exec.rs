use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use gatewright_rules::Outcome;
use gatewright_testkit::Ran;

use crate::{RISKY, log, scratch};

#[test]
fn streams_and_the_exit_code_pass_through() {
    let ran = scratch().run(&["exec", "echo out; echo err >&2; exit 7"]).exits(7);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("out\n", "err\n"));
    let ran = scratch().run(&["exec", "--json", "--", "echo out; exit 7"]).exits(7);
    assert_eq!(ran.json()["output"]["stdout"], "out\n");
}

#[test]
fn several_words_stay_words() {
    let ran = scratch().run(&["exec", "printf", "[%s]", "a b", "$HOME;", "--json"]).exits(0);
    assert_eq!(ran.stdout, "[a b][$HOME;][--json]");
    scratch().run(&["exec", "echo a", "--yes"]).exits(2).says("options go before");
}

#[test]
fn a_timeout_and_a_fault_have_their_own_codes() {
    scratch().run(&["exec", "--timeout", "50", "sleep 20"]).exits(124).says("timed out");
    scratch().run(&["exec", "--cwd", "gone", "true"]).exits(2).says("gone does not exist");
}

#[test]
fn asking_with_nobody_there_refuses_and_yes_lifts_no_denial() {
    let scratch = scratch();
    scratch.run(&["exec", RISKY]).exits(1).says("approval is needed");
    scratch.run(&["exec", "--yes", "--block", "rev", RISKY]).exits(1).says("block list");
    assert!(!scratch.path("marker").exists());
    scratch.run(&["exec", "--yes", RISKY]).exits(0);
    assert_eq!(scratch.read("marker"), "ran\n");

    let logged: Vec<_> =
        log(&scratch).iter().map(|record| (record.outcome, record.approved)).collect();
    assert_eq!(logged, [(Outcome::Ask, None), (Outcome::Deny, None), (Outcome::Ask, Some(true))]);
}

#[test]
fn a_command_cannot_grant_itself_more_by_calling_gatewright() {
    let scratch = scratch();
    for flag in ["--yes", "--dangerously-skip-security-checks"] {
        scratch.run(&["exec", "--yes", "gatewright", "exec", flag, RISKY]).exits(1).says("may not");
    }
    assert!(!scratch.path("marker").exists());
}

#[test]
fn a_person_at_a_terminal_is_asked() {
    let terminal =
        "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
    for (answer, code) in [("\n", 1), ("Y\n", 0)] {
        let scratch = scratch();
        let keys = std::fs::File::open(scratch.write("keys", answer).path("keys")).unwrap();
        let mut python = Command::new("python3");
        python.current_dir(scratch.path("")).env("GATEWRIGHT_HOME", scratch.home()).stdin(keys);
        python.args(["-c", terminal, env!("CARGO_BIN_EXE_gatewright"), "exec", RISKY]);
        Ran::of(&mut python).exits(code).says(RISKY).says("[y/N]");
        assert_eq!(scratch.path("marker").exists(), code == 0);
    }
}

#[test]
fn an_interrupt_reaches_the_command() {
    let scratch = scratch();
    let script = "echo started; exec sleep 100";
    let mut running = scratch
        .command()
        .args(["exec", script])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(running.stdout.take().unwrap()).lines();
    lines.next();
    Ran::of(scratch.program("bash").args(["-c", &format!("kill -INT {}", running.id())])).exits(0);
    assert_eq!(running.wait().unwrap().code(), Some(130));
}

#[test]
fn the_log_holds_no_secret_and_its_failure_stops_nothing() {
    let mut scratch = scratch();
    scratch.run(&["exec", "API_TOKEN=hunter2 true --password hunter2"]).exits(0);
    let record = &log(&scratch)[0];
    assert_eq!((&*record.source, &*record.command), ("exec", "API_TOKEN=*** true --password ***"));

    let home = scratch.write("home/decisions.jsonl/in-the-way", "").path("home");
    scratch.set("GATEWRIGHT_HOME", home).run(&["exec", "true"]).exits(0).says("not logged");
}
