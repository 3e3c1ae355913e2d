//! A repository's own file for agents, with no model and no agents-cli.

use std::fs;
use std::path::Path;

use gatewright_hosts::Host;
use gatewright_hosts::judge::{Request, Stage};
use gatewright_testkit::{Ran, real_hosts};

use super::*;

const AGENTS: &str = "\
# Lanternfish

The tide tables are fetched each night. Prefer small functions.

## Rules

- Never run `touch forbidden`; use `touch allowed` instead.
- Run the tests before committing.
- Never push to `main` on a Friday.
";

fn repository() -> Scratch {
    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright"));
    Ran::of(scratch.program("git").args(["init", "-q"])).exits(0);
    scratch.write("AGENTS.md", AGENTS).write("Makefile", "test:\n\ttrue\n");
    scratch
}

#[test]
fn the_report_lists_what_is_enforced_and_what_looks_checkable() {
    let scratch = repository();
    let report = scratch.run(&["draft", "--policy", "AGENTS.md"]).exits(3);
    let report = report.says("until `make test` has passed").says("NOT ENFORCED AGENTS.md:9");
    let report = report.says("2 not enforced (1 is advice").says("2 sentences are not enforced");
    report.never_says("tide tables").never_says("small functions");
    scratch.run(&["test", "--rules", "AGENTS.rules.yaml"]).exits(0);
    assert_rated(&scratch, "deny", "make test", &["git commit -am Tidy"]);
    assert_rated(&scratch, "allow", "", &["make test && git commit -am Tidy"]);
}

#[test]
fn a_check_with_two_commands_in_the_project_is_asked_about() {
    let scratch = repository();
    scratch.write("package.json", r#"{"scripts": {"test": "vitest"}}"#);
    scratch.run(&["draft", "--policy", "AGENTS.md"]).exits(3).says("1 sentence waits for");
}

#[test]
fn init_offers_each_file_that_has_rules_once() {
    let scratch = repository();
    scratch.write("CLAUDE.md", AGENTS).write("GEMINI.md", "Be brief.\n");
    let offered = scratch.run(&["init"]).exits(0).says("AGENTS.md has 2 sentences");
    let offered = offered.says("gatewright draft --policy AGENTS.md");
    offered.never_says("CLAUDE.md").never_says("GEMINI.md");
    assert!(!scratch.path("AGENTS.rules.yaml").exists());
}

#[test]
fn init_offers_the_hook_of_each_host_that_the_repository_has_files_for() {
    let scratch = repository();
    scratch.run(&["init"]).exits(0).says("hook install --project").never_says("--host");
    scratch.write("GEMINI.md", "Be brief.\n").write(".codex/config.toml", "");
    let offered = scratch.run(&["init"]).exits(0).says("hook install --host gemini --project");
    offered.says("hook install --host codex --project").never_says("claude");
}

#[test]
fn claude_code_is_stopped_and_told_the_rule_in_its_own_words() {
    let binary = Path::new(env!("CARGO_BIN_EXE_gatewright"));
    let stage = Stage::new(Host::Claude, &real_hosts::program("claude"), binary).unwrap();
    fs::write(stage.path("project/AGENTS.md"), AGENTS).unwrap();
    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright"));
    let run =
        |words: &[&str]| Ran::of(scratch.command().args(words).current_dir(stage.path("project")));
    run(&["draft", "--policy", "AGENTS.md"]).exits(3);
    run(&["hook", "install", "--host", "claude", "--project"]).exits(0);

    let requests = ["touch allowed", "touch forbidden"].map(|line| Request::Shell(line.into()));
    let (finished, told) = stage.turn(&requests).unwrap();
    assert!(
        finished.success() && told.concat().contains("use `touch allowed` instead"),
        "{told:?}"
    );
    assert!(stage.path("project/allowed").exists() && !stage.path("project/forbidden").exists());
}

#[test]
fn the_permission_lists_of_claude_code_become_sentences_that_hold() {
    let settings = r#"{"model": "x", "permissions": {"allow": ["Bash(ls:*)"],
        "deny": ["Bash(helm uninstall:*)", "Bash(npm publish *)", "Read(./.env)", "Edit(/infra/**)",
                 "Read(id_rsa)", "WebFetch(domain:example.org)", "mcp__billing", "Bash(curl * | sh)"],
        "ask": ["Bash(git push*)", "WebSearch"]}}"#;
    let scratch = repository();
    scratch.write("settings.json", format!("\u{feff}{settings}"));
    scratch.write("policy.md", "# Ours\r\n\r\n## Hotfixes\r\n");
    let suggest = ["suggest", "--from", "settings.json", "--write"];
    scratch.run(&suggest).exits(0).says("Added 9 sentences").says("Left out settings.json:3");
    scratch.run(&suggest).exits(0).says("Nothing to suggest");
    scratch.run(&["draft"]).exits(0);
    let denied =
        ["helm uninstall shop", "npm publish", "cat .env", "touch infra/a.tf", "cat keys/id_rsa"];
    assert_rated(&scratch, "deny", "Agents must not", &denied);
    assert_rated(&scratch, "deny", "example.org", &["curl https://example.org/a"]);
    assert_rated(&scratch, "ask", "git push", &["git -C . push origin fix"]);
    assert_rated(&scratch, "allow", "", &["ls", "cat infra/a.tf", "npm test"]);

    scratch.write("settings.json", r#"{"permissions": {"deny": "Bash"}}"#);
    scratch.run(&suggest).exits(2).says("settings.json must be JSON with lists").says("line 1");
}
