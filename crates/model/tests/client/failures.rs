use std::time::Duration;

use crate::*;

fn pauses(call: &Call) -> Vec<String> {
    let waits = call.events.iter().filter(|event| matches!(event, Event::Waiting(_)));
    waits.map(Event::to_string).collect()
}

#[test]
fn each_failure_names_its_fix_and_is_retried_only_if_that_can_help() {
    let gemini_key = json!([{"error": {"code": 400, "message": "API key not valid."}}]);
    let quota =
        json!({"error": {"message": "You exceeded your quota", "code": "insufficient_quota"}});
    let vllm_model = json!({"object": "error", "message": "The model `small` does not exist."});
    for (reply, fix, requests) in [
        (Reply::error(401, "Incorrect API key provided"), "check GATEWRIGHT_API_KEY", 1),
        (Reply::raw(400, gemini_key), "check GATEWRIGHT_API_KEY", 1),
        (Reply::raw(404, vllm_model), "check GATEWRIGHT_MODEL", 1),
        (Reply::raw(404, json!({"error": "model 'small' not found"})), "check GATEWRIGHT_MODEL", 1),
        (Reply::error(400, "small is not a valid model ID"), "check GATEWRIGHT_MODEL", 1),
        (Reply::raw(404, "404 page not found"), "check GATEWRIGHT_BASE_URL", 1),
        (Reply::raw(404, "<html>Our models</html>"), "check GATEWRIGHT_BASE_URL", 1),
        (Reply::raw(200, "<!doctype html>"), "it sent: a web page", 1),
        (Reply::raw(200, "[1]"), "check GATEWRIGHT_BASE_URL", 1),
        (Reply::raw(429, quota), "billing", 1),
        (Reply::error(402, "Insufficient credits"), "billing", 1),
        (Reply::error(403, "Region not supported"), "HTTP 403: Region not supported", 1),
        (Reply::error(400, "request exceeds the available context size"), "larger context", 2),
        (Reply::error(429, "Slow down"), "limiting requests", 4),
        (Reply::raw(502, ""), "the model's server is failing", 4),
        (
            Reply::raw(200, json!({"choices": [{"error": {"message": "down"}}]})),
            "HTTP 502: down",
            4,
        ),
        (Reply::says("x".repeat(9 << 20)), "limit of 8 MiB", 1),
    ] {
        let call = call_always(reply);
        assert!(call.message().contains(fix), "no {fix:?} in {}", call.message());
        assert_eq!(call.requests.len(), requests, "{fix}");
    }
}

#[test]
fn a_missing_key_is_told_from_a_wrong_one() {
    let server = ModelServer::replying([Reply::error(401, "Unauthorized")]);
    let call =
        ask(&mut Client::new(&server.base_url(), "small", ApiKey::new(" ")).unwrap(), &server);
    assert!(matches!(call.result, Err(Error::MissingKey { .. })));
    assert!(!call.requests[0].headers.contains_key("authorization"));
}

#[test]
fn a_busy_server_is_waited_for_as_long_as_it_asks() {
    let gemini = json!([{"error": {"message": "Quota", "details": [{}, {"retryDelay": "0.2s"}]}}]);
    let call = call([
        Reply::error(429, "Slow down").header("Retry-After", "0.1"),
        Reply::raw(429, gemini),
        Reply::error(503, "Loading").header("Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"),
        fine(),
    ]);
    assert_eq!(call.text(), "{}");
    assert_eq!(pauses(&call), ["waiting 0.1 s", "waiting 0.2 s", "waiting 0.0 s"]);
}

#[test]
fn a_long_wait_is_reported_instead() {
    let call = call([Reply::error(429, "Slow down").header("Retry-After", "3600")]);
    assert!(call.message().contains("try again in 3600 s"));
    assert!(pauses(&call).is_empty());
}

#[test]
fn a_dropped_connection_is_retried() {
    let call = call([Reply::hang_up(), fine()]);
    assert_eq!(call.text(), "{}");
    assert_eq!(pauses(&call), ["waiting 1.0 s"]);
}

#[test]
fn a_stall_ends_at_the_time_limit() {
    let server = ModelServer::replying([Reply::stall()]);
    let call = ask(&mut client_of(&server).with_time_limit(Duration::from_millis(300)), &server);
    assert!(
        call.message().starts_with("no complete answer came within 300ms"),
        "{:?}",
        call.result
    );
}

#[test]
fn https_to_a_plain_server_suggests_http() {
    use std::io::{Read, Write};
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap();
        stream.read_to_end(&mut Vec::new())
    });
    let result = Client::new(&url, "small", None).unwrap().ask(&[], &schema(), &mut drop);
    let message = result.unwrap_err().to_string();
    assert!(
        message.starts_with("cannot reach") && message.contains("may speak http://"),
        "{message}"
    );
}
