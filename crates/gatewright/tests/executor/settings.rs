use std::fs;

use gatewright_testkit::Scratch;
use serde_json::json;

use crate::{RISKY, assert_error, log, scratch, tool};

fn configured(user: &str, project: &str) -> Scratch {
    let scratch = scratch();
    let home = scratch.home().join(".gatewright");
    fs::create_dir(&home).unwrap();
    fs::write(home.join("gatewright.toml"), format!("[executor]\n{user}")).unwrap();
    scratch.write("gatewright.toml", format!("[executor]\n{project}"));
    scratch
}

#[test]
fn only_the_user_can_skip_the_checks_and_it_is_loud() {
    let skip = "dangerously_skip_security_checks = true";
    configured("", skip).run(&["exec", RISKY]).exits(1).says("is ignored");

    let scratch = configured(skip, "");
    let ran = scratch.run(&["exec", "--json", RISKY]).exits(0);
    assert!(ran.stderr.contains("checks are OFF") && ran.stdout.contains("checks are OFF"));
    assert_eq!(log(&scratch)[0].rules[0].id, "skip-checks");
}

#[test]
fn a_project_cannot_loosen_anything() {
    let user = "network = false\nallowed_commands = ['echo', 'touch']\nfilesystem = {allow_write = true, write_roots = ['box']}";
    let project = "network = true\nsandbox = false\nallowed_commands = ['ls', 'echo', 'touch']\nenv = {NOTE = 'set'}\n\
                   filesystem = {allow_read = true, allow_write = true, read_roots = ['/'], write_roots = ['/']}";
    let scratch = configured(user, project);
    scratch.write("box/file", "");
    scratch.run(&["exec", "ls"]).exits(1).says("allow list");
    let ran = scratch.run(&["exec", "echo [$NOTE]; touch box/new outside"]).exits(1);
    ran.says("[]").says("files and network confined");
    assert!(scratch.path("box/new").exists() && !scratch.path("outside").exists());
    assert_error(tool(&scratch, &[], "file_read", json!({"path": "box/file"})), "turned off");
}

#[test]
fn a_projects_limits_hold_against_flags_but_its_timeout_does_not() {
    let project = "timeout = 1\nblocked_commands = ['rev']\nfilesystem = {allow_write = true, write_roots = ['out']}";
    let scratch = configured("", project);
    scratch.run(&["exec", "sleep 20"]).exits(124);
    scratch.run(&["exec", "--timeout", "60000", "sleep 0.05"]).exits(0);
    scratch.run(&["exec", "--yes", RISKY]).exits(1).says("block list");
    let write = |path| {
        tool(&scratch, &["--write-root", "."], "file_write", json!({"path": path, "content": ""}))
    };
    assert_eq!(write("out/a")["success"], true);
    assert_error(write("a"), "outside the roots");
}

#[test]
fn mistakes_name_the_file_and_the_key() {
    configured("", "time_out = 5")
        .run(&["exec", "true"])
        .exits(2)
        .says("gatewright.toml")
        .says("time_out");
    configured("agent_workspace = {agent_id = '../up'}", "")
        .run(&["exec", "true"])
        .exits(2)
        .says("must name a folder inside");
}
