//! Kills, a full disk and races must each leave the old package or the new one, whole.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io, ptr};

use gatewright_packages::{Install, Scope, Store};
use gatewright_testkit::{Ran, Scratch};

use crate::{call, entries, package, root, run, runtime_package, scratch, snapshot};

/// Kills the command as it enters its system call number `step`. False if it ends before that.
#[expect(unsafe_code, reason = "tracing has no safe interface")]
fn kill_at(step: usize, command: &mut Command) -> bool {
    let none = ptr::null_mut::<libc::c_void>;
    // SAFETY: these calls touch no memory but `status`, and only the child that is started here.
    unsafe {
        command.pre_exec(move || match libc::ptrace(libc::PTRACE_TRACEME, 0, none(), none()) {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        });
        let child = command.stdout(Stdio::null()).spawn().unwrap().id() as libc::pid_t;
        let mut status = 0;
        libc::waitpid(child, &mut status, 0);
        // It stops on entering each call, and on leaving it.
        for _ in 0..=2 * step {
            libc::ptrace(libc::PTRACE_SYSCALL, child, none(), none());
            libc::waitpid(child, &mut status, 0);
            if !libc::WIFSTOPPED(status) {
                assert_eq!(status, 0);
                return false;
            }
        }
        libc::kill(child, libc::SIGKILL);
        libc::waitpid(child, &mut status, 0) == child
    }
}

fn with_two_versions() -> Scratch {
    let scratch = scratch();
    runtime_package(&scratch, "old", "acme.a@1.0.0");
    runtime_package(&scratch, "new", "acme.a@2.0.0");
    scratch
}

/// The source that the installed package equals, once it is seen to be healthy and trusted.
fn installed(scratch: &Scratch, home: &Path) -> Option<&'static str> {
    let registry = Store::new(home, scratch.path("")).load();
    assert!(registry.diagnostics.is_empty(), "{:?}", registry.diagnostics);
    let files = snapshot(&registry.active().next()?.root);
    Some(
        ["old", "new"].into_iter().find(|source| snapshot(&scratch.path(source)) == files).unwrap(),
    )
}

fn kill_at_every_step(words: &str, before: Option<&str>, after: Option<&str>) {
    let mut scratch = with_two_versions();
    // In memory, since what survives a kill does not depend on waiting for a disk.
    let home = tempfile::tempdir_in("/dev/shm").unwrap();
    let (home, mut how) = (home.path(), Install::default());
    (how.trust, how.replace) = (true, true);
    let store = Store::new(home, scratch.set("GATEWRIGHT_HOME", home).path(""));
    let mut outcomes = Vec::new();
    loop {
        store.install(&scratch.path("old"), &how).unwrap();
        if before.is_none() {
            store.remove("acme.a", Scope::User).unwrap();
        }
        assert_eq!(entries(&home.join("extensions")).len(), before.iter().len());
        assert_eq!(snapshot(&home.join("trust")).len(), before.iter().len());
        if !kill_at(outcomes.len(), scratch.command().arg("extensions").args(words.split(' '))) {
            break;
        }
        outcomes.push(installed(&scratch, home));
    }
    assert!(outcomes.len() > 100, "only {} kills", outcomes.len());
    outcomes.dedup();
    assert_eq!(outcomes, [before, after]);
}

#[test]
fn an_install_is_killed_at_every_step() {
    kill_at_every_step("install new --trust", None, Some("new"));
}

#[test]
fn a_replacement_is_killed_at_every_step() {
    kill_at_every_step("install new --trust --replace", Some("old"), Some("new"));
}

#[test]
fn a_replacement_by_a_link_is_killed_at_every_step() {
    kill_at_every_step("install new --trust --replace --link", Some("old"), Some("new"));
}

#[test]
fn a_removal_is_killed_at_every_step() {
    kill_at_every_step("remove acme.a --yes", Some("old"), None);
}

#[test]
fn a_replacement_cut_short_where_folders_cannot_be_swapped_is_undone() {
    let scratch = with_two_versions();
    run(&scratch, "install old --trust").exits(0);
    fs::rename(root(&scratch).join("acme.a"), root(&scratch).join(".backup-of-acme.a")).unwrap();
    run(&scratch, "install old --trust").exits(0).says("Already installed");
}

#[test]
fn a_full_disk_leaves_the_old_package_and_it_can_still_be_removed() {
    let script = r#"
        mount -t tmpfs -o size=256k tmpfs "$HOME"
        for pages in 0 1 2 3 4 5 6 7 8; do
          gatewright extensions install old --trust >/dev/null
          cat /dev/zero >"$HOME/filler" 2>/dev/null || truncate -s "-$((pages * $(getconf PAGESIZE)))" "$HOME/filler"
          if gatewright extensions install new --trust --replace >/dev/null; then is=new; else is=old; fi
          diff -r $is "$HOME/.gatewright/extensions/acme.a"
          gatewright extensions show acme.a | grep -q 'Trust: trusted'
          cat /dev/zero >>"$HOME/filler" 2>/dev/null || gatewright extensions remove acme.a --yes >/dev/null
          rm "$HOME/filler"
          echo $is $(find "$HOME" -type f)
        done"#;
    let scratch = with_two_versions();
    let ran = Ran::of(scratch.program("unshare").args([
        "--map-root-user",
        "--mount",
        "sh",
        "-ec",
        script,
    ]));
    let ran = ran.exits(0).says("No space left on device");
    let mut outcomes: Vec<&str> = ran.stdout.lines().collect();
    outcomes.dedup();
    assert_eq!(outcomes, ["old", "new"]);
}

/// Starts twenty installs at once, and counts those that succeed.
fn race(scratch: &Scratch, flags: &str, write: impl Fn(&str, usize)) -> usize {
    (0..20).for_each(|number| write(&format!("p{number}"), number));
    std::thread::scope(|threads| {
        let start = |number| {
            threads.spawn(move || run(scratch, &format!("install p{number} {flags}")).code)
        };
        let racers: Vec<_> = (0..20).map(start).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).filter(|code| *code == 0).count()
    })
}

#[test]
fn twenty_racing_installs_of_one_id_leave_one_whole_package() {
    for (flags, winners) in [("--trust", 1), ("--trust --replace", 20)] {
        let scratch = scratch();
        let write = |folder: &str, number| {
            runtime_package(&scratch, folder, &format!("acme.a@{number}.0.0"))
        };
        assert_eq!(race(&scratch, flags, write), winners);
        let files = snapshot(&root(&scratch).join("acme.a"));
        assert!((0..20).any(|number| snapshot(&scratch.path(&format!("p{number}"))) == files));
        assert_eq!(entries(&root(&scratch)), ["acme.a"]);
        call(&scratch, "coded").exits(0);
    }
}

#[test]
fn of_twenty_racing_packages_one_gets_a_name() {
    let scratch = scratch();
    let write = |folder: &str, number| {
        package(&scratch, folder, &format!("acme.p{number}@1.0.0"), "shared")
    };
    assert_eq!(race(&scratch, "", write), 1);
    run(&scratch, "doctor").exits(0).says("1 installed");
}
