//! Rehearsals of real scaffolds with the real CLI. Each start of it takes seconds, so a test
//! that pays for one checks all that it can.

#![cfg(unix)]
#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "a failure should fail the test")]

mod compiling;
mod failures;
mod targets;

use std::path::Path;

use gatewright_agents_cli::render;
use gatewright_rules::Policy;
use gatewright_testkit::{Ran, Scratch};
use serde_json::Value;

/// A plain value, one with commas, one that is built from another, and a password.
const DOTENV: &str = "TEAM_CHANNEL=canary-plain\nHOSTS=canary1,canary2\n\
    LINK=\"canary-${TEAM_CHANNEL}\\ncanary-next\"\nDB_PASSWORD='canary pw'\nSHORT=cnry\n";

/// A scratch folder with a scaffold in `agent/`.
fn scaffold(target: &str) -> Scratch {
    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
    Ran::offline(&mut scratch.agents_cli(&["create", "agent", "-y", "-s", "-d", target])).exits(0);
    scratch.write("agent/.env", scratch.read("agent/.env") + DOTENV);
    scratch
}

/// A rules file with these rules, and the option table of the example policy.
fn rules(rules: &str) -> String {
    let (_, table) =
        include_str!("../../../../examples/policy.rules.yaml").split_once("\ncli:").unwrap();
    format!("version: 1\nrules:\n{rules}\ncli:{table}")
}

/// Installs the rules as `apply` would, without the seconds that judging them takes.
fn install(scratch: &Scratch, text: &str, options: &[&str]) {
    let policy = Policy::parse("rules", &rules(text)).unwrap();
    let folder = scratch.home().join("policy");
    render::write(&render::render(&policy, "policy").unwrap(), &folder).unwrap();
    let mut add = scratch.agents_cli(&["extension", "add", &format!("local@{}", folder.display())]);
    Ran::offline(add.arg("--yes").args(options).current_dir(scratch.path("agent"))).exits(0);
}

/// Makes the folder above the project a repository, as in a monorepo.
fn commit_everything(scratch: &Scratch) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for step in [&["init", "-b", "release"][..], &["add", "--all"], &["commit", "-m", "Ship it"]] {
        Ran::of(scratch.program("git").args(identity).args(step)).exits(0);
    }
}

/// Rehearses in the project, and checks that nothing there or in the home has changed, that no
/// copy is left, and that no value of `.env` shows.
fn rehearse(scratch: &Scratch, arguments: &str) -> Ran {
    let temporary = scratch.home().join("tmp");
    std::fs::create_dir_all(&temporary).unwrap();
    let everything = || snapshot(scratch.home().parent().unwrap());
    let before = everything();
    let mut command = scratch.command();
    command.arg("rehearse").args(arguments.split(' ')).env("TMPDIR", temporary);
    let ran = Ran::of(command.current_dir(scratch.path("agent")));
    assert_eq!(everything(), before);
    ran.never_says("canary").never_says("cnry")
}

/// Every path under a folder, with the time at which each file was written.
fn snapshot(path: &Path) -> Vec<String> {
    let metadata = path.symlink_metadata().unwrap();
    if !metadata.is_dir() {
        return vec![format!("{} {:?}", path.display(), metadata.modified().unwrap())];
    }
    let inside = path.read_dir().unwrap().flat_map(|entry| snapshot(&entry.unwrap().path()));
    let mut paths: Vec<String> = inside.chain([path.display().to_string()]).collect();
    paths.sort();
    paths
}

/// Each call of a report as its first two words, or as its method and the end of its path.
fn calls(report: &Value) -> Vec<String> {
    let brief = |call: &Value| match call["url"].as_str() {
        Some(url) => {
            let end = url.split('?').next().unwrap().rsplit('/').next().unwrap();
            format!("{} {end}", call["method"].as_str().unwrap_or("gRPC"))
        }
        None => {
            format!("{} {}", call["argv"][0].as_str().unwrap(), call["argv"][1].as_str().unwrap())
        }
    };
    report["calls"].as_array().unwrap().iter().map(brief).collect()
}
