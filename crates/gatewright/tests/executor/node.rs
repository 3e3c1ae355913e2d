//! Runs the JavaScript tests under `npm/tests`, beside the package as it is published.

use std::path::Path;
use std::process::Command;

use gatewright_exec::sandbox::{Network, Reads, Sandbox};
use gatewright_testkit::Ran;

#[test]
fn the_mcp_clients_and_agentos_accept_us() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../npm");
    let modules = Ran::of(Command::new("bash").arg(package.join("tools/install.sh"))).exits(0);

    let scratch = crate::scratch();
    let unpack = r#"tar xf "$(npm pack --offline --silent "$0")" && cp -r "$0/tests" package && ln -s "$1" node_modules"#;
    let mut bash = Command::new("bash");
    Ran::of(
        bash.current_dir(scratch.path(""))
            .args(["-c", unpack])
            .arg(package)
            .arg(modules.stdout.trim()),
    )
    .exits(0);

    let mut node = scratch.program(which::which("node").unwrap());
    node.args(["--test", "package/tests/mcp.test.js", "package/tests/agentos.test.js"]);
    // The host must not call out.
    let offline =
        Sandbox { read: Reads::Everything, write: vec!["/".into()], network: Network::Off };
    let (ran, confinement) = offline.inside(|| Ok(Ran::of(&mut node))).unwrap();
    assert!(confinement.network);
    ran.exits(0);
}
