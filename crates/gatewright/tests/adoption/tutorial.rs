//! Runs the tutorial's commands, and looks for each line of output that it shows.

use std::fs;

use gatewright_testkit::{Ran, Scratch};

#[derive(Default)]
struct Step {
    command: String,
    shown: Vec<String>,
}

fn steps() -> Vec<Step> {
    let page = fs::read_to_string(crate::checkout().join("docs/guides/gate-deploys.md")).unwrap();
    let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let mut steps: Vec<Step> = Vec::new();
    for line in blocks.flat_map(str::lines) {
        match line.split_at_checked(2) {
            Some(("$ ", command)) => {
                steps.push(Step { command: command.into(), ..Step::default() })
            }
            Some(("> ", more)) => steps.last_mut().unwrap().command += &format!("\n{more}"),
            _ => steps.last_mut().unwrap().shown.push(line.into()),
        }
    }
    steps
}

/// Both programs must be on the `PATH` of `scratch`.
pub fn follow(scratch: &Scratch) {
    let (steps, mut folder) = (steps(), scratch.path(""));
    assert!(steps.len() > 10);
    for Step { command, shown } in steps {
        let code = command.split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap());
        let mut bash = scratch.program("bash");
        let ran = Ran::offline(bash.args(["-c", &command]).current_dir(&folder)).exits(code);
        shown.iter().fold(ran, |ran, line| ran.says(line));
        folder.extend(command.strip_prefix("cd "));
    }
}
