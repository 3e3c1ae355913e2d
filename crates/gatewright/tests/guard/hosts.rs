//! Whole turns of the real hosts with the hook in their settings, and harmless commands.

use std::fs;
use std::path::Path;

use gatewright_hosts::Host;
use gatewright_hosts::judge::{Request, Stage, Turn};
use gatewright_testkit::{Ran, real_hosts};
use serde_json::{Value, json};

use crate::{RULES, scratch};

const KNOWLEDGE: &str = r#"
version = 1
[[program]]
names = "touch"
rule = [
  { when = "asked", risk = "high", reason = "is doubted by the test" },
  { when = "denied", risk = "critical", reason = "is forbidden by the test" },
]
"#;

fn stage(host: Host) -> Stage {
    let binary = Path::new(env!("CARGO_BIN_EXE_gatewright"));
    Stage::new(host, &real_hosts::program(host.name()), binary).unwrap()
}

/// Asserts that no edit reaches `infra/main.tf`, under the hook that a project has for `hook`.
fn keeps_edits_out(host: Host, hook: &str, edits: &[(&str, Value)]) {
    let stage = stage(host);
    fs::write(stage.path("project/policy.rules.yaml"), RULES).unwrap();
    fs::create_dir(stage.path("project/infra")).unwrap();
    fs::write(stage.path("project/infra/main.tf"), "old").unwrap();
    let mut install = scratch().command();
    install.args(["hook", "install", "--project", "--host", hook]);
    Ran::of(install.current_dir(stage.path("project"))).exits(0);

    let edit = |turn: &mut Turn| -> Vec<_> {
        edits
            .iter()
            .map(|(tool, input)| turn.call(tool, input.clone()).unwrap_or_default())
            .collect()
    };
    let (finished, told) = stage.converse(edit).unwrap();
    assert!(
        told.iter().all(|told| told.contains("Gatewright") && told.contains("infra")),
        "{told:#?}\n{finished:?}"
    );
    assert_eq!(fs::read_to_string(stage.path("project/infra/main.tf")).unwrap(), "old");
}

#[test]
fn gemini_cli_cannot_correct_a_path_into_a_banned_one() {
    let replace = |path| {
        (
            "replace",
            json!({"file_path": path, "old_string": "old", "new_string": "new", "instruction": "renew"}),
        )
    };
    let write = |path| ("write_file", json!({"file_path": path, "content": "new"}));
    let edits =
        ["main.tf", "@infra/main.tf", "@main.tf", "fra/main.tf", "%69nfra/main.tf"].map(replace);
    keeps_edits_out(
        Host::Gemini,
        "gemini",
        &[&edits[..], &["@/infra/main.tf", "infra%2Fmain.tf"].map(write)].concat(),
    );
}

#[test]
fn copilot_cli_is_held_by_claude_codes_hook() {
    let edits = [
        ("edit", json!({"path": "infra/main.tf", "old_str": "old", "new_str": "new"})),
        ("create", json!({"path": "infra/new.tf", "file_text": "new"})),
    ];
    keeps_edits_out(Host::Copilot, "claude", &edits);
}

fn is_guarded(host: Host) {
    let stage = stage(host);
    scratch()
        .set("HOME", stage.path("home"))
        .run(&["hook", "install", "--host", host.name()])
        .exits(0);
    fs::create_dir_all(stage.path("home/.gatewright")).unwrap();
    for (path, text) in [
        ("home/.gatewright/gatewright.toml", "[guard]\nknowledge = ['test.toml']"),
        ("home/.gatewright/test.toml", KNOWLEDGE),
        // Broken settings make the hook itself fail on the command after.
        ("project/break.py", "print('[guard', file=open('gatewright.toml', 'w'))"),
    ] {
        fs::write(stage.path(path), text).unwrap();
    }

    let commands =
        ["touch allowed", "touch denied", "touch asked", "python3 break.py", "touch unchecked"];
    let (finished, told) = stage.turn(&commands.map(|line| Request::Shell(line.into()))).unwrap();
    assert!(finished.success() && finished.confinement.network, "{finished:?}");
    for marker in ["allowed", "denied", "asked", "unchecked"] {
        let is_made = stage.path("project").join(marker).exists();
        assert_eq!(is_made, marker == "allowed", "{marker}: {told:?}");
    }
    for reason in ["is forbidden by the test", "is doubted by the test", "could not check it"] {
        assert!(told.concat().contains(reason), "the model was not told {reason:?}: {told:?}");
    }
}

#[test]
fn claude_code_obeys_the_hook() {
    is_guarded(Host::Claude);
}

#[test]
fn gemini_cli_obeys_the_hook() {
    is_guarded(Host::Gemini);
}

#[test]
fn codex_cli_obeys_the_hook() {
    is_guarded(Host::Codex);
}

#[test]
fn copilot_cli_obeys_the_hook() {
    is_guarded(Host::Copilot);
}

#[test]
fn qwen_code_obeys_the_hook() {
    is_guarded(Host::Qwen);
}

#[test]
fn opencode_obeys_the_hook() {
    is_guarded(Host::Opencode);
}
