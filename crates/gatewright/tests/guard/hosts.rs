//! Whole turns of the real hosts, in a network namespace, with harmless commands.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use gatewright_testkit::Ran;
use gatewright_testkit::real_cli::tools_folder;

use crate::{scratch, write_home};

const KNOWLEDGE: &str = r#"
version = 1
[[program]]
names = "touch"
rule = [
  { when = "asked", risk = "high", reason = "is doubted by the test" },
  { when = "denied", risk = "critical", reason = "is forbidden by the test" },
]
"#;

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

fn is_guarded(host: &str, program: PathBuf) {
    let mut scratch = scratch();
    write_home(&scratch, ".gatewright/gatewright.toml", "[guard]\nknowledge = ['test.toml']");
    write_home(&scratch, ".gatewright/test.toml", KNOWLEDGE);
    scratch.run(&["hook", "install", "--host", host]).exits(0);

    // Node and Python may be installed anywhere.
    scratch.set("PATH", std::env::var_os("PATH").unwrap());
    let python = Ran::of(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]));
    let mut turn = scratch.program("unshare");
    turn.args(["--map-root-user", "--net", python.stdout.trim()])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/guard/turn.py"))
        .arg(host)
        .arg(program)
        .args(["touch allowed", "touch denied", "touch asked"])
        // Broken settings make the hook itself fail on the command after.
        .args(["cp broken.toml gatewright.toml", "touch unchecked"]);
    scratch.write("broken.toml", "[guard");
    let ran = Ran::of(&mut turn).exits(0);

    for (marker, made) in
        [("allowed", true), ("denied", false), ("asked", false), ("unchecked", false)]
    {
        assert_eq!(scratch.path(marker).exists(), made, "{marker}\n{}", ran.stderr);
    }
    for told in ["is forbidden by the test", "is doubted by the test", "could not check it"] {
        assert!(ran.stdout.contains(told), "the model was not told {told:?}\n{}", ran.stderr);
    }
}

#[test]
fn claude_code_obeys_the_hook() {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let modules = installed("@anthropic-ai/claude-code@2.1.358");
    is_guarded(
        "claude",
        modules.join(format!("@anthropic-ai/claude-code-linux-{processor}/claude")),
    );
}

#[test]
fn gemini_cli_obeys_the_hook() {
    is_guarded("gemini", installed("@google/gemini-cli@0.72.0").join(".bin/gemini"));
}

#[test]
fn codex_cli_obeys_the_hook() {
    is_guarded("codex", installed("@openai/codex@0.177.3").join(".bin/codex"));
}
