//! Ctrl+C while the CLI, a host or a model is at work.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use gatewright_testkit::model_server::{ModelServer, Reply};
use gatewright_testkit::real_cli;

use super::*;

const SIGINT: i32 = 2;

/// Interrupts the command once `is_waiting`, and asserts that it cleared up and ended by the signal.
fn interrupt(scratch: &Scratch, arguments: &[&str], is_waiting: impl Fn(&Path) -> bool) {
    let temporary = tempfile::tempdir().unwrap();
    let mut command = scratch.command();
    command.args(arguments).env("TMPDIR", temporary.path()).stdout(Stdio::null());
    let mut child = command.spawn().unwrap();
    while !is_waiting(temporary.path()) {
        assert_eq!(child.try_wait().unwrap(), None, "it ended before it could be interrupted");
        std::thread::sleep(Duration::from_millis(20));
    }
    Ran::of(Command::new("kill").args(["-INT", &child.id().to_string()])).exits(0);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
}

#[test]
fn a_half_done_apply_is_undone() {
    let mut scratch = drafted(CARD_POLICY);
    scratch.run(&["compile"]).exits(0);
    // The real CLI, which stalls when it is asked to confirm the copy that it has just made.
    let (stalled, copy) = (scratch.path("stalled"), scratch.path("extensions/policy"));
    let cli = real_cli::program(Path::new(env!("CARGO_BIN_EXE_gatewright")));
    let stall = format!("[ -d {copy:?} ] && touch {stalled:?} && sleep 600");
    scratch.write_script("bin/agents-cli", &format!("{stall}\nexec {cli:?} \"$@\""));
    let wrapper = scratch.path("bin/agents-cli");
    scratch.set("AGENTS_CLI_BIN", wrapper);

    interrupt(&scratch, &["apply", "--cold", "out/policy"], |_| stalled.exists());
    assert!(!copy.exists());
    assert!(!scratch.path(gatewright_agents_cli::extension::LIST).exists());
}

#[test]
fn a_wait_for_the_model_ends_and_no_rules_are_written() {
    let (server, mut scratch) = (ModelServer::replying([Reply::stall()]), project());
    scratch.set("GATEWRIGHT_BASE_URL", server.base_url()).set("GATEWRIGHT_MODEL", "scripted");
    scratch.write("policy.md", format!("{CARD_POLICY}\nBe kind.\n"));
    interrupt(&scratch, &["draft"], |_| !server.requests().is_empty());
    assert!(!scratch.path(RULES).exists());
}

#[test]
fn a_host_that_stalls_is_stopped_and_its_package_is_not_written() {
    let mut scratch = drafted("Agents may not read .env.");
    scratch.write_script("bin/claude", "touch ../stalled; sleep 600");
    let path = format!("{}:/usr/bin:/bin", scratch.path("bin").display());
    scratch.set("PATH", path);
    interrupt(&scratch, &["compile", "--target", "claude"], |temporary| {
        fs::read_dir(temporary).unwrap().any(|stage| stage.unwrap().path().join("stalled").exists())
    });
    assert!(!scratch.path("out/policy-claude").exists());
}
