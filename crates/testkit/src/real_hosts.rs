//! The real hosts of coding agents, for tests.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use crate::Ran;
use crate::real_cli::tools_folder;

/// The program of `claude`, `gemini` or `codex`, which is installed on first need.
pub fn program(host: &str) -> PathBuf {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    match host {
        "claude" => installed("@anthropic-ai/claude-code@2.1.358")
            .join(format!("@anthropic-ai/claude-code-linux-{processor}/claude")),
        "gemini" => installed("@google/gemini-cli@0.72.0").join(".bin/gemini"),
        "codex" => installed("@openai/codex@0.177.3").join(".bin/codex"),
        _ => panic!("{host} is no host"),
    }
}

/// The folder of a private copy of the npm package.
fn installed(package: &str) -> PathBuf {
    let folder = tools_folder().join("hosts").join(package.replace('/', "-"));
    fs::create_dir_all(&folder).unwrap();
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    if !folder.join("ready").exists() {
        let mut npm = Command::new("npm");
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", package, "--prefix"]);
        Ran::of(npm.arg(&folder)).exits(0);
        fs::write(folder.join("ready"), "").unwrap();
    }
    folder.join("node_modules")
}
