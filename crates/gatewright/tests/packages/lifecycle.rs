use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use gatewright_testkit::Ran;
use serde_json::json;

use crate::{call, codes, entries, package, root, run, scratch, snapshot};

#[test]
fn a_new_package_goes_through_its_whole_life() {
    let scratch = scratch();
    run(&scratch, "").exits(0).says("doctor");
    run(&scratch, "new acme.hello").exits(0);
    run(&scratch, "new acme.hello").exits(1).says("already exists");
    let valid =
        "Valid extension acme.hello@0.1.0 (1 tool, 1 agent, 1 skill, 0 runtime entrypoints)";
    run(&scratch, "validate acme.hello").exits(0).says(valid).never_says("warning");
    run(&scratch, "list").exits(0).says("No extensions installed.");
    assert!(!scratch.home().join(".gatewright").exists());

    run(&scratch, "install acme.hello").exits(0).says("Installed acme.hello@0.1.0");
    assert_eq!(run(&scratch, "list").stdout, "acme.hello  0.1.0  user  enabled  copied\n");
    let record = json!({
        "id": "acme.hello", "name": "acme.hello", "version": "0.1.0", "description": "Say what this package is for.",
        "scope": "user", "disabled": false, "linked": false, "trusted": false,
        "root": root(&scratch).join("acme.hello").canonicalize().unwrap(),
        "tools": ["acme_hello_greet"], "agents": ["acme-hello-greeter"], "skills": ["acme-hello-greeting"], "runtime": [],
    });
    assert_eq!(
        run(&scratch, "list --json").json(),
        json!({"extensions": [record], "diagnostics": []})
    );
    run(&scratch, "doctor").exits(0).says("Extension diagnostics: healthy (1 installed)");

    run(&scratch, "disable acme.hello").exits(0).says("Disabled acme.hello");
    let state = root(&scratch).join(".state/acme.hello.json");
    assert_eq!(state.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    run(&scratch, "show acme.hello")
        .says("State: disabled")
        .says("Tools: none")
        .says("tools/greet.json");
    run(&scratch, "remove acme.hello").exits(1).says("--yes");
    run(&scratch, "uninstall acme.hello --yes").exits(0).says("Removed acme.hello");
    assert_eq!(snapshot(&root(&scratch)), []);
}

#[test]
fn different_content_needs_replace() {
    let scratch = scratch();
    package(&scratch, "p", "acme.a@1.0.0", "one");
    run(&scratch, "install p").exits(0);
    run(&scratch, "disable acme.a").exits(0);
    run(&scratch, "install p").exits(0).says("Already installed").says("it is disabled");
    fs::set_permissions(scratch.path("p/tools/a.json"), fs::Permissions::from_mode(0o700)).unwrap();
    run(&scratch, "install p").exits(1).says("--replace");
    run(&scratch, "install p --replace").exits(0).says("Replaced acme.a@1.0.0");
    call(&scratch, "one").exits(0);
    assert_eq!(entries(&root(&scratch)), ["acme.a"]);
}

#[test]
fn an_invalid_package_is_reported_as_json_and_not_installed() {
    let scratch = scratch();
    package(&scratch, "p", "acme@1", "one");
    for words in ["validate p --json", "install p --json"] {
        let report = run(&scratch, words).exits(1).json();
        assert_eq!(
            (&report["valid"], report["problems"].as_array().unwrap().len()),
            (&json!(false), 2)
        );
    }
    assert_eq!(run(&scratch, "validate nowhere --json").exits(1).json()["valid"], false);
    assert!(!root(&scratch).exists());
}

#[test]
fn the_staged_copy_is_validated_too() {
    let scratch = scratch();
    package(&scratch, "p", "acme.a@1.0.0", "one");
    fs::rename(scratch.path("p/tools"), scratch.path("p/real")).unwrap();
    symlink(scratch.path("p/real"), scratch.path("p/tools")).unwrap();
    run(&scratch, "validate p").exits(0);
    run(&scratch, "install p").exits(1).says("once copied").never_says(".tmp-");
    assert!(entries(&root(&scratch)).is_empty());
}

#[test]
fn a_links_source_is_never_touched() {
    let scratch = scratch();
    package(&scratch, "p", "acme.a@1.0.0", "one");
    package(&scratch, "q", "acme.a@2.0.0", "one");
    let before = snapshot(&scratch.path("p"));
    run(&scratch, "install p").exits(0);
    let installed = root(&scratch).join("acme.a");
    run(&scratch, &format!("install {} --link --replace", installed.display())).exits(1);
    run(&scratch, "install p --link").exits(0);
    assert!(installed.is_symlink());
    for words in
        ["disable acme.a", "install q --replace", "install p --link --replace", "remove acme.a -y"]
    {
        run(&scratch, words).exits(0);
    }
    assert_eq!(snapshot(&scratch.path("p")), before);
}

#[test]
fn what_is_broken_stays_until_it_is_removed() {
    let scratch = scratch();
    for name in ["a", "b", "c"] {
        package(&scratch, name, &format!("acme.{name}@1.0.0"), name);
        run(&scratch, &format!("install {name} --link")).exits(0);
    }
    fs::remove_dir_all(scratch.path("a")).unwrap();
    scratch.write("b/tools/a.json", "{");
    fs::write(root(&scratch).join(".state/acme.c.json"), r#"{"disabled": null}"#).unwrap();
    assert_eq!(
        codes(&scratch),
        ["invalid_manifest acme.a", "invalid_tool acme.b", "invalid_state acme.c"]
    );
    run(&scratch, "doctor").exits(1).says("3 issues");
    run(&scratch, "show acme.b").exits(1).says("invalid JSON");
    for words in ["enable acme.c", "remove acme.a --yes", "remove acme.b --yes", "doctor"] {
        run(&scratch, words).exits(0);
    }
    for id in ["..", ".state", "acme.c/tools", "acme.c/", "/"] {
        run(&scratch, &format!("remove {id} --yes")).exits(1).says("not installed");
    }
}

#[test]
fn a_package_can_be_installed_into_its_own_project() {
    let scratch = scratch();
    package(&scratch, ".", "acme.a@1.0.0", "one");
    run(&scratch, "install . --scope project").exits(0);
    run(&scratch, "install . --scope project").exits(0).says("Already installed");
    run(&scratch, "remove acme.a --yes").exits(1).says("add --scope project");
}

#[test]
fn removal_asks_at_a_terminal() {
    let scratch = scratch();
    package(&scratch, "p", "acme.a@1.0.0", "one");
    run(&scratch, "install p").exits(0);
    let in_terminal = "import pty; pty.spawn(['gatewright', 'extensions', 'remove', 'acme.a'])";
    for (answer, outcome) in [("\n", "was not removed"), ("y\n", "Removed acme.a")] {
        let answer = fs::File::open(scratch.write("answer", answer).path("answer")).unwrap();
        Ran::of(scratch.program("python3").args(["-c", in_terminal]).stdin(answer))
            .says("[y/N]")
            .says(outcome);
    }
}
