use gatewright_testkit::model_server::Reply;

use super::*;
use crate::terminal::Terminal;

const CTRL_C: &str = "\x03";
const CTRL_T: &str = "\x14";
const ESCAPE: &str = "\x1b";
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";

#[test]
fn a_key_opens_a_view_and_disabling_its_package_leaves_no_trace() {
    let scratch = with_examples();
    let mut terminal = Terminal::start(&scratch, &["--squad-name", "red"]);
    terminal.shows("stand-up at 9:30").shows("ctrl+t stand-up");
    terminal.types(CTRL_T).shows("How is it going?").shows("(*) on track");
    terminal.types(DOWN).shows("(*) slowed down").types("\r").shows("Squad red is slowed down.");
    assert!(!terminal.prompts().text().contains("How is it going?"));
    for key in [ESCAPE, CTRL_C] {
        terminal.enters("/standup").shows("(*) on track").types(key).prompts();
    }

    terminal.enters("/extensions disable example.standup").shows("1 package").prompts();
    for (line, last, trace) in [
        ("/help", "Any other line", "stand"),
        ("/tools", "latest_changes", "post_update"),
        ("/model", "Model: none", "parrot"),
    ] {
        let text = terminal.enters(line).shows(last).prompts().text();
        assert!(!text.contains(trace), "{text}");
    }
    terminal.enters("/standup").shows("unknown command /standup").prompts();
    let text = terminal.types(CTRL_T).types("/skills\r").shows("$change-summary").text();
    assert!(!text.contains("How is it going?"), "{text}");
    terminal
        .enters(r#"/tool file_write {"path": "STANDUP.md", "content": "x"}"#)
        .shows("bytesWritten");

    terminal.enters("/extensions enable example.standup").shows("stand-up at 9:30").prompts();
    terminal
        .types(CTRL_T)
        .shows("(*) on track")
        .types("\r")
        .shows("Squad red is on track.")
        .leaves();
}

#[test]
fn a_view_that_hangs_gives_the_terminal_back() {
    let mut scratch = with_examples();
    scratch.set("GATEWRIGHT_RUNTIME_TIMEOUT", "4");
    let view = "const { React, Ink } = api.ui;
        function component() { Ink.useInput(() => { for (;;); }); return React.createElement(Ink.Text, null, 'press'); }
        api.ui.registerView({ id: 'acme.view', title: 'Stuck', component });
        command('/open', ({ ui }) => ui.open('acme.view'));";
    runtime(&scratch, "stuck", view);
    let mut terminal = Terminal::start(&scratch, &[]);
    terminal.enters("/open").shows("Stuck").types("x");
    // Two keys that arrive as one are taken for Ctrl+C alone.
    std::thread::sleep(std::time::Duration::from_millis(500));
    terminal.types(CTRL_C).shows("acme.stuck has stopped");
    terminal.enters("/standup fine").shows("Squad core is fine.").leaves();
}

#[test]
fn tab_completes_and_history_outlasts_the_session_without_secrets() {
    let scratch = scratch();
    install(&scratch, &example("example.repo-notes"));
    let mut terminal = Terminal::start(&scratch, &[]);
    terminal.types("/sk\t").shows("> /skills").types("\r").shows("$change-summary");
    terminal
        .enters("use $cha\tTOKEN=hunter2")
        .shows("use $change-summary")
        .shows("no model is set")
        .leaves();
    let mut terminal = Terminal::start(&scratch, &[]);
    terminal.types(UP).shows("> use $change-summary TOKEN=***").types(UP).shows("> /skills");
}

#[test]
fn an_approval_holds_once_for_now_or_always() {
    let scratch = scratch();
    let (line, runs) = (shell(RISKY), || scratch.read("marker").lines().count());
    let mut terminal = Terminal::start(&scratch, &[]);
    terminal.enters(&line).shows("Allow?").types("n\r").shows("error:");
    assert!(!scratch.path("marker").exists());
    for answer in ["y\r", "s\r"] {
        terminal.enters(&line).shows("Allow?").types(answer).shows("$ echo");
    }
    terminal.enters(&line).shows("$ echo").leaves();
    assert_eq!(runs(), 3);

    Terminal::start(&scratch, &[])
        .enters(&line)
        .shows("Allow?")
        .types("a\r")
        .shows("$ echo")
        .leaves();
    piped(&scratch, &format!("{line}/permissions\n/permissions forget all\n{line}"))
        .says("allow in this project")
        .says("approval is needed");
    assert_eq!(runs(), 5);
}

#[test]
fn ctrl_c_cancels_a_reply_or_a_command_and_the_session_goes_on() {
    let server =
        ModelServer::replying([Reply::stalls_after("Let me think"), Reply::streams("Here I am.")]);
    let mut scratch = scratch();
    use_model(&mut scratch, &server);
    let mut terminal = Terminal::start(&scratch, &[]);
    terminal.enters("first").shows("Let me think").types(CTRL_C).shows("cancelled");
    terminal.enters("second").shows("Here I am.");
    assert!(!server.requests()[1].prompt().contains("first"));

    terminal.enters(&shell("touch started; sleep 600"));
    while !scratch.path("started").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    terminal.types(CTRL_C).shows("error:").leaves();
}
