//! Installing Gatewright, and the first steps with it.

#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, reason = "a failure in a helper should fail the test")]

mod first_steps;
mod installed;
mod manual;
mod pipelines;
mod tutorial;

use std::path::{Path, PathBuf};

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}
