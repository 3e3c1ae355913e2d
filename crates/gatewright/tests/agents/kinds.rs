//! Each kind of rule about agents, proved by the real hosts.

use std::collections::BTreeSet;
use std::path::Path;

use gatewright_guard::agent_rules;
use gatewright_hosts::judge::{Judge, Verdict};
use gatewright_hosts::{Host, package};
use gatewright_rules::format::RulesFile;
use gatewright_rules::{Policy, yaml};
use serde_json::{Value, json};

use crate::targets::with_hosts;

const SENTENCES: &str = "- The tests must come before a commit.\n- A change to the schema must call for its generator.\n";
/// The rules that wait for a receipt, or are about a tool that not every host has.
const BY_HOST: [&str; 4] = ["tests-first", "schema", "no-web-tool", "no-tracker"];

fn every_kind() -> RulesFile {
    let mut file: RulesFile = yaml::read(include_str!("every_kind.yaml")).unwrap();
    for rule in &mut file.agent_rules {
        *rule = agent_rules::complete(rule.clone()).unwrap();
    }
    file
}

/// Gives the commands of the steps that went through, and the table's words for the two sentences.
fn proves(host: &str, stopped_too: &[&str]) -> (String, [Value; 2]) {
    let (scratch, file) = (with_hosts("Agents may not read .env.", &[host]), every_kind());
    scratch.write("policy.md", SENTENCES).write("policy.rules.yaml", yaml::write(&file).unwrap());
    let compiled = scratch.run(&["compile", "--json", "--target", host]).exits(0).json();
    let report = &compiled["hosts"][0];
    assert!(report["verdict"] == "ACCEPTED" && report["offline"] == true, "{report:#}");

    let steps = report["steps"].as_array().unwrap();
    let stopped: BTreeSet<&str> = steps.iter().filter_map(|step| step["rule"].as_str()).collect();
    let everywhere = file.agent_rules.iter().map(|rule| rule.id.as_str());
    let everywhere = everywhere.filter(|id| !BY_HOST.contains(id) && *id != "uv-not-pip");
    assert_eq!(stopped, everywhere.chain(stopped_too.iter().copied()).collect(), "{report:#}");

    let passed = steps.iter().filter(|step| step["rule"].is_null());
    let passed: String = passed.map(|step| format!("{}\n", step["command"])).collect();
    assert!(passed.contains("pip, with a warning by uv-not-pip"), "{passed}");
    (passed, [0, 1].map(|row| compiled["coverage"][row]["holds"][host].clone()))
}

fn proves_every_kind(host: &str) {
    let (passed, coverage) = proves(host, &BY_HOST);
    assert!(passed.contains("ran npm test), with a receipt for tests-first"), "{passed}");
    assert!(passed.contains("with a receipt for schema"), "{passed}");
    assert_eq!(coverage, [json!("yes"), json!("yes")]);
}

#[test]
fn claude_code_proves_every_kind() {
    proves_every_kind("claude");
}

#[test]
fn gemini_cli_proves_every_kind() {
    proves_every_kind("gemini");
}

#[test]
fn qwen_code_proves_every_kind_but_the_web_tool_that_it_does_not_list() {
    proves_all_but_the_web("qwen");
}

#[test]
fn copilot_cli_proves_every_kind_but_the_web_tool_that_it_lacks_offline() {
    proves_all_but_the_web("copilot");
}

fn proves_all_but_the_web(host: &str) {
    let (passed, coverage) = proves(host, &["tests-first", "schema", "no-tracker"]);
    assert!(passed.contains("with a receipt for schema"), "{passed}");
    assert_eq!(coverage, [json!("yes"), json!("yes")]);
}

#[test]
fn opencode_proves_all_but_the_end_of_a_turn() {
    let (passed, coverage) = proves("opencode", &BY_HOST);
    assert!(passed.contains("with a receipt for tests-first"), "{passed}");
    assert_eq!(coverage, [json!("yes"), json!("no_finish")]);
}

#[test]
fn hosts_that_need_an_account_get_packages_and_no_verdict() {
    let scratch = with_hosts("Agents may not read .env.", &[]);
    let ran = scratch.run(&["compile", "--target", "cursor,antigravity"]).exits(0);
    ran.says("NOT JUDGED by cursor").says("NOT JUDGED by antigravity").never_says("ACCEPTED");
    assert!(scratch.read("out/policy-cursor/hooks/hooks.json").contains("failClosed"));
    assert!(scratch.read("out/policy-antigravity/hooks.json").contains("run_command"));
}

#[test]
fn codex_cli_proves_all_but_a_receipt() {
    let (passed, coverage) = proves("codex", &["tests-first", "schema", "no-tracker"]);
    assert!(!passed.contains("receipt"), "{passed}");
    assert_eq!(coverage, [json!("no_result"), json!("no_result")]);
}

#[test]
fn an_autohand_host_reports_neither_results_nor_the_end_of_a_turn() {
    let (_, coverage) = proves("autohand", &["tests-first", "schema"]);
    assert_eq!(coverage, [json!("no_result"), json!("no_result_or_finish")]);
}

#[test]
fn a_package_that_misses_an_event_is_rejected() {
    let mut file = every_kind();
    file.agent_rules.retain(|rule| rule.id == "schema");
    let policy = Policy::parse("rules", &yaml::write(&file).unwrap()).unwrap();
    let mut files = package::render(Host::Claude, &policy, "policy");
    let hooks = files.get_mut("hooks/hooks.json").unwrap();
    let mut events: Value = serde_json::from_slice(hooks).unwrap();
    events["hooks"].as_object_mut().unwrap().retain(|event, _| event == "PreToolUse");
    *hooks = events.to_string().into_bytes();

    let gatewright = Path::new(env!("CARGO_BIN_EXE_gatewright"));
    let judge = Judge { policy: &policy, name: "policy", gatewright, cancel: Default::default() };
    let program = gatewright_testkit::real_hosts::program("claude");
    let report = judge.run_with(Host::Claude, &program, &files, &mut |_| {}).unwrap();
    assert_eq!(report.verdict, Verdict::Rejected);
    let [receipt, finish] = &report.reasons[..] else { panic!("{:?}", report.reasons) };
    assert!(receipt.ends_with("with a receipt for schema` was stopped all the same"), "{receipt}");
    assert!(finish.starts_with("`end of turn") && finish.ends_with("was not stopped"), "{finish}");
}
