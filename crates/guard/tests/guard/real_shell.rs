//! Compares the parser with bash. Scripts are generated around the one harmless command `mark`;
//! whenever bash would run it, a guard that blocks it must stop the script.

use std::process::{Command, Stdio};

use gatewright_rules::Outcome;
use proptest::prelude::*;

use crate::Project;
use crate::bounds::config;

/// `X` is replaced by a script, and `Q` by that script in quotes.
const FRAMES: &[&str] = &[
    "X",
    "( X\n)",
    "((X\n) )",
    "{ X\n}",
    ": $(X\n)",
    ": \"$(X\n)\"",
    ": `X`",
    ": \"`X`\"",
    ": <(X\n)",
    ": ${u:-$(X\n)}",
    ": \"${u:-'$(X\n)'}\"",
    ": ${PWD#$(X\n)}",
    ": $((1 + $(X\n)))",
    "(( $(X\n) ))",
    "[[ -n $(X\n) ]]",
    "v=$(X\n)",
    "v=(a $(X\n))",
    "v[$(X\n)]=1",
    ": <<E\n$(X\n)\nE",
    ": <<'E'\nX\nE",
    ": <<-E\n\ta\n\tE\nX",
    ": <<A <<B\nA\n  $(X\n)\nB",
    ": <<<$(X\n)",
    ": $(: <<'E'\n)'\nE\n); X",
    "if X\nthen :; fi",
    "if false; then :; else X\nfi",
    "for i in 1; do X\ndone",
    "until X\n:; do :; done",
    "case a in (b|a) X\n;; esac",
    ": $(case a in a) X\n;; esac)",
    "f() { X\n}; f",
    "function g { X\n}\ng",
    "! X",
    "time X",
    ": | X",
    "false || X",
    ": # '\nX",
    ": a#b; X",
    ": \\\n; X",
    ": $'\\''; X",
    ": \"\\\\\"; X",
    ": Q",
    "eval Q",
    "trap Q EXIT",
    "c=Q; eval \"$c\"",
    "source /dev/stdin <<<Q",
    ". <(printf %s Q)",
    "u=Q; : ${u//a/b}",
    ": 2>&1 {a,b}; X",
];
const MARKS: &[&str] = &[
    "mark",
    "\\mark",
    "m'a'\"r\"k",
    "ma\\\nrk",
    "$'\\x6dark'",
    "{mark,a}",
    "a=1 mark",
    "m=ark; m$m",
];

fn scripts() -> impl Strategy<Value = String> {
    let frames = prop::collection::vec(prop::sample::select(FRAMES), 1..4);
    (prop::sample::select(MARKS), frames).prop_map(|(mark, frames)| {
        frames.iter().fold(mark.to_owned(), |inner, frame| {
            frame.replace('X', &inner).replace('Q', &format!("'{}'", inner.replace('\'', r"'\''")))
        })
    })
}

#[test]
fn nothing_that_bash_runs_is_missed() {
    let project = Project::with(|options| options.blocked = vec!["mark".into()]);
    let ran = std::cell::Cell::new(0);
    proptest!(config(400), |(script in scripts())| {
        // With an empty PATH, only builtins can run.
        let mut bash = Command::new("bash");
        bash.args(["-c", "PATH=; exec 9>&1; mark() { echo ran >&9; }; eval \"$0\"", &script]);
        let output = bash.current_dir(&project.context.directory).stdin(Stdio::null()).output().unwrap();
        if output.stdout.starts_with(b"ran") {
            ran.set(ran.get() + 1);
            prop_assert_ne!(project.assess(&script).decision, Outcome::Allow);
        }
    });
    assert!(ran.get() > 100, "bash ran the mark only {} times", ran.get());
}
