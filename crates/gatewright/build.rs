//! Chooses how the executable is linked, and tells it which commit it was built from.

use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // At a fixed address, as Go does. Otherwise each start relocates some 75,000 pointers, and a
    // hook starts before every tool call. Libraries, the heap and the stack stay randomised.
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // Pipelines are pinned to it. A debug build goes without, or each commit would rebuild every test.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release")
        && git(&["ls-files", "--error-unmatch", "build.rs"]).is_some()
        && let Some(commit) = git(&["rev-parse", "HEAD"])
    {
        println!("cargo::rustc-env=GATEWRIGHT_COMMIT={commit}");
        let moves = git(&["rev-parse", "--git-path", "logs/HEAD"])
            .filter(|log| std::path::Path::new(log).exists());
        moves.iter().for_each(|log| println!("cargo::rerun-if-changed={log}"));
    }
}

fn git(arguments: &[&str]) -> Option<String> {
    let output =
        Command::new("git").args(arguments).output().ok().filter(|it| it.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
