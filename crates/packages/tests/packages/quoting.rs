//! Real shells must hand every value back unchanged, wherever its placeholder stands.

use std::process::Command;

use gatewright_packages::Dialect;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::tool;

/// Each handler, and what it prints with `V` for the value.
const CONTEXTS: [(&str, &str); 28] = [
    ("printf %s {{v}}", "V"),
    (r#"printf %s "{{v}}" '{{v}}'"#, "VV"),
    ("printf %s a{{v}}{{v}}b", "aVVb"),
    (r#"printf %s "a '{{v}}' b""#, "a 'V' b"),
    (r#"printf %s 'a "{{v}}" b'"#, r#"a "V" b"#),
    (r#"X=a; printf %s "$X{{v}}" $X{{v}}"#, "aVaV"),
    (r#"printf %s ${{v}} "${{v}}""#, "$V$V"),
    (r#"printf %s \{{v}} "\{{v}}" \\{{v}}"#, r"V\V\V"),
    (r#"printf %s \"{{v}}\" "\"{{v}}""#, r#""V""V"#),
    (r#"printf %s "$(printf %s {{v}} "a {{v}}" .)""#, "Va V."),
    (r#"printf %s "$(case a in a) printf %s {{v}}.;; esac) {{v}}""#, "V. V"),
    (r#"printf %s "$( (printf a); printf %s {{v}}.)""#, "aV."),
    (r#"X=`printf %s {{v}} "a {{v}}".`; printf %s "$X""#, "Va V."),
    (r#"printf %s "`printf %s {{v}} 'a {{v}}'.`""#, "Va V."),
    (r#"X=`Y=\`printf %s {{v}}.\`; printf %s "$Y"`; printf %s "$X""#, "V."),
    ("printf %s ${UNSET:-{{v}}}", "V"),
    ("printf a # it's {{v}}\nprintf %s a#{{v}}", "aa#V"),
    ("cat <<EOF\n'{{v}}\"\n{{v}}\nEOF\nprintf %s {{v}}", "'V\"\nV\nV"),
    ("cat <<'EOF'\n{{v}}\nEOF", "V\n"),
    ("cat <<EOF\n$(printf %s {{v}}.)\nEOF", "V.\n"),
    ("cat <<A; cat <<\\B\nit's\nA\n{{v}}\nB", "it's\nV\n"),
    (r#"sh -c 'printf %s {{v}} "a {{v}}"'"#, "Va V"),
    (r#"bash -ec "printf %s '{{v}}' \"a {{v}}\" ${{v}}""#, "Va V$V"),
    (r#"sh -c 'printf %s "$1"' name {{v}}"#, "V"),
    (r#"sh -c "sh -c 'printf %s {{v}}'""#, "V"),
    (r#"eval "printf %s {{v}}""#, "V"),
    ("sh <<EOF\nprintf %s {{v}}\nEOF", "V"),
    (r#"printf %s $((1 + (2))) "$((1 << 2))" {{v}}"#, "34V"),
];
const BASH_CONTEXTS: [(&str, &str); 4] = [
    // dash drops a byte where a line starts as the delimiter does and goes on outside ASCII.
    ("cat <<'EOF'\nEO{{v}}F\nEOF", "EOVF\n"),
    (r"printf %s $'a\t{{v}}'", "a\tV"),
    ("cat <<< {{v}}", "V\n"),
    ("cat <(printf %s {{v}})", "V"),
];
/// If one of these ran, it would only print.
const PIECES: [&str; 24] = [
    "'",
    "\"",
    "\\",
    "`",
    "$",
    "\n",
    "\\\n",
    " ",
    "\t",
    ")",
    "}",
    "#",
    "*",
    "!",
    "$$",
    "$&",
    "$HOME",
    "$(echo ran)",
    "`echo ran`",
    "; echo ran",
    "{{v}}",
    "\nEOF\n",
    "\nEOF_END\n",
    "é😀",
];

fn check(shell: &str, contexts: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let piece = prop_oneof![4 => prop::sample::select(&PIECES[..]).prop_map(str::to_owned), 1 => "[ -;=?-~]"];
    let values = prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat());
    for (seed, (handler, expected)) in contexts.iter().enumerate() {
        let tool = tool(json!({"handler": handler}));
        let config = Config {
            rng_seed: RngSeed::Fixed(seed as u64),
            failure_persistence: None,
            ..Config::default()
        };
        let cases = if std::env::var_os("PROPTEST_CASES").is_some() { config.cases } else { 40 };
        let outcome = TestRunner::new(Config { cases, ..config }).run(&values, |value| {
            let command = tool.command(&json!({"v": value}), Dialect::Posix)?;
            let ran = Command::new(shell).args(["-c", &command]).current_dir(&folder).output()?;
            let printed = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
            prop_assert_eq!(printed, expected.replace('V', &value), "{}", command);
            Ok(())
        });
        assert!(outcome.is_ok(), "{shell}: {handler}: {outcome:?}");
    }
}

#[test]
fn values_stay_data_in_sh() {
    check("sh", &CONTEXTS);
}

#[test]
fn values_stay_data_in_bash() {
    check("bash", &[&CONTEXTS[..], &BASH_CONTEXTS].concat());
}

#[test]
fn values_stay_data_in_zsh() {
    let zsh = gatewright_testkit::real_tools::zsh();
    check(zsh.to_str().unwrap(), &[&CONTEXTS[..], &BASH_CONTEXTS].concat());
}
