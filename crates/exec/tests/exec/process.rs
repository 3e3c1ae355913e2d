use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use gatewright_exec::process::{self, Ending, Finished, Limits};

use crate::bash;

fn run(script: &str, limits: &Limits) -> Finished {
    process::run(&mut bash(script, Path::new("/")), limits).unwrap()
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn assert_ends(id: &str) {
    let stat = format!("/proc/{}/stat", id.trim());
    eventually(&stat, || fs::read_to_string(&stat).map_or(true, |stat| stat.contains(") Z ")));
}

#[test]
fn streams_and_codes_come_back_and_input_is_closed() {
    let finished = run("cat; echo out; echo err >&2; exit 3", &Limits::default());
    assert_eq!((finished.code, finished.ending), (3, Ending::Exited));
    assert_eq!((&*finished.stdout.text, &*finished.stderr.text), ("out\n", "err\n"));
    assert_eq!(run("kill -9 $$", &Limits::default()).code, 137);
}

#[test]
fn huge_output_keeps_its_head_and_tail_while_the_command_runs_on() {
    let limits = Limits { max_output: 12, ..Limits::default() };
    let finished = run("echo first; head -c 20000000 /dev/zero; echo final", &limits);
    assert_eq!(finished.stdout.text, "first\n\n[... 20000000 bytes left out ...]\nfinal\n");
    assert!(finished.success());
}

#[test]
fn a_timeout_is_no_success_even_when_the_command_exits_cleanly() {
    let limits = Limits { timeout: Duration::from_millis(200), ..Limits::default() };
    let finished = run("trap 'exit 0' TERM; sleep 100 & wait", &limits);
    assert_eq!((finished.ending, finished.success()), (Ending::TimedOut, false));
}

#[test]
fn stopping_ends_children_daemons_and_those_that_ignore_the_signal() {
    let folder = tempfile::tempdir().unwrap();
    let script = "trap '' TERM; job='echo $$ >> ids; exec sleep 100'
        sh -c \"$job\" &
        setsid env -i sh -c \"$job\" &
        (setsid sh -c \"$job\" >/dev/null 2>&1 &)
        wait";
    let ids = || fs::read_to_string(folder.path().join("ids")).unwrap_or_default();
    let limits = Limits::default();
    let finished = std::thread::scope(|scope| {
        scope.spawn(|| {
            eventually("three jobs", || ids().lines().count() == 3);
            limits.cancel.cancel();
        });
        process::run(&mut bash(script, folder.path()), &limits).unwrap()
    });
    assert_eq!((finished.ending, finished.code), (Ending::Cancelled, 137));
    ids().lines().for_each(assert_ends);
}

#[test]
fn background_jobs_never_hold_the_result_and_stay_only_on_request() {
    assert_ends(&run("sleep 100 & echo $!", &Limits::default()).stdout.text);

    let folder = tempfile::tempdir().unwrap();
    let script = "timeout 60 sh -c 'until [ -e go ]; do sleep 0.02; done; echo late; touch done' &";
    let limits = Limits { keep_background: true, ..Limits::default() };
    assert!(process::run(&mut bash(script, folder.path()), &limits).unwrap().success());
    fs::write(folder.path().join("go"), "").unwrap();
    eventually("the job's last step", || folder.path().join("done").exists());
}

#[test]
fn a_long_lived_child_talks_over_pipes_and_its_tree_dies_on_drop() {
    let mut command = bash("read -r time; sleep $time & echo $!; wait", Path::new("/"));
    let mut tree =
        process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()), None).unwrap();
    writeln!(tree.child.stdin.as_mut().unwrap(), "100").unwrap();
    let id = BufReader::new(tree.child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    drop(tree);
    assert_ends(&id);
}
