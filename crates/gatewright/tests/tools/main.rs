//! Deploys by gcloud and Terraform. Both are real up to the call that would reach the cloud.

#![cfg(unix)]
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]
#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "a failure should fail the test")]

#[cfg(target_os = "linux")]
mod gcloud;
#[cfg(target_os = "linux")]
mod infra;
mod plans;
#[cfg(target_os = "linux")]
mod terraform;

use gatewright_testkit::{Ran, Scratch};

const POLICY: &str = "\
- Only deploy to europe-west1.
- Memory must not exceed 4Gi.
- No service may allow unauthenticated access.
";

/// A project with these rules. The programs in `bin/` come first on its `PATH`.
fn drafted(policy: &str) -> Scratch {
    let mut scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
    let ours = std::path::Path::new(env!("CARGO_BIN_EXE_gatewright")).parent().unwrap();
    let path = format!("{}:{}:/usr/bin:/bin", scratch.path("bin").display(), ours.display());
    scratch.set("PATH", path).write("policy.md", policy).run(&["draft"]).exits(0);
    scratch
}

/// Runs gatewright with no network. The words of `line` are separated by spaces.
fn run(scratch: &Scratch, line: &str) -> Ran {
    Ran::offline(scratch.command().args(line.split(' ')))
}

/// What an agent is told of a line of shell.
fn rated(scratch: &Scratch, line: &str) -> String {
    scratch.run(&["assess", "--json", line]).exits(0).json()["decision"]
        .as_str()
        .unwrap()
        .to_owned()
}
