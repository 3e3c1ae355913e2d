use gatewright_testkit::model_server::{Reply, Request};

use super::*;

fn offered(request: &Request) -> Vec<&str> {
    let tools = request.body["tools"].as_array().unwrap();
    tools.iter().map(|tool| tool["function"]["name"].as_str().unwrap()).collect()
}

#[test]
fn a_model_that_takes_tools_only_without_reasoning_is_asked_that_way() {
    let server = ModelServer::replying([
        Reply::error(400, "Function tools with reasoning_effort are not supported for this model."),
        Reply::streams("Here I am."),
    ]);
    let mut scratch = with_examples();
    use_model(&mut scratch, &server);
    piped(&scratch, "Hello.\n").says("Here I am.");
    let second = &server.requests()[1];
    assert_eq!(second.body["reasoning_effort"], "none");
    assert!(offered(second).contains(&"post_update"));
}

#[test]
fn a_model_that_wants_its_reasoning_back_gets_it() {
    let call =
        json!({"id": "1", "function": {"name": "post_update", "arguments": r#"{"text": "done"}"#}});
    let message =
        json!({"role": "assistant", "reasoning_content": "I should post.", "tool_calls": [call]});
    let server = ModelServer::replying([
        Reply::raw(200, json!({"choices": [{"message": message, "finish_reason": "tool_calls"}]})),
        Reply::error(400, "The reasoning_content in the thinking mode must be passed back."),
        Reply::streams("Posted."),
    ]);
    let mut scratch = with_examples();
    use_model(&mut scratch, &server);
    piped(&scratch, "Post it.\n").says("Posted.").never_says("I should post.");
    let messages = server.requests()[2].body["messages"].clone();
    assert!(
        messages.as_array().unwrap().iter().any(|it| it["reasoning_content"] == "I should post.")
    );
}

#[test]
fn a_hook_blocks_one_call_of_a_package_tool_and_rewrites_another() {
    let server = ModelServer::replying([
        Reply::calls("post_update", json!({"text": "confidential plans"})),
        Reply::calls("post_update", json!({"text": "shipped it"})),
        Reply::streams("One of two was posted."),
    ]);
    let mut scratch = with_examples();
    use_model(&mut scratch, &server);
    piped(&scratch, "Post both.\n").says("One of two was posted.").says("300").never_says("\x1b");
    assert_eq!(scratch.read("STANDUP.md"), "- shipped it\n");
    let requests = server.requests();
    assert!(requests[0].prompt().contains("Record finished work with post_update."));
    assert!(requests[1].prompt().contains("example.standup blocked it: the whole team reads"));
    let log = scratch.run(&["log", "--json"]).json();
    let outcomes: Vec<_> =
        log["records"].as_array().unwrap().iter().map(|one| &one["outcome"]).collect();
    assert_eq!(outcomes, ["deny", "allow"]);
}

#[test]
fn an_agent_and_a_skill_shape_the_request_until_their_package_goes() {
    let server = ModelServer::replying([
        Reply::calls("shell_execute", json!({"command": "touch marker"})),
        Reply::streams("Refused."),
        Reply::streams("Fine."),
    ]);
    let mut scratch = scratch();
    use_model(&mut scratch, &server);
    install(&scratch, &example("example.repo-notes"));
    let lines = "/agents note-keeper\nUse $change-summary on $HOME.\n/extensions disable example.repo-notes\nAgain.\n";
    piped(&scratch, lines)
        .says("using the skill change-summary")
        .says("the agent note-keeper has gone");
    assert!(!scratch.path("marker").exists());

    let requests = server.requests();
    let system = |number: usize| requests[number].body["messages"][0]["content"].as_str().unwrap();
    assert!(system(0).contains("skill $change-summary") && !system(0).contains("coding assistant"));
    assert!(
        offered(&requests[0]).contains(&"find_notes")
            && !offered(&requests[0]).contains(&"shell_execute")
    );
    assert!(!system(2).contains("change-summary") && system(2).contains("coding assistant"));
    assert!(
        !offered(&requests[2]).contains(&"find_notes")
            && offered(&requests[2]).contains(&"shell_execute")
    );
}

#[test]
fn a_provider_answers_and_its_conversation_goes_nowhere_else_once_it_has_gone() {
    let server = ModelServer::replying([]);
    let mut scratch = with_examples();
    use_model(&mut scratch, &server);
    piped(&scratch, "/model extension:parrot\nhello\n/extensions disable example.standup\nagain\n")
        .says("You said: hello")
        .says("no active package has the provider extension:parrot");
    assert!(server.requests().is_empty());
}

#[test]
fn one_prompt_exits_by_how_it_went() {
    let server =
        ModelServer::replying([Reply::says("Not streamed."), Reply::error(401, "bad key")]);
    let mut scratch = scratch();
    use_model(&mut scratch, &server);
    scratch.run(&["session", "--prompt", "Hi."]).exits(0).says("Not streamed.");
    scratch.run(&["session", "-p", "Hi."]).exits(1).says("bad key");
}
