//! `assess` and `hook`, as a user runs them.

#![cfg(test)]

mod assess;
mod hook;
#[cfg(target_os = "linux")]
mod hosts;
mod install;

use std::fs::{self, File};

use gatewright_testkit::{Ran, Scratch};

fn scratch() -> Scratch {
    Scratch::new(env!("CARGO_BIN_EXE_gatewright"))
}

fn write_home(scratch: &Scratch, relative: &str, content: &str) {
    let path = scratch.home().join(relative);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn run_with_input(scratch: &Scratch, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    scratch.write("input", input);
    Ran::of(scratch.command().args(arguments).stdin(File::open(scratch.path("input")).unwrap()))
}
