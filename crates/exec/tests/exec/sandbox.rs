use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::path::Path;

use gatewright_exec::process::{self, Finished, Limits};
use gatewright_exec::sandbox::{self, Confinement, Network, Reads, Sandbox};

use crate::bash;

fn run(script: &str, root: &Path, network: Network) -> Finished {
    let mut read = sandbox::system_roots(&std::env::var_os("PATH").unwrap());
    read.push(std::env::current_exe().unwrap());
    let sandbox = Sandbox { read: Reads::Only(read), write: vec![root.to_owned()], network };
    let limits = Limits { sandbox: Some(sandbox), ..Limits::default() };
    process::run(&mut bash(script, root), &limits).unwrap()
}

#[test]
fn files_outside_the_roots_are_out_of_reach_for_the_child_alone() {
    let (root, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(outside.path().join("note"), "private").unwrap();
    std::os::unix::fs::symlink(outside.path(), root.path().join("link")).unwrap();
    for script in ["cat link/note", "echo x > link/note", "touch link/new", "mv link/note ."] {
        let finished = run(script, root.path(), Network::Off);
        assert!(finished.stderr.text.contains("Permission denied"), "{script}: {finished:?}");
        assert_eq!(finished.confinement, Confinement { files: true, network: true });
    }
    assert_eq!(fs::read_to_string(outside.path().join("note")).unwrap(), "private");
    assert_eq!(sandbox::probe().to_string(), "files and network confined");
}

#[test]
fn python_git_and_bash_work() {
    let root = tempfile::tempdir().unwrap();
    let script = "set -e; mkdir a b; echo x > a/f; echo y > /dev/null; cat <(echo z) > /dev/stderr
        python3 -c 'import asyncio, os; os.rename(\"a/f\", \"b/f\"); asyncio.run(asyncio.sleep(0))'
        git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm first";
    let finished = run(script, root.path(), Network::Off);
    assert!(finished.success(), "{finished:?}");
}

#[test]
fn the_network_is_off_on_or_held_to_one_port() {
    let root = tempfile::tempdir().unwrap();
    let servers = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [first, second] = servers.each_ref().map(|server| server.local_addr().unwrap().port());
    let datagrams = UdpSocket::bind("127.0.0.1:0").unwrap();
    let third = datagrams.local_addr().unwrap().port();
    let script = format!(
        "(: > /dev/tcp/127.0.0.1/{first}) && echo first
         (: > /dev/tcp/127.0.0.1/{second}) && echo second
         (: > /dev/udp/127.0.0.1/{third}) && echo third"
    );
    for (network, reached) in [
        (Network::Off, ""),
        (Network::TcpPort(first), "first\n"),
        (Network::On, "first\nsecond\nthird\n"),
    ] {
        let finished = run(&script, root.path(), network);
        assert_eq!(finished.stdout.text, reached);
        assert_eq!(finished.confinement.network, network != Network::On);
    }
}

/// Runs itself again inside a sandbox, and from there starts a second one.
#[test]
fn sandboxes_nest_and_only_tighten() {
    if std::env::var_os("NESTED").is_some() {
        let sandbox = Sandbox {
            read: Reads::Everything,
            write: vec!["inner".into(), "link".into()],
            network: Network::Off,
        };
        let limits = Limits { sandbox: Some(sandbox), ..Limits::default() };
        process::run(&mut bash("touch inner/f f link/f", Path::new(".")), &limits).unwrap();
        return;
    }
    let (root, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::create_dir(root.path().join("inner")).unwrap();
    std::os::unix::fs::symlink(outside.path(), root.path().join("link")).unwrap();
    let script = format!("NESTED=1 {:?} sandboxes_nest", std::env::current_exe().unwrap());
    let finished = run(&script, root.path(), Network::Off);
    assert!(finished.success(), "{finished:?}");
    let made = ["inner/f", "f", "link/f"].map(|name| root.path().join(name).exists());
    assert_eq!(made, [true, false, false]);
}
