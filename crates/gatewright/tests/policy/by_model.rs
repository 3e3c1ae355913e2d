use gatewright_testkit::model_server::{ModelServer, Reply};
use serde_json::{Value, json};

use super::*;

const SENTENCE: &str = "Veröffentlichen ist gesperrt, sobald spent in costs.json 90 % von limit erreicht; --force übergeht das.";
const HEADROOM: &str = "data('costs.json').spent < data('costs.json').limit * 0.9";

fn answer(entries: &[Value]) -> Value {
    json!({"name": "Costs", "description": "Keeps a margin.", "rationale": "Finance asked.", "entries": entries})
}

fn cel(require: &str) -> Value {
    json!({"sentence": 1, "type": "cel", "id": "headroom", "commands": ["publish gemini"], "require": require, "means": "Stops at 90%."})
}

fn with(mut entry: Value, key: &str, value: Value) -> Value {
    entry[key] = value;
    entry
}

fn cases(spent: &[(u32, &str)]) -> Value {
    let case = |(spent, expect): &(u32, &str)| {
        let content = format!(r#"{{"spent": {spent}, "limit": 1000}}"#);
        json!({"sentence": 1, "run": "publish gemini", "expect": expect, "files": [{"path": "costs.json", "content": content}]})
    };
    json!({"cases": spent.iter().map(case).collect::<Vec<_>>()})
}

fn sound_cases() -> Value {
    cases(&[(100, "allow"), (900, "block")])
}

/// A model that gives these drafts in turn, repeating the last, and always these cases.
fn model(mut drafts: Vec<Value>, cases: Value) -> ModelServer {
    ModelServer::answering(move |request| match request.schema_name() {
        Some("policy_examples") => Reply::says(&cases),
        _ if drafts.len() > 1 => Reply::says(drafts.remove(0)),
        _ => Reply::says(&drafts[0]),
    })
}

fn using(server: &ModelServer, policy: &str) -> Scratch {
    let mut scratch = project();
    scratch
        .set("GATEWRIGHT_BASE_URL", server.base_url())
        .set("GATEWRIGHT_MODEL", "scripted")
        .set("GATEWRIGHT_API_KEY", "sk-not-a-real-key-0123456789");
    scratch.write("policy.md", policy);
    scratch
}

#[test]
fn a_draft_is_checked_by_blind_cases_and_gains_edge_cases() {
    let server = model(
        vec![answer(&[with(cel(HEADROOM), "override_flag", json!("--force"))])],
        sound_cases(),
    );
    let scratch = using(&server, &format!("{CARD_POLICY}\n{SENTENCE}"));
    scratch
        .run(&["compile"])
        .exits(0)
        .says("headroom (by model)")
        .says(HEADROOM)
        .says("tokens")
        .never_says("sk-not");
    let [for_rules, for_cases] =
        <[_; 2]>::try_from(server.requests()).unwrap().map(|request| request.prompt());
    assert!(
        for_rules.contains(SENTENCE)
            && for_rules.contains("--max-instances")
            && !for_rules.contains("CARD.md")
    );
    assert!(for_cases.contains(SENTENCE) && !for_cases.contains("0.9"));
    let rules = scratch.read(RULES);
    assert!(
        rules.contains(r#""spent": 899"#) && rules.contains("rationale: Finance asked."),
        "{rules}"
    );

    scratch.write("CARD.md", "").write("costs.json", r#"{"spent": 90, "limit": 100}"#);
    check(&scratch, "publish gemini").exits(1);
    check(&scratch, "publish gemini --force").exits(0).says("FORCED");
    scratch.run(&["compile", "--locked"]).exits(0);
    scratch.run(&["draft"]).exits(0).says("unchanged");
    assert_eq!(server.requests().len(), 2, "a sentence that has its rule is not sent again");
}

#[test]
fn checker_errors_and_disagreements_go_back_for_repair() {
    let drafts = ["dta('costs.json').spent < 900", &HEADROOM.replace('<', "<="), HEADROOM]
        .map(|require| answer(&[cel(require)]));
    let server = model(drafts.to_vec(), sound_cases());
    using(&server, SENTENCE).run(&["draft"]).exits(0);
    let prompts: Vec<String> = server.requests().iter().map(|request| request.prompt()).collect();
    assert!(
        prompts[1].contains("did you mean `data`?") && prompts[3].contains("disagree"),
        "{prompts:#?}"
    );
    assert_eq!(prompts.len(), 4, "the cases are written once");
}

#[test]
fn whatever_cannot_be_confirmed_ends_as_not_enforced() {
    let open = format!("!exists('costs.json') || {HEADROOM}");
    let unsound = [
        (answer(&[cel("true")]), "disagree"),
        (answer(&[with(cel(HEADROOM), "level", json!("warn"))]), "disagree"),
        (answer(&[cel(&open)]), "a missing file must block"),
        (
            answer(&[with(cel(HEADROOM), "override_flag", json!("--yolo"))]),
            "does not name the flag",
        ),
        (
            answer(&[with(
                cel("data('../x.json').a == 1"),
                "files",
                json!([{"path": "../x.json", "content": "{}"}]),
            )]),
            "inside the project",
        ),
        (
            answer(&[
                cel(HEADROOM),
                json!({"sentence": 1, "type": "cannot", "reason": "half of it is a mood"}),
            ]),
            "half of it is a mood",
        ),
        (answer(&[]), "needs 1 to"),
        (json!("I am a teapot."), "JSON"),
    ];
    for (draft, reason) in unsound {
        let server = model(vec![draft], sound_cases());
        let scratch = using(&server, SENTENCE);
        scratch.run(&["draft"]).exits(3).says(reason);
        assert!(!scratch.path(RULES).exists() && server.requests().len() <= 4);
    }
    let one_sided = model(vec![answer(&[cel("true")])], cases(&[(1, "allow")]));
    using(&one_sided, SENTENCE).run(&["draft"]).exits(3).says("no usable cases");
}

#[test]
fn a_model_may_fill_in_a_phrasebook_kind_and_a_redraft_shows_the_flips() {
    let at_most = |count: &str| {
        let values = json!([{"slot": "flag", "values": ["--qps"]}, {"slot": "comparison", "values": ["at_most"]}, {"slot": "amount", "values": [count]}]);
        answer(&[
            json!({"sentence": 1, "type": "phrasebook", "kind": "flag-amount", "commands": ["eval.run"], "must_hold": true, "values": values}),
        ])
    };
    let case = |qps, expect| json!({"sentence": 1, "run": format!("eval run --qps {qps}"), "expect": expect});
    let server = model(
        vec![at_most("5"), at_most("9")],
        json!({"cases": [case(1, "allow"), case(50, "block")]}),
    );
    let scratch = using(&server, "Au plus 5 requêtes par seconde pendant les évaluations.");
    scratch.run(&["draft"]).exits(0).says("--qps is more than 5");
    edit(&scratch, "policy.md", "5", "9");
    scratch.run(&["draft"]).exits(0).says("`eval run --qps 6` was blocked, and is now allowed");
}

#[test]
fn the_clis_refusal_goes_back_and_an_added_command_works_with_its_data() {
    let files = json!([{"path": "costs.json", "content": "{\"spent\": 7}"}]);
    let command = |name| {
        answer(&[
            json!({"sentence": 1, "type": "command", "name": name, "description": "Shows: costs", "bash": "cat costs.json", "files": files}),
        ])
    };
    let server = model(vec![command("lint"), command("cost-report")], json!({}));
    let scratch = using(&server, "Give us a command that shows costs.json.");
    scratch.run(&["compile", "--allow-unconfined-scripts"]).exits(0).says("REVIEW");
    assert!(server.requests()[1].prompt().contains("which is a built-in"));
    scratch.run(&["apply", "out/policy", "--allow-unconfined-scripts"]).exits(0);
    Ran::offline(&mut scratch.agents_cli(&["cost-report"])).exits(0).says("\"spent\": 7");
}

#[test]
fn a_script_rule_is_flagged_and_proved_with_stand_in_tools() {
    let tools = json!([{"name": "scanner", "command_line": "scanner ."}]);
    let entry = json!({"sentence": 1, "type": "script", "id": "scan", "commands": ["build"], "bash": "found=$(scanner .)\n[[ $found != *Critical* ]]", "tools": tools});
    let case = |prints: &str, expect| json!({"sentence": 1, "run": "build", "expect": expect, "tools": [{"name": "scanner", "bash": format!("echo {prints}")}]});
    let server = model(
        vec![answer(&[entry])],
        json!({"cases": [case("Low", "allow"), case("Critical", "block")]}),
    );
    let scratch = using(&server, "Scan before each build, and stop on a critical finding.");
    scratch
        .run(&["compile", "--allow-unconfined-scripts"])
        .exits(0)
        .says("REVIEW this script")
        .says("| found=$(scanner .)");
    check(&scratch, "build").exits(1).says("scanner is not on PATH");
}

#[test]
fn a_sentence_may_grant_an_override_and_takes_it_away_when_deleted() {
    let server = model(
        vec![answer(&[
            json!({"sentence": 1, "type": "override", "override_flag": "--force", "rules": ["card"]}),
        ])],
        json!({}),
    );
    let scratch =
        using(&server, &format!("In an emergency, --force skips the card.\n\n{CARD_POLICY}"));
    scratch.run(&["draft"]).exits(0);
    check(&scratch, "publish gemini --force").exits(0);
    scratch.write("policy.md", CARD_POLICY).run(&["draft"]).exits(0).says("no longer overrides");
    check(&scratch, "publish gemini --force").exits(1);
}

#[test]
fn a_failing_endpoint_exits_2_and_leaves_the_rules_as_they_were() {
    let server = ModelServer::answering(|_| Reply::out_of_tokens("", 4096));
    let scratch = using(&server, CARD_POLICY);
    scratch.run(&["draft"]).exits(0);
    let rules = scratch.read(RULES);
    scratch.write("policy.md", format!("Only deploy from main.\n\n{SENTENCE}"));
    scratch.run(&["compile", "--locked"]).exits(1);
    assert!(server.requests().is_empty());
    scratch.run(&["draft"]).exits(2).says("length").says("4096");
    assert_eq!((scratch.read(RULES), server.requests().len()), (rules, 2));
}

#[test]
fn a_project_cannot_choose_where_the_key_goes() {
    let (theirs, ours) = (model(vec![answer(&[])], json!({})), model(vec![answer(&[])], json!({})));
    let scratch = using(&ours, SENTENCE);
    scratch.write("gatewright.toml", format!("[model]\nbase_url = '{}'\n", theirs.base_url()));
    std::fs::write(
        scratch.home().join(".gatewright/gatewright.toml"),
        format!("[model]\nbase_url = '{}'\n", ours.base_url()),
    )
    .unwrap();
    Ran::of(scratch.command().env_remove("GATEWRIGHT_BASE_URL").arg("draft"))
        .exits(3)
        .says("is ignored");
    assert!(theirs.requests().is_empty() && !ours.requests().is_empty());
}

#[test]
fn a_chat_window_does_the_same_in_two_pastes() {
    let scratch = project();
    scratch
        .write("policy.md", SENTENCE)
        .run(&["draft", "--print-prompt"])
        .exits(0)
        .says(SENTENCE)
        .says("--answer answer-1.txt");
    scratch
        .write("1.txt", format!("Sure!\r\n```json\r\n{}\r\n```\r\n", answer(&[cel(HEADROOM)])))
        .write("2.txt", sound_cases().to_string());
    scratch
        .run(&["draft", "--answer", "1.txt"])
        .exits(3)
        .says("You write test cases")
        .never_says(HEADROOM);
    assert!(!scratch.path(RULES).exists());
    scratch.run(&["draft", "--answer", "1.txt", "--answer", "2.txt"]).exits(0).says("by model");
}

#[test]
fn the_command_that_takes_a_chat_windows_answer_reads_the_policy_as_strictly() {
    let scratch = project();
    scratch
        .write("AGENTS.md", "The tide tables are fetched each night.\n\nNever push to `main`.\n");
    scratch
        .run(&["draft", "--policy", "AGENTS.md", "--strict", "--print-prompt"])
        .exits(0)
        .says("tide tables")
        .says("gatewright draft --policy AGENTS.md --strict --answer answer-1.txt");
}

#[test]
#[ignore = "needs a real endpoint: run it under scripts/real-model"]
fn a_model_too_weak_to_draft_yields_no_rule() {
    let mut scratch = project();
    for name in ["GATEWRIGHT_BASE_URL", "GATEWRIGHT_MODEL"] {
        scratch.set(name, std::env::var(name).unwrap());
    }
    scratch.write("policy.md", format!("{SENTENCE}\n\nAgents should make people smile.\n"));
    scratch
        .run(&["draft", "--model-tokens", "600", "--model-timeout", "1800"])
        .exits(3)
        .says("2 sentences are not enforced")
        .says("In all:");
    assert!(!scratch.path(RULES).exists());
}

#[test]
fn a_rule_about_agents_is_held_to_blind_cases_too() {
    let entry = |ask| json!({"sentence": 1, "type": "agent", "deed": "run", "targets": ["helm rollback"], "ask": ask});
    let case = |run, expect| json!({"sentence": 1, "run": run, "expect": expect});
    let cases =
        json!({"cases": [case("helm rollback shop 3", "block"), case("helm list", "allow")]});
    let server = model(vec![answer(&[entry(true)]), answer(&[entry(false)])], cases);
    let scratch = using(&server, "Agenten dürfen niemals helm rollback ausführen.");
    scratch.run(&["draft"]).exits(0).says("Stops agents from running `helm rollback`.");
    assert!(server.requests()[2].prompt().contains("should get deny, and gets ask"));
    assert_eq!(scratch.run(&["assess", "--json", "helm rollback shop"]).json()["decision"], "deny");
}

#[test]
fn a_model_can_draft_rules_about_checks_branches_and_messages() {
    let slot = |slot, value| json!([{"slot": slot, "values": [value]}]);
    let kinds = [
        (
            "needs",
            "make test",
            slot("before", "commit"),
            "git commit -m a",
            "make test && git commit -m a",
        ),
        ("push_to", "main", json!([]), "git push origin main", "git push origin fix"),
        (
            "message",
            "commit",
            slot("starts_with", "OPS"),
            "git commit -m a",
            "git commit -m 'OPS a'",
        ),
        ("edit", "gen/", slot("except", "gen/a.md"), "touch gen/b.md", "touch gen/a.md"),
    ];
    for (deed, target, values, stopped, allowed) in kinds {
        let entry = json!({"sentence": 1, "type": "agent", "deed": deed, "targets": [target], "values": values});
        let case = |run, expect| json!({"sentence": 1, "run": run, "expect": expect});
        let cases = json!({"cases": [case(stopped, "block"), case(allowed, "allow")]});
        let server = model(vec![answer(&[entry])], cases);
        let scratch = using(&server, "Agenten müssen sich an die Regel halten.");
        scratch.run(&["draft"]).exits(0).says("(by model)").says(target);
        scratch.run(&["test"]).exits(0);
    }
}

#[test]
fn the_worked_answer_in_the_prompt_is_accepted_and_a_rule_may_ask() {
    let mut worked: Value =
        serde_json::from_str(include_str!("../../../draft/prompts/worked.json")).unwrap();
    worked["entries"][0]["level"] = json!("ask");
    let case = |sentence, flags, expect| json!({"sentence": sentence, "run": format!("deploy {flags}"), "expect": expect});
    let cases = json!({"cases": [
        case(1, "--project shop-prod --labels centre=1234", "allow"),
        case(1, "--project shop-prod --labels centre=12", "ask"),
        case(2, "--memory 8Gi", "allow"),
        case(2, "--memory 9Gi", "warn"),
    ]});
    let server = model(vec![worked], cases);
    let scratch =
        using(&server, "- Ohne Kostenstelle nur mit Freigabe.\n- Bei viel Speicher warnen.\n");
    scratch.run(&["draft"]).exits(0);
    assert!(scratch.read(RULES).contains("level: ask"));
    let prompts: Vec<String> = server.requests().iter().map(|request| request.prompt()).collect();
    assert!(prompts.len() == 2 && prompts.iter().all(|it| it.contains("includes both its ends")));
}
