//! The client against a scripted server that replies as providers do.

#![cfg(test)]

mod answers;
mod dialects;
mod failures;
mod real_server;
mod secrecy;

use gatewright_model::{Answer, ApiKey, Client, Error, Event, Message, Schema};
use gatewright_testkit::model_server::{ModelServer, Reply, Request};
use serde_json::{Value, json};

const KEY: &str = "sk-test-4fJ9qLm2Xw8Zr1Tb7Nc3";

struct Call {
    result: Result<Answer, Error>,
    events: Vec<Event>,
    requests: Vec<Request>,
}

impl Call {
    /// One field of each request.
    fn sent(&self, pointer: &str) -> Value {
        self.requests.iter().map(|request| request.body.pointer(pointer).cloned()).collect()
    }

    #[track_caller]
    fn text(&self) -> &str {
        &self.result.as_ref().unwrap().text
    }

    #[track_caller]
    fn message(&self) -> String {
        self.result.as_ref().unwrap_err().to_string()
    }
}

fn schema() -> Schema {
    let properties = json!({"colour": {"enum": ["red", "green"]}});
    Schema::new(
        "paint",
        json!({"type": "object", "properties": properties, "required": ["colour"], "additionalProperties": false}),
    )
}

fn client_of(server: &ModelServer) -> Client {
    Client::new(&server.base_url(), "small", ApiKey::new(KEY)).unwrap()
}

fn ask(client: &mut Client, server: &ModelServer) -> Call {
    let earlier = server.requests().len();
    let mut events = Vec::new();
    let messages = [Message::system("Be brief."), Message::user("Pick a colour.")];
    let result = client.ask(&messages, &schema(), &mut |event| events.push(event));
    Call { result, events, requests: server.requests().split_off(earlier) }
}

fn call(replies: impl IntoIterator<Item = Reply>) -> Call {
    let server = ModelServer::replying(replies);
    ask(&mut client_of(&server), &server)
}

/// A call to a server that only ever gives this reply, and asks for no pause.
fn call_always(reply: Reply) -> Call {
    call(vec![reply.header("retry-after", "0"); 10])
}

fn fine() -> Reply {
    Reply::says("{}")
}
