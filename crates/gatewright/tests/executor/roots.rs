use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use gatewright_executor::{Controls, Executor, Filesystem, GuardOptions, Options};
use gatewright_testkit::Scratch;
use serde_json::json;

use crate::{assert_error, scratch, tool};

const ROOTS: &[&str] = &["--read-root", "docs", "--write-root", "box"];

fn site() -> Scratch {
    let scratch = scratch();
    scratch.write("box/own", "own").write("docs/page", "page").write("box2/note.csv", "private");
    for (target, link) in
        [("../box2", "box/out"), ("../box2/new", "box/dangling"), ("own", "box/in")]
    {
        symlink(target, scratch.path(link)).unwrap();
    }
    scratch
}

#[test]
fn every_file_tool_is_held_to_the_roots() {
    let scratch = site();
    for path in
        ["box2/note.csv", "box/../box2/note.csv", "box/out/note.csv", "box/out/a/b", "box/dangling"]
    {
        for name in ["file_read", "read_document", "list_directory"] {
            assert_error(tool(&scratch, ROOTS, name, json!({"path": path})), "Security violation:");
        }
        for name in ["file_write", "create_pdf"] {
            assert_error(
                tool(&scratch, ROOTS, name, json!({"path": path, "content": ""})),
                "Security violation:",
            );
        }
    }
    let write =
        |flags, path| tool(&scratch, flags, "file_write", json!({"path": path, "content": "new"}));
    assert_error(write(ROOTS, "docs/page"), "outside the roots for writing");
    assert_error(write(&["--read-root", "."], "docs/page"), "writing files is turned off");
    assert_eq!(write(ROOTS, "box/in")["success"], true);
    assert_eq!(write(&["--write-root", "fresh"], "fresh/a/b")["success"], true);
    assert_eq!(write(&["--write-root", "docs/page"], "docs/page")["success"], true);
    assert_eq!(
        tool(&scratch, ROOTS, "file_read", json!({"path": "box/own"}))["output"]["content"],
        "new"
    );
    assert_eq!(fs::read_dir(scratch.path("box2")).unwrap().count(), 1);
}

#[test]
fn a_link_swapped_in_after_the_decision_leads_nowhere() {
    let scratch = site();
    let mut options = Options::default();
    options.filesystem =
        Some(Filesystem::new(vec![scratch.path("box")], vec![scratch.path("box")]));
    let executor = Executor::new(options, GuardOptions::default()).unwrap();
    let path = scratch.path("box/later/note.csv");
    let calls = [
        executor.prepare("file_read", json!({"path": path})).unwrap(),
        executor.prepare("file_write", json!({"path": path, "content": ""})).unwrap(),
    ];
    symlink("../box2", scratch.path("box/later")).unwrap();
    for call in calls {
        assert_error(json!(executor.run(call, None, &Controls::default())), "Permission denied");
    }
}

#[test]
fn commands_are_held_to_the_roots_even_with_the_checks_off() {
    let scratch = site();
    fs::write(scratch.home().join(".gitconfig"), "[user]\nname = Tester\n").unwrap();
    let run =
        |flags: &[&str], command| scratch.run(&[&["exec"], ROOTS, flags, &[command]].concat());
    run(&[], "cat docs/page > box/copy && touch $(mktemp) && git config --global user.name")
        .exits(0)
        .says("Tester")
        .says("sandbox: files confined, network open");
    for command in ["cat box/out/note.csv", "touch docs/new", "echo > box/dangling"] {
        run(&["--dangerously-skip-security-checks"], command).exits(1).says("Permission denied");
    }
    run(&["--sandbox", "off"], "cat box2/note.csv").exits(0).says("private").never_says("confined");
}

#[test]
fn the_network_can_be_turned_off_with_or_without_roots() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!(": > /dev/tcp/127.0.0.1/{}", server.local_addr().unwrap().port());
    let scratch = site();
    for (roots, network, code) in [(ROOTS, "on", 0), (ROOTS, "off", 1), (&[], "off", 1)] {
        let ran = scratch.run(
            &[&["exec", "--yes", "--json", "--network", network], roots, &[&connect]].concat(),
        );
        let expected = json!({"files": !roots.is_empty(), "network": network == "off"});
        assert_eq!(ran.exits(code).json()["output"]["confinement"], expected);
    }
}

#[test]
fn secrets_stay_out_of_a_sandbox_unless_they_are_passed() {
    let mut scratch = site();
    scratch.set("PLAIN", "a").set("GH_TOKEN", "b").set("GATEWRIGHT_API_KEY", "c");
    let seen = |flags: &[&str]| {
        scratch
            .run(
                &[&["exec", "--yes"], flags, &["echo $PLAIN$GH_TOKEN$GATEWRIGHT_API_KEY"]].concat(),
            )
            .stdout
    };
    assert_eq!(seen(&[]), "ab\n");
    assert_eq!(seen(ROOTS), "a\n");
    assert_eq!(seen(&[ROOTS, &["--options", r#"{"passEnv": ["GH_TOKEN"]}"#]].concat()), "ab\n");
}
