//! What only a program that embeds the executor can reach.

use gatewright_executor::{Executor, Failure, GuardOptions, Options};
use serde_json::json;

#[test]
fn a_missing_tool_can_be_told_from_bad_input() {
    let executor = Executor::new(Options::default(), GuardOptions::default()).unwrap();
    assert!(matches!(executor.prepare_if_offered("nothing", json!({})), Ok(None)));
    assert!(matches!(
        executor.prepare_if_offered("file_read", json!({})),
        Err(Failure::Invalid(_))
    ));
    assert!(matches!(executor.prepare("nothing", json!({})), Err(Failure::Invalid(_))));
}

#[test]
fn a_projects_allow_list_holds_when_its_options_are_laid_over_others() {
    let folder = tempfile::tempdir().unwrap();
    let [mut project, mut tightened, mut options] = <[Options; 3]>::default();
    project.allowed_commands = vec!["echo".to_owned()];
    tightened.tighten(project, folder.path()).unwrap();
    options.overlay(tightened);

    let executor = Executor::new(options, GuardOptions::default()).unwrap();
    let is_denied = |command| {
        executor.prepare("shell_execute", json!({"command": command})).unwrap().is_denied()
    };
    assert_eq!(["echo hi", "uname"].map(is_denied), [false, true]);
}
