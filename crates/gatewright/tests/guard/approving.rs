//! `approve`, at a real pseudo-terminal.

use gatewright_testkit::Scratch;
use serde_json::json;

use crate::with_policy;

fn is_let_through(scratch: &Scratch, command: &str, more: &[&str]) -> bool {
    let remark = format!("{:?}", std::time::Instant::now());
    let input = json!({"command": command, "description": remark});
    let call = json!({"tool_name": "Bash", "tool_input": input, "cwd": scratch.path("")});
    let ran =
        scratch.run_with_input(&[&["hook", "--host", "codex"], more].concat(), call.to_string());
    ran.exits(0).stdout.is_empty()
}

#[test]
fn a_person_lets_exactly_the_refused_call_through_once() {
    let scratch = with_policy();
    assert!(scratch.at_a_terminal("gatewright approve", "y\n").contains("no call was refused"));
    assert!(!is_let_through(&scratch, "TOKEN=hunter2 touch asked", &[]));
    assert!(!is_let_through(&scratch, "touch banned", &[]));

    let screen = scratch.at_a_terminal("gatewright approve", "\n");
    assert!(screen.contains("TOKEN=*** touch asked") && screen.contains("exit 1"), "{screen}");
    assert!(!screen.contains("hunter2") && !screen.contains("banned"), "{screen}");
    assert!(!is_let_through(&scratch, "TOKEN=hunter2 touch asked", &[]));

    assert!(scratch.at_a_terminal("gatewright approve", "y\n").contains("exit 0"));
    assert!(!is_let_through(&scratch, "TOKEN=other touch asked", &[]));
    assert!(!is_let_through(&scratch, "TOKEN=hunter2 touch asked; ls", &[]));
    assert!(is_let_through(&scratch, "TOKEN=hunter2 touch asked", &[]));
    // A plugin's hook on the same call.
    scratch.write_home("plugin.yaml", "version: 2\nagent_rules:\n- {id: other, run: [cowsay]}");
    let plugin = scratch.home().join("plugin.yaml");
    assert!(is_let_through(
        &scratch,
        "TOKEN=hunter2 touch asked",
        &["--rules", plugin.to_str().unwrap()]
    ));
    assert!(!is_let_through(&scratch, "TOKEN=hunter2 touch asked", &[]));

    let log = scratch.run(&["log", "--json"]).json();
    let approved = log["records"].as_array().unwrap().iter().filter(|it| it["approved"] == true);
    assert_eq!(approved.count(), 2);
}

#[test]
fn an_agent_cannot_approve() {
    let scratch = with_policy();
    assert!(!is_let_through(&scratch, "touch asked", &[]));
    scratch.run_with_input(&["approve"], "y\n").exits(1).says("only a person");
    for line in ["GEMINI_CLI=1 gatewright approve", "gatewright exec --yes 'gatewright approve'"] {
        assert!(!scratch.at_a_terminal(line, "y\n").contains("Approved"));
    }
    for line in ["gatewright approve", "yes | script -qc 'gatewright approve' /dev/null"] {
        assert_eq!(scratch.run(&["assess", "--json", line]).json()["decision"], "deny", "{line}");
    }
    let forging = "cp ~/.gatewright/refused/a.json ~/.gatewright/approved/";
    assert_eq!(scratch.run(&["assess", "--json", forging]).json()["decision"], "ask");
    assert!(!is_let_through(&scratch, "touch asked", &[]));
}
