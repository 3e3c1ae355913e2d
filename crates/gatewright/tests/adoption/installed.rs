//! The wheel and `cargo install --git`, used outside the checkout. Both are debug builds, for speed.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use gatewright_testkit::real_cli::{self, tools_folder};
use gatewright_testkit::{Ran, Scratch};
use serde_json::json;

use crate::{checkout, tutorial};

/// The builds share their dependencies, and take turns since they write the same executable.
fn build(command: &mut Command) {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("installed");
    fs::create_dir_all(&target).unwrap();
    let lock = fs::File::create(target.join("tests.lock")).unwrap();
    lock.lock().unwrap();
    Ran::of(command.arg("--locked").arg("--target-dir").arg(target).current_dir(checkout()))
        .exits(0);
}

/// A user's machine, with the real CLI and the gatewright under `root` on its `PATH`.
fn machine(root: &Path) -> Scratch {
    let binary = root.join("bin/gatewright");
    let mut scratch = Scratch::new(binary.to_str().unwrap()).with_real_cli();
    let cli = real_cli::program(&binary).parent().unwrap();
    scratch.set("PATH", format!("{}/bin:{}:/usr/bin:/bin", root.display(), cli.display()));
    scratch
}

fn assert_the_page_works(scratch: &Scratch) {
    let mut server =
        scratch.command().arg("ui").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (host, query) = url.trim_start_matches("http://").split_once('/').unwrap();
    let request = |start: &str, body: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        let head = format!("{start} HTTP/1.0\r\nhost: {host}\r\ncontent-length: {}", body.len());
        write!(stream, "{head}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    let policy = json!({"policy": "Publishing requires CARD.md to exist."}).to_string();
    let answers = [
        (request("GET /", ""), "<title>Gatewright</title>"),
        (request("GET /scripts/main.js", ""), "import "),
        (request(&format!("POST /api/verify{query}"), &policy), r#""verdict":"ACCEPTED""#),
    ];
    Ran::of(Command::new("kill").arg(server.id().to_string())).exits(0);
    assert!(server.wait().unwrap().success());
    for (answer, expected) in answers {
        assert!(answer.contains(expected), "{answer}");
    }
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_from_the_wheel_the_page_works() {
    let (folder, tools) = (tempfile::tempdir().unwrap(), tools_folder().join("python/bin"));
    assert!(tools.join("maturin").exists(), "run scripts/test once, which installs maturin");
    let (wheels, root) = (folder.path().join("dist"), folder.path().join("venv"));
    build(Command::new(tools.join("maturin")).arg("build").arg("--out").arg(&wheels));
    Ran::of(Command::new(tools.join("python")).args(["-m", "venv"]).arg(&root)).exits(0);
    let mut pip = Command::new(root.join("bin/pip"));
    Ran::of(pip.args(["install", "--no-index", "gatewright", "--find-links"]).arg(wheels)).exits(0);

    let scratch = machine(&root);
    assert_the_page_works(&scratch);
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_the_tutorial_works() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("bin")).unwrap();
    fs::copy(env!("CARGO_BIN_EXE_gatewright"), root.path().join("bin/gatewright")).unwrap();
    tutorial::follow(&machine(root.path()));
}

/// A repository of the working tree. The checkout's own may be shallow, or lack the latest edits.
fn repository() -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("source.git");
    let script = r#"git init -q --bare "$0" && export GIT_DIR="$0" GIT_WORK_TREE=. && git add -A &&
        { git diff --cached --quiet || git -c user.name=test -c user.email=test@example.com commit -qm test; }"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).arg(&folder).env("GIT_CONFIG_GLOBAL", "/dev/null");
    Ran::of(shell.current_dir(checkout())).exits(0);
    format!("file://{}", folder.display())
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_the_small_build_only_decides_and_can_be_vendored() {
    let root = tempfile::tempdir().unwrap();
    let install =
        ["install", "--debug", "--no-default-features", "--path", "crates/gatewright", "--root"];
    build(Command::new(env!("CARGO")).args(install).arg(root.path()));
    let small = root.path().join("bin/gatewright");

    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
    scratch.write("policy.md", "Only deploy to europe-west1.\n");
    scratch
        .run(&["compile", &format!("--vendor-binary={}", small.display())])
        .exits(0)
        .says("ACCEPTED");
    let vendored = scratch.path("out/policy/bin/gatewright");
    assert_eq!(fs::read(vendored).unwrap(), fs::read(&small).unwrap());

    let scratch = machine(root.path());
    scratch.run(&["--help"]).exits(0).says("verify").never_says("compile ");
    scratch.run(&["compile"]).exits(2);
}

#[test]
#[ignore = "slow; scripts/test --full runs it"]
fn slow_from_cargo_install_the_main_job_and_the_page_work() {
    let (root, url) = (tempfile::tempdir().unwrap(), repository());
    let mut cargo = Command::new(env!("CARGO"));
    build(
        cargo.args(["install", "--debug", "--git", &url, "gatewright", "--root"]).arg(root.path()),
    );

    let scratch = machine(root.path());
    scratch.write("policy.md", fs::read(checkout().join("examples/policy.md")).unwrap());
    scratch.run(&["compile", "--policy", "policy.md", "--out", "out"]).exits(0).says("ACCEPTED");
    assert_the_page_works(&scratch);
}
