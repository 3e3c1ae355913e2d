use crate::*;

#[test]
fn an_echoed_key_is_never_shown() {
    let telling = &KEY[8..20];
    for reply in [
        Reply::error(401, &format!("Incorrect API key provided: {KEY}.")),
        Reply::error(401, &format!("Bad key {}...", &KEY[..22])),
        Reply::error(503, &format!("{} {KEY}", "x".repeat(368))),
        Reply::raw(400, json!({"headers": {"authorization": format!("Bearer {KEY}")}})),
        Reply::raw(200, KEY.replace('-', "%2D")),
        Reply::raw(307, "").header("location", &format!("/login/{KEY}")),
        Reply::says(format!("your key is {KEY}")),
    ] {
        let call = call_always(reply);
        let shown = format!("{:?} {:?}", call.result, call.events);
        assert!(shown.contains("***") && !shown.contains(telling), "{shown}");
    }
}

#[test]
fn debug_output_hides_the_key() {
    let client = Client::new("localhost:1", KEY, ApiKey::new(KEY)).unwrap();
    assert_eq!(format!("{client:?}"), "Client(*** at http://localhost:1/v1/chat/completions)");
    assert_eq!(format!("{:?}", ApiKey::new(KEY).unwrap()), "ApiKey(***)");
}

#[test]
fn a_short_key_is_masked_in_errors_but_does_not_mangle_answers() {
    let server =
        ModelServer::replying([Reply::says("a red x"), Reply::error(401, "key 'x' expired")]);
    let mut client = Client::new(&server.base_url(), "small", ApiKey::new("x")).unwrap();
    assert_eq!(ask(&mut client, &server).text(), "a red x");
    assert!(ask(&mut client, &server).message().ends_with("key *** expired)"));
}

#[test]
fn a_pasted_key_is_cleaned_or_refused() {
    let server = ModelServer::replying([fine()]);
    let with = |typed: &str| Client::new(&server.base_url(), "small", ApiKey::new(typed));
    let call = ask(&mut with("\"Bearer abc\"\r\n").unwrap(), &server);
    assert_eq!(call.requests[0].headers["authorization"], "Bearer abc");
    assert!(matches!(with("ab\nc"), Err(Error::Setting(_))));
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = ModelServer::replying([fine()]);
    for status in [301, 302, 307, 308] {
        let call = call([Reply::raw(status, "").header("location", &elsewhere.base_url())]);
        assert!(call.message().contains(&format!("redirects to {}", elsewhere.base_url())));
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_servers_message_is_one_short_plain_line() {
    let message = call([Reply::error(403, &"é\x1b[2J\n".repeat(999))]).message();
    assert!(message.chars().count() < 500 && !message.contains(char::is_control));
}
