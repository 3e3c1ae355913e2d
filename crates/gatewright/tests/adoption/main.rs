//! Installing Gatewright, and the first steps with it.

#![cfg(unix)]
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]
#![expect(clippy::unwrap_used, reason = "a failure in a helper should fail the test")]

#[cfg(target_os = "linux")]
mod first_steps;
#[cfg(target_os = "linux")]
mod installed;
mod manual;
mod pipelines;
#[cfg(target_os = "linux")]
mod tutorial;

use std::path::{Path, PathBuf};

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}
