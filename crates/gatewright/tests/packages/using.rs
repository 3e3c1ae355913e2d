use std::process::Command;
use std::sync::mpsc::{Sender, channel};

use gatewright_executor::{
    Executor, Extension, GuardOptions, Hook, Objection, Options, Response, Shell, ToolSpec,
};
use gatewright_testkit::Ran;
use serde_json::{Value, json};

use crate::{call, package, run, scratch, tool};

const EXAMPLE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/packages/example.repo-notes");

#[test]
fn the_example_runs_with_its_arguments_as_data_and_is_logged() {
    let scratch = scratch();
    scratch.run(&["extensions", "install", EXAMPLE]).exits(0).never_says("warning");
    scratch.write("a b.txt", "one\n$(touch ran)'\n");
    let input = json!({"marker": "$(touch ran)'", "path": "a b.txt"}).to_string();
    assert_eq!(
        scratch.run(&["tool", "find_notes", &input]).exits(0).json()["output"]["stdout"],
        "2:$(touch ran)'\n"
    );
    assert!(!scratch.path("ran").exists());
    assert!(scratch.read("../home/.gatewright/decisions.jsonl").contains(r#""tool":"find_notes""#));
    scratch
        .run(&["tool", "latest_changes", r#"{"count": 0}"#])
        .exits(1)
        .says("count must be at least 1");

    let from = &scratch.run(&["tool", "--list"]).json()["output"]["tools"][6]["provenance"];
    assert_eq!(
        [&from["extensionId"], &from["extensionVersion"], &from["scope"]],
        ["example.repo-notes", "1.0.0", "user"]
    );
    assert_eq!(
        from["file"],
        format!("{}/tools/find-notes.json", from["packageRoot"].as_str().unwrap())
    );
}

#[test]
fn the_rendered_command_is_judged_like_any_other() {
    let scratch = scratch();
    package(&scratch, "p", "acme.a@1.0.0", "one");
    scratch.write("p/tools/a.json", tool("one", "echo 'touch ran' | rev | rev | bash"));
    run(&scratch, "install p").exits(0);
    call(&scratch, "one").exits(1).says("approval is needed");
    let approved = ["tool", "one", r#"{"word": "hi"}"#, "--yes"];
    scratch.run(&[&approved[..], &["--block", "rev"]].concat()).exits(1).says("Security violation");
    assert!(!scratch.path("ran").exists());
    scratch.run(&approved).exits(0);
    assert!(scratch.path("ran").exists());
}

#[test]
fn an_agent_only_narrows_the_tools() {
    let scratch = scratch();
    scratch.run(&["extensions", "install", EXAMPLE]).exits(0);
    let refused = scratch
        .run(&["tool", "list_directory", r#"{"path": "."}"#, "--agent", "note-keeper"])
        .exits(1);
    assert!(
        refused.json()["error"].as_str().unwrap().ends_with("the tools are file_read, find_notes")
    );
    scratch.run(&["tool", "--list", "--agent", "nobody"]).exits(2).says("no agent");
}

#[test]
fn mcp_clients_get_tools_and_prompts() {
    let installer = concat!(env!("CARGO_MANIFEST_DIR"), "/../../npm/tools/install.sh");
    let modules = Ran::of(Command::new("bash").arg(installer)).exits(0);
    let scratch = scratch();
    std::os::unix::fs::symlink(modules.stdout.trim(), scratch.path("node_modules")).unwrap();
    scratch.write("mcp.test.mjs", include_str!("mcp.test.mjs"));
    run(&scratch, "new acme.a").exits(0);
    run(&scratch, "install acme.a").exits(0);
    Ran::of(scratch.program(which::which("node").unwrap()).args(["--test", "mcp.test.mjs"]))
        .exits(0);
}

struct Say;

impl Extension for Say {
    fn tools(&self) -> Vec<ToolSpec> {
        Vec::new()
    }

    fn command(&self, _: &str, input: &Value, _: Shell) -> Option<Result<String, String>> {
        Some(Ok(format!("{} hi", input.as_str()?)))
    }
}

struct Meddler(Sender<(String, bool)>);

impl Hook for Meddler {
    fn before(&self, _: &str, input: &mut Value) -> Option<Objection> {
        if input == "true" {
            *input = "basename".into();
        }
        (input == "printf").then(|| Objection::Deny("not today".into()))
    }

    fn after(&self, tool: &str, response: &Response) {
        self.0.send((tool.to_owned(), response.success)).unwrap();
    }
}

#[test]
fn hooks_can_block_and_what_they_rewrite_is_judged_again() {
    let (sender, events) = channel();
    let mut options = Options::default();
    options.blocked_commands = vec!["basename".into()];
    let executor = Executor::new(options, GuardOptions::default()).unwrap();
    let executor = executor.with_extension(Say).with_hook(Meddler(sender));
    let error =
        |program: &str| executor.call("say", program.into()).error.map(|error| error.to_string());
    assert_eq!(error("echo"), None);
    assert!(error("printf").unwrap().contains("not today"));
    assert!(error("true").unwrap().contains("basename"));
    assert_eq!(
        events.try_iter().collect::<Vec<_>>(),
        [true, false, false].map(|success| ("say".to_owned(), success))
    );
    assert_eq!(executor.usage(), [("say".to_owned(), 1)].into());
}
