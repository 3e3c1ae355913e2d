use gatewright_model::Usage;

use crate::*;

fn choice(choice: Value) -> Reply {
    Reply::raw(200, json!({"choices": [choice]}))
}

#[test]
fn a_call_sends_the_schema_both_ways_and_reports_its_use() {
    let call = call([fine()]);
    let usage = Usage { prompt_tokens: 100, completion_tokens: 20, reasoning_tokens: None };
    assert_eq!(
        call.events,
        [Event::Asking { model: "small".into(), attempt: 1 }, Event::Used(usage)]
    );
    assert_eq!(call.result.unwrap(), Answer { text: "{}".into(), usage });
    let request = &call.requests[0];
    assert_eq!(request.path, "/v1/chat/completions");
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(request.schema_name(), Some("paint"));
    assert_eq!(
        request.prompt(),
        format!("Be brief.\n\n{}\nPick a colour.", schema().instruction())
    );
}

#[test]
fn only_a_closed_schema_is_strict() {
    let object = |required: Value, inner: Value| json!({"type": "object", "properties": {"a": inner}, "required": required, "additionalProperties": false});
    let server = ModelServer::answering(|_| fine());
    for (schema, strict) in [
        (object(json!(["a"]), json!({"type": "string"})), true),
        (object(json!([]), json!({"type": "string"})), false),
        (object(json!(["a"]), json!({"items": {"type": ["object", "null"]}})), false),
        (object(json!(["a"]), json!({"oneOf": []})), false),
    ] {
        client_of(&server)
            .ask(&[Message::user("x")], &Schema::new("s", schema), &mut drop)
            .unwrap();
        let request = server.requests().pop().unwrap();
        assert_eq!(request.body["response_format"]["json_schema"]["strict"], strict);
    }
}

#[test]
fn reasoning_is_left_out_of_the_text() {
    let parts = json!([
        {"type": "thinking", "thinking": [{"type": "text", "text": "hmm"}]},
        {"type": "reasoning", "text": "hmm"},
        {"type": "text", "text": "{"},
        {"type": "text", "text": "}"},
    ]);
    for message in [
        json!({"content": parts}),
        json!({"content": "<think>\n{\"a\": 1}\n</think>\n\n{}"}),
        json!({"content": "{}", "reasoning_content": "hmm", "refusal": null}),
    ] {
        assert_eq!(call([choice(json!({"message": message}))]).text(), "{}");
    }
}

#[test]
fn a_budget_spent_on_reasoning_is_doubled_and_both_tries_are_counted() {
    let call = call([Reply::out_of_tokens("", 4096), fine()]);
    assert_eq!(call.sent("/max_tokens"), json!([4096, 8192]));
    assert_eq!(
        call.result.unwrap().usage.to_string(),
        "200 tokens in, 4116 out (4096 on reasoning)"
    );
}

#[test]
fn running_out_twice_says_whether_content_came() {
    for (content, expected) in [("", false), ("<think>and then", false), ("{\"colour\": ", true)] {
        let call = call_always(Reply::out_of_tokens(content, 8000));
        assert_eq!(call.requests.len(), 2);
        assert!(
            call.message().contains("finish_reason: length, reasoning tokens: 8000, budget: 8192")
        );
        assert!(
            matches!(call.result, Err(Error::OutOfTokens { had_content, .. }) if had_content == expected)
        );
    }
}

#[test]
fn reasoning_that_shows_only_in_the_total_is_counted() {
    let usage = json!({"prompt_tokens": 10, "completion_tokens": 0, "total_tokens": 510});
    let body = json!({"choices": [{"finish_reason": "length", "message": {}}], "usage": usage});
    assert!(call_always(Reply::raw(200, body)).message().contains("reasoning tokens: 500"));
}

#[test]
fn a_whole_object_followed_by_padding_needs_no_retry() {
    assert_eq!(call([Reply::out_of_tokens("{} \n\n\n", 0)]).text(), "{}");
}

#[test]
fn refusals_and_empty_answers_are_errors() {
    for (reply, message) in [
        (
            choice(json!({"message": {"content": null, "refusal": "No."}})),
            "declined to answer (No.)",
        ),
        (choice(json!({"finish_reason": "content_filter"})), "declined to answer (content_filter)"),
        (Reply::says(" "), "empty (finish_reason: stop)"),
        (Reply::raw(200, json!({"choices": []})), "empty"),
    ] {
        assert!(call([reply]).message().contains(message), "{message}");
    }
}
