//! Rules that call for a person's approval, at a real pseudo-terminal.

use serde_json::{Value, json};

use super::*;

const APPROVAL: &str = "rules:
- id: approval
  commands: [lint]
  level: ask
  require: 'false'
  examples: [{expect: ask, run: lint}]
- id: no-fixes
  commands: [lint]
  require: '!flags.fix'
  examples: [{expect: allow, run: lint}, {expect: block, run: lint --fix}]
";

#[test]
fn only_a_yes_at_the_terminal_lets_the_command_through_and_the_answer_is_logged() {
    let mut scratch = hand_written(APPROVAL);
    scratch.write_script("cli", "echo the command ran");
    scratch.set("AGENTS_CLI_BIN", scratch.path("cli"));
    let cases = [
        ("gatewright gate -- lint", "y\n", "exit 0", json!(true)),
        ("gatewright gate -- lint", "\n", "exit 1", json!(false)),
        ("gatewright gate -- lint 2>/dev/null </dev/null", "yes\n", "exit 0", json!(true)),
        ("echo y | gatewright gate -- lint", "n\n", "exit 1", json!(false)),
        ("gatewright gate -- lint --fix", "y\n", "exit 1", Value::Null),
        ("gatewright check -- lint", "y\n", "exit 1", Value::Null),
        ("CIRCLECI=true gatewright gate -- lint", "y\n", "exit 1", Value::Null),
        ("echo y | setsid -w gatewright gate -- lint", "y\n", "exit 1", Value::Null),
    ];
    for (line, keys, exit, approved) in cases {
        let screen = scratch.at_a_terminal(line, keys);
        assert!(screen.contains(exit), "{line}: {screen}");
        assert_eq!(screen.contains("the command ran"), approved == true, "{line}: {screen}");
        let was_asked = screen.contains("Approve `agents-cli lint` under approval?");
        assert_eq!(was_asked, !approved.is_null(), "{line}: {screen}");
        let log = std::fs::read_to_string(scratch.home().join(".gatewright/decisions.jsonl"));
        let record: Value = serde_json::from_str(log.unwrap().lines().last().unwrap()).unwrap();
        assert_eq!(record["approved"], approved, "{line}");
    }
}

#[test]
fn the_real_cli_proves_that_an_ask_is_refused_with_nobody_there() {
    let scratch = hand_written(APPROVAL);
    assert!(scratch.read(RULES).contains("version: 2"));
    let report = scratch.run(&["compile", "--json"]).exits(0);
    assert!(report.stdout.contains("approval asks about its example"), "{}", report.stdout);
}
