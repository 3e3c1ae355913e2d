use serde_json::json;

use crate::scratch;

/// A sample of version 1 of the knowledge format. It must stay readable.
const KNOWLEDGE: &str = r#"
version = 1

[[program]]
names = "shopctl"
values = "--env"

[[program.rule]]
when = "orders purge !--dry-run"
risk = "high"
reason = "deletes orders"
safer = "shopctl {all} --dry-run"

[paths]
protected = "ledger"

[examples]
ask = ["shopctl --env prod orders purge", "echo x >> ledger/2024.csv"]
allow = ["shopctl orders list"]
"#;

#[test]
fn json_reports_any_decision_with_exit_code_0() {
    let ran = scratch().run_with_input(&["assess", "--json"], "\u{feff}git push -f origin fix\r\n");
    let expected = json!({
        "decision": "ask",
        "risk": "high",
        "reasons": ["`git push -f origin fix` overwrites history on the remote"],
        "safer": "git push --force-with-lease origin fix",
    });
    assert_eq!(ran.exits(0).json(), expected);
}

#[test]
fn plain_output_exits_1_unless_allowed() {
    let scratch = scratch();
    scratch.run(&["assess", "ls -l"]).exits(0).says("allow (risk: safe)");
    scratch.run(&["assess", "--", "echo", "a; reboot"]).exits(0);
    scratch.run(&["assess", "rm -rf ~ '\x1b[2J'"]).exits(1).says("deny").never_says("\x1b");
    scratch.run(&["assess", "--shell", "powershell", "Get-Date"]).exits(1).says("ask");
    scratch.run(&["assess", "--cwd", "nowhere", "ls"]).exits(2).says("not a directory");
}

#[test]
fn a_project_tightens_the_users_settings() {
    let scratch = scratch();
    let user = "[guard]\nallowed_commands = ['git', 'ls']\nexceptions = ['git reset --hard']";
    scratch.write_home(".gatewright/gatewright.toml", user);
    scratch.run(&["assess", "git reset --hard"]).exits(0).says("exception");

    let project = "[guard]\nallowed_commands = ['git', 'make']\nblocked_commands = ['git reset']";
    scratch.write("gatewright.toml", project);
    scratch.run(&["assess", "git status"]).exits(0);
    scratch.run(&["assess", "git reset --hard"]).exits(1).says("block list");
    for command in ["ls", "make"] {
        scratch.run(&["assess", command]).exits(1).says("allow list");
    }
}

#[test]
fn a_project_cannot_loosen() {
    let scratch = scratch();
    scratch.write("gatewright.toml", "[guard]\nexceptions = ['rm ...']");
    scratch.run(&["assess", "rm -r src"]).exits(2).says("`exceptions` in").says("loosen");
    scratch.write("gatewright.toml", "[guard]\nknowledge = ['own.toml']");
    scratch.write("own.toml", "version = 1\n[paths]\ndisposable = 'src'");
    scratch.run(&["assess", "rm -r src"]).exits(2).says("`disposable` in").says("own.toml");
}

#[test]
fn added_knowledge_holds_and_its_examples_can_be_checked() {
    let scratch = scratch();
    scratch
        .write("gatewright.toml", "[guard]\nknowledge = ['own.toml']")
        .write("own.toml", KNOWLEDGE);
    scratch
        .run(&["assess", "nohup shopctl orders purge"])
        .exits(1)
        .says("safer: shopctl orders purge --dry-run");
    scratch.run(&["assess", "--examples"]).exits(0).says("3 examples, 0 wrong");

    scratch.write("own.toml", KNOWLEDGE.replace("orders list", "orders purge"));
    scratch.run(&["assess", "--examples"]).exits(1).says("ask, not allow: shopctl orders purge");
}

#[test]
fn a_faulty_knowledge_file_is_named_with_the_fault() {
    let scratch = scratch();
    scratch.write("gatewright.toml", "[guard]\nknowledge = ['own.toml']");
    for (from, to, told) in [
        ("version = 1", "version = 2", "upgrade"),
        ("\"high\"", "\"severe\"", "line 10"),
        ("when =", "wen =", "unknown field `wen`"),
        ("reason = \"deletes orders\"", "", "rule 1 of `shopctl` needs a `reason`"),
    ] {
        scratch.write("own.toml", KNOWLEDGE.replace(from, to));
        scratch.run(&["assess", "ls"]).exits(2).says("own.toml").says(told);
    }
}

#[test]
fn a_nested_project_keeps_its_repositorys_settings_and_a_misspelt_table_is_named() {
    let scratch = scratch();
    scratch
        .write("gatewright.toml", "[guard]\nblocked_commands = ['make']")
        .write("app/.git/HEAD", "");
    scratch.run(&["assess", "--cwd", "app", "make"]).exits(1).says("block list");
    scratch
        .write("gatewright.toml", "[gaurd]")
        .run(&["assess", "make"])
        .exits(2)
        .says("did you mean `guard`");
}
