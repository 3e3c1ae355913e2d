use crate::*;

const USE_THE_OTHER: &str = "Unsupported parameter: 'max_tokens' is not supported with this model. \
                             Use 'max_completion_tokens' instead.";
const NO_ROOM: &str = "'max_tokens' or 'max_completion_tokens' is too large: 4096. \
                       This model's maximum context length is 4096 tokens.";

#[test]
fn a_fussy_server_is_learnt_once() {
    let server = ModelServer::answering(|request| {
        let refused = [
            ("max_tokens", USE_THE_OTHER),
            ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
            ("response_format", "This response_format type is unavailable now"),
        ];
        let found = refused.iter().find(|(field, _)| request.body.get(field).is_some());
        found.map_or_else(fine, |(_, message)| Reply::error(400, message))
    });
    let mut client = client_of(&server).with_token_budget(900);
    let first = ask(&mut client, &server);
    let formats = json!(["json_schema", "json_schema", "json_schema", "json_object", null]);
    assert_eq!(first.sent("/response_format/type"), formats);
    assert_eq!(
        first.events.iter().filter(|event| matches!(event, Event::Retrying { .. })).count(),
        4
    );

    let second = ask(&mut client, &server);
    assert_eq!(second.text(), "{}");
    assert_eq!(second.sent("/max_completion_tokens"), json!([900]));
    assert!(second.requests[0].prompt().contains(&schema().instruction()));
}

#[test]
fn a_refused_schema_is_recognised_in_every_shape() {
    let fault =
        json!({"loc": ["body", "response_format"], "msg": "bad", "input": {"temperature": 0}});
    let relayed =
        json!({"message": "Provider returned error", "code": 400, "metadata": {"raw": "schema"}});
    for reply in [
        Reply::raw(422, json!({"detail": [fault]})),
        Reply::raw(200, json!({"error": relayed})),
        Reply::raw(400, json!([{"error": {"message": "Request contains an invalid argument."}}])),
        Reply::error(500, "JSON schema conversion failed"),
    ] {
        let call = call([reply, fine()]);
        assert_eq!(call.sent("/response_format/type"), json!(["json_schema", "json_object"]));
        assert_eq!(call.sent("/temperature"), json!([0, 0]));
    }
}

#[test]
fn a_rejection_that_nothing_cures_is_reported_and_teaches_nothing() {
    let server = ModelServer::replying(vec![Reply::error(400, "roles must alternate"); 4]);
    let mut client = client_of(&server);
    let first = ask(&mut client, &server);
    assert_eq!(first.message(), "the server rejected the request (HTTP 400: roles must alternate)");
    assert_eq!(ask(&mut client, &server).requests[0].schema_name(), Some("paint"));
}

#[test]
fn a_budget_that_does_not_fit_is_left_to_the_server_for_that_call() {
    for message in [NO_ROOM, "max_tokens is too large: 4096. This model supports at most 2048"] {
        let server = ModelServer::replying([Reply::error(400, message), fine(), fine()]);
        let mut client = client_of(&server);
        let first = ask(&mut client, &server);
        assert_eq!(first.sent("/max_tokens"), json!([4096, null]));
        assert_eq!(first.sent("/max_completion_tokens"), json!([null, null]));
        assert_eq!(ask(&mut client, &server).sent("/max_tokens"), json!([4096]));
    }
}

#[test]
fn running_out_of_all_that_the_server_allows_is_final() {
    let call = call([Reply::error(400, NO_ROOM), Reply::out_of_tokens("", 9)]);
    assert!(matches!(call.result, Err(Error::OutOfTokens { budget: None, .. })));
}
