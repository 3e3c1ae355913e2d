use super::*;

#[test]
fn with_no_model_everything_but_chat_works() {
    let scratch = scratch();
    install(&scratch, &example("example.repo-notes"));
    scratch.write("a.txt", "file text");
    let lines = "\u{feff}/help\r\n\r\n/agents\r\n/skills\r\n/tool file_read {\"path\": \"a.txt\"}\r\nhello\r\n/nope\r\n/tool file_read {\r\n/exit\r\n/tools\r\n";
    let ran =
        piped(&scratch, lines).says("/extensions").says("note-keeper").says("$change-summary");
    let ran = ran.says("file text").says("no model is set").says("unknown command /nope");
    ran.says("not JSON").never_says("latest_changes").never_says("\x1b");
}

#[test]
fn extensions_prints_what_the_command_line_prints() {
    let scratch = scratch();
    let folder = example("example.repo-notes");
    piped(&scratch, &format!("/extensions install '{folder}'\n/tools\n")).says("find_notes");
    for words in ["list --json", "show example.repo-notes", "doctor"] {
        let direct = Ran::of(scratch.command().arg("extensions").args(words.split(' ')));
        assert_eq!(piped(&scratch, &format!("/extensions {words}\n")).stdout, direct.stdout);
    }
    piped(&scratch, "/extensions remove example.repo-notes\n").says("--yes");
    piped(&scratch, "/extensions remove example.repo-notes --yes\n/tools\n")
        .never_says("find_notes");
}

#[test]
fn flags_of_packages_are_listed_and_read_and_a_view_needs_a_terminal() {
    let scratch = with_examples();
    scratch.run(&["session", "--help"]).exits(0).says("--squad-name <name>");
    scratch.run(&["session", "--squad"]).exits(2).says("--squad");
    scratch
        .run_with_input(&["session", "-s", "blue"], "/standup ok\n/standup\n")
        .says("Squad blue is ok.")
        .says("requires an interactive terminal");
}

#[test]
fn an_edit_reloads_even_the_modules_that_an_entry_imports() {
    let scratch = scratch();
    scratch.write("live/word.mjs", "export default 'before';");
    let body =
        "const word = (await import('./word.mjs')).default; command('/word', () => `is ${word}`);
        return () => console.log(`cleaned ${word}`);";
    runtime(&scratch, "live", body);
    let edit = json!({"path": "live/word.mjs", "content": "export default 'after';"});
    piped(&scratch, &format!("/word\n/tool file_write {edit}\n/word\n/extensions reload\n"))
        .says("is before")
        .says("cleaned before")
        .says("is after")
        .says("cleaned after");
}

#[test]
fn node_starts_only_for_a_trusted_and_enabled_runtime_in_a_session() {
    let mut scratch = scratch();
    scratch.write_script("node", "touch \"$HOME/started\"; echo v18.0.0");
    let node = scratch.path("node");
    scratch.set("GATEWRIGHT_NODE", node);
    runtime(&scratch, "coded", "command('/coded', () => 'hi');");
    install(&scratch, &example("example.repo-notes"));
    scratch.run(&["extensions", "validate", "coded"]).exits(0);
    let call = r#"{"tool_name": "Bash", "tool_input": {"command": "ls"}}"#;
    scratch.run_with_input(&["hook", "--host", "claude"], call).exits(0);
    scratch.run(&["extensions", "disable", "acme.coded"]).exits(0);
    piped(&scratch, "/tools\n");
    assert!(!scratch.home().join("started").exists());

    scratch.run(&["extensions", "enable", "acme.coded"]).exits(0);
    piped(&scratch, "/tools\n")
        .says("too old: v18.0.0")
        .says("find_notes")
        .never_says("coded_tool");
    scratch.set("GATEWRIGHT_NODE", "no-such-node");
    piped(&scratch, "/tools\n").says("`no-such-node` was not found").says("find_notes");
}
